#include "jobfile/job_reader.h"

#include "jobfile/values.h"
#include "json/value.h"
#include "json/writer.h"

#include <inttypes.h>
#include <math.h>

enum { STRAYS_WARNED_OF = 32 };

typedef struct {
    job_reader *reader;
    reading in;
    job_entry *entry;
    bool holds_settings;
    field_values values;
    uint32_t seen, stated; /* a bit for each field; the latter leaves out nulls */
} job_draft;

static uint32_t bit_of(const field *spec) {
    return 1U << (spec - JOB_FIELDS);
}

static uint32_t fields_in(const char *list) {
    uint32_t bits = 0;
    for (size_t length; list && *list; list += length + 1) {
        length = strcspn(list, " ");
        for (const field *spec = JOB_FIELDS; spec->key; spec++)
            bits |= span_equals((span){list, length}, span_of(spec->key)) ? bit_of(spec) : 0;
    }
    return bits;
}

void job_reader_init(job_reader *reader, const configuration *config, const bp_map *map) {
    *reader = (job_reader){config, {map}};
    for (size_t kind = 0; JOB_KINDS[kind].name; kind++) {
        reader->takes[kind] = fields_in(JOB_KINDS[kind].keys);
        for (const field *spec = JOB_FIELDS; spec->key; spec++)
            reader->takes[kind] |= spec->places & IN_ALL_JOBS ? bit_of(spec) : 0;
        for (int i = 0; i < 2; i++)
            reader->needs[kind][i] = fields_in(JOB_KINDS[kind].needs[i]);
    }
}

void job_reader_free(job_reader *reader) {
    names_free(&reader->names);
    free(reader->key.items);
    free(reader->warnings.items);
}

/* Guessing what a key meant is slow, so each is judged once. Returns its slot, which is 0 if new.
 */
static uint64_t *stray_slot(job_reader *reader, const char *key, uint64_t *hash) {
    *hash = span_hash(span_of(key));
    size_t at = (*hash >> 32) % STRAY_SLOTS;
    while (reader->stray_hashes[at] && reader->stray_hashes[at] != *hash)
        at = (at + 1) % STRAY_SLOTS;
    return &reader->stray_hashes[at];
}

static void note_stray_key(job_reader *reader, const char *key) {
    uint64_t hash, *slot = stray_slot(reader, key, &hash);
    if (*slot || reader->stray_count == STRAY_SLOTS / 2)
        return;
    *slot = hash;
    if (reader->stray_count++ >= STRAYS_WARNED_OF)
        return;
    put_format(&reader->warnings, "ignoring the key %s, which %s%c", quote(key).text,
               find_field(JOB_FIELDS, IN_JOB, key) ? "this job cannot take in that form"
               : find_field(SETTING_FIELDS, IN_SETTINGS, key)
                   ? "is a setting; put it in the settings or in a profile"
                   : "means nothing in a job; put your own data under \"meta\"",
               '\0');
}

static bool judge_other_key(job_draft *job, const char *key) {
    uint64_t hash;
    if (*stray_slot(job->reader, key, &hash))
        return true;
    const field *setting = find_field(SETTING_FIELDS, IN_SETTINGS, key);
    if ((setting && !(setting->places & LATER)) || word_matches(key, "jobs"))
        return job->holds_settings || FAIL(job->in.error,
                                           "%s is a setting, which a job cannot change; put it in "
                                           "the settings or in a profile",
                                           quote(key).text);
    guess best = {key};
    guess_field(&best, JOB_FIELDS, IN_JOB);
    guess_field(&best, SETTING_FIELDS, IN_SETTINGS);
    if (best.near_miss)
        return fail_unknown_key(job->in.error, &best);
    note_stray_key(job->reader, key);
    return true;
}

static bool keep_text(job_draft *job, const buffer *text, span *copy) {
    *copy = (span){text->failed ? NULL : arena_copy_text(job->in.pool, text->items, text->count),
                   text->count};
    return copy->text || FAIL_MEMORY(job->in.error);
}

/* cJSON would round a large number and cut some strings short, so these never pass through it. */
static bool copy_verbatim(job_draft *job, const field *spec, span value) {
    span *copy = (span *)((char *)job->entry + spec->offset);
    if (copy == &job->entry->id && !json_is_string(value) && !json_is_number(value))
        return json_is_null(value) || FAIL_AT(job->in.error, "id", "must be text or a number");
    char *text = arena_allocate(job->in.pool, value.length, 1);
    if (text)
        *copy = (span){text, json_compact(text, value)};
    return text || FAIL_MEMORY(job->in.error);
}

/* Unity writes "" and [] for what is not set. They are still themselves where they mean something.
 */
static bool is_left_empty(const job_draft *job, const field *spec, span value) {
    span item;
    json_cursor items = json_enter(value);
    int profile;
    if (spec->offset == offsetof(job_entry, meta))
        return false;
    if (json_is_array(value))
        return !json_next_item(&items, &item);
    return span_equals(value, span_of("\"\"")) && spec->read &&
           !(spec->offset == offsetof(job_entry, job.profile) &&
             find_profile(&job->in.config->settings, "", &profile, &(bp_error){0}));
}

/* A later key in any other form is an older file's stray key. */
static bool has_own_type(const field *spec, span value) {
    span item;
    json_cursor items = json_enter(value);
    if (spec->places & COMPOUND && json_is_array(value)) {
        while (json_next_item(&items, &item))
            if (!json_is_object(item))
                return false;
        return true;
    }
    bool is_flag = value.text[0] == 't' || value.text[0] == 'f';
    return json_is_null(value) ||
           (spec->read == read_flag ? is_flag
                                    : !(spec->places & COMPOUND) && json_is_string(value));
}

static bool take_member(job_draft *job, const json_member *member) {
    bp_error *error = job->in.error;
    const char *key = json_decode(&job->reader->key, member->key);
    if (!key || key_is_remark(key))
        return key || FAIL_MEMORY(error);
    const field *spec = find_field(JOB_FIELDS, IN_JOB, key);
    if (spec && is_left_empty(job, spec, member->value))
        return true;
    if (!spec || (spec->places & LATER && !has_own_type(spec, member->value)))
        return judge_other_key(job, key);
    if (job->seen & bit_of(spec))
        return fail_repeated_key(error, spec->key);
    job->seen |= bit_of(spec);
    job->stated |= json_is_null(member->value) ? 0 : bit_of(spec);
    if (!spec->read)
        return copy_verbatim(job, spec, member->value);
    if (spec->read == read_stop && /* the bulk of most files, which needs no tree */
        json_plain_pair(member->value, (bp_point *)((char *)job->entry + spec->offset)))
        return true;
    return (job->values.values[spec - JOB_FIELDS] = json_parse(member->value, error)) ||
           FAIL_UNDER(error, "%s", spec->key);
}

/* Goes on after a fault, so that the result still gets its id and meta. The first one is told. */
static bool take_members(job_draft *job, const json_members *members) {
    bp_error *error = job->in.error, later;
    bool ok = true, no_memory = false;
    for (size_t i = 0; i < members->count && !no_memory; i++) {
        if (take_member(job, &members->items[i]))
            continue;
        no_memory = job->in.error->code == BP_ERROR_MEMORY;
        job->in.error = &later;
        ok = false;
    }
    job->in.error = error;
    return no_memory ? FAIL_MEMORY(error) : ok;
}

static bool fail_needs(const job_kind *kind, const char *list, bp_error *error) {
    int length = (int)strcspn(list, " ");
    const char *other = list + length + 1;
    if (!*other)
        return FAIL(error, "a %s needs \"%.*s\"", kind->name, length, list);
    return FAIL(error, "a %s needs either \"%.*s\" or \"%.*s\"", kind->name, length, list,
                (int)strlen(other) - 1, other);
}

static bool check_keys_of_kind(const job_draft *job) {
    const job_kind *kind = kind_of(job->entry);
    for (uint32_t odd = job->stated & ~job->reader->takes[kind - JOB_KINDS]; odd; odd &= odd - 1) {
        const field *spec = &JOB_FIELDS[__builtin_ctz(odd)];
        if (!(spec->places & LATER))
            return FAIL(job->in.error, "a %s takes no \"%s\"%s", kind->name, spec->key,
                        kind->has_path ? "; use \"start\" and \"goal\", or add \"kind\": \"matrix\""
                                       : "");
        note_stray_key(job->reader, spec->key);
    }
    for (int i = 0; i < 2 && kind->needs[i]; i++) {
        uint32_t found = job->stated & job->reader->needs[kind - JOB_KINDS][i];
        if (!found || found & (found - 1))
            return fail_needs(kind, kind->needs[i], job->in.error);
    }
    return true;
}

static bool states(const job_draft *job, const char *key) {
    return job->stated & bit_of(find_field(JOB_FIELDS, IN_JOB, key));
}

static bool check_table_keys(const job_draft *job) {
    const job_entry *entry = job->entry;
    if (entry->job.kind == BP_JOB_FIELD && entry->job.goals.count == 0 && states(job, "nearest"))
        note_stray_key(job->reader, "nearest");
    return kind_of(entry)->has_path || !entry->expect ||
           (isnan(entry->expect->length.low) && entry->expect->avoid_count == 0) ||
           FAIL_AT(job->in.error, "expect", "a %s has no path, so no \"length\" or \"avoids\"",
                   kind_of(entry)->name);
}

/* The settings' defaults reach only the jobs that can take them, and tables only a few. */
static void drop_needless_defaults(job_draft *job) {
    job_entry *entry = job->entry;
    if (entry->job.goals.count > 0 && !states(job, "partial"))
        entry->job.partial = false;
    entry->job.nearest &= entry->job.kind == BP_JOB_FIELD && entry->job.goals.count > 0;
    if (!kind_of(entry)->has_path) {
        entry->expect = states(job, "expect") ? entry->expect : NULL;
        entry->job.table_snaps = states(job, "snap");
        entry->report = false;
    }
    entry->job.report_clearance = entry->report;
    entry->job.report_layers = entry->report || (entry->expect && entry->expect->avoid_count > 0);
}

static bool read_item(job_draft *job, const json_item *item) {
    job_entry blank = blank_job();
    if (item->state == ITEM_BROKEN)
        return FAIL(job->in.error, "column %" PRIu64 ": %s", item->place.column, item->fault);
    if (!json_is_object(item->text))
        return FAIL(job->in.error,
                    "a job must be an object, such as {\"start\": [0, 0], \"goal\": [9, 9]}");
    if (!take_members(job, &item->members) ||
        (item->fault && !FAIL(job->in.error, "%s", item->fault)) ||
        !read_fields(&job->in, JOB_FIELDS, &job->values, &blank, job->entry))
        return false;
    drop_needless_defaults(job);
    return check_keys_of_kind(job) && check_table_keys(job);
}

/* Decoded here because cJSON, which keeps a global, must stay off the threads that solve. */
static bool settle_id(job_draft *job) {
    job_entry *entry = job->entry;
    buffer *text = &job->reader->key;
    text->count = 0;
    if (!entry->id.text)
        put_count(text, entry->index);
    else if (json_is_string(entry->id))
        put_unquoted(text, entry->id);
    else
        put_span(text, entry->id);
    if (!keep_text(job, text, &entry->id_text))
        return false;
    entry->id = entry->id.text ? entry->id : entry->id_text;
    return true;
}

bool job_read(job_reader *reader, const json_item *item, uint64_t index, bool holds_settings,
              arena *pool, job_entry *entry, bp_error *error) {
    job_draft job = {reader, {reader->config, pool, error, &reader->names}, entry, holds_settings};
    *entry = reader->config->defaults;
    entry->index = index;
    entry->line = item->place.line;
    reader->warnings.count = reader->names.bytes_copied = 0;
    reader->names.job = entry;
    bool sound = read_item(&job, item);
    for (uint32_t rest = job.seen; rest; rest &= rest - 1)
        cJSON_Delete((cJSON *)job.values.values[__builtin_ctz(rest)]);
    if (!sound && error->code == BP_ERROR_MEMORY)
        return false;
    if (!sound && !(entry->fault = arena_copy_text(pool, error->message, strlen(error->message))))
        return FAIL_MEMORY(error);
    bool warned = reader->warnings.count > 0 || reader->warnings.failed;
    return settle_id(&job) && (!warned || keep_text(&job, &reader->warnings, &entry->warnings));
}
