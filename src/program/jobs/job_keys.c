/* The tables of kinds of job, and of their keys. */
#include "keys/values.h"
#include "places/names.h"
#include "settings/configuration.h"

#include <math.h>

#define BOTH_ENDS                                                                                  \
    {                                                                                              \
        {ROLES_OF_START, "either \"start\" or \"starts\""}, {                                      \
            ROLES_OF_GOAL, "either \"goal\" or \"goals\""                                          \
        }                                                                                          \
    }

const job_kind JOB_KINDS[MOST_KINDS] = {
    [BP_JOB_ROUTE] = {"route", .roles = ROLES_OF_START | ROLES_OF_GOAL | ROLE_PATH,
                      .needs = BOTH_ENDS, .reports = REPORT_MOVES - 1, .has_path = true,
                      .has_cost = true},
    [BP_JOB_MATRIX] = {"matrix", .roles = ROLE_FROM | ROLE_TO, .needs = {{ROLE_FROM, "\"from\""}},
                       .reports = REPORT_IDS},
    [BP_JOB_FIELD] = {"field", .roles = ROLES_OF_START | ROLE_GOALS | ROLE_NEAREST,
                      .needs = {{ROLES_OF_START | ROLE_GOALS,
                                 "either \"goals\" or \"start\", or else \"starts\""}},
                      .reports = REPORT_MOVES, .has_window = true},
    [BP_JOB_CORRIDOR] = {"corridor", .roles = ROLES_OF_START | ROLES_OF_GOAL | ROLE_SLACK,
                         .needs = BOTH_ENDS, .has_window = true, .has_cost = true}};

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

static bool read_avoids(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    expectation *expect = out;
    expect->avoids = read_one_or_list(in, value, !cJSON_IsString(value), read_layer_name, spec,
                                      sizeof(int), &expect->avoid_count);
    return expect->avoids != NULL;
}

const key_spec EXPECT_KEYS[] = {
    {"status", ANYWHERE, read_status, MEMBER(expectation, status)},
    {"cost", ANYWHERE, read_range, MEMBER(expectation, cost), 0, INFINITY},
    {"length", ANYWHERE, read_range, MEMBER(expectation, length), 0, INFINITY},
    {"steps", ANYWHERE, read_range, MEMBER(expectation, steps), 0, INFINITY},
    {"clearance", ANYWHERE, read_range, MEMBER(expectation, clearance), 0, INFINITY},
    {"avoids", ANYWHERE, read_avoids},
    {"passes", ANYWHERE, read_passes, .role = ROLE_GOALS},
    {0}};

static bool read_expect(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    expectation *expect = arena_allocate(in->pool, 1, sizeof *expect);
    if (!expect)
        return FAIL_MEMORY(in->error);
    *expect = (expectation){BP_OK, {NAN, NAN}, {NAN, NAN}, {NAN, NAN}, {NAN, NAN}};
    if (!read_object(in, value, EXPECT_KEYS, ANYWHERE, expect))
        return false;
    *(const expectation **)out = expect;
    return true;
}

static bool read_profile_name(const reading *in, const cJSON *value, const key_spec *spec,
                              void *out) {
    (void)spec;
    return cJSON_IsString(value)
               ? find_profile(&in->config->settings, value->valuestring, out, in->error)
               : fail_expected(in, "a name from \"profiles\"", value);
}

static bool read_via_order(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    int word;
    if (!read_choice(in, value, spec, &word))
        return false;
    *(bp_via_order *)out = (bp_via_order)(BP_VIA_LISTED + word);
    return true;
}

#define JOB(name, places, reader) #name, IN_JOB | (places), reader, MEMBER(job_entry, job.name)
#define OWN(name, places, reader) #name, IN_JOB | (places), reader, MEMBER(job_entry, name)
#define PLACE(name, where, reader) #name, IN_JOB | (where), reader, MEMBER(job_form, places.name)

/* `id` and `meta` have no reader: they are copied as they were written. A key that may stand
 * IN_SETTINGS is a default there. */
const key_spec JOB_KEYS[] = {
    {OWN(id, IN_CSV, NULL), .form = AS_TEXT | AS_NUMBER},
    {OWN(meta, 0, NULL)},
    {JOB(kind, IN_CSV, read_kind)},
    {JOB(profile, IN_CSV | IN_SETTINGS, read_profile_name)},
    {"edits", IN_JOB, read_edits, POINTER_MEMBER(job_entry, job.edits)},
    {PLACE(start, IN_CSV, read_route_end), .form = AS_POINT, .role = ROLE_START},
    {PLACE(starts, IN_CSV, read_point_set), .role = ROLE_STARTS},
    {PLACE(goal, IN_CSV | IN_SETTINGS, read_route_end), .form = AS_POINT, .role = ROLE_GOAL},
    {PLACE(goals, IN_CSV | IN_SETTINGS, read_point_set), .role = ROLE_GOALS},
    {"via_order", IN_JOB | IN_CSV, read_via_order, MEMBER(job_form, via_order),
     WORDS("listed", "best"), .role = ROLE_PATH},
    {PLACE(via, IN_CSV, read_point_set), .role = ROLE_PATH},
    {PLACE(from, IN_CSV, read_point_set), .role = ROLE_FROM},
    {PLACE(to, IN_CSV, read_point_set), .role = ROLE_TO},
    {JOB(path, IN_CSV | IN_SETTINGS, read_choice), WORDS("cells", "turns", "smooth", "none"),
     .role = ROLE_PATH},
    {JOB(ties, IN_CSV | IN_SETTINGS, read_choice), WORDS("line", "fewest_turns"),
     .role = ROLE_PATH},
    {JOB(max_cost, IN_CSV | IN_SETTINGS, read_number), 0, INFINITY, .form = AS_NUMBER},
    {JOB(snap, IN_CSV | IN_SETTINGS, read_number), 0, INFINITY, .form = AS_NUMBER},
    {JOB(partial, IN_CSV | IN_SETTINGS, read_flag), .role = ROLE_PATH},
    {JOB(nearest, IN_CSV, read_flag), .role = ROLE_NEAREST},
    {"slack", IN_JOB | IN_CSV, read_number, MEMBER(job_form, slack), 0, INFINITY, .form = AS_NUMBER,
     .role = ROLE_SLACK},
    {OWN(report, IN_CSV | IN_SETTINGS, read_report)},
    {"expect", IN_JOB | IN_SETTINGS, read_expect, POINTER_MEMBER(job_entry, expect)},
    {0}};
