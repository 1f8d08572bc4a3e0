#include "cli/batch.h"

#include "base/error.h"
#include "results/expect.h"

span batch_part(const batch *work, const batch_item *item, result_part part) {
    size_t length = item->ends[part] - item->starts[part];
    return (span){length ? work->workers[item->worker].parts[part].items + item->starts[part] : "",
                  length};
}

static void fill_parts(const batch *work, batch_item *item, const bp_result *result,
                       buffer *parts) {
    const options *given = work->stage->given;
    answer done = {&work->stage->config, &item->entry, result};
    put_failed_expectations(&parts[PART_COMPLAINTS], &done);
    item->ends[PART_COMPLAINTS] = parts[PART_COMPLAINTS].count;
    if (!parts[PART_COMPLAINTS].failed)
        done.failed = batch_part(work, item, PART_COMPLAINTS);
    if (given->outputs[OUT_RESULTS])
        given->format->put_answer(&parts[PART_TEXT], &done);
    if (given->goldens.count > 0)
        JSON_FORMAT.put_answer(&parts[PART_JSON], &done);
    if (given->outputs[OUT_OVERLAY])
        put_bytes(&parts[PART_POINTS], result->path.items, result->path.count * sizeof(bp_point));
    if (result->status == BP_INVALID) {
        parts[PART_COMPLAINTS].count = item->starts[PART_COMPLAINTS];
        put_format(&parts[PART_COMPLAINTS], "%s%c", result->error, '\0');
    }
}

static bool keep_result(batch *work, batch_item *item, int worker, const bp_result *result) {
    buffer *parts = work->workers[worker].parts;
    item->status = result->status;
    item->cost = result->cost;
    item->worker = worker;
    for (int part = 0; part < PART_COUNT; part++)
        item->starts[part] = parts[part].count;
    fill_parts(work, item, result, parts);
    bool ok = true;
    for (int part = 0; part < PART_COUNT; part++) {
        item->ends[part] = parts[part].count;
        ok &= !parts[part].failed;
    }
    work->stage->messages->jobs_done++;
    if (worker == 0)
        show_progress(work->stage->messages);
    return ok;
}

typedef struct {
    batch *work;
    batch_chore *chore;
    void *context;
    bp_error *error;
    bool chore_failed;
} solving;

static bool on_result(void *context, size_t index, int worker, const bp_result *result) {
    solving *now = context;
    batch *work = now->work;
    if (worker == 0 && !now->chore(now->context, now->error)) {
        now->chore_failed = true;
        return false;
    }
    return keep_result(work, &work->items.items[work->item_of_job.items[index]], worker, result);
}

static bool add_job(batch *work, size_t index) {
    batch_item *item = &work->items.items[index];
    bp_job job = item->entry.job;
    if (item->entry.fault)
        return keep_result(work, item, 0,
                           &(bp_result){.status = BP_INVALID, .error = item->entry.fault});
    if (job.path == BP_PATH_NONE && work->stage->given->outputs[OUT_OVERLAY])
        job.path = BP_PATH_TURNS; /* to be drawn; it is still not written */
    return LIST_PUSH(work->jobs, job) && LIST_PUSH(work->item_of_job, index);
}

static bool allocate_workers(batch *work) {
    size_t count = work->stage->given->solver.threads;
    work->workers = allocate_large(count, sizeof *work->workers);
    return work->workers && memset(work->workers, 0, count * sizeof *work->workers);
}

bool batch_solve(batch *work, batch_chore *chore, void *context, bp_error *error) {
    if (!work->workers && !allocate_workers(work))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < work->items.count; i++)
        if (!work->items.items[i].skipped && !add_job(work, i))
            return FAIL_MEMORY(error);
    solving now = {work, chore, context, error};
    bp_error ignored; /* but for the chore, memory is all that can be lacking */
    return bp_solve(work->stage->solver, work->jobs.items, work->jobs.count, on_result, &now,
                    &ignored) ||
           (!now.chore_failed && FAIL_MEMORY(error));
}

static size_t buffer_count(const batch *work) {
    return work->workers ? (size_t)work->stage->given->solver.threads * PART_COUNT : 0;
}

static buffer *buffer_at(const batch *work, size_t index) {
    return &work->workers[index / PART_COUNT].parts[index % PART_COUNT];
}

size_t batch_bytes(const batch *work) {
    size_t bytes = 0;
    for (size_t i = 0; i < buffer_count(work); i++)
        bytes += buffer_at(work, i)->count;
    return bytes;
}

void batch_clear(batch *work) {
    for (size_t i = 0; i < buffer_count(work); i++)
        buffer_at(work, i)->count = 0;
    work->items.count = work->jobs.count = work->item_of_job.count = 0;
    arena_free(&work->pool);
}

void batch_free(batch *work) {
    for (size_t i = 0; i < buffer_count(work); i++)
        free(buffer_at(work, i)->items);
    free(work->workers);
    free(work->items.items);
    free(work->jobs.items);
    free(work->item_of_job.items);
    arena_free(&work->pool);
}
