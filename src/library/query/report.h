/* What a job may ask to know of its route: the layers that it uses, and its clearance. */
#ifndef QUERY_REPORT_H
#define QUERY_REPORT_H

#include "query/query.h"

/* Takes the workspace's path, and the result's points. */
void report_route(const job_query *query);

#endif
