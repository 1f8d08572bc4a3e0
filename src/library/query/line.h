/* From a path's cells to the points that a result shows. */
#ifndef QUERY_LINE_H
#define QUERY_LINE_H

#include "query/query.h"

/* Sets the result's path and length from the workspace's path, with these two points as its ends.
 */
bool line_draw(const query *ask, bp_point first, bp_point last);

#endif
