/* Putting what has changed into words. Each call appends nothing if nothing has. */
#ifndef COMPARE_DIFFERENCES_H
#define COMPARE_DIFFERENCES_H

#include "compare/record.h"

/* In every pair, the golden one comes first and the run's own second. */
typedef struct {
    buffer *out;
    const run_facts *run;
    record results[2];
    span names; /* Those of a matrix's rows and then of its columns, each after a zero byte. */
} comparison;

/* Takes two results as JSON, or two descriptions of the grid. One result is empty for a job that
 * was added or is gone. A matrix's `after` may go on with the `names` of a comparison. */
void describe_result_change(buffer *out, const run_facts *run, span before, span after);

/* A 16-bit grey picture is held against the penalties, and any other against the heatmap. Unless
 * `changed` is NULL, it gets a 1 for each cell that differs. */
void describe_picture_change(buffer *out, const bp_image *before, const bp_grid *grid,
                             uint8_t *changed);

/* Compares the tables that both results have under a key. Returns false if they are no tables. */
bool describe_table_change(const comparison *pair, span key);

/* These write the start of a clause about a key, and its end: " from .. to ..". */
void begin_change(buffer *out, span subject);
void put_from_to(buffer *out, const span values[2]);

#endif
