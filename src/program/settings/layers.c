/* The layers, and a profile's changes to them. */
#include "image/color.h"
#include "image/pixels.h"
#include "settings/readers.h"

#include <float.h>
#include <math.h>
#include <strings.h>

static bool read_gray(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_range grays = {0, 0};
    if (!read_range(in, value, spec, &grays)) {
        if (grays.low > grays.high)
            return FAIL(in->error,
                        "the low grey comes first; for a falling ramp, swap the penalties");
        return false;
    }
    if (grays.low != floor(grays.low) || grays.high != floor(grays.high))
        return FAIL(in->error, "greys are whole numbers; \"value\" takes any");

    const bp_image *image = &in->map->image;
    int brightest = !image_has_palette(image) && image_is_one_band(image) ? UINT16_MAX : UINT8_MAX;
    bp_layer *layer = out;
    layer->gray_low = (int)fmax(grays.low, 0);
    layer->gray_high = isfinite(grays.high) ? (int)grays.high : brightest;
    return true;
}

/* No-data is what an image calls transparent. */
static bool read_value(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    static const bp_color NO_DATA = BP_TRANSPARENT;
    bp_layer *layer = out;
    if (layer->color_count > 0)
        return FAIL(in->error, "give one of \"color\", \"gray\" and \"value\"");
    bool has_no_data = false;
    if (!read_ranges(in, value, spec, &layer->value, &has_no_data))
        return false;
    layer->colors = &NO_DATA;
    layer->color_count = has_no_data ? 1 : 0;
    return true;
}

static bool read_penalty(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_ground *ground = out;
    int ends[2] = {0, BP_UNSET};
    bool ok = is_pair(value) ? read_items(in, value, read_whole, spec, ends, sizeof *ends)
                             : read_whole(in, value, spec, ends);
    ground->penalty = ends[0];
    ground->penalty_at_high = ends[1];
    return ok;
}

static bool read_friction(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_ground *ground = out;
    double friction;
    if (!read_number(in, value, spec, &friction))
        return false;
    ground->friction = (float)friction;
    ground->friction_source = BP_FRICTION_STATED;
    return true;
}

/* Text such as "0.5 m/s" becomes the number of km/h. Any other value is left as it is. */
static bool convert_speed(const reading *in, const cJSON *value, cJSON *converted) {
    static const struct {
        const char *name;
        double kmh;
    } UNITS[] = {{"km/h", 1}, {"m/s", 3.6}, {"mph", 1.609344}};
    *converted = *value;
    if (!cJSON_IsString(value))
        return true;
    char *unit;
    double number = strtod(value->valuestring, &unit);
    bool has_number = unit != value->valuestring;
    unit += strspn(unit, " ");
    if (has_number && !*unit)
        return true;
    if (has_number)
        for (size_t i = 0; i < COUNT_OF(UNITS); i++)
            if (strcasecmp(unit, UNITS[i].name) == 0) {
                *converted = (cJSON){.type = cJSON_Number, .valuedouble = number * UNITS[i].kmh};
                return true;
            }
    return fail_expected(in, "km/h, or text such as \"0.5 m/s\", \"5 km/h\" or \"3 mph\"", value);
}

static bool read_speed(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    cJSON converted;
    if (!convert_speed(in, value, &converted) || !read_friction(in, &converted, spec, out))
        return false;
    ((bp_ground *)out)->friction_source = BP_SPEED_STATED;
    return true;
}

static bool read_side(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    int side;
    if (!read_choice(in, value, &(key_spec){WORDS("E", "S", "W", "N")}, &side))
        return false;
    *(unsigned *)out |= 1U << side;
    return true;
}

static bool read_sides(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    *(unsigned *)out = 0;
    return cJSON_IsArray(value) ? read_items(in, value, read_side, spec, out, 0)
                                : read_side(in, value, spec, out);
}

static bool read_centering(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    const char *word = cJSON_IsString(value) ? value->valuestring : "";
    bool is_true = cJSON_IsTrue(value) || word_matches(word, "true");
    if (!is_true && !cJSON_IsFalse(value) && !word_matches(word, "false"))
        return read_whole(in, value, spec, out);
    *(int *)out = is_true ? BP_CENTERING_AUTO : 0;
    return true;
}

static bool read_bridge(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bool is_bridge;
    if (!read_flag(in, value, spec, &is_bridge))
        return false;
    ((bp_layer *)out)->bridge = is_bridge;
    return true;
}

#define GROUND offsetof(bp_layer, ground), 0

const key_spec LAYER_KEYS[] = {
    {"name", IN_SETTINGS, read_text, MEMBER(bp_layer, name)},
    {"color", IN_SETTINGS, read_layer_colors},
    {"char", IN_SETTINGS, read_layer_characters},
    {"gray", IN_SETTINGS, read_gray, .high = UINT16_MAX},
    {"value", IN_SETTINGS, read_value, .low = -INFINITY, .high = INFINITY},
    {"penalty", ANYWHERE, read_penalty, GROUND, .high = BP_MAX_PENALTY},
    {"friction", ANYWHERE, read_friction, GROUND, .high = 1e15},
    {"speed", ANYWHERE, read_speed, GROUND, .high = 1e15},
    {"slope", ANYWHERE, read_slope, MEMBER(bp_layer, ground.slope)},
    {"walkable", ANYWHERE, read_flag, MEMBER(bp_layer, ground.walkable)},
    {"one_way", ANYWHERE, read_choice, MEMBER(bp_layer, ground.one_way),
     WORDS("none", "E", "S", "W", "N")},
    {"isolated", ANYWHERE, read_flag, MEMBER(bp_layer, ground.isolated)},
    {"closed_sides", ANYWHERE, read_sides, MEMBER(bp_layer, ground.closed_sides)},
    {"see_through", ANYWHERE, read_flag, MEMBER(bp_layer, ground.see_through)},
    {"centering", ANYWHERE, read_centering, MEMBER(bp_layer, ground.centering), 0, BP_MAX_PENALTY},
    {"bridge", IN_SETTINGS, read_bridge},
    {"barrier", IN_SETTINGS, read_flag, MEMBER(bp_layer, ground.barrier)},
    {0}};

static bool states(const cJSON *object, const char *key) {
    const cJSON *member;
    cJSON_ArrayForEach (member, object)
        if (!key_is_remark(member->string) && word_matches(member->string, key) &&
            !cJSON_IsNull(member))
            return true;
    return false;
}

static bool read_layer_keys(const reading *in, const cJSON *object, unsigned scope,
                            bp_layer *layer) {
    if (!read_object(in, object, LAYER_KEYS, scope, layer))
        return false;
    if (states(object, "speed") && states(object, "friction"))
        return FAIL_AT(in->error, "speed", "stands in place of \"friction\"; remove one");
    return true;
}

static bool read_layer(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    *(bp_layer *)out = bp_default_layer();
    return read_layer_keys(in, value, IN_SETTINGS, out);
}

bool read_layers(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_settings *settings = &((configuration *)out)->settings;
    if (cJSON_IsArray(value) && cJSON_GetArraySize(value) > BP_MAX_LAYERS)
        return FAIL(in->error, "past the limit of %d layers", BP_MAX_LAYERS);
    settings->layers =
        read_list(in, value, read_layer, spec, sizeof(bp_layer), &settings->layer_count);
    if (!settings->layers)
        return false;
    return in->map->content != OF_CHARACTERS || check_layer_characters(settings, in->error);
}

/* Gives the settings a copy of their first layers, with space for one more; or NULL. */
static bp_layer *copy_layers(const reading *in, bp_settings *settings, size_t count) {
    bp_layer *layers = arena_allocate(in->pool, count + 1, sizeof *layers);
    if (layers)
        settings->layers = memcpy(layers, settings->layers, count * sizeof *layers);
    return layers;
}

bool read_layer_changes(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    bp_settings *settings = &((configuration *)out)->settings;
    if (!cJSON_IsObject(value))
        return fail_expected(
            in, "an object of changes by layer name, such as {\"forest\": {\"penalty\": 50}}",
            value);
    bp_layer *layers = copy_layers(in, settings, settings->layer_count);
    if (!layers)
        return FAIL_MEMORY(in->error);

    const cJSON *change;
    cJSON_ArrayForEach (change, value) {
        int index;
        if (!find_layer(settings, change->string, &index, in->error)) {
            if (key_is_remark(change->string))
                continue;
            return false;
        }
        if (is_repeated(value, change))
            return fail_repeated_key(in->error, change->string);
        if (!read_layer_keys(in, change, IN_PROFILE, &layers[index]))
            return FAIL_UNDER(in->error, "[%s]", quote(change->string).text);
    }
    return true;
}

/* The map's numbers become a layer that holds every finite one. That is the layer named "ground",
 * which is added if there is none. */
bool read_values(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    static const bp_range FINITE_NUMBERS = {-DBL_MAX, DBL_MAX};
    configuration *config = out;
    bp_settings *settings = &config->settings;
    if (!read_choice(in, value, spec, &config->values))
        return false;

    size_t count = settings->layers == bp_default_settings().layers ? 0 : settings->layer_count;
    for (size_t i = 0; i < count; i++)
        if (layer_names_pixels(&settings->layers[i]))
            return FAIL(
                in->error,
                "stands in place of \"layers\" that have colours or values; remove one, or for "
                "heights under layers name their file as \"elevation\"");
    bp_layer *layers = copy_layers(in, settings, count);
    if (!layers)
        return FAIL_MEMORY(in->error);
    settings->layer_count = count;
    int index;
    if (!find_layer(settings, "ground", &index, in->error)) {
        index = (int)settings->layer_count++;
        layers[index] = bp_default_layer();
        layers[index].name = "ground";
    }
    layers[index].value = (bp_ranges){&FINITE_NUMBERS, 1};

    bp_ground *ground = &layers[index].ground;
    if (config->values == VALUES_ELEVATION)
        settings->elevation.image = &config->map->image;
    else if (ground->friction_source != BP_FRICTION_ONE)
        return FAIL(
            in->error,
            "gives \"ground\" its costs, so that layer can have no \"friction\" or \"speed\"");
    else
        ground->friction_source =
            config->values == VALUES_SPEED ? BP_SPEED_OF_PIXEL : BP_FRICTION_OF_PIXEL;
    return true;
}
