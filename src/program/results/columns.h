/* The setting "columns": picking keys out of a result's JSON. */
#ifndef RESULTS_COLUMNS_H
#define RESULTS_COLUMNS_H

#include "results/results.h"

static inline bool has_columns(const run_facts *run) {
    return run->config->columns.count > 0;
}

/* The value that a column names, or an empty span. Dots reach into objects and lists, unless they
 * are part of a key. */
span find_column_value(span json, const char *name, buffer *scratch);

#endif
