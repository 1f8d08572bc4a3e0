/* Routes: from a start, through via points, to a goal. This file settles the ends and whether there
 * can be a path, and legs.c finds it. */
#include "base/error.h"
#include "base/points.h"
#include "query/legs.h"
#include "query/partial.h"
#include "query/places.h"
#include "query/report.h"
#include "query/sets.h"

static bool check_smoothing(const bp_job *job, const bp_map *map, bp_error *error) {
    const resolved_profile *profile = &map->profiles[job->profile + 1];
    if (job->path != BP_PATH_SMOOTH || profile->rules.cost_model != BP_COST_FRICTION)
        return true;
    return !profile->metric.oblong || !job->report_clearance ||
           FAIL_AT(error, "report",
                   "the clearance of a \"smooth\" line needs pixels that are square on the ground");
}

static bool check_extension(const bp_job *job, bp_error *error) {
    bp_job_extension more = job_extension(job);
    if ((unsigned)more.via_order > BP_VIA_BEST)
        return FAIL_AT(error, "via_order", "there is no order %d", more.via_order);
    if (more.ends_at_via && (job->via.count == 0 || more.via_order == BP_VIA_PLAIN))
        return FAIL(error, "a route needs a goal, unless it has \"via\" and \"via_order\"");
    if (job->partial && (more.ends_at_via || has_shape(more.goal)))
        return FAIL(error, "\"partial\" needs a \"goal\" that is a point, to get near to");
    for (size_t k = 0; k < more.via.count; k++)
        for (size_t i = 0; more.via.items[k].shapes && i < more.via.items[k].points.count; i++)
            if (shape_at(more.via.items[k].shapes, i))
                return FAIL_AT(error, "via", "takes points, and not a line or a polygon");
    return true;
}

bool route_check(const bp_job *job, const bp_map *map, bp_error *error) {
    if ((unsigned)job->path > BP_PATH_NONE || (unsigned)job->ties > BP_TIES_FEWEST_TURNS)
        return FAIL(error, "unknown form of path or rule for ties");
    if (job->partial && job->goals.count > 0)
        return FAIL(error, "\"partial\" needs one \"goal\" to get near to, not \"goals\"");
    return points_check((bp_points){&job->start, 1}, "start", error) &&
           points_check(job->via, "via", error) &&
           (job->goals.count > 0 ? points_check(job->goals, "goals", error)
                                 : points_check((bp_points){&job->goal, 1}, "goal", error)) &&
           (!job->extension || check_extension(job, error)) && check_smoothing(job, map, error);
}

static uint64_t search_key(const bp_job *job, const bp_map *map) {
    bp_job_extension places = job_extension(job);
    const bp_points none = {0};
    cell goal;
    if (job->goals.count > 0 || places.goals.count > 0)
        return hash_places(job->goals, places.goals) >> 1;
    if (!has_shape(places.goal) && (places.starts.count > 0 || has_shape(places.start)))
        return ~hash_places(none, places.starts.count > 0 ? places.starts : places.start) >> 1;
    if (!has_shape(places.goal) && (job->via.count > 0 || places.via.count > 0))
        return ALONE;
    if (places.goal.count > 0)
        return hash_places(none, places.goal) >> 1;
    return frame_locate(&map->frame, job->goal, &goal) ? map_index(map, goal) : ALONE;
}

/* ---- What is known without a search ---- */

/* In the order of precedence. */
static bp_status status_of_stops(const route_plan *route) {
    const job_query *query = route->query;
    bp_status start = route->starts ? set_status(route->starts) : start_status(route->start.ground);
    if (start != BP_OK)
        return start;
    for (stop_ground ground = OUTSIDE; ground <= IN_WALL; ground++)
        for (size_t i = 0; i < query->job->via.count; i++)
            if (query->workspace->stops.items[i].ground == ground) {
                query->result->via_index = i;
                return status_as(start_status(ground), BP_VIA_OUTSIDE);
            }
    if (query->job->partial || query->more->ends_at_via)
        return BP_OK;
    return status_as(route->goals ? set_status(route->goals) : start_status(route->goal.ground),
                     BP_GOAL_OUTSIDE);
}

static bool locate_goal(route_plan *route) {
    const job_query *query = route->query;
    if (query->more->ends_at_via)
        return true;
    if (query->job->goals.count == 0 && !query->goals.shapes) {
        if (!stop_locate(query, query->job->goal, route_origin(route), &route->goal))
            return false;
        bool is_tied = route->goal.moved && query->workspace->candidates.count > 1;
        if (!is_tied)
            return true;
    }
    route->goals = &query->workspace->goals;
    route->goals->keeps_ties = true;
    return set_update(query, route->goals, query->goals, route_origin(route));
}

bool route_locate(const job_query *query, route_plan *route) {
    query_workspace *workspace = query->workspace;
    bp_result *result = query->result;
    bool has_several = result->starts.count > 0 || query->starts.shapes;
    *route = (route_plan){.query = query,
                          .starts = has_several ? &workspace->starts : NULL,
                          .goal.ground = OUTSIDE,
                          .via_count = query->job->via.count - query->more->ends_at_via};
    workspace->stops.count = 0;
    if (!(has_several ? set_update(query, route->starts, query->starts, NULL)
                      : stop_locate(query, query->job->start, NULL, &route->start)) ||
        !stops_add(query, query->job->via, route_origin(route)) || !locate_goal(route))
        return false;
    result->start_moved = stop_note_move(query, &route->start, &result->start);
    result->goal_moved = stop_note_move(query, &route->goal, &result->goal);
    result->status = status_of_stops(route);
    return true;
}

/* Makes the status BP_NO_PATH if a leg has none. */
static bool rule_out(const route_plan *route, certainty wanted) {
    const job_query *query = route->query;
    for (size_t leg = 0; leg <= route->via_count; leg++) {
        cell from = leg > 0 ? route_via(route, leg - 1)->at : route->start.at;
        bool is_last = leg == route->via_count, leads = true;
        region_choice cells;
        if (!search_reachable(&query->workspace->search, query->prepared, from, wanted, &cells) ||
            (is_last && route->goals && !query->job->partial &&
             !set_meets(route->goals, &cells, &leads)))
            return false;
        if (!is_last || !(route->goals || query->job->partial))
            leads = stop_is_among(is_last ? &route->goal : route_via(route, leg), &cells);
        if (leads)
            continue;
        query->result->status = BP_NO_PATH;
        query->result->via_is_cut_off = leg < query->job->via.count;
        query->result->via_index = leg < query->job->via.count ? route_via_index(route, leg) : 0;
        return report_reach(query, from);
    }
    return true;
}

/* ---- One start of several ---- */

/* Finds the index of the first cell from which a target is cheapest. */
static bool find_cheapest_start(const route_plan *route, const stop *target, size_t *index,
                                uint64_t *cost) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    const cell_list *cells = &route->starts->cells;
    walk_end end;
    if (!target)
        return set_search(query, route->goals, &workspace->search, TO_SOURCES) &&
               search_cheapest(&workspace->search, cells->items, cells->count, query->limit, index,
                               cost);
    if (!set_search(query, route->starts, &workspace->outward, FROM_SOURCES) ||
        !search_reach(&workspace->outward, target->at, query->limit, cost) ||
        (*cost < UNREACHED &&
         !find_walk_end(&workspace->start_labels, &workspace->outward, target->at, &end)))
        return false;
    *index = *cost < UNREACHED ? end.source : 0;
    return true;
}

/* For `partial`: the start of the route that gets nearest. */
static bool find_nearest_start(const route_plan *route, size_t *index, uint64_t *cost) {
    searcher *outward = &route->query->workspace->outward;
    stop nearest;
    return set_search(route->query, route->starts, outward, FROM_SOURCES) &&
           find_closest_in_search(route->query, outward, route->goal.given, &nearest.at) &&
           find_cheapest_start(route, &nearest, index, cost);
}

/* If no start is within the job's limit, it takes one that has a path if any does, from which the
 * route then fails for the right reason. */
static bool choose_start(route_plan *route) {
    const job_query *query = route->query;
    const stop *target = route->via_count > 0 ? route_via(route, 0)
                         : route->goals       ? NULL
                                              : &route->goal;
    cell_set *ends = target ? &query->workspace->table : route->goals;
    bool has_end = !target || target->ground == ON_GROUND;
    const cell *connected = NULL;
    uint64_t cost = UNREACHED;
    size_t index = 0;
    if (target)
        set_clear(ends);
    if ((target && !set_add_cells(ends, &target->at, has_end)) ||
        (has_end && !set_find_connected(query, route->starts, ends, AS_FAR_AS_KNOWN, &connected)) ||
        (connected && !find_cheapest_start(route, target, &index, &cost)) ||
        (cost == UNREACHED && query->job->partial && route->via_count == 0 &&
         !find_nearest_start(route, &index, &cost)) ||
        (cost == UNREACHED && connected &&
         !set_find_connected(query, route->starts, ends, EXACTLY, &connected)))
        return false;
    route->start.at =
        cost == UNREACHED && connected ? *connected : route->starts->cells.items[index];
    query->result->start_index = set_owner(route->starts, index);
    return cost == UNREACHED ||
           stop_of_place(query, query->starts, query->result->start_index, NULL, &route->start);
}

static bool list_order(const route_plan *route) {
    const job_query *query = route->query;
    if (query->more->via_order == BP_VIA_PLAIN)
        return true;
    size_t *order = arena_allocate(&query->workspace->pool, query->job->via.count, sizeof *order);
    for (size_t i = 0; order && i < query->job->via.count; i++)
        order[i] = route_via_index(route, i);
    return (query->result->order = order);
}

bool route_find(route_plan *route) {
    const job_query *query = route->query;
    bp_result *result = query->result;
    if (query->more->ends_at_via)
        route->goal = *route_via(route, route->via_count);
    if ((route->starts && !choose_start(route)) || !rule_out(route, AS_FAR_AS_KNOWN))
        return false;
    result->start_moved = stop_note_move(query, &route->start, &result->start);
    if (result->status == BP_OK && !find_legs(route))
        return false;
    if (result->status == BP_OVER_MAX_COST)
        return rule_out(route, EXACTLY);
    return !bp_status_has_path(result->status) || (list_order(route) && report_passes(query));
}

static bool answer(const job_query *query) {
    route_plan route;
    return route_locate(query, &route) && (query->result->status != BP_OK || route_find(&route));
}

const query_kind ROUTE_QUERY = {.check = route_check, .search_key = search_key, .answer = answer};
