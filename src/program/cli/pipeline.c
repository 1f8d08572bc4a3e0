#include "cli/pipeline.h"

#include "base/error.h"
#include "cli/job_source.h"

#include <math.h>

/* A batch is as many jobs as will make about BYTES_PER_THREAD of text, going by the last one. */
enum { BYTES_PER_THREAD = 4 << 20, FIRST_JOBS = 16, GROWTH = 4, MOST_JOBS = 8192 };

/* With several threads, one batch is written while the next is solved. */
typedef struct {
    job_source source;
    sink *results;
    batch batches[2];
    batch *work;      /* being gathered or solved */
    batch *unwritten; /* the other one, or NULL */
    size_t job_limit;
    bool ended;
} feeder;

/* What is known beforehand of the memory that a job takes. */
static size_t weigh(const scene *stage, const job_entry *entry) {
    const bp_job *job = &entry->job;
    const bp_grid_info *grid = bp_grid_describe(stage->grid);
    size_t numbers = 2 * (job->goals.count + job->via.count);
    if (job->kind == BP_JOB_MATRIX)
        numbers += job->from.count * (job->to.count ? job->to.count : job->from.count);
    if (job->kind == BP_JOB_FIELD && isinf(job->max_cost))
        numbers += (size_t)grid->width * grid->height;
    return MIN(8 * numbers + entry->id.length + entry->meta.length, BYTES_PER_THREAD);
}

/* Takes the jobs that are there. It waits for one only when nothing is left to write. */
static bool gather(feeder *feed, bp_error *error) {
    batch *work = feed->work;
    size_t budget = (size_t)work->stage->given->solver.threads * BYTES_PER_THREAD;
    for (size_t weight = 0; work->items.count < feed->job_limit && weight < budget;) {
        if (!LIST_RESERVE(work->items, work->items.count + 1))
            return FAIL_MEMORY(error);
        batch_item *item = &work->items.items[work->items.count];
        job_supply supply;
        bool idle = work->items.count == 0 && !feed->unwritten;
        if (!source_next(&feed->source, idle, &work->pool, &item->entry, &supply, error))
            return false;
        feed->ended = supply == JOB_NONE_LEFT;
        if (supply != JOB_READY)
            break;
        item->skipped = !source_owns(&feed->source, item->entry.index);
        weight += weigh(work->stage, &item->entry);
        work->items.count++;
    }
    return true;
}

static void pass_on_forecast(feeder *feed) {
    batch *work = feed->work;
    uint64_t later = 0;
    bool known = feed->ended || source_forecast(&feed->source, &later);
    if (known)
        bp_solver_expect(work->stage->solver, later);
    console *messages = work->stage->messages;
    messages->jobs_expected = known ? messages->jobs_done + work->items.count + later : 0;
}

static size_t next_job_limit(const feeder *feed) {
    size_t threads = feed->work->stage->given->solver.threads,
           jobs = MAX(feed->work->items.count, 1);
    size_t affordable = threads * BYTES_PER_THREAD / (batch_bytes(feed->work) / jobs + 1);
    return CLAMP(MIN(affordable, feed->job_limit * GROWTH), threads, MOST_JOBS);
}

static bool write_unwritten(void *context, bp_error *error) {
    feeder *feed = context;
    batch *done = feed->unwritten;
    if (!done)
        return true;
    feed->unwritten = NULL;
    bool ok = sink_take(feed->results, done, error);
    batch_clear(done);
    return ok;
}

static bool run_batch(feeder *feed, bp_error *error) {
    batch *work = feed->work;
    if (!gather(feed, error) || !sink_admit(feed->results, work, error))
        return false;
    if (work->items.count == 0 && !feed->ended)
        return write_unwritten(feed, error);
    pass_on_forecast(feed);
    if (!batch_solve(work, write_unwritten, feed, error) || !write_unwritten(feed, error))
        return false;
    feed->job_limit = next_job_limit(feed);
    feed->unwritten = work;
    if (feed->ended || work->stage->given->solver.threads == 1)
        return write_unwritten(feed, error);
    feed->work = &feed->batches[work == feed->batches];
    return true;
}

bool feed_jobs(scene *stage, sink *results, bp_error *error) {
    size_t first_limit = MAX(FIRST_JOBS, (size_t)stage->given->solver.threads);
    feeder feed = {.results = results, .batches = {{stage}, {stage}}, .job_limit = first_limit};
    feed.work = feed.batches;
    bool ok = source_open(&feed.source, stage, error);
    while (ok && !feed.ended)
        ok = run_batch(&feed, error);
    source_close(&feed.source);
    batch_free(&feed.batches[0]);
    batch_free(&feed.batches[1]);
    return ok;
}
