/* The setting "columns": choosing among a result's keys. Dots reach into objects and lists, unless
 * they are part of a key. */
#ifndef RESULTS_COLUMNS_H
#define RESULTS_COLUMNS_H

#include "results/result_keys.h"

typedef struct {
    const char *name;
    const result_key *key; /* that its name starts with */
    size_t index;          /* in the setting */
} result_column;

typedef struct column_list {
    const result_column *items; /* sorted by name */
    size_t count;
    unsigned reports; /* that they need */
} column_list;

/* Fails on a name that no result has. */
bool list_columns(configuration *config, column_list *columns, bp_error *error);

static inline bool has_columns(const run_facts *run) {
    return run->columns->count > 0;
}

/* The JSON of each column of one result, in the setting's order. It is empty where there is none.
 */
typedef struct {
    span *values;
    buffer text, scratch;
} column_values;

/* Fails for lack of memory. Free them even then. */
bool find_column_values(const answer *done, column_values *found);
void column_values_free(column_values *found);

#endif
