/* Two batches take turns. While one is solved, the other is written and then filled anew. On one
 * thread they are the same batch, which is filled, solved and written in turn. */
#include "cli/pipeline.h"

#include "base/parallel.h"

enum { FIRST_WINDOW = 16 };

typedef struct {
    job_source *source;
    job_batch *solving, *other;
    size_t window, to_read; /* jobs; the first is the solver's to change */
    bp_error errors[2];
    bool failed[2];
} job_pipeline;

/* It waits for a job only when there is nothing to solve, so each answer goes out at once. */
static bool write_and_read(job_pipeline *pipeline, bp_error *error) {
    bool ok = batch_deliver(pipeline->other, error);
    pipeline->other->run->console->lent = false;
    batch_clear(pipeline->other);
    return ok &&
           source_fill(pipeline->source, pipeline->other, pipeline->to_read,
                       pipeline->solving->items.count == 0, error) &&
           batch_admit(pipeline->other, error);
}

static bool solve(job_pipeline *pipeline, bp_error *error) {
    return batch_solve(pipeline->solving, &pipeline->window, error);
}

static bool run_half(void *context, size_t half, int worker) {
    job_pipeline *pipeline = context;
    (void)worker;
    watch_progress(pipeline->solving->run->console);
    bp_error *error = &pipeline->errors[half];
    bool ok = half ? solve(pipeline, error) : write_and_read(pipeline, error);
    pipeline->failed[half] = !ok;
    return ok;
}

/* The solver builds landmarks by what is still to come, and the progress line shows it. */
static void forecast(const job_pipeline *pipeline) {
    const job_batch *batch = pipeline->solving;
    run_console *console = batch->run->console;
    uint64_t unread = 0, unsolved = batch->items.count - batch->end;
    bool known = source_forecast(pipeline->source, &unread);
    if (known)
        bp_solver_expect(batch->solver, unread + unsolved - MIN(unsolved, pipeline->window));
    console->jobs_expected = known ? console->jobs_done + unsolved + unread : 0;
}

static bool take_turn(job_pipeline *pipeline, bp_error *error) {
    job_batch *batch = pipeline->solving;
    bool together = batch != pipeline->other && batch->items.count > 0;
    pipeline->to_read = pipeline->window;
    /* The batch was read for an earlier window. A rest would be solved while nothing is written. */
    if (together && batch->items.count <= 2 * pipeline->window)
        pipeline->window = MAX(pipeline->window, batch->items.count);
    forecast(pipeline);
    batch->run->console->lent = true;
    if (!parallel_for(2, together ? 2 : 1, run_half, pipeline)) {
        *error = pipeline->errors[!pipeline->failed[0]];
        return false;
    }
    while (batch->end < batch->items.count) { /* on one thread, or where the text did not fit */
        forecast(pipeline);
        if (!batch_deliver(batch, error) || !solve(pipeline, error))
            return false;
    }
    pipeline->solving = pipeline->other;
    pipeline->other = batch;
    return true;
}

bool run_pipeline(job_source *source, const run_facts *run, bp_solver *solver, sink_list *sinks,
                  bp_error *error) {
    job_batch batches[] = {{.run = run, .solver = solver, .sinks = sinks},
                           {.run = run, .solver = solver, .sinks = sinks}};
    job_pipeline pipeline = {.source = source,
                             .solving = &batches[0],
                             .other = &batches[run->threads > 1],
                             .window = MAX(FIRST_WINDOW, run->threads)};
    bool ok;
    do
        ok = take_turn(&pipeline, error);
    while (ok && batches[0].items.count + batches[1].items.count > 0);
    batch_free(&batches[0]);
    batch_free(&batches[1]);
    return ok;
}
