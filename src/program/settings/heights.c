/* The settings for heights and slopes. */
#include "settings/readers.h"

#include <math.h>

static bool read_row(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    double row[2] = {0};
    if (!is_pair(value))
        return fail_expected(in, "a row, [slope, factor]", value);
    bool ok = read_items(in, value, read_number, POINT_KEYS, row, sizeof *row);
    *(bp_point *)out = (bp_point){row[0], row[1]};
    return ok;
}

bool read_slope(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_slope *slope = out;
    const char *word = cJSON_IsString(value) ? value->valuestring : "";
    static const char *const NAMES[] = {
        [BP_SLOPE_NONE] = "none", [BP_SLOPE_TOBLER] = "tobler", [BP_SLOPE_HIKING] = "hiking"};
    for (bp_slope_kind kind = BP_SLOPE_NONE; kind <= BP_SLOPE_HIKING; kind++)
        if (word_matches(word, NAMES[kind])) {
            *slope = (bp_slope){kind};
            return true;
        }
    if (!cJSON_IsArray(value) || !value->child)
        return fail_expected(
            in, "\"tobler\", \"hiking\", \"none\" or a table, [[slope, factor], ...]", value);
    slope->kind = BP_SLOPE_TABLE;
    slope->rows = read_list(in, value, read_row, spec, sizeof(bp_point), &slope->count);
    return slope->rows != NULL;
}

static bool read_heights_name(const reading *in, const cJSON *value, const key_spec *spec,
                              void *out) {
    configuration *config = out;
    if (config->values == VALUES_ELEVATION)
        return FAIL(
            in->error,
            "with \"values\": \"elevation\" the map is the heights, so no file may be given");
    config->settings.elevation.image = &config->heights.image;
    if (cJSON_IsArray(value) && !value->child)
        return fail_expected(in, "a file's name, or a list of names", value);
    config->height_files.names = read_one_or_list(in, value, cJSON_IsArray(value), read_text, spec,
                                                  sizeof(char *), &config->height_files.count);
    return config->height_files.names != NULL;
}

const key_spec ELEVATION_KEYS[] = {
    {"file", ANYWHERE, read_heights_name, .form = AS_FILE},
    {"scale", ANYWHERE, read_number, MEMBER(configuration, settings.elevation.scale), -INFINITY,
     INFINITY},
    {"no_data", ANYWHERE, read_range, MEMBER(configuration, heights_no_data), -INFINITY, INFINITY},
    {"missing", ANYWHERE, read_choice, MEMBER(configuration, settings.elevation.missing),
     BP_MISSING_BLOCKED, WORDS("blocked", "level")},
    {0}};

bool read_elevation(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    configuration *config = out;
    if (cJSON_IsString(value))
        return read_heights_name(in, value, spec, config);
    if (!read_object(in, value, ELEVATION_KEYS, ANYWHERE, config))
        return false;
    if (!config->settings.elevation.image)
        return FAIL(in->error, "needs a \"file\" of heights, unless \"values\" is \"elevation\"");
    return true;
}

const map_file *heights_of(const configuration *config) {
    if (config->values == VALUES_ELEVATION)
        return config->map;
    return config->height_files.count > 0 ? &config->heights : NULL;
}
