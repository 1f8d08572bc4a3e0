/* A batch of jobs, solved and packed for the sinks on all threads. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "results/sink.h"

typedef struct {
    job_entry entry;
    bool skipped; /* it belongs to another block */
    bool done;
    int worker;
} batch_item;

/* Start with the first three members set. */
typedef struct {
    const run_facts *run;
    bp_solver *solver;
    sink_list *sinks;
    LIST(batch_item) items;
    size_t first, end; /* the items that the last solve answered; any later ones are still to do */
    bool ran_short;    /* of memory, in the last solve */
    arena pool;        /* for the jobs */
    LIST(bp_job) jobs;
    LIST(size_t) item_of_job;
    LIST(struct text_range) ranges; /* in the workers' buffers, for each item and sink */
    struct worker_text *workers;
    _Atomic size_t held; /* bytes in the workers' buffers */
} job_batch;

/* Fails if a sink cannot hold one of its jobs. */
bool batch_admit(const job_batch *batch, bp_error *error);

/* Answers the next items, at most `*window` of them, and fewer or none if their text grows too
 * large or memory runs short. Then it sets the window to as many as are likely to fit. */
bool batch_solve(job_batch *batch, size_t *window, bp_error *error);

/* Passes on what the last solve answered. */
bool batch_deliver(job_batch *batch, bp_error *error);

/* Empties it for the next jobs. */
void batch_clear(job_batch *batch);
void batch_free(job_batch *batch);

#endif
