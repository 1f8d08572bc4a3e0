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
    if (word_matches(word, "none")) {
        *slope = (bp_slope){BP_SLOPE_NONE};
        return true;
    }
    if (word_matches(word, "tobler")) {
        *slope = (bp_slope){BP_SLOPE_TOBLER};
        return true;
    }
    if (!cJSON_IsArray(value) || !value->child)
        return fail_expected(in, "\"tobler\", \"none\" or a table, [[slope, factor], ...]", value);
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
    return read_text(in, value, spec, &config->heights_name);
}

const key_spec ELEVATION_KEYS[] = {
    {"file", ANYWHERE, read_heights_name, .form = AS_FILE},
    {"scale", ANYWHERE, read_number, MEMBER(configuration, settings.elevation.scale), -INFINITY,
     INFINITY},
    {"no_data", ANYWHERE, read_range, MEMBER(configuration, heights_no_data), -INFINITY, INFINITY},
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
    return config->heights_name ? &config->heights : NULL;
}
