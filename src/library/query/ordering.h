/* The order in which to visit some stops: the travelling salesman's problem, with costs that may
 * differ by direction. */
#ifndef QUERY_ORDERING_H
#define QUERY_ORDERING_H

#include "steps/costs.h"

/* A square of `count` + 1 rows, from and to each stop. The last row is from the tour's start, and
 * the last column to its end. */
typedef struct {
    uint64_t *costs;
    size_t count; /* from 1 to BP_MAX_TOUR */
} tour_costs;

/* The total is UNREACHED if every order that it finds has a leg with no path. Fails for lack of
 * memory. */
bool find_best_order(tour_costs tour, size_t *order, uint64_t *total);

#endif
