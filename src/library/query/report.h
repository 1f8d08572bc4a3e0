/* What a route reports of the ground that it passes. One walk over its steps feeds every report.
 * The reports of a smooth line or a curve are fed by line_reports.c instead, but for the costs so
 * far. */
#ifndef QUERY_REPORT_H
#define QUERY_REPORT_H

#include "query/points.h"

bool report_start(const job_query *query, cell start);

/* Walks a stretch whose points have just been written. The first of them has the index
 * `first_point`. */
bool report_stretch(const job_query *query, const written_path *path, size_t first_point);

/* Walks a jump that has just been written, and has added `length` to the route's. */
bool report_jump(const job_query *query, const path_jump *jump, double length);

/* These note a cell that the route enters, and a change of height. */
bool report_cell(const job_query *query, cell at);
void report_rise(const job_query *query, double rise);

/* Lowers the route's clearance to that of the report's `chain`, and empties the chain. */
void report_chain(const job_query *query);

/* Completes the reports, once the whole path has been walked. */
bool report_finish(const job_query *query);

/* For a job with no path, it lists the cells that can be reached from one. */
bool report_reach(const job_query *query, cell from);

void report_free(report_workspace *report);

#endif
