/* The settings for real units and slope, each of which makes "friction" the cost model. */
#include "keys/values.h"
#include "settings/configuration.h"

#include "readers/numbers.h"

#include <float.h>
#include <math.h>

bool settle_model(configuration *config, bp_error *error) {
    const model_keys *stated = &config->model;
    bp_rules *rules = &config->settings.rules;
    if (stated->friction_key && stated->cost_model != BP_UNSET &&
        stated->cost_model != BP_COST_FRICTION)
        return FAIL_AT(error, "cost_model", "must be \"friction\", or be left out, beside \"%s\"",
                       stated->friction_key);
    if (stated->friction_key || stated->cost_model != BP_UNSET)
        rules->cost_model =
            stated->friction_key ? BP_COST_FRICTION : (bp_cost_model)stated->cost_model;
    else if (config->rules.directions > 8 && rules->cost_model == BP_COST_ENTRY)
        rules->cost_model = BP_COST_DISTANCE;
    bool is_sharp = rules->cost_model == BP_COST_FRICTION || config->context->map->is_made_of_tiles;
    if (stated->blur_radius != BP_UNSET)
        rules->blur_radius = stated->blur_radius;
    else
        rules->blur_radius = is_sharp ? 0 : bp_default_profile().rules.blur_radius;
    return true;
}

bool read_friction(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_ground *ground = &((bp_layer *)out)->ground;
    double friction;
    if (!read_number(in, value, spec, &friction))
        return false;
    ground->friction = (float)friction;
    ground->friction_source = BP_FRICTION_STATED;
    return true;
}

bool read_speed(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_ground *ground = &((bp_layer *)out)->ground;
    if (ground->friction_source == BP_FRICTION_STATED)
        return FAIL(in->error, "stands in place of \"friction\"; remove one");
    bool ok = read_friction(in, value, spec, out);
    ground->friction_source = BP_SPEED_STATED;
    return ok;
}

/* It follows the keys, of which NULL is any. */
static bool leads_to_value(const cJSON *object, const char *const *keys, int count) {
    const cJSON *member;
    cJSON_ArrayForEach (member, object)
        if (member->string && !key_is_remark(member->string) &&
            (!*keys || word_matches(member->string, *keys)) &&
            (count == 1 ? !cJSON_IsNull(member) : leads_to_value(member, keys + 1, count - 1)))
            return true;
    return false;
}

bool settle_speeds(configuration *config, const cJSON *profiles, bp_error *error) {
    static const double SECONDS[] = {1, 60, 3600};
    config->extension.time_unit = SECONDS[config->time_unit];
    config->has_speeds |=
        leads_to_value(profiles, (const char *[]){NULL, "layers", NULL, "speed"}, 4);
    if (!config->has_speeds)
        return true;
    if (config->units == UNITS_MAP)
        return FAIL_AT(error, "units", "must be \"metres\", or be left out, beside \"speed\"");
    config->units = UNITS_METRES;
    config->model.friction_key = "speed";
    return true;
}

/* ---- Slope ---- */

static bool read_row(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    double row[2] = {0};
    if (!is_pair(value))
        return fail_expected(in, "a row, [slope, factor]", value);
    bool ok = read_items(in, value, read_number, POINT_KEYS, row, sizeof *row);
    *(bp_point *)out = (bp_point){row[0], row[1]};
    return ok;
}

static bool read_rule(const reading *in, const cJSON *value, const key_spec *spec,
                      const bp_slope **out) {
    const char *word = cJSON_IsString(value) ? value->valuestring : "";
    bp_slope *slope = arena_allocate(in->pool, 1, sizeof *slope);
    if (!(*out = slope))
        return FAIL_MEMORY(in->error);
    slope->count = word_matches(word, "none") ? BP_SLOPE_NONE : 0;
    if (slope->count == BP_SLOPE_NONE || word_matches(word, "tobler"))
        return true;
    if (!cJSON_IsArray(value) || !value->child)
        return fail_expected(in, "\"tobler\", \"none\" or a table, [[slope, factor], ...]", value);
    slope->rows = read_list(in, value, read_row, spec, sizeof(bp_point), &slope->count);
    return slope->rows != NULL;
}

bool read_slope(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    configuration *config = out;
    config->model.friction_key = spec->key;
    return read_rule(in, value, spec, &config->settings.rules.slope);
}

bool read_layer_slope(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_ground_extension *more = extend_layer(in, out);
    return more && read_rule(in, value, spec, &more->slope);
}

bool read_max_slope(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    configuration *config = out;
    config->settings.rules.has_max_slope = true;
    config->model.friction_key = spec->key;
    return read_number(in, value, spec, &config->settings.rules.max_slope);
}

/* ---- What a map's own numbers are ---- */

bool read_units(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    configuration *config = out;
    if (!read_choice(in, value, spec, &config->units))
        return false;
    if (config->units == UNITS_METRES)
        config->model.friction_key = spec->key;
    return true;
}

bool read_no_data(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_range range;
    return read_range(in, value, spec, &range) &&
           hide_numbers(((configuration *)out)->context->map, range, in->error);
}

static bool names_pixels(const bp_layer *layer) {
    return layer->color_count > 0 || layer->gray_low != BP_UNSET || layer->value;
}

/* They become a layer that holds every finite number: the one that is named so, or else a last one.
 */
bool read_values(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    static const bp_range FINITE_NUMBERS = {-DBL_MAX, DBL_MAX};
    static const bp_ranges FINITE = {&FINITE_NUMBERS, 1};
    configuration *config = out;
    bp_settings *settings = &config->settings;
    size_t count = settings->layers == bp_default_settings().layers ? 0 : settings->layer_count;
    if (!read_choice(in, value, spec, &config->values))
        return false;
    for (size_t i = 0; i < count; i++)
        if (names_pixels(&settings->layers[i]))
            return FAIL(
                in->error,
                "stands in place of \"layers\" that have colours or values; remove one, or for "
                "heights under layers name their file as \"elevation\"");
    bp_layer *layers = arena_allocate(in->pool, count + 1, sizeof *layers);
    if (!layers)
        return FAIL_MEMORY(in->error);
    settings->layers = memcpy(layers, settings->layers, count * sizeof *layers);
    bp_layer *layer = layers;
    while (layer < layers + count && !(layer->name && strcmp(layer->name, "ground") == 0))
        layer++;
    settings->layer_count = count + (layer == layers + count);
    *layer = layer < layers + count ? *layer : bp_default_layer();
    layer->name = "ground";
    layer->value = &FINITE;
    if (config->values != VALUES_ELEVATION && layer->ground.friction_source != BP_FRICTION_ONE)
        return FAIL(
            in->error,
            "gives \"ground\" its costs, so that layer can have no \"friction\" or \"speed\"");
    if (config->values != VALUES_ELEVATION)
        layer->ground.friction_source =
            config->values == VALUES_SPEED ? BP_SPEED_OF_PIXEL : BP_FRICTION_OF_PIXEL;
    config->has_speeds |= config->values == VALUES_SPEED;
    config->model.friction_key = spec->key;
    if (config->values == VALUES_ELEVATION)
        config->elevation.image = &config->context->map->image;
    return true;
}

/* ---- Heights in a file of their own ---- */

map_file *heights_of(const configuration *config) {
    return config->values == VALUES_ELEVATION ? config->context->map
           : config->elevation.image          ? &config->context->heights
                                              : NULL;
}

static bool read_heights(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    configuration *config = out;
    if (config->values == VALUES_ELEVATION)
        return FAIL(in->error, "with \"values\": \"elevation\" the map is the heights, so no file "
                               "may be given");
    config->elevation.image = &config->context->heights.image;
    return read_setting_map(in, value, false, &config->context->heights);
}

static bool read_voids(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_range range;
    return read_range(in, value, spec, &range) &&
           (!heights_of(out) || hide_numbers(heights_of(out), range, in->error));
}

const key_spec ELEVATION_KEYS[] = {
    {"file", ANYWHERE, read_heights, .form = AS_FILE},
    {"scale", ANYWHERE, read_number, MEMBER(configuration, elevation.scale), -INFINITY, INFINITY},
    {"no_data", ANYWHERE, read_voids, .low = -INFINITY, .high = INFINITY},
    {0}};

bool read_elevation(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    configuration *config = out;
    config->model.friction_key = spec->key;
    return (cJSON_IsString(value) ? read_heights(in, value, spec, config)
                                  : read_object(in, value, ELEVATION_KEYS, ANYWHERE, config)) &&
           (config->elevation.image ||
            FAIL(in->error, "needs a \"file\" of heights, unless \"values\" is \"elevation\""));
}
