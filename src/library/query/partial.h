/* Where a route ends that cannot reach its goal. */
#ifndef QUERY_PARTIAL_H
#define QUERY_PARTIAL_H

#include "query/query.h"

/* Finds the cell nearest to the job's one goal that costs at most `limit`: of equals the cheapest,
 * then the first in reading order. */
bool find_closest_approach(const job_query *query, cell from, uint64_t limit, cell *found);

/* Finds the same cell for a route from any source of an outward search, within the job's limit. */
bool find_closest_in_search(const job_query *query, searcher *search, cell *found);

#endif
