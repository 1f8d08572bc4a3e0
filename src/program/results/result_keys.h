/* The keys of a result, from which its JSON and its "columns" are both made. */
#ifndef RESULTS_RESULT_KEYS_H
#define RESULTS_RESULT_KEYS_H

#include "results/results.h"

typedef void value_writer(buffer *out, const answer *done);

typedef struct {
    const char *key;
    bool (*applies)(const answer *done); /* or NULL for always */
    value_writer *put;                   /* appends its JSON */
    unsigned report;                     /* that it needs; or 0 */
    enum {
        ANY_FORM,
        BULK,
        TABLE_ONLY
    } form; /* the last two are no properties, and the last no column */
} result_key;

/* In the order in which they are written. A NULL key ends it. */
extern const result_key RESULT_KEYS[];

static inline bool has_key(const answer *done, const result_key *key) {
    return (key->report == 0 || done->entry->report & key->report) &&
           (key->form == ANY_FORM || !done->as_properties) && (!key->applies || key->applies(done));
}

/* Of route_reports.c. */
value_writer put_layer_steps, put_breakdown, put_legs, put_costs_so_far, put_heights, put_headings;

/* Of tables.c. */
value_writer put_row_names, put_column_names, put_window, put_table_costs, put_table_times,
    put_moves, put_nearest;

#endif
