/* Golden files. Differences are written as they are found. Calls without an error fail only for
 * lack of memory. */
#ifndef COMPARE_GOLDEN_H
#define COMPARE_GOLDEN_H

#include "jobfile/job.h"
#include "system/input.h"
#include "system/output.h"

/* Start with zeros, and set the first two members before any check. */
typedef struct {
    output_file *out;
    const bp_map *map;
    LIST(struct golden) files;
    size_t differences;
    buffer key, report;
} golden_set;

/* Takes over the input. */
bool goldens_add(golden_set *set, input_file *input, bp_error *error);

/* Checks pictures, and the results' description of the grid. */
bool goldens_check_grid(golden_set *set, const bp_grid *grid);

/* `json` is empty for a job that another block runs. */
bool goldens_check_result(golden_set *set, const job_entry *entry, span json);

/* Reports the jobs that are gone. */
bool goldens_finish(golden_set *set);

void goldens_free(golden_set *set);

#endif
