/* A batch of jobs, solved and turned into text on all threads. */
#ifndef CLI_BATCH_H
#define CLI_BATCH_H

#include "cli/scene.h"

/* What is kept of a result until its turn to be written. Only the parts that the run needs are. */
typedef enum {
    PART_COMPLAINTS, /* failed expectations, or why it is invalid: each ends in a zero byte */
    PART_TEXT,       /* in the output's format */
    PART_JSON,       /* for golden files */
    PART_POINTS,     /* for the overlay: bp_points */
    PART_COUNT
} result_part;

typedef struct {
    job_entry entry;
    bool skipped; /* it belongs to another block */
    bp_status status;
    bp_cost cost;
    int worker;
    size_t starts[PART_COUNT], ends[PART_COUNT];
} batch_item;

typedef struct {
    _Alignas(64) buffer parts[PART_COUNT]; /* apart, so that threads share no cache line */
} worker_text;

/* Start with `stage` set. */
typedef struct {
    scene *stage;
    LIST(batch_item) items;
    arena pool; /* for the jobs */
    LIST(bp_job) jobs;
    LIST(size_t) item_of_job;
    worker_text *workers;
} batch;

/* The calling thread runs `chore` between two of its jobs, so that other threads need not wait for
 * that. It may run many times, or not at all. */
typedef bool batch_chore(void *context, bp_error *error);
bool batch_solve(batch *work, batch_chore *chore, void *context, bp_error *error);

span batch_part(const batch *work, const batch_item *item, result_part part);
size_t batch_bytes(const batch *work);

/* Empties it for the next jobs. */
void batch_clear(batch *work);
void batch_free(batch *work);

#endif
