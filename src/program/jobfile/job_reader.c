#include "jobfile/job_reader.h"

#include "jobfile/values.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct {
    job_reader *reader;
    reading in;
    job_entry *entry;
    cJSON *trees[MOST_FIELDS]; /* by the row of JOB_FIELDS */
    bool seen[MOST_FIELDS];
} draft;

const char *decode_string(buffer *room, span string) {
    room->count = 0;
    put_unquoted(room, string);
    put_char(room, '\0');
    return room->failed ? NULL : room->items;
}

static bool note_stray_key(job_reader *reader, const char *key) {
    if (reader->stray_keys.count == MOST_STRAY_KEYS)
        return true;
    const char *copy = arena_copy_text(&reader->stray_pool, key, strlen(key));
    return copy && LIST_PUSH(reader->stray_keys, copy);
}

static bool judge_other_key(job_reader *reader, const char *key, bp_error *error) {
    for (size_t i = 0; i < reader->stray_keys.count; i++)
        if (strcmp(reader->stray_keys.items[i], key) == 0)
            return true;
    const field *setting = find_field(SETTING_FIELDS, IN_SETTINGS, key);
    if ((setting && !(setting->places & LATER)) || word_matches(key, "jobs"))
        return reader->settings_allowed || FAIL(error,
                                                "%s is a setting, which a job cannot change; put "
                                                "it in the settings or in a profile",
                                                quote(key).text);
    guess best = {key};
    guess_first_field(&best, JOB_FIELDS, IN_ANY_JOB);
    guess_first_field(&best, SETTING_FIELDS, IN_SETTINGS);
    return best.near_miss ? fail_unknown_key(error, &best)
                          : note_stray_key(reader, key) || FAIL_MEMORY(error);
}

/* Done here because cJSON, which keeps a global, must stay off the threads that write results. */
static bool decode_id(draft *job) {
    const char *text = decode_string(&job->reader->key, job->entry->id);
    text = text ? arena_copy_text(job->in.pool, text, strlen(text)) : NULL;
    if (text)
        job->entry->id_text = span_of(text);
    return text || FAIL_MEMORY(job->in.error);
}

/* cJSON would round a large number and cut some strings short, so these never pass through it. */
static bool copy_verbatim(draft *job, const field *spec, span value) {
    span *copy = (span *)((char *)job->entry + spec->offset);
    if (copy == &job->entry->id && !json_is_string(value) && !json_is_number(value))
        return span_equals(value, span_of("null")) ||
               FAIL(job->in.error, "id: must be text or a number");
    char *text = arena_allocate(job->in.pool, value.length, 1);
    if (!text)
        return FAIL_MEMORY(job->in.error);
    *copy = (span){text, json_compact(text, value)};
    return copy != &job->entry->id || !json_is_string(value) || decode_id(job);
}

static bool take_member(draft *job, span name, span value) {
    bp_error *error = job->in.error;
    const char *key = decode_string(&job->reader->key, name);
    if (!key)
        return FAIL_MEMORY(error);
    if (key_is_remark(key))
        return true;
    const field *spec = find_field(JOB_FIELDS, IN_ANY_JOB, key);
    if (!spec ||
        (spec->places & LATER && !json_is_string(value) && !span_equals(value, span_of("null"))))
        return judge_other_key(job->reader, key, error);
    size_t row = (size_t)(spec - JOB_FIELDS);
    if (job->seen[row])
        return fail_repeated_key(error, spec->key);
    job->seen[row] = true;
    if (!spec->read)
        return copy_verbatim(job, spec, value);
    job->trees[row] = json_parse(value, error);
    return job->trees[row] || FAIL_UNDER(error, "%s", spec->key);
}

/* Goes on after a fault, so that the result still gets its id and meta. The first one is told. */
static bool take_members(draft *job, span object) {
    bp_error *error = job->in.error, later;
    span name, value;
    for (json_cursor members = json_enter(object); json_next_member(&members, &name, &value);) {
        if (take_member(job, name, value))
            continue;
        if (job->in.error->code == BP_ERROR_MEMORY) {
            job->in.error = error;
            return FAIL_MEMORY(error);
        }
        job->in.error = &later;
    }
    bool ok = job->in.error == error;
    job->in.error = error;
    return ok;
}

static bool has(const draft *job, const char *key) {
    const cJSON *value = job->trees[find_field(JOB_FIELDS, IN_ANY_JOB, key) - JOB_FIELDS];
    return value && !cJSON_IsNull(value);
}

static bool check_keys_of_kind(const draft *job) {
    bp_job_kind kind = job->entry->job.kind;
    bp_error *error = job->in.error;
    for (const field *spec = JOB_FIELDS; spec->key; spec++)
        if (!(spec->places & (1U << kind | LATER)) && job->seen[spec - JOB_FIELDS] &&
            has(job, spec->key))
            return FAIL(error, "a %s takes no \"%s\"%s",
                        find_field(JOB_FIELDS, IN_ANY_JOB, "kind")->words[kind], spec->key,
                        kind == BP_JOB_ROUTE
                            ? "; use \"start\" and \"goal\", or add \"kind\": \"matrix\""
                            : "");
    if (kind == BP_JOB_MATRIX)
        return has(job, "from") || FAIL(error, "a matrix needs \"from\", a list of points");
    if (kind == BP_JOB_FIELD)
        return has(job, "start") != has(job, "goals") ||
               FAIL(error, "a field needs either \"goals\" or \"start\"");
    if (!has(job, "start"))
        return FAIL(error, "a route needs \"start\"");
    return has(job, "goal") != has(job, "goals") ||
           FAIL(error, "a route needs either \"goal\" or \"goals\"");
}

static void ask_for_reports(job_entry *entry) {
    entry->job.report_clearance = entry->report;
    entry->job.report_layers = entry->report || (entry->expect && entry->expect->avoid_count > 0);
}

static bool read_values(draft *job) {
    job_entry *entry = job->entry, blank = blank_job();
    field_values given;
    memcpy(given.values, job->trees, sizeof given.values);
    if (!read_fields(&job->in, JOB_FIELDS, &given, &blank, entry))
        return false;
    /* Defaults reach only the jobs that can take them. */
    if (entry->job.goals.count > 0 && !has(job, "partial"))
        entry->job.partial = false;
    if (entry->job.kind != BP_JOB_ROUTE)
        entry->expect = NULL;
    ask_for_reports(entry);
    return check_keys_of_kind(job);
}

static bool read_item(draft *job, const json_item *item) {
    if (item->state == ITEM_BROKEN)
        return FAIL(job->in.error, "column %" PRIu64 ": %s", item->place.column, item->fault);
    if (!json_is_object(item->text))
        return FAIL(job->in.error,
                    "a job must be an object, such as {\"start\": [0, 0], \"goal\": [9, 9]}");
    return take_members(job, item->text) && read_values(job);
}

bool job_read(job_reader *reader, const json_item *item, arena *pool, job_entry *entry,
              bp_error *error) {
    draft job = {reader, {reader->config, pool, error}, entry};
    *entry = reader->config->defaults;
    entry->line = item->place.line;
    bool ok = read_item(&job, item);
    for (size_t i = 0; i < MOST_FIELDS; i++)
        if (job.trees[i])
            cJSON_Delete(job.trees[i]);
    if (ok || error->code == BP_ERROR_MEMORY)
        return ok;
    entry->fault = arena_copy_text(pool, error->message, strlen(error->message));
    return entry->fault || FAIL_MEMORY(error);
}

bool job_number(job_entry *entry, uint64_t index, arena *pool) {
    entry->index = index;
    if (!entry->id.text) {
        char digits[24];
        size_t length = (size_t)snprintf(digits, sizeof digits, "%" PRIu64, index);
        entry->id = (span){arena_copy_text(pool, digits, length), length};
    }
    if (!entry->id_text.text)
        entry->id_text = entry->id;
    return entry->id.text != NULL;
}

job_entry job_between(const configuration *config, bp_point start, bp_point goal) {
    job_entry entry = config->defaults;
    entry.job.start = start;
    entry.job.goal = goal;
    ask_for_reports(&entry);
    return entry;
}

void job_reader_free(job_reader *reader) {
    free(reader->key.items);
    free(reader->stray_keys.items);
    arena_free(&reader->stray_pool);
}
