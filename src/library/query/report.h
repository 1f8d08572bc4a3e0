/* What a route reports of the ground that it passes, gathered a stretch at a time. */
#ifndef QUERY_REPORT_H
#define QUERY_REPORT_H

#include "query/query.h"

bool report_start(const job_query *query, cell start);

/* Notes a cell that the route enters, and a change of height. */
bool report_cell(const job_query *query, cell at);
void report_rise(const job_query *query, double rise);

/* These go by the steps. A line at any angle has the first done by line.h instead. */
bool report_stretch(const job_query *query, const cell *cells, size_t count);
bool report_jump(const job_query *query, const path_jump *jump);

/* Once the path is whole: which of the job's `passes` it enters. */
bool report_passes(const job_query *query);

/* For a route with no path: the cells that one leads to. */
bool report_reach(const job_query *query, cell from);

void report_free(report_workspace *report);

#endif
