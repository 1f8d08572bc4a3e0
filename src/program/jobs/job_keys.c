/* The tables of kinds of job, and of their keys. */
#include "settings/configuration.h"

#include "jobs/job.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

const job_kind JOB_KINDS[MOST_KINDS] = {
    [BP_JOB_ROUTE] = {"route", .has_path = true, .has_cost = true},
    [BP_JOB_MATRIX] = {"matrix"},
    [BP_JOB_FIELD] = {"field", .has_window = true},
    [BP_JOB_CORRIDOR] = {"corridor", .has_window = true, .has_cost = true}};

static bool read_kind(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    const char *names[MOST_KINDS];
    for (size_t i = 0; i < MOST_KINDS; i++)
        names[i] = JOB_KINDS[i].name;
    return read_choice(in, value, &(key_spec){.words = names}, out);
}

static bool read_status(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    const char *names[MOST_STATUSES];
    for (int i = 0; i < MOST_STATUSES; i++)
        names[i] = bp_status_name((bp_status)i);
    return read_choice(in, value, &(key_spec){.words = names}, out);
}

/* Each place keeps the words that a message names it by. */
static bool read_passes(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    expectation *expect = out;
    cJSON list = {.type = cJSON_Array, .child = (cJSON *)value};
    cJSON alone = *value;
    if (cJSON_IsArray(value) && !cJSON_IsNumber(value->child)) {
        list.child = value->child;
    } else {
        alone.next = NULL;
        list.child = &alone;
    }
    if (!read_place_set(in, cJSON_IsString(value) ? value : &list, spec, &expect->passes))
        return false;

    const char **names = arena_allocate(in->pool, expect->passes.count, sizeof *names);
    if (!names)
        return FAIL_MEMORY(in->error);
    expect->pass_names = names;
    const cJSON *item = list.child;
    for (size_t i = 0; item && i < expect->passes.count; i++, item = item->next) {
        bp_point point = expect->passes.items[i].point;
        quoted name;
        if (cJSON_IsString(item))
            name = quote(item->valuestring);
        else
            snprintf(name.text, sizeof name.text, "%.15g,%.15g", point.x, point.y);
        names[i] = arena_copy_text(in->pool, name.text, strlen(name.text));
        if (!names[i])
            return FAIL_MEMORY(in->error);
    }
    return true;
}

static bool read_avoids(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    expectation *expect = out;
    expect->avoids = read_one_or_list(in, value, !cJSON_IsString(value), read_layer_name, spec,
                                      sizeof(int), &expect->avoid_count);
    return expect->avoids != NULL;
}

const key_spec EXPECT_KEYS[] = {
    {"status", ANYWHERE, read_status, MEMBER(expectation, status)},
    {"cost", ANYWHERE, read_range, MEMBER(expectation, cost), 0, INFINITY},
    {"time", ANYWHERE, read_range, MEMBER(expectation, time), 0, INFINITY},
    {"length", ANYWHERE, read_range, MEMBER(expectation, length), 0, INFINITY},
    {"steps", ANYWHERE, read_range, MEMBER(expectation, steps), 0, INFINITY},
    {"clearance", ANYWHERE, read_range, MEMBER(expectation, clearance), 0, INFINITY},
    {"turn_radius", ANYWHERE, read_range, MEMBER(expectation, turn_radius), 0, INFINITY},
    {"avoids", ANYWHERE, read_avoids},
    {"passes", ANYWHERE, read_passes},
    {0}};

static bool read_expect(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    expectation *expect = arena_allocate(in->pool, 1, sizeof *expect);
    if (!expect)
        return FAIL_MEMORY(in->error);
    const bp_range any = {NAN, NAN};
    *expect = (expectation){BP_OK, any, any, any, any, any, any};
    if (!read_object(in, value, EXPECT_KEYS, ANYWHERE, expect))
        return false;
    *(const expectation **)out = expect;
    return true;
}

static bool read_profile_name(const reading *in, const cJSON *value, const key_spec *spec,
                              void *out) {
    (void)spec;
    return cJSON_IsString(value) ? find_profile(in->settings, value->valuestring, out, in->error)
                                 : fail_expected(in, "a name from \"profiles\"", value);
}

const char *const REPORT_WORDS[] = {"layers", "clearance", "ids",   "legs",        "breakdown",
                                    "along",  "headings",  "moves", "turn_radius", NULL};

static bool read_report_word(const reading *in, const cJSON *value, const key_spec *spec,
                             void *out) {
    (void)spec;
    int word;
    if (!read_choice(in, value, &(key_spec){.words = REPORT_WORDS}, &word))
        return false;
    *(unsigned *)out |= 1U << word;
    return true;
}

static bool read_report(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    unsigned *words = out;
    bool flag;
    *words = 0;
    if (cJSON_IsArray(value))
        return read_items(in, value, read_report_word, spec, out, 0);
    if (read_flag(in, value, spec, &flag))
        *words = flag ? REPORT_LAYERS | REPORT_CLEARANCE : 0;
    else if (!read_report_word(in, value, spec, out))
        return fail_expected(in, "true or false, or a list such as [\"legs\", \"breakdown\"]",
                             value);
    return true;
}

#define JOB(name, scopes, reader) #name, IN_JOB | (scopes), reader, MEMBER(job_entry, job.name)
#define OWN(name, scopes, reader) #name, IN_JOB | (scopes), reader, MEMBER(job_entry, name)
#define FORM(name, scopes, reader) #name, IN_JOB | (scopes), reader, MEMBER(job_form, name)

/* `id` and `meta` have no reader: they are copied as they were written. A key that may stand
 * IN_SETTINGS is a default there. */
const key_spec JOB_KEYS[] = {
    {OWN(id, IN_CSV, NULL), .form = AS_TEXT | AS_NUMBER},
    {OWN(meta, 0, NULL)},
    {JOB(kind, IN_CSV, read_kind)},
    {JOB(profile, IN_CSV | IN_SETTINGS, read_profile_name)},
    {JOB(edits, 0, read_edits)},
    {FORM(start, IN_CSV, read_end), .form = AS_POINT},
    {JOB(starts, IN_CSV, read_place_set)},
    {FORM(goal, IN_CSV | IN_SETTINGS, read_end), .form = AS_POINT},
    {JOB(goals, IN_CSV | IN_SETTINGS, read_place_set)},
    {JOB(via_order, IN_CSV, read_choice), BP_VIA_LISTED, WORDS("listed", "best")},
    {JOB(via, IN_CSV, read_via)},
    {JOB(from, IN_CSV, read_place_set)},
    {JOB(to, IN_CSV, read_place_set)},
    {JOB(path, IN_CSV | IN_SETTINGS, read_choice),
     WORDS("cells", "turns", "smooth", "curve", "none")},
    {JOB(leeway, IN_CSV | IN_SETTINGS, read_number), 0, INFINITY, .form = AS_NUMBER},
    {JOB(spacing, IN_CSV | IN_SETTINGS, read_number), DBL_MIN, INFINITY, .form = AS_NUMBER},
    {JOB(turn_radius, IN_CSV | IN_SETTINGS, read_number), 0, INFINITY, .form = AS_NUMBER},
    {JOB(ties, IN_CSV | IN_SETTINGS, read_choice), WORDS("line", "fewest_turns")},
    {JOB(max_cost, IN_CSV | IN_SETTINGS, read_number), 0, INFINITY, .form = AS_NUMBER},
    {FORM(snap, IN_CSV | IN_SETTINGS, read_number), 0, INFINITY, .form = AS_NUMBER},
    {JOB(within, IN_CSV | IN_SETTINGS, read_number), 0, INFINITY, .form = AS_NUMBER},
    {JOB(sight, IN_CSV | IN_SETTINGS, read_flag)},
    {JOB(optional, IN_CSV | IN_SETTINGS, read_flag)},
    {FORM(partial, IN_CSV | IN_SETTINGS, read_flag)},
    {JOB(nearest, IN_CSV, read_flag)},
    {JOB(slack, IN_CSV, read_number), 0, INFINITY, .form = AS_NUMBER},
    {OWN(report, IN_CSV | IN_SETTINGS, read_report)},
    {"expect", IN_JOB | IN_SETTINGS, read_expect, POINTER_MEMBER(job_entry, expect)},
    {0}};
