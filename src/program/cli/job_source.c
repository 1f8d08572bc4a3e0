#include "cli/job_source.h"

enum { MOST_JOB_TEXT = 4 << 20 }; /* in a batch, which bounds the memory that its jobs take */

static uint64_t block_start(uint64_t jobs, uint64_t block, uint64_t blocks) {
    return jobs / blocks * block + jobs % blocks * block / blocks;
}

bool source_open(job_source *source, run_scene *scene, bp_error *error) {
    const run_options *options = scene->options;
    job_file *file = &scene->jobs;
    uint64_t count;
    *source = (job_source){options, file, .end = UINT64_MAX};
    job_reader_init(&source->reader, &scene->config, &scene->defaults, scene->map);
    if (!job_file_begin(file, &scene->config, error))
        return false;
    if (options->shard_count == 0)
        return true;
    if (!job_file_count(file, &count, error))
        return false;
    source->first =
        block_start(count + options->routes.count, options->shard - 1, options->shard_count);
    source->end = block_start(count + options->routes.count, options->shard, options->shard_count);
    return true;
}

void source_close(job_source *source) {
    job_reader_free(&source->reader);
}

static void take_route(job_source *source, given_job *job) {
    static const char *const KEYS[] = {"start", "goal"};
    const route_option *route = &source->options->routes.items[source->routes_taken++];
    job_row *row = &source->route;
    row_clear(row);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        row->ends[i] = (bp_place){.point = route->ends[i].point};
        row->has_end[i] = !route->ends[i].name;
        if (route->ends[i].name)
            row_set_text(row, find_key(JOB_KEYS, IN_JOB, KEYS[i]), route->ends[i].name);
    }
    *job = (given_job){.item.state = ITEM_READY, .row = row};
}

static bool next_job(job_source *source, bool may_wait, given_job *job, bp_error *error) {
    if (!job_file_next(source->file, may_wait, job, error))
        return false;
    if (job->item.state == ITEM_NONE_LEFT && source->routes_taken < source->options->routes.count)
        take_route(source, job);
    return true;
}

bool source_fill(job_source *source, job_batch *batch, size_t most, bool may_wait,
                 bp_error *error) {
    for (size_t text = 0; batch->items.count < most && text < MOST_JOB_TEXT;) {
        given_job job;
        if (!next_job(source, may_wait && batch->items.count == 0, &job, error))
            return false;
        source->ended = job.item.state == ITEM_NONE_LEFT;
        if (job.item.state == ITEM_NONE_LEFT || job.item.state == ITEM_NOT_YET)
            break;
        uint64_t index = source->next_index++;
        bool skipped = index < source->first || index >= source->end;
        if (skipped && source->options->goldens.count == 0)
            continue;
        if (!LIST_RESERVE(batch->items, batch->items.count + 1))
            return FAIL_MEMORY(error);
        batch_item *item = &batch->items.items[batch->items.count++];
        item->skipped = skipped;
        job.holds_settings =
            index == 0 && source->file->head == HEAD_JOB && !source->options->settings;
        if (!job_read(&source->reader, &job, index, &batch->pool, &item->entry, error))
            return false;
        text += job.item.text.length + item->entry.meta.length +
                source->reader.names.places_named * sizeof(bp_place);
    }
    return true;
}

bool source_forecast(const job_source *source, uint64_t *count) {
    double share = source->ended ? 1 : job_file_progress(source->file);
    if (source->options->shard_count > 0)
        *count = source->end - CLAMP(source->next_index, source->first, source->end);
    else if (share > 0)
        *count = (uint64_t)((double)source->next_index * (1 - share) / share) +
                 source->options->routes.count - source->routes_taken;
    return source->options->shard_count > 0 || share > 0;
}
