/* Where a route's last leg ends, when that takes a search to decide. */
#ifndef QUERY_DESTINATION_H
#define QUERY_DESTINATION_H

#include "query/query.h"

/* Finds the first of the goals that are cheapest from `from`, or `count` if all cost more than
 * `limit`. At least one can be reached. */
bool find_cheapest_goal(const job_query *query, cell from, const stop *goals, size_t count,
                        uint64_t limit, size_t *index);

/* Finds the cell nearest to `aim` that costs at most `limit`: of equals the cheapest, then the
 * first in reading order. */
bool find_closest_approach(const job_query *query, cell from, cell aim, uint64_t limit,
                           cell *found);

#endif
