/* The settings for heights and slopes. */
#include "settings/readers.h"

#include "geo/projections.h"
#include "image/pixels.h"
#include "readers/numbers.h"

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

/* ---- Loading ---- */

/* Hides the voids, and applies the band's scale and offset. A stated scale replaces the former, and
 * is left to the library. */
static bool mend_numbers(configuration *config, map_file *heights, bp_error *error) {
    const map_facts *facts = &heights->facts;
    double stated = config->settings.elevation.scale;
    double unit = facts->height_unit > 0 ? facts->height_unit : 1;
    double scale = facts->scale != 0 ? facts->scale : 1, offset = facts->offset;
    if (!isnan(config->heights_no_data.low) &&
        !hide_numbers(heights, config->heights_no_data, error))
        return false;
    if (!config->states_heights_no_data && !(heights == config->map && config->states_no_data))
        hide_voids(heights, isnan(stated) ? scale * unit : stated, offset * unit);
    if (!isnan(stated)) {
        scale = 1;
        offset = stated != 0 ? offset * unit / stated : 0;
    }
    return (scale == 1 && offset == 0) || rescale_numbers(heights, scale, offset, error);
}

static bool has_any_number(const bp_image *image) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (!isnan(bp_image_value(image, x, y)))
                return true;
    return false;
}

static bool bring_to_map(const configuration *config, map_file *heights, bp_error *error) {
    const map_facts *own = &heights->facts;
    map_facts map;
    if (!find_common_ground(config, heights, &map))
        return true;
    if (!crs_differs(&map.crs, &own->crs) && own->width == map.width && own->height == map.height &&
        facts_cover_same_ground(&map, own))
        return true;

    bp_image laid;
    if (!image_has_floats(&heights->image) && !rescale_numbers(heights, 1, 0, error))
        return false;
    if (!bp_image_create(&laid, map.width, map.height, heights->image.format, error))
        return false;
    bool ok = resample(own, &heights->image, &map, true, &laid, error);
    bp_image_free(&heights->image);
    heights->image = laid;
    if (ok && !has_any_number(&laid))
        return FAIL(error, "covers none of the map; check the position and the CRS of each, as "
                           "`gdalinfo` shows them");
    return ok;
}

/* Heights of no stated unit are metres, unless their CRS is in feet. The library judges the map's
 * own. */
static bool choose_unit(configuration *config, const map_file *heights, bp_error *error) {
    bp_elevation *elevation = &config->settings.elevation;
    const crs_info *crs = &heights->facts.crs;
    elevation->unit = heights->facts.height_unit;
    if (heights == config->map || elevation->unit > 0 || !isnan(elevation->scale) ||
        !crs_differs(crs, &config->georeference.crs))
        return true;
    if (is_projected_in_feet(crs))
        return FAIL(
            error,
            "its heights state no unit, and its CRS is not in metres; add -D elevation.scale=1 if "
            "they are metres, or -D elevation.scale=%.9g if they are in the CRS's unit",
            crs->units.unit);
    elevation->unit = 1;
    return true;
}

bool load_heights(configuration *config, bp_error *error) {
    if (!config->heights_name)
        return mend_numbers(config, config->map, error) && choose_unit(config, config->map, error);
    map_file *heights = &config->heights;
    if (!read_second_map(config, config->heights_name, heights, error))
        return false;
    if (!mend_numbers(config, heights, error) || !choose_unit(config, heights, error) ||
        !bring_to_map(config, heights, error))
        return FAIL_WITHIN(error, "%s: ", config->heights_name);
    return true;
}
