/* What a route reports of the ground that it passes, gathered a stretch at a time. */
#ifndef QUERY_REPORT_H
#define QUERY_REPORT_H

#include "query/query.h"

bool report_start(const job_query *query, cell start);

/* Its points are the workspace's, from `first_point` on. */
bool report_stretch(const job_query *query, const cell *cells, size_t count, size_t first_point);
bool report_jump(const job_query *query, const path_jump *jump);

/* Once the path is whole: which of the job's `passes` it enters. */
bool report_passes(const job_query *query);

/* For a route with no path: the cells that one leads to. */
bool report_reach(const job_query *query, cell from);

void report_free(report_workspace *report);

#endif
