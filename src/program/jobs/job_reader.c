#include "jobs/job_reader.h"

#include "jobs/job_draft.h"
#include "json/value.h"
#include "json/writer.h"

#include <inttypes.h>

enum { STRAYS_WARNED_OF = 32, STRAYS_KEPT = 2048 };

static uint64_t bit_of(const key_spec *spec) {
    return key_bit(JOB_KEYS, spec);
}

void row_clear(job_row *row) {
    row->id = row->meta = (span){0};
    row->keys = 0;
    row->has_end[0] = row->has_end[1] = false;
}

void row_set_text(job_row *row, const key_spec *key, const char *text) {
    row->keys |= bit_of(key);
    row->values[key - JOB_KEYS] = (cJSON){.type = cJSON_String, .valuestring = (char *)text};
}

void row_set_number(job_row *row, const key_spec *key, double number) {
    row->keys |= bit_of(key);
    row->values[key - JOB_KEYS] = (cJSON){.type = cJSON_Number, .valuedouble = number};
}

bool read_job_defaults(configuration *config, const key_values *given, job_defaults *defaults,
                       bp_error *error) {
    const job_form blank = blank_job();
    name_book names = {&config->places};
    reading in = reading_of(config, &names, &config->pool, error);
    defaults->form = blank;
    if (!read_keys(&in, JOB_KEYS, given, &blank, &defaults->form))
        return false;
    defaults->stated = 0;
    for (const key_spec *spec = JOB_KEYS; spec->key; spec++)
        defaults->stated |= given->values[spec - JOB_KEYS] ? bit_of(spec) : 0;
    if (is_stated(&defaults->form.goal) && defaults->form.entry.job.goals.count > 0)
        return FAIL_AT(error, "goals",
                       "is a default beside \"goal\"; keep one, or set the other to null");
    return true;
}

void job_reader_init(job_reader *reader, const configuration *config, const job_defaults *defaults,
                     const bp_map *map) {
    *reader = (job_reader){.config = config,
                           .defaults = defaults,
                           .names = {&config->places, map, &reader->form.entry.job.profile},
                           .blank = blank_job()};
}

void job_reader_free(job_reader *reader) {
    names_free(&reader->names);
    hash_table_free(&reader->strays);
    free(reader->key.items);
    free(reader->warnings.items);
}

/* Guessing what a key meant is slow, so each key is judged once. */
static void note_stray_key(job_reader *reader, const char *key) {
    if (reader->strays.count == STRAYS_KEPT)
        return;
    reader->warnings.failed |= !hash_table_add(&reader->strays, span_hash(span_of(key)), 0);
    if (reader->strays.count <= STRAYS_WARNED_OF)
        put_format(
            &reader->warnings,
            "ignoring the key %s, which means nothing in a job; put your own data under \"meta\"%c",
            quote(key).text, '\0');
}

/* Where a key belongs that would change a route, and is not a job's; or NULL. */
static const char *home_of_key(const char *key) {
    if (find_key(EXPECT_KEYS, ANYWHERE, key))
        return "in \"expect\"";
    if (find_key(LAYER_KEYS, IN_PROFILE, key))
        return "in a layer";
    if (find_key(EDIT_KEYS, ANYWHERE, key))
        return "in one of the \"edits\"";
    return NULL;
}

static bool judge_other_key(job_draft *job, const char *key) {
    if (hash_table_find(&job->reader->strays, span_hash(span_of(key))) != NOT_FOUND)
        return true;
    if (find_key(SETTING_KEYS, IN_SETTINGS, key) || word_matches(key, "jobs")) {
        if (!job->holds_settings)
            return FAIL(job->in.error,
                        "%s is a setting, which a job cannot change; put it in "
                        "the settings or in a profile",
                        quote(key).text);
        return true;
    }
    if (home_of_key(key))
        return FAIL(job->in.error, "%s belongs %s; your own data goes under \"meta\"",
                    quote(key).text, home_of_key(key));

    guess best = {key};
    guess_key(&best, JOB_KEYS, IN_JOB);
    guess_key(&best, SETTING_KEYS, IN_SETTINGS);
    if (best.near_miss)
        return fail_unknown_key(job->in.error, &best);
    note_stray_key(job->reader, key);
    return true;
}

static bool keep_text(job_draft *job, span text, span *copy) {
    *copy = (span){arena_copy_text(job->in.pool, text.text, text.length), text.length};
    return copy->text || FAIL_MEMORY(job->in.error);
}

/* cJSON would round a large number and cut some strings short, so these never pass through it. */
static bool copy_verbatim(job_draft *job, const key_spec *spec, span value) {
    span *copy = (span *)((char *)job->entry + spec->offset);
    if (spec->form && !json_is_string(value) && !json_is_number(value))
        return json_is_null(value) || FAIL_AT(job->in.error, spec->key, "must be text or a number");
    char *text = arena_allocate(job->in.pool, value.length, 1);
    if (text)
        *copy = (span){text, json_compact(text, value)};
    return text || FAIL_MEMORY(job->in.error);
}

/* Unity writes "" and [] for what is not set. They are still themselves where they mean something.
 */
static bool is_left_empty(const job_draft *job, const key_spec *spec, span value) {
    span item;
    json_cursor items = json_enter(value);
    int profile;
    if (spec->offset == offsetof(job_entry, meta))
        return false;
    if (json_is_array(value))
        return !json_next_item(&items, &item);
    return span_equals(value, span_of("\"\"")) && spec->read &&
           !(spec->offset == offsetof(job_entry, job.profile) &&
             find_profile(job->in.settings, "", &profile, &(bp_error){0}));
}

static bool take_member(job_draft *job, const json_member *member) {
    bp_error *error = job->in.error;
    const char *key = json_decode(&job->reader->key, member->key);
    if (!key || key_is_remark(key))
        return key || FAIL_MEMORY(error);
    const key_spec *spec = find_key(JOB_KEYS, IN_JOB, key);
    if (spec && is_left_empty(job, spec, member->value))
        return true;
    if (!spec)
        return judge_other_key(job, key);
    if (job->seen & bit_of(spec))
        return fail_repeated_key(error, spec->key);
    job->seen |= bit_of(spec);
    job->stated |= json_is_null(member->value) ? 0 : bit_of(spec);
    if (!spec->read)
        return copy_verbatim(job, spec, member->value);
    if (spec->form & AS_POINT && /* the bulk of most files, which needs no tree */
        json_plain_pair(member->value, &((bp_place *)((char *)job->form + spec->offset))->point))
        return true;
    const cJSON *tree = json_parse(member->value, error);
    job->values.values[spec - JOB_KEYS] = tree;
    return tree || FAIL_UNDER(error, "%s", spec->key);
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

static bool take_json(job_draft *job, const json_item *item) {
    if (item->state == ITEM_BROKEN)
        return FAIL(job->in.error, "column %" PRIu64 ": %s", item->position.column, item->fault);
    if (!json_is_object(item->text))
        return FAIL(job->in.error,
                    "a job must be an object, such as {\"start\": [0, 0], \"goal\": [9, 9]}");
    return take_members(job, &item->members);
}

static bool take_row(job_draft *job, const job_row *row) {
    static const char *const ENDS[] = {"start", "goal"};
    if (row->id.length > 0 && !keep_text(job, row->id, &job->entry->id))
        return false;
    if (row->meta.length > 0 && !keep_text(job, row->meta, &job->entry->meta))
        return false;
    job->stated = row->keys;
    for (uint64_t rest = row->keys; rest; rest &= rest - 1)
        job->values.values[__builtin_ctzll(rest)] = &row->values[__builtin_ctzll(rest)];

    for (size_t i = 0; i < COUNT_OF(ENDS); i++) {
        uint64_t bit = bit_of(find_key(JOB_KEYS, IN_JOB, ENDS[i]));
        if (!row->has_end[i])
            continue;
        if (job->stated & bit)
            return fail_repeated_key(job->in.error, ENDS[i]);
        job->stated |= bit;
        if (i == 0)
            job->form->start = row->ends[i];
        else
            job->form->goal = row->ends[i];
    }
    job->has_given_start = row->has_end[0] && row->ends[0].tag;
    return true;
}

static bool read_given(job_draft *job, const given_job *given) {
    if (!(given->row ? take_row(job, given->row) : take_json(job, &given->item)))
        return false;
    if (given->item.fault)
        return FAIL(job->in.error, "%s", given->item.fault);
    if (!read_keys(&job->in, JOB_KEYS, &job->values, &job->reader->blank, job->form))
        return false;
    return settle_job(job);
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
    if (text->failed || !keep_text(job, buffer_span(text), &entry->id_text))
        return FAIL_MEMORY(job->in.error);
    if (!entry->id.text)
        entry->id = entry->id_text;
    return true;
}

bool job_read(job_reader *reader, const given_job *given, uint64_t index, arena *pool,
              job_entry *out, bp_error *error) {
    job_entry *entry = &reader->form.entry;
    job_draft job = {.reader = reader,
                     .in = reading_of(reader->config, &reader->names, pool, error),
                     .form = &reader->form,
                     .entry = entry,
                     .holds_settings = given->holds_settings};
    job.in.in_job = true;
    reader->form = reader->defaults->form;
    reader->form.goal = reader->blank.goal; /* not every job takes the default goal */
    entry->job.goals = (bp_places){0};
    entry->index = index;
    entry->line = given->item.position.line;
    reader->warnings.count = reader->names.places_named = 0;

    bool is_valid = read_given(&job, given);
    for (uint64_t rest = job.seen; rest; rest &= rest - 1)
        cJSON_Delete((cJSON *)job.values.values[__builtin_ctzll(rest)]);
    if (!is_valid && error->code == BP_ERROR_MEMORY)
        return false;
    if (!is_valid) {
        entry->fault = arena_copy_text(pool, error->message, strlen(error->message));
        if (!entry->fault)
            return FAIL_MEMORY(error);
    }
    if (reader->warnings.failed)
        return FAIL_MEMORY(error);
    if (reader->warnings.count > 0 &&
        !keep_text(&job, buffer_span(&reader->warnings), &entry->warnings))
        return false;
    if (!settle_id(&job))
        return false;
    *out = *entry;
    return true;
}
