/* Where results go, in job order: the output, golden files, the overlay and the tally. */
#ifndef CLI_DELIVERY_H
#define CLI_DELIVERY_H

#include "cli/batch.h"
#include "compare/golden.h"
#include "results/overlay.h"

/* Start with the members down to `picture` set. */
typedef struct {
    const result_format *format;
    const configuration *config;
    const bp_grid_info *grid;
    const char *jobs_label;
    run_console *console;
    output_file *out;
    golden_set *goldens;
    overlay *picture; /* or NULL */
    bool begun;
    uint64_t written, statuses[MOST_STATUSES];
    uint64_t complaints; /* jobs that are invalid or miss an expectation */
    uint64_t remarks;    /* jobs that only get a warning */
} result_delivery;

/* Fails if the format cannot hold one of the batch's jobs. */
bool delivery_admit(const result_delivery *delivery, const job_batch *batch, bp_error *error);

/* Passes on what the batch's last solve answered. */
bool deliver(result_delivery *delivery, const job_batch *batch, bp_error *error);
bool delivery_finish(result_delivery *delivery, bp_error *error);

/* Puts a job's file, line and id in front of a message. Returns false. */
bool fail_in_job(const result_delivery *delivery, const job_entry *entry, bp_error *error);

/* On a terminal, says how many jobs have each status. */
void delivery_summarize(const result_delivery *delivery);

#endif
