/* What routes and tours share. Their starts, via points and goals are the workspace's sets. */
#ifndef QUERY_ROUTE_H
#define QUERY_ROUTE_H

#include "query/sets.h"

typedef struct {
    const job_query *query;
    const size_t *order; /* The indexes of the via points as they are visited, or NULL as listed. */
    cell start;          /* The cell that was chosen among the starts. */
    uint64_t spent, time;
} route_plan;

/* The index of the via point at which a leg ends. */
static inline size_t route_via_index(const route_plan *route, size_t leg) {
    assert(leg < route->query->via->count);
    return route->order ? route->order[leg] : leg;
}

/* Once the route's status is BP_OK, each via point has exactly one cell. */
static inline cell route_via(const route_plan *route, size_t leg) {
    return route->query->workspace->vias.cells.items[route_via_index(route, leg)];
}

/* Only a tour may lack a goal. It then ends at its last via point. */
static inline bool route_has_goal(const job_query *query) {
    return query->goals->count > 0;
}

bool route_check(const job_query *query, bp_error *error);

/* Puts the route's places on the grid, and sets the status if one of them cannot be. */
bool route_locate(const job_query *query);

/* Completes a route whose status is still BP_OK. */
bool route_find(const job_query *query, const size_t *order);

/* Describes the end of a route that uses this cell of the place with this index in a list. */
bp_end route_end(const job_query *query, const place_list *list, size_t index, cell at);

/* From legs.c. It gives the result a path from the plan's start, or the status BP_OVER_MAX_COST. */
bool find_legs(route_plan *route);

#endif
