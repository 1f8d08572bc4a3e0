#include "cli/feed.h"

#include "base/error.h"
#include "cli/job_source.h"

#include <math.h>

/* A batch is as many jobs as will make about BYTES_PER_THREAD of text, going by the last one. */
enum { BYTES_PER_THREAD = 4 << 20, FIRST_JOBS = 16, GROWTH = 4, MOST_JOBS = 8192 };

typedef struct {
    job_source source;
    batch work;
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

/* Waits for one job, and then takes only those that are there. */
static bool gather(feeder *feed, bp_error *error) {
    batch *work = &feed->work;
    size_t budget = (size_t)work->stage->given->solver.threads * BYTES_PER_THREAD;
    for (size_t weight = 0; work->items.count < feed->job_limit && weight < budget;) {
        if (!LIST_RESERVE(work->items, work->items.count + 1))
            return FAIL_MEMORY(error);
        batch_item *item = &work->items.items[work->items.count];
        job_supply supply;
        if (!source_next(&feed->source, work->items.count == 0, &work->pool, &item->entry, &supply,
                         error))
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
    batch *work = &feed->work;
    uint64_t later = 0;
    bool known = feed->ended || source_forecast(&feed->source, &later);
    if (known)
        bp_solver_expect(work->stage->solver, later);
    work->stage->messages->jobs_expected = known ? work->jobs_done + work->items.count + later : 0;
}

static size_t next_job_limit(const feeder *feed) {
    size_t threads = feed->work.stage->given->solver.threads, jobs = MAX(feed->work.items.count, 1);
    size_t affordable = threads * BYTES_PER_THREAD / (batch_bytes(&feed->work) / jobs + 1);
    return CLAMP(MIN(affordable, feed->job_limit * GROWTH), threads, MOST_JOBS);
}

static bool run_batch(feeder *feed, sink *results, bp_error *error) {
    if (!gather(feed, error) || !sink_admit(results, &feed->work, error))
        return false;
    pass_on_forecast(feed);
    if (!batch_solve(&feed->work, error) || !sink_take(results, &feed->work, error))
        return false;
    feed->job_limit = next_job_limit(feed);
    batch_clear(&feed->work);
    return true;
}

bool feed_jobs(scene *stage, sink *results, bp_error *error) {
    feeder feed = {.work.stage = stage,
                   .job_limit = MAX(FIRST_JOBS, (size_t)stage->given->solver.threads)};
    bool ok = source_open(&feed.source, stage, error);
    while (ok && !feed.ended)
        ok = run_batch(&feed, results, error);
    source_close(&feed.source);
    batch_free(&feed.work);
    return ok;
}
