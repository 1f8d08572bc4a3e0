/* Golden files. Differences go to standard output as they are found. Calls without an error fail
 * only for lack of memory. */
#ifndef COMPARE_GOLDEN_H
#define COMPARE_GOLDEN_H

#include "cli/options.h"

/* Zero it to start. */
typedef struct {
    struct golden *files;
    size_t count;
    buffer key, report;
} golden_set;

bool goldens_load(golden_set *set, const text_list *names, bp_error *error);

/* Checks pictures, and the results' description of the grid. */
bool goldens_check_grid(golden_set *set, const bp_grid *grid, bp_error *error);

bool goldens_check_result(golden_set *set, const job_entry *entry, span json);

/* For a job that another block runs. */
bool goldens_pass_over(golden_set *set, const job_entry *entry);

/* Reports the jobs that are gone, and says whether anything differed. */
bool goldens_finish(golden_set *set, bool *differ);

void goldens_free(golden_set *set);

#endif
