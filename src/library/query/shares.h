/* Where a route's cost goes: to each layer, and up to each point. Its steps are priced again. */
#ifndef QUERY_SHARES_H
#define QUERY_SHARES_H

#include "query/query.h"

/* Where a stretch begins: its point, and the index of that among the workspace's. */
typedef struct {
    bp_point first;
    size_t first_point;
} stretch_start;

/* These go as the three in report.h do. The length is that which the route has gained. */
bool shares_start(const job_query *query, cell start);
bool shares_stretch(const job_query *query, const cell *cells, size_t count, stretch_start start);
bool shares_jump(const job_query *query, const path_jump *jump, double length);

/* Rounds the costs of the breakdown. */
void shares_finish(const job_query *query);

#endif
