/* A route's path, found and written a leg at a time. */
#include "query/line.h"
#include "query/partial.h"
#include "query/points.h"
#include "query/report.h"
#include "query/route.h"

static cell path_end(const route_plan *route) {
    const cell_list *path = &route->query->workspace->path;
    return path->items[path->count - 1];
}

/* ---- From cells to the result ---- */

/* Writes the cells of the workspace's path from `first` to `end`, and then any jump. */
static bool write_stretch(const job_query *query, size_t first, size_t end, const path_jump *jump,
                          bp_point last) {
    query_workspace *workspace = query->workspace;
    const cell *cells = workspace->path.items + first;
    size_t count = end - first + 1, first_point = workspace->points.count - 1;
    written_path path = {query->grid, cells, count, workspace->points.items[first_point], last};
    if (jump)
        path.last = count == 1 ? path.first : frame_point(query->frame, cells[count - 1]);
    if (!path_to_points(query, &path) || !report_stretch(query, &path, first_point))
        return false;
    if (!jump)
        return true;
    double before = query->result->length;
    bp_point lands =
        end + 2 == workspace->path.count ? last : frame_point(query->frame, cells[count]);
    return jump_to_point(query, jump, lands) &&
           report_jump(query, jump, query->result->length - before);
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
    bool lists_legs = query->job->report_legs || is_drawn_freely(query->job);
    return !lists_legs || LIST_PUSH(workspace->report.legs, leg);
}

/* Returns the point that is written for an end. A shape has no point of its own, so it takes its
 * cell's. */
static bp_point written_point(const job_query *query, const place_list *list, bp_end end, cell at) {
    bp_place place = list_place(list, end.index);
    if (end.moved || place.kind == BP_PLACE_SHAPE)
        return frame_point(query->frame, at);
    return frame_in_turn(query->frame, place.point);
}

static bool finish_route(route_plan *route) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    bp_result *result = query->result;
    if (!finish_line(query, route->spent) || !report_finish(query))
        return false;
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

static leg_request next_leg(const route_plan *route) {
    const job_query *query = route->query;
    return (leg_request){.ties = query->job->ties,
                         .limit = query->limit - route->spent,
                         .path = &query->workspace->path,
                         .jumps = &query->workspace->path_jumps};
}

/* The search from several goals is kept for the last leg, so the other legs take a second one. */
static bool find_way_to_cell(const route_plan *route, cell to, leg_request *leg) {
    query_workspace *workspace = route->query->workspace;
    searcher *search = workspace->goals.cells.count > 1 ? &workspace->aside : &workspace->search;
    return same_cell(path_end(route), to) ||
           find_leg(&workspace->legs, search, route->query->prepared, to, leg);
}

/* The leg's `source` becomes the index of the goals' cell that it ends at. */
static bool find_way_to_goals(const route_plan *route, leg_request *leg) {
    query_workspace *workspace = route->query->workspace;
    if (workspace->goals.cells.count == 1)
        return find_way_to_cell(route, workspace->goals.cells.items[0], leg);
    const size_t *indexes;
    if (!set_search_from(route->query, &workspace->goals, &workspace->search, path_end(route),
                         &indexes) ||
        !find_leg_to_sources(&workspace->legs, &workspace->search, leg))
        return false;
    if (indexes)
        leg->source = indexes[leg->source];
    return true;
}

static bool add_leg_to_via(route_plan *route, size_t turn) {
    const job_query *query = route->query;
    leg_request leg = next_leg(route);
    cell to = route_via(route, turn);
    if (!find_way_to_cell(route, to, &leg))
        return false;
    if (leg.cost == UNREACHED) {
        query->result->status = BP_OVER_MAX_COST;
        return true;
    }
    bp_end end = route_end(query, query->via, route_via_index(route, turn), to);
    return finish_leg(route, written_point(query, query->via, end, to), &leg);
}

/* Under `partial`, a goal that is cut off is not searched for. */
static bool add_leg_to_goal(route_plan *route) {
    const job_query *query = route->query;
    cell_set *goals = &query->workspace->goals;
    bp_result *result = query->result;
    leg_request leg = next_leg(route);
    region_choice cells;
    bool may_arrive = true;
    if (query->is_partial && (!search_reachable(&query->workspace->search, query->prepared,
                                                path_end(route), AS_FAR_AS_KNOWN, &cells) ||
                              !set_meets(goals, &cells, &may_arrive)))
        return false;
    if (may_arrive && !find_way_to_goals(route, &leg))
        return false;

    cell end;
    if (may_arrive && leg.cost != UNREACHED) {
        end = goals->cells.items[leg.source];
    } else if (query->is_partial) {
        result->status = BP_PARTIAL;
        leg = next_leg(route);
        if (!find_closest_approach(query, path_end(route), leg.limit, &end) ||
            !find_way_to_cell(route, end, &leg))
            return false;
    } else {
        result->status = BP_OVER_MAX_COST;
        return true;
    }
    result->goal = route_end(query, query->goals,
                             result->status == BP_OK ? set_owner(goals, leg.source) : 0, end);
    result->goal.moved |= query->job->within > 0 || result->status == BP_PARTIAL;
    return finish_leg(route, written_point(query, query->goals, result->goal, end), &leg);
}

bool find_legs(route_plan *route) {
    const job_query *query = route->query;
    query_workspace *workspace = query->workspace;
    const bp_status *status = &query->result->status;
    workspace->path.count = workspace->points.count = workspace->path_jumps.count =
        workspace->jumps.count = workspace->jump_ends.count = workspace->report.legs.count = 0;
    bp_point first = written_point(query, query->starts, query->result->start, route->start);
    if (!report_start(query, route->start) || !LIST_PUSH(workspace->path, route->start) ||
        !LIST_PUSH(workspace->points, first))
        return false;
    for (size_t i = 0; *status == BP_OK && i < query->via->count; i++)
        if (!add_leg_to_via(route, i))
            return false;
    if (*status == BP_OK && route_has_goal(query) && !add_leg_to_goal(route))
        return false;
    return !bp_status_has_path(*status) || finish_route(route);
}
