/* Routes: from a start, through via points, to a goal. This file settles the ends and whether there
 * can be a path, and legs.c finds it. */
#include "base/error.h"
#include "query/legs.h"
#include "query/line.h"
#include "query/partial.h"
#include "query/report.h"
#include "query/sets.h"

bool route_check(const job_query *query, bp_error *error) {
    const bp_job *job = query->job;
    if ((unsigned)job->path > BP_PATH_NONE || (unsigned)job->ties > BP_TIES_FEWEST_TURNS ||
        (unsigned)job->via_order > BP_VIA_BEST || (unsigned)job->partial > BP_PARTIAL_IF_ONE_GOAL)
        return FAIL(error, "its path, ties, via_order or partial is none of those in the header");
    if (route_has_no_goal(query) && (query->via->count == 0 || job->via_order == BP_VIA_PLAIN))
        return FAIL(error, "a route needs a goal, unless it has \"via\" and \"via_order\"");
    if (job->partial == BP_PARTIAL_ROUTE && !query->is_partial) {
        if (route_has_no_goal(query) || (query->goals->count == 1 && query->goals->has_shapes))
            return FAIL(error, "\"partial\" needs a \"goal\" that is a point, to get near to");
        return FAIL(error, "\"partial\" needs one \"goal\" to get near to, not \"goals\"");
    }
    if (query->via->has_shapes)
        return FAIL_AT(error, "via", "takes points, and not a line or a polygon");
    if (query->via->count > BP_MAX_VIA)
        return FAIL_AT(error, "via", "%zu points are past the limit of %d", query->via->count,
                       BP_MAX_VIA);
    if (!(job->within >= 0))
        return FAIL_AT(error, "within", "must be 0 or more");
    if (!(job->leeway >= 0) && job->leeway != BP_UNSET)
        return FAIL_AT(error, "leeway", "must be 0 or more");
    if (is_drawn_freely(job) && job->report_clearance && query->metric->oblong)
        return FAIL_AT(error, "report",
                       "the clearance of a \"%s\" path needs pixels that are square on the ground",
                       job->path == BP_PATH_CURVE ? "curve" : "smooth");
    return true;
}

static bool is_likely_one_start(bp_places starts) {
    return starts.count == 1 &&
           (starts.items->kind == BP_PLACE_SHAPE || starts.items->kind == BP_PLACE_MIDDLES);
}

/* Routes share the search from their goal, or else the one that chooses among a list of starts. */
static uint64_t search_key(const bp_job *job, const bp_map *map) {
    if (job->goals.count > 0)
        return hash_places(job->goals) >> 1;
    if (job->starts.count > 0 && !is_likely_one_start(job->starts))
        return ~hash_places(job->starts) >> 1;
    cell goal;
    if (job->via.count > 0 || !isfinite(job->goal.x + job->goal.y) ||
        !frame_locate(&map->frame, job->goal, &goal))
        return ALONE;
    return map_index(map, goal);
}

/* ---- What is known without a search ---- */

static void blame_via(const job_query *query, size_t index, bp_status status) {
    query->workspace->misplaced_via = (bp_misplaced){index, status};
    query->result->misplaced = &query->workspace->misplaced_via;
    query->result->misplaced_count = 1;
}

/* In the order of precedence. */
static bp_status status_of_stops(const route_plan *route) {
    const job_query *query = route->query;
    bp_status start = route->starts ? set_status(route->starts) : start_status(route->start.ground);
    if (start != BP_OK)
        return start;
    for (stop_ground ground = OUTSIDE; ground <= IN_WALL; ground++)
        for (size_t i = 0; i < query->via->count; i++)
            if (query->workspace->stops.items[i].ground == ground) {
                bp_status status = status_as(start_status(ground), BP_VIA_OUTSIDE);
                blame_via(query, i, status);
                return status;
            }
    if (query->is_partial || route_has_no_goal(query))
        return BP_OK;
    return status_as(route->goals ? set_status(route->goals) : start_status(route->goal.ground),
                     BP_GOAL_OUTSIDE);
}

static bool locate_start(route_plan *route) {
    const job_query *query = route->query;
    if (query->starts->is_one_point)
        return stop_locate(query, list_place(query->starts, 0).point, NULL, &route->start);
    route->starts = &query->workspace->starts;
    return set_update(query, route->starts, query->starts, NULL);
}

/* A point that can snap to several cells is a set of them. */
static bool locate_goal(route_plan *route) {
    const job_query *query = route->query;
    if (route_has_no_goal(query))
        return true;
    if (query->goals->is_one_point) {
        if (!stop_locate(query, list_place(query->goals, 0).point, route_origin(route),
                         &route->goal))
            return false;
        bool is_tied = route->goal.moved && query->workspace->candidates.count > 1;
        if (!is_tied && query->job->within == 0)
            return true;
    }
    route->goals = &query->workspace->goals;
    route->goals->keeps_ties = true;
    route->goals->within = query->job->within;
    return set_update(query, route->goals, query->goals, route_origin(route));
}

bool route_locate(const job_query *query, route_plan *route) {
    bp_result *result = query->result;
    *route = (route_plan){.query = query,
                          .goal.ground = OUTSIDE,
                          .via_count = query->via->count - route_has_no_goal(query)};
    if (!locate_start(route))
        return false;
    if (!stops_locate(query, query->via, route_origin(route)))
        return false;
    if (!locate_goal(route))
        return false;
    stop_note_move(query, &route->start, &result->start);
    if (query->job->within == 0)
        stop_note_move(query, &route->goal, &result->goal);
    result->status = status_of_stops(route);
    return true;
}

/* Whether a leg can end among the cells that its start leads to. */
static bool leg_can_end(const route_plan *route, size_t leg, const region_choice *cells,
                        bool *can) {
    if (leg < route->via_count)
        *can = stop_is_among(route_via(route, leg), cells);
    else if (route->query->is_partial)
        *can = true;
    else if (route->goals)
        return set_meets(route->goals, cells, can);
    else
        *can = stop_is_among(&route->goal, cells);
    return true;
}

/* Makes the status BP_NO_PATH if a leg has none. */
static bool rule_out(const route_plan *route, certainty wanted) {
    const job_query *query = route->query;
    for (size_t leg = 0; leg <= route->via_count; leg++) {
        cell from = leg > 0 ? route_via(route, leg - 1)->at : route->start.at;
        region_choice cells;
        bool can_end;
        if (!search_reachable(&query->workspace->search, query->prepared, from, wanted, &cells) ||
            !leg_can_end(route, leg, &cells, &can_end))
            return false;
        if (can_end)
            continue;
        query->result->status = BP_NO_PATH;
        if (leg < query->via->count)
            blame_via(query, route_via_index(route, leg), BP_NO_PATH);
        return report_reach(query, from);
    }
    return true;
}

/* ---- One start of several ---- */

/* Finds the first cell of the starts from which a target is cheapest, by a search out from them. */
static bool search_from_starts(const route_plan *route, cell target, size_t *index,
                               uint64_t *cost) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    if (!set_search(query, route->starts, &workspace->outward, FROM_SOURCES) ||
        !search_reach(&workspace->outward, target, query->limit, cost))
        return false;
    walk_end end = {0};
    if (*cost < UNREACHED &&
        !find_walk_end(&workspace->start_labels, &workspace->outward, target, &end))
        return false;
    *index = end.source;
    return true;
}

/* The same for a stop, or for NULL the goals. Many shapes often go to one goal, and then share its
 * search; but once a shape has come twice, it is likely to come again. */
static bool find_cheapest_start(const route_plan *route, const stop *target, size_t *index,
                                uint64_t *cost) {
    const job_query *query = route->query;
    searcher *search = &query->workspace->search;
    const cell_list *cells = &route->starts->cells;
    bool is_new_shape = query->starts->count == 1 && route->starts->uses++ == 0;
    if (target && !is_new_shape)
        return search_from_starts(route, target->at, index, cost);
    bool has_begun = target ? search_begin(search, query->prepared, &target->at, 1, TO_SOURCES)
                            : set_search(query, route->goals, search, TO_SOURCES);
    return has_begun &&
           search_cheapest(search, cells->items, cells->count, query->limit, index, cost);
}

/* For `partial`: the start of the route that gets nearest. */
static bool find_nearest_start(const route_plan *route, size_t *index, uint64_t *cost) {
    searcher *outward = &route->query->workspace->outward;
    cell nearest;
    if (!set_search(route->query, route->starts, outward, FROM_SOURCES) ||
        !find_closest_in_search(route->query, outward, route->goal.given, &nearest))
        return false;
    return search_from_starts(route, nearest, index, cost);
}

/* Finds a cell of the starts that may lead to a stop, or for NULL to the goals; or gives NULL. */
static bool find_connected_start(const route_plan *route, const stop *target, certainty wanted,
                                 const cell **found) {
    const job_query *query = route->query;
    if (!target)
        return set_find_connected(query, route->starts, route->goals, wanted, found);
    *found = NULL;
    if (target->ground != ON_GROUND)
        return true;
    cell_set *end = &query->workspace->table;
    set_clear(end);
    return set_add_cells(end, &target->at, 1) &&
           set_find_connected(query, route->starts, end, wanted, found);
}

/* If no start is within the job's limit, it takes one that has a path if any does, from which the
 * route then fails for the right reason. */
static bool choose_start(route_plan *route) {
    const job_query *query = route->query;
    const stop *target = NULL;
    if (route->via_count > 0)
        target = route_via(route, 0);
    else if (!route->goals)
        target = &route->goal;

    const cell *connected;
    uint64_t cost = UNREACHED;
    size_t index = 0;
    if (!find_connected_start(route, target, AS_FAR_AS_KNOWN, &connected))
        return false;
    if (connected && !find_cheapest_start(route, target, &index, &cost))
        return false;
    bool settles_for_near = cost == UNREACHED && query->is_partial && route->via_count == 0;
    if (settles_for_near && !find_nearest_start(route, &index, &cost))
        return false;

    if (cost == UNREACHED) {
        if (connected && !find_connected_start(route, target, EXACTLY, &connected))
            return false;
        route->start.at = connected ? *connected : route->starts->cells.items[0];
        return true;
    }
    route->start.at = route->starts->cells.items[index];
    query->result->start.index = set_owner(route->starts, index);
    return stop_of_place(query, list_place(query->starts, query->result->start.index), NULL,
                         &route->start);
}

static bool list_order(const route_plan *route) {
    const job_query *query = route->query;
    if (query->job->via_order == BP_VIA_PLAIN)
        return true;
    size_t *order = arena_allocate(&query->workspace->pool, query->via->count, sizeof *order);
    if (!order)
        return false;
    for (size_t i = 0; i < query->via->count; i++)
        order[i] = route_via_index(route, i);
    query->result->order = order;
    return true;
}

bool route_find(route_plan *route) {
    const job_query *query = route->query;
    bp_result *result = query->result;
    if (route_has_no_goal(query))
        route->goal = *route_via(route, route->via_count);
    if (route->starts && !choose_start(route))
        return false;
    if (!rule_out(route, AS_FAR_AS_KNOWN))
        return false;
    stop_note_move(query, &route->start, &result->start);
    if (result->status == BP_OK && !find_legs(route))
        return false;
    if (result->status == BP_OVER_MAX_COST)
        return rule_out(route, EXACTLY);
    if (!bp_status_has_path(result->status))
        return true;
    return list_order(route) && report_passes(query);
}

static bool answer(const job_query *query) {
    route_plan route;
    if (!route_locate(query, &route))
        return false;
    return query->result->status != BP_OK || route_find(&route);
}

const query_kind ROUTE_QUERY = {.check = route_check, .search_key = search_key, .answer = answer};
