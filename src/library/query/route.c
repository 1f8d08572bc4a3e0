#include "query/route.h"

#include "grid/distance.h"
#include "query/destination.h"
#include "query/line.h"
#include "query/stops.h"
#include "search/walk.h"

#include <math.h>
#include <string.h>

/* The workspace's stops are the start, the via points and then the goals. */
typedef struct {
    const query *ask;
    stop *start, *vias, *goals;
    size_t via_count, goal_count;
    uint64_t spent;
} route;

static bool place_stops(route *trip) {
    const query *ask = trip->ask;
    const bp_job *job = ask->job;
    bp_points goals = job->goals.count > 0 ? job->goals : (bp_points){&job->goal, 1};
    ask->work->stops.count = 0;
    if (!stops_add(ask, (bp_points){&job->start, 1}, job->snap, ANY_REGION))
        return false;
    stop start = ask->work->stops.items[0];
    uint32_t region =
        start.footing == ON_GROUND ? region_at(&ask->grid->regions, start.at) : ANY_REGION;
    if (!stops_add(ask, job->via, job->snap, region) || !stops_add(ask, goals, job->snap, region))
        return false;
    stop *stops = ask->work->stops.items;
    *trip =
        (route){ask, stops, stops + 1, stops + 1 + job->via.count, job->via.count, goals.count, 0};
    return true;
}

static bool is_reachable(const route *trip, const stop *place) {
    return stop_is_reachable(trip->ask, trip->start->at, place);
}

static bp_status goals_status(const route *trip) {
    bp_status status = stop_status(&trip->goals[0], BP_GOAL_OUTSIDE);
    for (size_t i = 0; i < trip->goal_count; i++) {
        if (is_reachable(trip, &trip->goals[i]))
            return BP_OK;
        if (trip->goals[i].footing == ON_GROUND)
            status = BP_NO_PATH;
    }
    return status;
}

/* All that is known without a search. Statuses are numbered in their order of precedence. */
static bp_status status_of_stops(const route *trip) {
    bp_status status = stop_status(trip->start, BP_START_OUTSIDE);
    if (status != BP_OK)
        return status;
    if (!trip->ask->job->partial)
        status = goals_status(trip);
    for (size_t i = 0; i < trip->via_count; i++) {
        const stop *via = &trip->vias[i];
        if (!is_reachable(trip, via))
            status = MIN(status, MIN(stop_status(via, BP_VIA_OUTSIDE), BP_NO_PATH));
    }
    return status;
}

static cell path_end(const route *trip) {
    const cell_list *path = &trip->ask->work->path;
    return path->items[path->count - 1];
}

/* Extends the path to a reachable cell, or leaves it and sets BP_OVER_MAX_COST. */
static bool add_leg(route *trip, cell to) {
    workspace *work = trip->ask->work;
    cell from = path_end(trip);
    uint64_t cost;
    if (!search_begin(&work->search, &trip->ask->land->space, &to, 1, TO_SOURCES) ||
        !search_reach(&work->search, from, trip->ask->limit - trip->spent, &cost))
        return false;
    trip->ask->result->status = cost == UNREACHED ? BP_OVER_MAX_COST : BP_OK;
    if (cost == UNREACHED)
        return true;
    trip->spent += cost;
    return search_walk(&work->search, from, &work->path) &&
           LIST_PUSH(work->leg_ends, work->path.count - 1);
}

static bool add_partial_leg(route *trip) {
    stop *goal = trip->goals;
    goal->moved = true;
    if (!find_closest_approach(trip->ask, path_end(trip), goal->given,
                               trip->ask->limit - trip->spent, &goal->at) ||
        !add_leg(trip, goal->at))
        return false;
    trip->ask->result->status = BP_PARTIAL;
    return true;
}

static bool add_last_leg(route *trip) {
    const query *ask = trip->ask;
    size_t *index = &ask->result->goal_index;
    if (trip->goal_count > 1 &&
        !find_cheapest_goal(ask, path_end(trip), trip->goals, trip->goal_count,
                            ask->limit - trip->spent, index))
        return false;
    ask->result->status = BP_OVER_MAX_COST;
    if (*index < trip->goal_count && is_reachable(trip, &trip->goals[*index]) &&
        !add_leg(trip, trip->goals[*index].at))
        return false;
    return ask->result->status == BP_OK || !ask->job->partial || add_partial_leg(trip);
}

static bool add_legs(route *trip) {
    workspace *work = trip->ask->work;
    const bp_status *status = &trip->ask->result->status;
    work->path.count = work->leg_ends.count = 0;
    bool ok = LIST_PUSH(work->path, trip->start->at);
    for (size_t i = 0; ok && *status == BP_OK && i < trip->via_count; i++)
        ok = add_leg(trip, trip->vias[i].at);
    return ok && (*status != BP_OK || add_last_leg(trip));
}

static void count_layers(const query *ask) {
    workspace *work = ask->work;
    const bp_map *map = ask->grid->map;
    memset(work->layer_steps, 0, sizeof work->layer_steps);
    for (size_t i = 1; i < work->path.count; i++)
        work->layer_steps[map->layers[map_index(map, work->path.items[i])]]++;
    ask->result->layer_steps = work->layer_steps;
    ask->result->start_layer = map->layers[map_index(map, work->path.items[0])];
}

static double clearance(const query *ask) {
    uint32_t least = NO_DISTANCE;
    for (size_t i = 0; i < ask->work->path.count; i++)
        least = MIN(least,
                    ask->land->wall_distances[map_index(ask->grid->map, ask->work->path.items[i])]);
    return least == NO_DISTANCE ? INFINITY : frame_clearance(ask->lattice, least);
}

static bool note_move(const query *ask, const stop *place, bp_point *point) {
    if (place->moved)
        *point = frame_point(ask->lattice, place->at);
    return place->moved;
}

static bool describe_path(const route *trip) {
    const query *ask = trip->ask;
    const bp_job *job = ask->job;
    bp_result *result = ask->result;
    bp_point goal = job->goals.count > 0 ? job->goals.items[result->goal_index] : job->goal;
    result->goal_moved = note_move(ask, &trip->goals[result->goal_index], &result->goal);
    result->cost = public_cost(&ask->land->space.rules, trip->spent);
    result->steps = ask->work->path.count - 1;
    if (job->report_layers)
        count_layers(ask);
    if (job->report_clearance)
        result->clearance = clearance(ask);
    return line_draw(ask, result->start_moved ? result->start : job->start,
                     result->goal_moved ? result->goal : goal);
}

bool route_answer(const query *ask) {
    route trip = {.ask = ask};
    bp_result *result = ask->result;
    if (!place_stops(&trip))
        return false;
    result->start_moved = note_move(ask, trip.start, &result->start);
    if (ask->job->goals.count == 0)
        result->goal_moved = note_move(ask, trip.goals, &result->goal);
    result->status = status_of_stops(&trip);
    if (result->status == BP_OK && !add_legs(&trip))
        return false;
    return result->status < BP_OK || describe_path(&trip);
}
