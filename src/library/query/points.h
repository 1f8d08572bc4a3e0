/* From a path's cells to the points that a result shows. */
#ifndef QUERY_POINTS_H
#define QUERY_POINTS_H

#include "query/query.h"

/* Sets the result's path and length from the workspace's path, with these two points as its ends.
 */
bool path_to_points(const job_query *query, bp_point first, bp_point last);

#endif
