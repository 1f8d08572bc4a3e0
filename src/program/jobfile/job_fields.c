/* The tables of a job's keys. */
#include "jobfile/configuration.h"
#include "jobfile/values.h"

#include <math.h>

static bool read_status(const reading *in, const cJSON *value, const field *spec, void *out) {
    const char *names[BP_PARTIAL + 2];
    for (int i = 0; i < (int)COUNT_OF(names); i++)
        names[i] = bp_status_name((bp_status)i);
    field choice = *spec;
    choice.words = names;
    return read_choice(in, value, &choice, out);
}

static bool read_range(const reading *in, const cJSON *value, const field *spec, void *out) {
    double ends[2] = {0};
    if (is_pair(value) ? !read_items(in, value, read_number, spec, ends, sizeof *ends)
                       : !read_number(in, value, spec, ends))
        return false;
    number_range *range = out;
    *range = (number_range){true, ends[0], ends[is_pair(value)]};
    return range->low <= range->high ||
           FAIL(in->error, "a range is [low, high], with the low end first");
}

static bool read_layer_name(const reading *in, const cJSON *value, const field *spec, void *out) {
    (void)spec;
    return cJSON_IsString(value)
               ? find_layer(&in->config->settings, value->valuestring, out, in->error)
               : fail_expected(in, "a layer's name", value);
}

static bool read_avoids(const reading *in, const cJSON *value, const field *spec, void *out) {
    expectation *expect = out;
    cJSON list_of_one = {.type = cJSON_Array,
                         .child =
                             &(cJSON){.type = cJSON_String, .valuestring = value->valuestring}};
    expect->avoids = read_list(in, cJSON_IsString(value) ? &list_of_one : value, read_layer_name,
                               spec, sizeof(int), &expect->avoid_count);
    return expect->avoids != NULL;
}

const field EXPECT_FIELDS[] = {
    {"status", ANYWHERE, read_status, MEMBER(expectation, status)},
    {"cost", ANYWHERE, read_range, MEMBER(expectation, cost), 0, INFINITY},
    {"length", ANYWHERE, read_range, MEMBER(expectation, length), 0, INFINITY},
    {"avoids", ANYWHERE, read_avoids},
    {0}};

static bool read_expect(const reading *in, const cJSON *value, const field *spec, void *out) {
    (void)spec;
    expectation *expect = arena_allocate(in->pool, 1, sizeof *expect);
    if (!expect)
        return FAIL_MEMORY(in->error);
    expect->status = BP_OK;
    if (!read_object(in, value, EXPECT_FIELDS, ANYWHERE, expect))
        return false;
    *(const expectation **)out = expect;
    return true;
}

static bool read_profile_name(const reading *in, const cJSON *value, const field *spec, void *out) {
    (void)spec;
    return cJSON_IsString(value)
               ? find_profile(&in->config->settings, value->valuestring, out, in->error)
               : fail_expected(in, "a name from \"profiles\"", value);
}

#define JOB(name, places, reader) #name, places, reader, MEMBER(job_entry, job.name)

/* `id` and `meta` have no reader: they are copied as they were written. A key that may stand
 * IN_SETTINGS is a default there. */
const field JOB_FIELDS[] = {
    {"id", IN_ANY_JOB, NULL, MEMBER(job_entry, id)},
    {"meta", IN_ANY_JOB, NULL, MEMBER(job_entry, meta)},
    {JOB(kind, IN_ANY_JOB, read_choice), WORDS("route", "matrix", "field")},
    {JOB(start, IN_ROUTE | IN_FIELD, read_point)},
    {JOB(goal, IN_ROUTE, read_point)},
    {JOB(goals, IN_ROUTE | IN_FIELD, read_points), 1},
    {JOB(via, IN_ROUTE, read_points), 0},
    {JOB(from, IN_MATRIX, read_points), 1},
    {JOB(to, IN_MATRIX, read_points), 1},
    {JOB(path, IN_ROUTE | IN_SETTINGS, read_choice), WORDS("cells", "turns", "smooth", "none")},
    {JOB(ties, IN_ROUTE | IN_SETTINGS | LATER, read_choice), WORDS("line", "fewest_turns")},
    {JOB(max_cost, IN_ANY_JOB | IN_SETTINGS, read_number), 0, INFINITY},
    {JOB(snap, IN_ROUTE | IN_SETTINGS, read_number), 0, INFINITY},
    {JOB(partial, IN_ROUTE | IN_SETTINGS, read_flag)},
    {JOB(profile, IN_ANY_JOB | IN_SETTINGS, read_profile_name)},
    {"report", IN_ROUTE | IN_SETTINGS, read_flag, MEMBER(job_entry, report)},
    {"expect", IN_ROUTE | IN_SETTINGS, read_expect, offsetof(job_entry, expect), sizeof(void *)},
    {0}};
