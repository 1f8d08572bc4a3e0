#include "cli/batch.h"

#include "cli/job_warnings.h"
#include "results/places.h"

#include <stdatomic.h>

enum {
    AIM_PER_THREAD = 4 << 20, /* bytes of text in a solve, going by the last one */
    MOST_HELD = 24 << 20,     /* past this a solve stops, whatever was expected */
    GROWTH = 4,
    MOST_JOBS = 8192
};

typedef struct worker_text {
    _Alignas(64) buffer parts[MOST_SINKS + 1]; /* apart, so that threads share no cache line */
    bp_error error;
    bool failed;
} worker_text;

typedef struct text_range {
    size_t start, end;
} text_range;

static text_range *range_of(const job_batch *batch, const batch_item *item, size_t sink) {
    return &batch->ranges
                .items[(size_t)(item - batch->items.items - batch->first) * batch->sinks->count +
                       sink];
}

bool batch_admit(const job_batch *batch, bp_error *error) {
    for (size_t i = 0; i < batch->items.count; i++) {
        const batch_item *item = &batch->items.items[i];
        FOR_EACH_SINK (sink, batch->sinks)
            if (!item->skipped && sink->type->admit &&
                !sink->type->admit(sink, &item->entry, error))
                return fail_in_job(batch->run, &item->entry, error);
    }
    return true;
}

/* Returns whether there is room for more. */
static bool keep_result(job_batch *batch, size_t index, int worker, const bp_result *result) {
    batch_item *item = &batch->items.items[index];
    worker_text *text = &batch->workers[worker];
    buffer *failures = &text->parts[MOST_SINKS];
    answer done = {.run = batch->run, .entry = &item->entry, .result = result};
    size_t bytes = failures->count = 0;
    put_failed_expectations(failures, &done);
    text->failed |= failures->failed;
    done.failed = text->failed ? (span){0} : buffer_span(failures);
    for (size_t i = 0; i < batch->sinks->count; i++) {
        const output_sink *sink = &batch->sinks->items[i];
        buffer *part = &text->parts[i];
        put_bytes(part, &(uint64_t){0}, -part->count % sizeof(uint64_t));
        size_t start = part->count;
        if (sink->type->pack)
            sink->type->pack(part, sink, &done);
        *range_of(batch, item, i) = (text_range){start, part->count};
        bytes += part->count - start;
        text->failed |= part->failed;
    }
    item->worker = worker;
    item->done = !text->failed;
    if (text->failed) {
        error_set_memory(&text->error);
        fail_in_job(batch->run, &item->entry, &text->error);
    }
    batch->run->console->jobs_done += item->done;
    if (worker == 0)
        show_progress(batch->run->console);
    return atomic_fetch_add(&batch->held, bytes) + bytes <= MOST_HELD && !text->failed;
}

/* The library knows a listed place only by its tag, so the message that names it is written here.
 */
static bool on_result(void *context, size_t index, int worker, const bp_result *result) {
    job_batch *batch = context;
    size_t item = batch->item_of_job.items[index];
    if (result->status != BP_INVALID || result->misplaced_count == 0)
        return keep_result(batch, item, worker, result);
    buffer text = {0};
    put_misplaced(&text, &(answer){batch->run, &batch->items.items[item].entry, result});
    put_format(&text,
               "; give \"snap\" a distance that moves it to walkable ground, or state \"snap\": 0 "
               "to pass over it%c",
               '\0');
    batch->workers[worker].failed |= text.failed;
    bool has_room =
        keep_result(batch, item, worker,
                    &(bp_result){.status = BP_INVALID, .error = text.failed ? "" : text.items});
    free(text.items);
    return has_room;
}

/* Asks the library for what the sinks need beside the job's own result. */
static bp_job with_needs(const job_batch *batch, bp_job job) {
    unsigned needs = 0;
    FOR_EACH_SINK (sink, batch->sinks)
        needs |= sink->type->needs;
    if (job.kind == BP_JOB_FIELD && job.goals.count > 0 && needs & NEEDS_MOVES)
        job.report_moves = true;
    if (job.kind == BP_JOB_ROUTE) {
        job.report_cells = needs & NEEDS_CELLS;
        job.report_line = needs & NEEDS_LINE;
    }
    job.report_reach = needs & NEEDS_REACH && bp_job_takes(&job, "report_reach", NULL);
    return job;
}

static bool add_job(job_batch *batch, size_t index) {
    batch_item *item = &batch->items.items[index];
    item->done = item->skipped;
    if (item->skipped)
        return true;
    if (item->entry.fault) {
        keep_result(batch, index, 0,
                    &(bp_result){.status = BP_INVALID, .error = item->entry.fault});
        return true;
    }
    return LIST_PUSH(batch->jobs, with_needs(batch, item->entry.job)) &&
           LIST_PUSH(batch->item_of_job, index);
}

/* A buffer that has outgrown its share is freed, lest every worker's come to stay that large. */
static void forget_text(job_batch *batch, size_t most_kept) {
    for (int i = 0; batch->workers && i < batch->run->threads; i++)
        for (buffer *part = batch->workers[i].parts; part <= batch->workers[i].parts + MOST_SINKS;
             part++) {
            part->count = 0;
            batch->workers[i].failed = false;
            if (part->capacity > most_kept || part->failed) {
                free(part->items);
                *part = (buffer){0};
            }
        }
    batch->held = 0;
}

static size_t share_kept(const job_batch *batch) {
    return MOST_HELD / MIN(batch->run->threads, 8);
}

static bool prepare(job_batch *batch, size_t end) {
    size_t threads = batch->run->threads;
    if (!batch->workers) {
        batch->workers = allocate_aligned(threads, sizeof(worker_text));
        if (batch->workers)
            memset(batch->workers, 0, threads * sizeof(worker_text));
    }
    forget_text(batch, batch->ran_short ? 0 : share_kept(batch));
    batch->jobs.count = batch->item_of_job.count = 0;
    batch->first = batch->end;
    if (!LIST_RESERVE(batch->ranges, (end - batch->first) * batch->sinks->count))
        return false;
    for (size_t i = batch->first; batch->workers && i < end; i++)
        if (!add_job(batch, i))
            return false;
    return batch->workers != NULL;
}

static size_t next_window(const job_batch *batch, size_t window) {
    size_t threads = batch->run->threads, aim = MIN(threads * AIM_PER_THREAD, MOST_HELD / 2);
    size_t affordable = aim / (batch->held / MAX(batch->end - batch->first, 1) + 1);
    return CLAMP(MIN(affordable, window * GROWTH), threads, MOST_JOBS);
}

static bool solve_up_to(job_batch *batch, size_t end, bp_error *error) {
    if (!prepare(batch, end))
        return FAIL_MEMORY(error);
    if (!bp_solve(batch->solver, batch->jobs.items, batch->jobs.count, on_result, batch, error) &&
        error->code != BP_ERROR_STOPPED)
        return error->job != BP_UNSET &&
               fail_in_job(batch->run,
                           &batch->items.items[batch->item_of_job.items[error->job]].entry, error);
    for (int i = 0; i < batch->run->threads; i++)
        if (batch->workers[i].failed) {
            *error = batch->workers[i].error;
            return false;
        }
    return true;
}

/* Jobs are solved in any order, so after a stop only those before the first gap count. The rest are
 * solved again in a smaller window, and a window of one job always gets through. For lack of
 * memory, a job is tried again alone until the solver has nothing left to save. */
bool batch_solve(job_batch *batch, size_t *window, bp_error *error) {
    size_t end = MIN(batch->end + *window, batch->items.count);
    bool ok = solve_up_to(batch, end, error);
    if (!ok && !bp_solver_economize(batch->solver) && batch->ran_short)
        return false;
    batch->ran_short = !ok;
    while (ok && batch->end < end && batch->items.items[batch->end].done)
        batch->end++;
    *window = batch->end < end ? MAX(batch->end - batch->first, 1) : next_window(batch, *window);
    return true;
}

static bool deliver_item(const job_batch *batch, const batch_item *item, output_sink *sink) {
    size_t i = (size_t)(sink - batch->sinks->items);
    packed_result packed = {.entry = &item->entry, .skipped = item->skipped, .bytes = span_of("")};
    const text_range *range = range_of(batch, item, i);
    if (!item->skipped && range->end > range->start) {
        packed.holder = &batch->workers[item->worker].parts[i];
        packed.bytes = (span){packed.holder->items + range->start, range->end - range->start};
    }
    return !sink->type->take || (item->skipped && !sink->type->takes_skipped) ||
           sink->type->take(sink, &packed);
}

bool batch_deliver(job_batch *batch, bp_error *error) {
    if (batch->first == batch->end)
        return true;
    FOR_EACH_SINK (sink, batch->sinks)
        if (sink->file->is_terminal)
            clear_progress(batch->run->console);
    for (size_t i = batch->first; i < batch->end; i++)
        FOR_EACH_SINK (sink, batch->sinks)
            if (!deliver_item(batch, &batch->items.items[i], sink))
                return FAIL_MEMORY(error);
    forget_text(batch, share_kept(batch));
    FOR_EACH_SINK (sink, batch->sinks)
        if (sink->type->is_text && !output_flush(sink->file, error))
            return false;
    return true;
}

void batch_clear(job_batch *batch) {
    batch->items.count = batch->first = batch->end = 0;
    arena_free(&batch->pool);
}

void batch_free(job_batch *batch) {
    forget_text(batch, 0);
    free_aligned(batch->workers);
    free(batch->items.items);
    free(batch->jobs.items);
    free(batch->item_of_job.items);
    free(batch->ranges.items);
    arena_free(&batch->pool);
}
