/* Fields: every cell's cost to the nearest goal, or from a start. */
#ifndef QUERY_FIELD_H
#define QUERY_FIELD_H

#include "query/query.h"

bool field_check(const bp_job *job, bp_error *error);
bool field_answer(const job_query *query);

#endif
