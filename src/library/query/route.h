/* What routes and tours share. */
#ifndef QUERY_ROUTE_H
#define QUERY_ROUTE_H

#include "query/query.h"

/* The workspace's stops are the via points, as they are listed. */
typedef struct {
    const job_query *query;
    stop start, goal;         /* of several, the one that was chosen */
    cell_set *starts, *goals; /* or NULL for a point */
    const size_t *order;      /* in which to visit the via points; NULL for the listed one */
    size_t via_count;         /* before the goal, which may be the last of them */
    uint64_t spent, time;
    size_t legs_done;
} route_plan;

/* The index of the via point that is visited at this turn, and its stop. */
static inline size_t route_via_index(const route_plan *route, size_t turn) {
    return route->order ? route->order[turn] : turn;
}

static inline const stop *route_via(const route_plan *route, size_t turn) {
    return &route->query->workspace->stops.items[route_via_index(route, turn)];
}

/* Where its other points should be reached from, if they snap. Of several starts, none is known. */
static inline const cell *route_origin(const route_plan *route) {
    if (route->starts)
        return route->starts->cells.count == 1 ? route->starts->cells.items : NULL;
    return route->start.ground == ON_GROUND ? &route->start.at : NULL;
}

/* Only a tour can, which then ends at its last via point. */
static inline bool route_has_no_goal(const job_query *query) {
    return query->goals->count == 0;
}

bool route_check(const job_query *query, bp_error *error);

/* Puts its stops on the grid, and sets the status if one of them cannot be. */
bool route_locate(const job_query *query, route_plan *route);

/* The rest of the answer, for a route whose status is still BP_OK. */
bool route_find(route_plan *route);

#endif
