#include "keys/values.h"

#include "json/value.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

bool is_cut_off_by_powershell(const cJSON *value) {
    return cJSON_IsString(value) &&
           (!strncmp(value->valuestring, "System.", 7) || !strncmp(value->valuestring, "@{", 2));
}

bool fail_expected(const reading *in, const char *wanted, const cJSON *value) {
    error_set(in->error, BP_ERROR_INVALID, "must be %s, not ", wanted);
    if (cJSON_IsString(value))
        error_append(in->error, "%s", quote(value->valuestring).text);
    else if (cJSON_IsNumber(value))
        error_append(in->error, "%.15g", value->valuedouble);
    else if (cJSON_IsArray(value))
        error_append(in->error, "a list of %d", cJSON_GetArraySize(value));
    else if (cJSON_IsBool(value))
        error_append(in->error, "%s", cJSON_IsTrue(value) ? "true" : "false");
    else
        error_append(in->error, "%s", cJSON_IsObject(value) ? "an object" : "null");
    if (is_cut_off_by_powershell(value))
        error_append(in->error, "; give PowerShell's ConvertTo-Json a larger -Depth");
    return false;
}

static bool as_number(const cJSON *value, double *number) {
    *number = value->valuedouble;
    return cJSON_IsString(value) ? parse_number(value->valuestring, number)
                                 : cJSON_IsNumber(value) && isfinite(*number);
}

static bool fail_range(const reading *in, const cJSON *value, const key_spec *spec,
                       const char *noun) {
    char wanted[80];
    if (isfinite(spec->high))
        snprintf(wanted, sizeof wanted, "a %s from %.9g to %.9g", noun, spec->low, spec->high);
    else if (isfinite(spec->low))
        snprintf(wanted, sizeof wanted, "a %s, %s", noun, spec->low > 0 ? "above 0" : "0 or more");
    else
        snprintf(wanted, sizeof wanted, "a finite %s", noun);
    return fail_expected(in, wanted, value);
}

bool read_number(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    double *number = out;
    if (!(as_number(value, number) && *number >= spec->low && *number <= spec->high))
        return fail_range(in, value, spec, "number");
    return true;
}

bool read_whole(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    double number;
    if (!as_number(value, &number) || number < spec->low || number > spec->high ||
        number != floor(number))
        return fail_range(in, value, spec, "whole number");
    *(int *)out = (int)number;
    return true;
}

bool read_flag(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    const char *word = cJSON_IsString(value) ? value->valuestring : "";
    double number;
    if (!as_number(value, &number))
        number = -1;
    bool is_true = cJSON_IsTrue(value) || number == 1 || word_matches(word, "true");
    bool is_false = cJSON_IsFalse(value) || number == 0 || word_matches(word, "false");
    if (!is_true && !is_false)
        return fail_expected(in, "true or false", value);
    *(bool *)out = is_true;
    return true;
}

bool read_choice(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    if (!cJSON_IsString(value)) {
        char wanted[64];
        snprintf(wanted, sizeof wanted, "a word such as \"%s\" or \"%s\"", spec->words[0],
                 spec->words[1]);
        return fail_expected(in, wanted, value);
    }
    int index;
    if (!choose_word(value->valuestring, spec->words, &index, in->error))
        return false;
    *(int *)out = (int)spec->low + index;
    return true;
}

bool keep_value(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)in, (void)spec;
    *(const cJSON **)out = value;
    return true;
}

bool read_text(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    if (!cJSON_IsString(value))
        return fail_expected(in, "text in quotes", value);
    const char **text = out;
    *text = arena_copy_text(in->pool, value->valuestring, strlen(value->valuestring));
    return *text || FAIL_MEMORY(in->error);
}

bool read_id(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    if (!cJSON_IsNumber(value))
        return read_text(in, value, spec, out);
    if (fabs(value->valuedouble) >= 1e15)
        return FAIL(in->error, "a number this long would lose digits; put it in quotes");
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", value->valuedouble);
    return read_text(in, &(cJSON){.type = cJSON_String, .valuestring = digits}, spec, out);
}

bool read_items(const reading *in, const cJSON *array, value_reader *read, const key_spec *spec,
                void *out, size_t size) {
    const cJSON *item;
    size_t index = 0;
    cJSON_ArrayForEach (item, array) {
        if (!read(in, item, spec, (char *)out + index * size))
            return FAIL_UNDER(in->error, "[%zu]", index);
        index++;
    }
    return true;
}

void *read_list(const reading *in, const cJSON *array, value_reader *read, const key_spec *spec,
                size_t size, size_t *count) {
    if (!cJSON_IsArray(array)) {
        fail_expected(in, "a list in [ ]", array);
        return NULL;
    }
    *count = (size_t)cJSON_GetArraySize(array);
    void *items = arena_allocate(in->pool, *count, size);
    if (!items) {
        error_set_memory(in->error);
        return NULL;
    }
    return read_items(in, array, read, spec, items, size) ? items : NULL;
}

void *read_one_or_list(const reading *in, const cJSON *value, bool is_list, value_reader *read,
                       const key_spec *spec, size_t size, size_t *count) {
    if (is_list)
        return read_list(in, value, read, spec, size, count);
    void *item = arena_allocate(in->pool, 1, size);
    if (!item) {
        error_set_memory(in->error);
        return NULL;
    }
    *count = 1;
    return read(in, value, spec, item) ? item : NULL;
}

/* Both kinds of struct start with a name. */
static const char *name_at(const void *items, size_t index, size_t size) {
    return *(const char *const *)((const char *)items + index * size);
}

/* Names are the user's own, so they match exactly. */
static bool find_name(const char *what, const void *items, size_t count, size_t size,
                      const char *name, int *index, bp_error *error) {
    for (size_t i = 0; i < count; i++)
        if (name_at(items, i, size) && strcmp(name_at(items, i, size), name) == 0) {
            *index = (int)i;
            return true;
        }
    guess best = {name};
    for (size_t i = 0; i < count; i++)
        if (name_at(items, i, size))
            guess_consider(&best, name_at(items, i, size));
    error_set(error, BP_ERROR_INVALID, "no %s is named %s", what, quote(name).text);
    append_guess(error, &best);
    return false;
}

bool find_layer(const bp_settings *settings, const char *name, int *index, bp_error *error) {
    return find_name("layer", settings->layers, settings->layer_count, sizeof(bp_layer), name,
                     index, error);
}

bool find_profile(const bp_settings *settings, const char *name, int *index, bp_error *error) {
    return find_name("profile", settings->profiles, settings->profile_count, sizeof(bp_profile),
                     name, index, error);
}

const char *layer_label(const bp_settings *settings, int index, label_digits *scratch) {
    if (index >= (int)settings->layer_count)
        return index == BP_UNKNOWN_LAYER ? "unknown" : "nodata";
    snprintf(scratch->digits, sizeof scratch->digits, "%u", (unsigned)index % 256);
    return settings->layers[index].name ? settings->layers[index].name : scratch->digits;
}

bool read_layer_name(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    return cJSON_IsString(value) ? find_layer(in->settings, value->valuestring, out, in->error)
                                 : fail_expected(in, "a layer's name", value);
}

static bool read_range_end(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    return cJSON_IsNull(value) || read_number(in, value, spec, out);
}

bool read_range(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    double ends[2] = {-INFINITY, INFINITY};
    if (is_pair(value) ? !read_items(in, value, read_range_end, spec, ends, sizeof *ends)
                       : !read_number(in, value, spec, ends))
        return false;
    bp_range *range = out;
    *range = (bp_range){ends[0], ends[is_pair(value)]};
    if (!(range->low <= range->high))
        return FAIL(in->error, "a range is [low, high], with the low end first");
    return true;
}

static bool is_no_data(const cJSON *value) {
    return cJSON_IsString(value) && word_matches(value->valuestring, "nodata");
}

/* Two bare numbers are one range. */
static bool is_list_of_ranges(const cJSON *value) {
    if (!cJSON_IsArray(value) || !value->child)
        return false;
    const cJSON *item;
    cJSON_ArrayForEach (item, value)
        if (cJSON_IsArray(item) || is_no_data(item))
            return true;
    return !is_pair(value);
}

bool read_ranges(const reading *in, const cJSON *value, const key_spec *spec, bp_ranges *ranges,
                 bool *has_no_data) {
    bool is_list = is_list_of_ranges(value);
    size_t count = is_list ? (size_t)cJSON_GetArraySize(value) : 1;
    bp_range *items = arena_allocate(in->pool, count, sizeof *items);
    if (!items)
        return FAIL_MEMORY(in->error);
    *ranges = (bp_ranges){items, 0};

    const cJSON *item = is_list ? value->child : value;
    for (size_t i = 0; i < count; i++, item = item->next) {
        bool is_one_number = cJSON_IsArray(item) && cJSON_GetArraySize(item) == 1;
        if (has_no_data && is_no_data(item))
            *has_no_data = true;
        else if (read_range(in, is_one_number ? item->child : item, spec, &items[ranges->count]))
            ranges->count++;
        else
            return is_list ? FAIL_UNDER(in->error, "[%zu]", i) : false;
    }
    return true;
}

#define COORDINATE(key, index)                                                                     \
    { key, ANYWHERE, read_number, (index) * sizeof(double), sizeof(double), -INFINITY, INFINITY }

const key_spec POINT_KEYS[] = {COORDINATE("x", 0), COORDINATE("y", 1), COORDINATE("z", 2), {0}};

bool looks_like_point(const char *text) {
    return text[0] == '(' && !text[strspn(text, "() ,+-.0123456789eE")] && strchr(text, ',');
}

/* Returns how many coordinates there are, or 0. */
static int parse_point(const char *text, double xyz[3]) {
    for (int count = 1; count <= 3 && (count > 1 || looks_like_point(text)); count++) {
        char *end;
        xyz[count - 1] = strtod(text + 1, &end);
        if (end == text + 1 || !isfinite(xyz[count - 1]))
            break;
        text = end + strspn(end, " ");
        if (*text != ',')
            return strcmp(text, ")") == 0 ? count : 0;
    }
    return 0;
}

bool point_by_axes(const reading *in, const double xyz[3], bool two_given, bp_point *point) {
    bool by_z = in->axes == AXES_XZ;
    *point = (bp_point){xyz[0], xyz[by_z && !two_given ? 2 : 1]};
    if (isnan(point->x) || isnan(point->y))
        return FAIL(in->error, "a point needs \"x\" and \"%s\"", by_z ? "z" : "y");
    return in->axes != AXES_UNSTATED || isnan(xyz[2]) || xyz[2] == 0 ||
           FAIL(in->error,
                "a third coordinate must be 0. If this is a pose, [x, y, yaw], leave out "
                "the yaw, as paths have no heading%s",
                in->map->image_name
                    ? "" /* a ROS map */
                    : "; if it is a point in space, set world.axes to \"xy\" or \"xz\"");
}

bool read_point(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    double xyz[3] = {NAN, NAN, NAN};
    int count = 0;
    if (cJSON_IsArray(value))
        count = cJSON_GetArraySize(value);
    else if (cJSON_IsString(value))
        count = parse_point(value->valuestring, xyz);
    if (cJSON_HasObjectItem(value, "yaw") || cJSON_HasObjectItem(value, "theta"))
        return FAIL(in->error,
                    "this is a pose, but paths have no heading; give only \"x\" and \"y\"");
    if (count != 2 && count != 3 && !cJSON_IsObject(value))
        return fail_expected(in, "a point, [x, y] or {\"x\": x, \"y\": y}", value);
    if (cJSON_IsArray(value) && !read_items(in, value, read_number, POINT_KEYS, xyz, sizeof *xyz))
        return false;
    if (cJSON_IsObject(value) && !read_object(in, value, POINT_KEYS, ANYWHERE, xyz))
        return false;
    return point_by_axes(in, xyz, count == 2, out);
}
