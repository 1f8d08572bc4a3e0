#include "cli/job_source.h"

#include "base/error.h"

#include <inttypes.h>

static bool count_jobs(const scene *stage, uint64_t *count, bp_error *error) {
    json_file copy = stage->jobs;
    json_item item;
    for (*count = stage->given->routes.count; json_file_next(&copy, true, &item, error); ++*count)
        if (item.state == ITEM_NONE_LEFT)
            return true;
    return false;
}

static uint64_t block_start(uint64_t jobs, uint64_t block, uint64_t blocks) {
    return jobs / blocks * block + jobs % blocks * block / blocks;
}

bool source_open(job_source *source, scene *stage, bp_error *error) {
    const options *given = stage->given;
    const json_stream *stream = &stage->jobs.stream;
    bool head_is_job = stream->head_as_item.text == stream->head.text;
    *source = (job_source){stage, {&stage->config, head_is_job}, .end = UINT64_MAX};
    uint64_t count;
    if (given->shard_count == 0)
        return true;
    if (!count_jobs(stage, &count, error))
        return false;
    source->first = block_start(count, given->shard - 1, given->shard_count);
    source->end = block_start(count, given->shard, given->shard_count);
    return true;
}

void source_close(job_source *source) {
    job_reader_free(&source->reader);
}

static void warn_of_stray_keys(job_source *source, uint64_t line) {
    static const char ADVICE[] = "means nothing in a job; put your own data under \"meta\"";
    const scene *stage = source->stage;
    while (source->keys_warned_of < source->reader.stray_keys.count) {
        quoted key = quote(source->reader.stray_keys.items[source->keys_warned_of++]);
        say_warning(stage->messages, "%s: line %" PRIu64 ": ignoring the key %s, which %s",
                    stage->jobs.label, line, key.text, ADVICE);
    }
}

bool source_next(job_source *source, bool may_wait, arena *pool, job_entry *entry,
                 job_supply *supply, bp_error *error) {
    const options *given = source->stage->given;
    json_item item;
    const shell_route *route;
    do {
        if (!json_file_next(&source->stage->jobs, may_wait, &item, error))
            return false;
        *supply = item.state == ITEM_NOT_YET ? JOB_NOT_YET : JOB_NONE_LEFT;
        if (item.state == ITEM_NOT_YET ||
            (item.state == ITEM_NONE_LEFT && source->routes_taken == given->routes.count))
            return true;
        route = item.state == ITEM_NONE_LEFT ? &given->routes.items[source->routes_taken++] : NULL;
        source->reader.settings_allowed &= source->next_index++ == 0;
    } while (!source_owns(source, source->next_index - 1) && given->goldens.count == 0);
    if (route)
        *entry = job_between(&source->stage->config, route->start, route->goal);
    else if (!job_read(&source->reader, &item, pool, entry, error))
        return false;
    warn_of_stray_keys(source, entry->line);
    *supply = JOB_READY;
    return job_number(entry, source->next_index - 1, pool) || FAIL_MEMORY(error);
}

bool source_forecast(const job_source *source, uint64_t *count) {
    const scene *stage = source->stage;
    if (stage->given->shard_count > 0) {
        *count = source->end - CLAMP(source->next_index, source->first, source->end);
        return true;
    }
    double share = stage->jobs.file ? stream_progress(&stage->jobs.stream) : 1;
    if (share > 0)
        *count = (uint64_t)((double)source->next_index * (1 - share) / share) +
                 stage->given->routes.count - source->routes_taken;
    return share > 0;
}
