/* Routes: from a start, through via points, to a goal. */
#ifndef QUERY_ROUTE_H
#define QUERY_ROUTE_H

#include "query/query.h"

bool route_check(const bp_job *job, bp_error *error);
bool route_answer(const job_query *query);

#endif
