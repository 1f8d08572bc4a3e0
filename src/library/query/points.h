/* From a route's cells to the points that a result shows, a leg at a time. */
#ifndef QUERY_POINTS_H
#define QUERY_POINTS_H

#include "query/query.h"

/* Appends the points of a stretch that has no jump in it, in the form that the job asks for, and
 * adds to the result's length. The workspace's points must end with the stretch's first. A job that
 * wants no points keeps only the last. */
bool path_to_points(const job_query *query, const written_path *path);

/* Appends the point of a jump, which ends at `last`. */
bool jump_to_point(const job_query *query, const path_jump *jump, bp_point last);

#endif
