#include "query/legs.h"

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
    double before = query->result->length;
    if (!path_to_points(query, cells, count, stop_at) ||
        !report_stretch(query, cells, count, first_point) ||
        !shares_stretch(query, cells, count, start, query->result->length - before))
        return false;
    before = query->result->length;
    return !jump ||
           (jump_to_point(query, jump,
                          end + 2 == workspace->path.count
                              ? last
                              : frame_point(query->frame, cells[count])) &&
            report_jump(query, jump) && shares_jump(query, jump, query->result->length - before));
}

/* Any later legs that are listed have no steps. */
static void close_legs(route_plan *route, double length) {
    const job_query *query = route->query;
    report_workspace *report = &query->workspace->report;
    for (size_t i = route->legs_done; i < report->legs.count; i++) {
        report->legs.items[i].length = i == route->legs_done ? length : 0;
        report->legs.items[i].end = query->workspace->points.count - 1;
        report->legs.items[i].steps = query->result->steps;
    }
    route->legs_done = report->legs.count;
}

/* Only one leg's cells are held, however many via points there are. */
static bool finish_leg(route_plan *route, bp_point last) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    jump_list *all = &workspace->path_jumps;
    size_t count = workspace->path.count, jumps = 0;
    double before = query->result->length;
    for (size_t first = 0, end; first < count; first = end + 1, jumps++) {
        const path_jump *jump =
            jumps < all->count && all->items[jumps].at + 1 < count ? &all->items[jumps] : NULL;
        end = jump ? jump->at : count - 1;
        if (!write_stretch(query, first, end, jump, last))
            return false;
    }
    all->count -= --jumps;
    for (size_t i = 0; i < all->count; i++) {
        all->items[i] = all->items[i + jumps];
        all->items[i].at -= count - 1;
    }
    query->result->steps += count - 1;
    workspace->path.items[0] = path_end(route);
    workspace->path.count = 1;
    close_legs(route, query->result->length - before);
    return true;
}

/* How an end is written. A shape has no point of its own, so it takes its cell's. */
static bp_point end_point(const job_query *query, const stop *end, bp_place place) {
    if (end->moved || place.kind == BP_PLACE_SHAPE)
        return frame_point(query->frame, end->at);
    return frame_in_turn(query->frame, place.point);
}

static bool finish_route(route_plan *route) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    bp_result *result = query->result;
    bp_place last;
    if (route_has_no_goal(query)) {
        last = list_place(query->via, route_via_index(route, route->via_count));
    } else {
        last = list_place(query->goals, result->goal.index);
        stop_note_move(query, &route->goal, &result->goal);
    }
    if (!finish_leg(route, end_point(query, &route->goal, last)))
        return false;
    shares_finish(query);

    bp_points line = {workspace->points.items, workspace->points.count};
    result->cost = public_cost(query->costs, route->spent);
    result->jumps = workspace->jumps.items;
    result->jump_count = workspace->jumps.count;
    result->report.legs = query->job->report_legs ? workspace->report.legs.items : NULL;
    result->report.leg_count = workspace->report.legs.count;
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
    return stop_of_place(query, list_place(query->goals, query->result->goal.index),
                         route_origin(route), &route->goal);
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

/* Finds the way on to a stop, or for NULL to the cheapest goal, or sets BP_OVER_MAX_COST. A leg is
 * finished only once another is known to follow, since the last one ends at the job's own point. */
static bool add_leg(route_plan *route, const stop *to) {
    const job_query *query = route->query;
    cell_list *path = &query->workspace->path;
    report_workspace *report = &query->workspace->report;
    leg_request leg = {.ties = query->job->ties,
                       .limit = query->limit - route->spent,
                       .path = path,
                       .jumps = &query->workspace->path_jumps};
    size_t earlier = path->count;
    if (!find_way(route, to, &leg))
        return false;
    size_t fresh = path->count - earlier;
    if (earlier > 1 && fresh > 0) {
        path->count = earlier;
        if (!finish_leg(route, frame_point(query->frame, path_end(route))))
            return false;
        memmove(path->items + 1, path->items + earlier, fresh * sizeof(cell));
        path->count += fresh;
    }
    if (leg.cost == UNREACHED) {
        query->result->status = BP_OVER_MAX_COST;
        return true;
    }
    if (earlier == 1) /* the legs so far had no steps */
        route->legs_done = report->legs.count;
    query->result->status = BP_OK;
    route->spent += leg.cost;
    if (!query->job->report_legs)
        return true;
    return LIST_PUSH(report->legs, ((bp_leg){.cost = public_cost(query->costs, leg.cost)}));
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
        workspace->jumps.count = workspace->report.legs.count = 0;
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
