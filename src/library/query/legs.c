#include "query/legs.h"

#include "query/line.h"
#include "query/partial.h"
#include "query/points.h"
#include "query/report.h"
#include "query/sets.h"
#include "query/shares.h"

#include <string.h>

static cell path_end(const route_plan *route) {
    const cell_list *path = &route->query->workspace->path;
    return path->items[path->count - 1];
}

/* ---- From cells to the result ---- */

/* The cells of the workspace's path from `first` to `end`, and then any jump. */
static bool write_stretch(const job_query *query, size_t first, size_t end, const path_jump *jump,
                          bp_point last) {
    query_workspace *workspace = query->workspace;
    const cell *cells = workspace->path.items + first;
    size_t count = end - first + 1, first_point = workspace->points.count - 1;
    stretch_start start = {workspace->points.items[first_point], first_point};
    bp_point stop_at = !jump        ? last
                       : count == 1 ? start.first
                                    : frame_point(query->frame, cells[count - 1]);
    if (!path_to_points(query, cells, count, stop_at) ||
        !shares_stretch(query, cells, count, start))
        return false;
    if (!is_drawn_freely(query->job) && !report_stretch(query, cells, count))
        return false;
    if (!jump)
        return true;
    double before = query->result->length;
    bp_point lands =
        end + 2 == workspace->path.count ? last : frame_point(query->frame, cells[count]);
    return jump_to_point(query, jump, lands) && report_jump(query, jump) &&
           shares_jump(query, jump, query->result->length - before);
}

/* Only one leg's cells are held, however many via points there are. */
static bool finish_leg(route_plan *route, bp_point last, const leg_request *found) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    jump_list *jumps = &workspace->path_jumps;
    size_t count = workspace->path.count;
    double before = query->result->length;
    uint64_t time = UNREACHED;
    if (query->grid->info.has_times) {
        if (!steps_open(&workspace->report.steps, &query->prepared->graph))
            return false;
        time = leg_time(found, &workspace->report.steps);
        route->time += time;
    }
    for (size_t i = 0, first = 0; i <= jumps->count; i++) {
        const path_jump *jump = i < jumps->count ? &jumps->items[i] : NULL;
        size_t end = jump ? jump->at : count - 1;
        if (!write_stretch(query, first, end, jump, last))
            return false;
        first = end + 1;
    }
    route->spent += found->cost;
    query->result->steps += count - 1;
    workspace->path.items[0] = path_end(route);
    workspace->path.count = 1;
    jumps->count = 0;
    bp_leg leg = {.cost = public_cost(query->costs, found->cost),
                  .time = public_cost(query->costs, time),
                  .length = query->result->length - before,
                  .end = workspace->points.count - 1,
                  .steps = query->result->steps};
    bool lists_legs = query->job->report_legs || query->job->path == BP_PATH_CURVE;
    return !lists_legs || LIST_PUSH(workspace->report.legs, leg);
}

/* How an end is written. A shape has no point of its own, so it takes its cell's. */
static bp_point end_point(const job_query *query, const stop *end, bp_place place) {
    if (end->moved || place.kind == BP_PLACE_SHAPE)
        return frame_point(query->frame, end->at);
    return frame_in_turn(query->frame, place.point);
}

/* The place that a leg ends at. After the via points comes the goal, or else the last of them. */
static bp_place place_of_leg(const route_plan *route, size_t leg) {
    const job_query *query = route->query;
    if (leg < query->via->count)
        return list_place(query->via, route_via_index(route, leg));
    return list_place(query->goals, query->result->goal.index);
}

static bool finish_route(route_plan *route) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    bp_result *result = query->result;
    if (!route_has_no_goal(query))
        stop_note_move(query, &route->goal, &result->goal);
    if (!finish_line(query, route->spent))
        return false;
    shares_finish(query);
    bp_points line = {workspace->points.items, workspace->points.count};
    result->cost = public_cost(query->costs, route->spent);
    result->time = public_cost(query->costs, query->grid->info.has_times ? route->time : UNREACHED);
    result->jumps = workspace->jumps.items;
    result->jump_count = workspace->jumps.count;
    if (query->job->report_legs) {
        result->report.legs = workspace->report.legs.items;
        result->report.leg_count = workspace->report.legs.count;
    }
    if (query->job->path != BP_PATH_NONE)
        result->path = line;
    if (query->job->report_line)
        result->report.line = line;
    return true;
}

/* ---- Finding the cells ---- */

static bool find_way_to_goals(route_plan *route, leg_request *leg) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    const size_t *indexes;
    if (!set_search_from(query, route->goals, &workspace->search, path_end(route), &indexes) ||
        !find_leg_to_sources(&workspace->legs, &workspace->search, leg))
        return false;
    size_t source = indexes ? indexes[leg->source] : leg->source;
    query->result->goal.index = set_owner(route->goals, source);
    route->goal.at = route->goals->cells.items[source];
    if (!stop_of_place(query, list_place(query->goals, query->result->goal.index),
                       route_origin(route), &route->goal))
        return false;
    route->goal.moved |= query->job->within > 0;
    return true;
}

/* The goals' search is kept for the last leg, so the others take a second one. */
static bool find_way(route_plan *route, const stop *to, leg_request *leg) {
    query_workspace *workspace = route->query->workspace;
    if (!to)
        return find_way_to_goals(route, leg);
    if (same_cell(path_end(route), to->at))
        return true;
    searcher *search = route->goals ? &workspace->aside : &workspace->search;
    return find_leg(&workspace->legs, search, route->query->prepared, to->at, leg);
}

/* Goes on to a stop, or for NULL to the cheapest goal, or sets BP_OVER_MAX_COST. */
static bool add_leg(route_plan *route, const stop *to) {
    const job_query *query = route->query;
    leg_request leg = {.ties = query->job->ties,
                       .limit = query->limit - route->spent,
                       .path = &query->workspace->path,
                       .jumps = &query->workspace->path_jumps};
    if (!find_way(route, to, &leg))
        return false;
    if (leg.cost == UNREACHED) {
        query->result->status = BP_OVER_MAX_COST;
        return true;
    }
    query->result->status = BP_OK;
    bp_place place = place_of_leg(route, route->legs_done++);
    return finish_leg(route, end_point(query, to ? to : &route->goal, place), &leg);
}

static bool add_last_leg(route_plan *route) {
    const job_query *query = route->query;
    region_choice cells;
    if (!query->is_partial)
        return add_leg(route, route->goals ? NULL : &route->goal);
    query->result->status = BP_NO_PATH;
    if (!search_reachable(&query->workspace->search, query->prepared, path_end(route),
                          AS_FAR_AS_KNOWN, &cells))
        return false;
    bool may_arrive = stop_is_among(&route->goal, &cells);
    if (route->goals && !set_meets(route->goals, &cells, &may_arrive))
        return false;
    if (may_arrive && !add_leg(route, route->goals ? NULL : &route->goal))
        return false;
    if (query->result->status == BP_OK)
        return true;
    route->goal.moved = true;
    if (!find_closest_approach(query, path_end(route), route->goal.given,
                               query->limit - route->spent, &route->goal.at) ||
        !add_leg(route, &route->goal))
        return false;
    query->result->status = BP_PARTIAL;
    return true;
}

bool find_legs(route_plan *route) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    const bp_status *status = &query->result->status;
    workspace->path.count = workspace->points.count = workspace->path_jumps.count =
        workspace->jumps.count = workspace->jump_ends.count = workspace->report.legs.count = 0;
    cell start = route->start.at;
    bp_point first =
        end_point(query, &route->start, list_place(query->starts, query->result->start.index));
    if (!report_start(query, start) || !shares_start(query, start))
        return false;
    if (!LIST_PUSH(workspace->path, start) || !LIST_PUSH(workspace->points, first))
        return false;
    for (size_t i = 0; *status == BP_OK && i < route->via_count; i++)
        if (!add_leg(route, route_via(route, i)))
            return false;
    if (*status == BP_OK && !add_last_leg(route))
        return false;
    return !bp_status_has_path(*status) || finish_route(route);
}
