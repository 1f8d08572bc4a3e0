#include "jobs/job_reader.h"

#include "base/points.h"
#include "keys/values.h"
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
    key_values values;
    uint64_t seen, stated; /* a bit for each key; the latter leaves out nulls */
    unsigned roles;        /* of those that are stated, or that it gets elsewhere */
} job_draft;

static uint64_t bit_of(const key_spec *spec) {
    return key_bit(JOB_KEYS, spec);
}

void job_reader_init(job_reader *reader, const configuration *config, const bp_map *map) {
    *reader = (job_reader){.config = config, .names.map = map, .blank = blank_job()};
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
    if (reader->stray_count == STRAY_SLOTS / 2)
        return;
    *slot = hash;
    if (reader->stray_count++ < STRAYS_WARNED_OF)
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
    uint64_t hash;
    if (*stray_slot(job->reader, key, &hash))
        return true;
    if (find_key(SETTING_KEYS, IN_SETTINGS, key) || word_matches(key, "jobs"))
        return job->holds_settings || FAIL(job->in.error,
                                           "%s is a setting, which a job cannot change; put it in "
                                           "the settings or in a profile",
                                           quote(key).text);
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

static bool keep_text(job_draft *job, const buffer *text, span *copy) {
    *copy = (span){text->failed ? NULL : arena_copy_text(job->in.pool, text->items, text->count),
                   text->count};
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
             find_profile(&job->in.config->settings, "", &profile, &(bp_error){0}));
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
        json_plain_pair(member->value, &((place_set *)((char *)job->entry + spec->offset))->point))
        return true;
    return (job->values.values[spec - JOB_KEYS] = json_parse(member->value, error)) ||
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

static bool states(const job_draft *job, const char *key) {
    return job->stated & bit_of(find_key(JOB_KEYS, IN_JOB, key));
}

/* Unity writes every field, so a flag or a word at its default is as good as left out. */
static bool states_default(const job_draft *job, const key_spec *spec) {
    const char *own = (const char *)&job->reader->form, *blank = (const char *)&job->reader->blank;
    return (spec->read == read_flag || spec->read == read_choice) &&
           memcmp(own + spec->offset, blank + spec->offset, spec->size) == 0;
}

static bool check_roles(job_draft *job) {
    const job_kind *kind = kind_of(job->entry);
    for (uint64_t rest = job->stated; rest; rest &= rest - 1) {
        const key_spec *spec = &JOB_KEYS[__builtin_ctzll(rest)];
        job->roles |= spec->role & kind->roles;
        if (!(spec->role & ~kind->roles) || states_default(job, spec))
            continue;
        error_set(job->in.error, BP_ERROR_INVALID, "a %s takes no \"%s\"", kind->name, spec->key);
        const job_kind *taker = JOB_KINDS;
        while (!(taker->roles & spec->role))
            taker++;
        error_append(job->in.error, "; remove it, or set \"kind\" to \"%s\"", taker->name);
        return false;
    }
    return true;
}

static bool is_tour(const job_draft *job) {
    return kind_of(job->entry)->has_path && job->reader->form.via_order != BP_VIA_PLAIN;
}

/* A start may come from a file of places, and a goal from the settings. */
static bool settle_ends(job_draft *job) {
    const job_kind *kind = kind_of(job->entry);
    const job_places *defaults = &job->in.config->defaults.places;
    job_places *given = &job->reader->form.places;
    if (job->reader->start.points.count > 0) {
        job->roles |= ROLE_START;
        if (!set_of_named(&job->in, job->reader->start, false, &given->start))
            return false;
    }
    if (kind->roles & ROLE_GOAL && !(job->roles & ROLES_OF_GOAL) && !is_tour(job)) {
        given->goal = defaults->goal;
        given->goals = defaults->goals;
        job->roles |= (given->goal.points.count > 0 ? ROLE_GOAL : 0) |
                      (given->goals.points.count > 0 ? ROLE_GOALS : 0);
    }
    for (int i = 0; i < 2 && kind->needs[i].one_of; i++) {
        int count = __builtin_popcount(job->roles & kind->needs[i].one_of);
        if (count > 1 || (count == 0 && !(i == 1 && is_tour(job) && given->via.points.count > 0)))
            return FAIL(job->in.error, "a %s needs %s%s", kind->name, kind->needs[i].in_words,
                        count == 0 && job->reader->start.points.count > 0
                            ? "; give them all one, as with -D goals=NAME"
                            : "");
    }
    return true;
}

static bool expects_of_path(const expectation *expect) {
    return !isnan(expect->length.low) || !isnan(expect->steps.low) ||
           !isnan(expect->clearance.low) || expect->avoid_count > 0 || expect->passes.count > 0;
}

static bool check_table_keys(const job_draft *job) {
    const job_entry *entry = job->entry;
    const job_kind *kind = kind_of(entry);
    unsigned unfit = entry->report & ~kind->reports;
    if (unfit && states(job, "report"))
        return FAIL(job->in.error, "a %s takes no \"report\" of \"%s\"", kind->name,
                    REPORT_WORDS[__builtin_ctz(unfit)]);
    return kind->has_path || !entry->expect || !states(job, "expect") ||
           !expects_of_path(entry->expect) ||
           FAIL_AT(job->in.error, "expect",
                   "a %s has no path, so no \"length\" or \"avoids\", nor \"steps\", "
                   "\"clearance\" or \"passes\"",
                   kind->name);
}

/* The settings' defaults reach only the jobs that can take them, and tables only a few. */
static void drop_needless_defaults(job_draft *job) {
    job_entry *entry = job->entry;
    const job_kind *kind = kind_of(entry);
    if (entry->job.partial && !states(job, "partial"))
        entry->job.partial =
            job->roles & ROLE_GOAL && !has_shape(job->reader->form.places.goal.places);
    entry->report = (entry->report | job->in.config->columns.reports) & kind->reports;
    if (!kind->has_path) {
        entry->expect = states(job, "expect") ? entry->expect : NULL;
        entry->job.table_snaps = states(job, "snap") || kind->roles & ROLE_GOAL;
    }
    const expectation *expect = entry->expect;
    entry->job.report_clearance =
        entry->report & REPORT_CLEARANCE || (expect && !isnan(expect->clearance.low));
    entry->job.report_layers = entry->report & REPORT_LAYERS || (expect && expect->avoid_count > 0);
}

static bool extend(job_draft *job, bool has_places) {
    const job_form *form = &job->reader->form;
    const job_places *given = &form->places;
    job_entry *entry = job->entry;
    bp_places passes = entry->expect ? entry->expect->passes : (bp_places){0};
    if (!has_places && !is_tour(job) && !(job->roles & ROLE_SLACK) && passes.count == 0 &&
        entry->report < REPORT_LEGS)
        return true;
    bp_job_extension more = {.size = sizeof more,
                             .start = given->start.places,
                             .starts =
                                 job->roles & ROLE_STARTS ? given->starts.places : (bp_places){0},
                             .goal = given->goal.places,
                             .goals = given->goals.places,
                             .via = given->via.places,
                             .from = given->from.places,
                             .to = given->to.places,
                             .passes = passes,
                             .slack = form->slack,
                             .has_slack = job->roles & ROLE_SLACK,
                             .partial_is_default = !states(job, "partial"),
                             .via_order = is_tour(job) ? form->via_order : BP_VIA_PLAIN,
                             .ends_at_via = is_tour(job) && !(job->roles & ROLES_OF_GOAL),
                             .report_legs = entry->report & REPORT_LEGS,
                             .report_breakdown = entry->report & REPORT_BREAKDOWN,
                             .report_along = entry->report & REPORT_ALONG,
                             .report_moves = entry->report & REPORT_MOVES};
    return (entry->job.extension = arena_copy(job->in.pool, &more, sizeof more));
}

static bool settle_places(job_draft *job) {
    job_entry *entry = job->entry;
    const job_places *given = &job->reader->form.places;
    entry->job.start = given->start.point;
    entry->job.goal = given->goal.point;
    entry->job.goals = given->goals.points;
    entry->job.via = given->via.points;
    entry->job.from = given->from.points;
    entry->job.to = given->to.points;
    bool has_ids = false, has_places = false;
    for (const place_set *set = &given->start; set < (const place_set *)(given + 1); set++) {
        has_ids |= set->ids != NULL;
        has_places |= set->places.count > 0;
    }
    return (((!has_ids && !has_places) ||
             (entry->places = arena_copy(job->in.pool, given, sizeof *given))) &&
            extend(job, has_places)) ||
           FAIL_MEMORY(job->in.error);
}

static bool read_item(job_draft *job, const json_item *item) {
    if (item->state == ITEM_BROKEN)
        return FAIL(job->in.error, "column %" PRIu64 ": %s", item->position.column, item->fault);
    if (!json_is_object(item->text))
        return FAIL(job->in.error,
                    "a job must be an object, such as {\"start\": [0, 0], \"goal\": [9, 9]}");
    if (!take_members(job, &item->members) ||
        (item->fault && !FAIL(job->in.error, "%s", item->fault)) ||
        !read_keys(&job->in, JOB_KEYS, &job->values, &job->reader->blank, job->entry) ||
        !check_roles(job) || !settle_ends(job) || !check_table_keys(job))
        return false;
    drop_needless_defaults(job);
    return settle_places(job);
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
              arena *pool, job_entry *out, bp_error *error) {
    job_entry *entry = &reader->form.entry;
    job_draft job = {reader, {reader->config, pool, error, &reader->names}, entry, holds_settings};
    reader->form = (job_form){.entry = reader->config->defaults.entry};
    entry->index = index;
    entry->line = item->position.line;
    reader->warnings.count = reader->names.bytes_copied = 0;
    reader->names.form = &reader->form;
    bool valid = read_item(&job, item);
    for (uint64_t rest = job.seen; rest; rest &= rest - 1)
        cJSON_Delete((cJSON *)job.values.values[__builtin_ctzll(rest)]);
    if (!valid && error->code == BP_ERROR_MEMORY)
        return false;
    if (!valid && !(entry->fault = arena_copy_text(pool, error->message, strlen(error->message))))
        return FAIL_MEMORY(error);
    bool warned = reader->warnings.count > 0 || reader->warnings.failed;
    bool ok = settle_id(&job) && (!warned || keep_text(&job, &reader->warnings, &entry->warnings));
    *out = *entry;
    return ok;
}
