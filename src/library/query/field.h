/* What fields and corridors share. */
#ifndef QUERY_FIELD_H
#define QUERY_FIELD_H

#include "query/query.h"

uint64_t field_search_key(const bp_job *job, const bp_map *map);

/* Makes the result's table from the searches' floods, which must have reached at least one cell. */
void field_publish(const job_query *query, table_source costs);

#endif
