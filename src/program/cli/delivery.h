/* Where results go, in job order: the output, golden files, the overlay and the tally. */
#ifndef CLI_DELIVERY_H
#define CLI_DELIVERY_H

#include "cli/batch.h"
#include "compare/golden.h"
#include "results/overlay.h"
#include "system/output.h"

typedef struct {
    scene *stage;
    const output_set *outputs;
    golden_set *goldens;
    overlay picture;
    bool begun;
    uint64_t written, statuses[BP_PARTIAL + 1];
    uint64_t complaints; /* jobs that are invalid or miss an expectation */
} sink;

sink sink_open(scene *stage, const output_set *outputs, golden_set *goldens);

/* Fails if the format cannot hold one of the jobs. */
bool sink_admit(const sink *results, const batch *work, bp_error *error);
bool sink_take(sink *results, const batch *work, bp_error *error);

/* Ends the results, and draws the overlay. */
bool sink_finish(sink *results, bp_error *error);

/* On a terminal, says how many jobs have each status. */
void sink_summarize(const sink *results);

void sink_close(sink *results);

#endif
