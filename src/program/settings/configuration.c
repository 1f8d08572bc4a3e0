#include "settings/configuration.h"

#include "keys/values.h"
#include "readers/numbers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

configuration default_configuration(settings_context *context) {
    return (configuration){.settings = bp_default_settings(),
                           .extension.size = sizeof(bp_settings_extension),
                           .rules.size = sizeof(bp_rules_extension),
                           .units = UNITS_UNSTATED,
                           .context = context,
                           .axes = AXES_UNSTATED,
                           .georeference = context->map->facts,
                           .elevation.scale = NAN,
                           .values = VALUES_UNSTATED,
                           .model = {BP_UNSET, BP_UNSET},
                           .defaults = blank_job()};
}

/* Both kinds of struct start with a name. Names are the user's own, so they match exactly. */
static bool find_name(const char *what, const void *items, size_t count, size_t size,
                      const char *name, int *index, bp_error *error) {
    guess best = {name};
    for (int pass = 0; pass < 2; pass++)
        for (*index = 0; *index < (int)count; ++*index) {
            const char *known = *(const char *const *)((const char *)items + *index * size);
            if (known && strcmp(known, name) == 0)
                return true;
            if (known && pass > 0)
                guess_consider(&best, known);
        }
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

/* ---- Layers. ---- */

static bool read_gray(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    const bp_image *image = &in->config->context->map->image;
    bool deep = !image_has_palette(image) && image_is_one_band(image);
    bp_layer *layer = out;
    bp_range grays = {0, 0};
    if (!read_range(in, value, spec, &grays))
        return grays.low > grays.high &&
               FAIL(in->error, "the low grey comes first; for a falling ramp, swap the penalties");
    if (grays.low != floor(grays.low) || grays.high != floor(grays.high))
        return FAIL(in->error, "greys are whole numbers; \"value\" takes any");
    layer->gray_low = (int)fmax(grays.low, 0);
    layer->gray_high = isfinite(grays.high) ? (int)grays.high : deep ? UINT16_MAX : UINT8_MAX;
    return true;
}

static bool is_no_data(const cJSON *value) {
    return cJSON_IsString(value) && word_matches(value->valuestring, "nodata");
}

static bool read_listed_range(const reading *in, const cJSON *value, const key_spec *spec,
                              bp_range *range) {
    bool is_one_number = cJSON_IsArray(value) && cJSON_GetArraySize(value) == 1;
    return read_range(in, is_one_number ? value->child : value, spec, range);
}

/* Two bare numbers are one range. */
bool read_ranges(const reading *in, const cJSON *value, const key_spec *spec, bp_ranges *ranges,
                 bool *has_no_data) {
    bool is_list = cJSON_IsArray(value) && value->child && !is_pair(value);
    const cJSON *item;
    cJSON_ArrayForEach (item, value)
        is_list |= cJSON_IsArray(value) && (cJSON_IsArray(item) || is_no_data(item));
    bp_range *items =
        arena_allocate(in->pool, is_list ? cJSON_GetArraySize(value) : 1, sizeof *items);
    if (!items)
        return FAIL_MEMORY(in->error);

    *ranges = (bp_ranges){items, 0};
    size_t index = 0;
    for (item = is_list ? value->child : value; item; item = is_list ? item->next : NULL, index++) {
        if (has_no_data && is_no_data(item))
            *has_no_data = true;
        else if (!read_listed_range(in, item, spec, &items[ranges->count++]))
            return is_list && FAIL_UNDER(in->error, "[%zu]", index);
    }
    return true;
}

/* No-data is what an image calls transparent. */
static bool read_value(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    static const bp_color NO_DATA = BP_TRANSPARENT;
    bp_layer *layer = out;
    bp_ranges *ranges = arena_allocate(in->pool, 1, sizeof *ranges);
    bool has_no_data = false;
    if (!ranges)
        return FAIL_MEMORY(in->error);
    if (layer->color_count > 0)
        return FAIL(in->error, "give one of \"color\", \"gray\" and \"value\"");
    if (!read_ranges(in, value, spec, ranges, &has_no_data))
        return false;
    layer->value = ranges->count > 0 ? ranges : NULL;
    layer->colors = &NO_DATA;
    layer->color_count = has_no_data;
    return true;
}

static bool read_penalty(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_layer *layer = out;
    int ends[2] = {0, BP_UNSET};
    if (is_pair(value) ? !read_items(in, value, read_whole, spec, ends, sizeof *ends)
                       : !read_whole(in, value, spec, ends))
        return false;
    layer->ground.penalty = ends[0];
    layer->ground.penalty_at_high = ends[1];
    return true;
}

static bool read_one_way(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_ground_extension *more = extend_layer(in, out);
    return more && read_choice(in, value, spec, &more->one_way);
}

static bool read_isolated(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_ground_extension *more = extend_layer(in, out);
    return more && read_flag(in, value, spec, &more->isolated);
}

const key_spec LAYER_KEYS[] = {
    {"name", IN_SETTINGS, read_text, MEMBER(bp_layer, name)},
    {"color", IN_SETTINGS, read_layer_colors},
    {"char", IN_SETTINGS, read_layer_characters},
    {"gray", IN_SETTINGS, read_gray, .high = UINT16_MAX},
    {"value", IN_SETTINGS, read_value, .low = -INFINITY, .high = INFINITY},
    {"penalty", ANYWHERE, read_penalty, .high = BP_MAX_PENALTY},
    {"friction", ANYWHERE, read_friction, .high = 1e15},
    {"speed", ANYWHERE, read_speed, .high = 1e15},
    {"slope", ANYWHERE, read_layer_slope},
    {"walkable", ANYWHERE, read_flag, MEMBER(bp_layer, ground.walkable)},
    {"one_way", ANYWHERE, read_one_way, WORDS("none", "E", "S", "W", "N")},
    {"isolated", ANYWHERE, read_isolated},
    {"centering", ANYWHERE, read_whole, MEMBER(bp_layer, ground.centering), 0, BP_MAX_PENALTY},
    {"barrier", IN_SETTINGS, read_flag, MEMBER(bp_layer, ground.barrier)},
    {0}};

bp_ground_extension *extend_layer(const reading *in, bp_layer *layer) {
    static const bp_ground_extension BLANK = {.size = sizeof BLANK};
    bp_ground_extension *own =
        arena_copy(in->pool, layer->extension ? layer->extension : &BLANK, sizeof *own);
    layer->extension = own;
    return own || FAIL_MEMORY(in->error) ? own : NULL;
}

static bool read_layer(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    *(bp_layer *)out = bp_default_layer();
    return read_object(in, value, LAYER_KEYS, IN_SETTINGS, out);
}

static void note_friction(configuration *config, const bp_layer *layer) {
    if (layer->ground.friction_source == BP_FRICTION_STATED)
        config->model.friction_key = "friction";
    else if (layer->extension && layer->extension->slope)
        config->model.friction_key = "slope";
    config->has_speeds |= layer->ground.friction_source == BP_SPEED_STATED;
}

static bool read_layers(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    bp_settings *settings = &((configuration *)out)->settings;
    if (cJSON_IsArray(value) && cJSON_GetArraySize(value) > BP_MAX_LAYERS)
        return FAIL(in->error, "past the limit of %d layers", BP_MAX_LAYERS);
    settings->layers =
        read_list(in, value, read_layer, spec, sizeof(bp_layer), &settings->layer_count);
    for (size_t i = 0; settings->layers && i < settings->layer_count; i++)
        note_friction(out, &settings->layers[i]);
    return settings->layers && (in->config->context->map->content != OF_CHARACTERS ||
                                check_layer_characters(settings, in->error));
}

/* ---- Profiles. Each is read into a copy of the configuration. ---- */

static bool change_layer(const reading *in, const cJSON *change, configuration *config,
                         bp_layer *layer) {
    bp_layer alone = bp_default_layer(); /* to see what the change itself states */
    if (!read_object(in, change, LAYER_KEYS, IN_PROFILE, &alone))
        return false;
    note_friction(config, &alone);
    if (alone.ground.friction_source != BP_FRICTION_ONE)
        layer->ground.friction_source = BP_FRICTION_ONE;
    return read_object(in, change, LAYER_KEYS, IN_PROFILE, layer);
}

static bool read_layer_changes(const reading *in, const cJSON *value, const key_spec *spec,
                               void *out) {
    (void)spec;
    bp_settings *settings = &((configuration *)out)->settings;
    const cJSON *change;
    if (!cJSON_IsObject(value))
        return fail_expected(
            in, "an object of changes by layer name, such as {\"forest\": {\"penalty\": 50}}",
            value);
    bp_layer *layers = arena_allocate(in->pool, settings->layer_count, sizeof *layers);
    if (!layers)
        return FAIL_MEMORY(in->error);
    settings->layers = memcpy(layers, settings->layers, settings->layer_count * sizeof *layers);
    cJSON_ArrayForEach (change, value) {
        int index;
        if (!find_layer(settings, change->string, &index, in->error)) {
            if (key_is_remark(change->string))
                continue;
            return false;
        }
        if (is_repeated(value, change))
            return fail_repeated_key(in->error, change->string);
        if (!change_layer(in, change, out, &layers[index]))
            return FAIL_UNDER(in->error, "[%s]", quote(change->string).text);
    }
    return true;
}

static bool keep_profile(const reading *in, const configuration *variant, const char *name,
                         bp_profile *profile) {
    size_t count = variant->settings.layer_count;
    bp_ground *grounds = arena_allocate(in->pool, count, sizeof *grounds);
    const bp_ground_extension **extensions = arena_allocate(in->pool, count, sizeof(void *));
    bp_rules_extension more = variant->rules;
    for (size_t i = 0; grounds && extensions && i < count; i++) {
        grounds[i] = variant->settings.layers[i].ground;
        extensions[i] = variant->settings.layers[i].extension;
    }
    more.grounds = extensions;
    *profile = (bp_profile){.name = arena_copy_text(in->pool, name, strlen(name)),
                            .rules = variant->settings.rules,
                            .grounds = grounds,
                            .edits = variant->settings.edits,
                            .extension = arena_copy(in->pool, &more, sizeof more)};
    return (grounds && extensions && profile->name && profile->extension) || FAIL_MEMORY(in->error);
}

static bool read_profile(const reading *in, const cJSON *value, bp_profile *profile) {
    configuration variant = *in->config;
    bp_rules *rules = &variant.settings.rules;
    variant.model = (model_keys){BP_UNSET, variant.model.blur_radius};
    variant.settings.edits = NULL;
    variant.rules.links = (bp_links){0};
    rules->diagonal_cost = BP_UNSET;
    if (!read_object(in, value, SETTING_KEYS, IN_PROFILE, &variant) ||
        !settle_model(&variant, in->error))
        return FAIL_UNDER(in->error, "[%s]", quote(value->string).text);
    if (rules->diagonal_cost == BP_UNSET && rules->cost_model != BP_COST_FRICTION &&
        variant.rules.directions <= 8)
        rules->diagonal_cost = in->config->settings.rules.diagonal_cost;
    return keep_profile(in, &variant, value->string, profile);
}

static bool read_profiles(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    (void)spec;
    bp_settings *settings = &((configuration *)out)->settings;
    const cJSON *member;
    if (!cJSON_IsObject(value))
        return fail_expected(in, "an object of profiles by name", value);
    bp_profile *profiles = arena_allocate(in->pool, BP_MAX_PROFILES, sizeof *profiles);
    if (!profiles)
        return FAIL_MEMORY(in->error);
    settings->profiles = profiles;
    cJSON_ArrayForEach (member, value) {
        if (key_is_remark(member->string))
            continue;
        if (settings->profile_count == BP_MAX_PROFILES)
            return FAIL(in->error, "past the limit of %d profiles", BP_MAX_PROFILES);
        if (is_repeated(value, member))
            return fail_repeated_key(in->error, member->string);
        if (!read_profile(in, member, &profiles[settings->profile_count++]))
            return false;
    }
    return true;
}

static bool read_alpha(const reading *in, const cJSON *value, const key_spec *spec, void *out) {
    enum { ALPHA_HIDES, ALPHA_MEANS_NOTHING } choice;
    configuration *config = out;
    if (!read_choice(in, value, spec, &choice))
        return false;
    return choice == ALPHA_HIDES || ignore_alpha(config->context->map, in->error);
}

#define SETTING(name) MEMBER(configuration, settings.name)
#define RULE(name, reader) #name, IN_SETTINGS | IN_PROFILE, reader, SETTING(rules.name)
#define MODEL_RULE(name, reader)                                                                   \
#name, IN_SETTINGS | IN_PROFILE, reader, MEMBER(configuration, model.name)

const key_spec SETTING_KEYS[] = {
    {"layers", IN_SETTINGS, read_layers},
    {"layers", IN_PROFILE, read_layer_changes},
    {"unknown_color", IN_SETTINGS, read_choice, SETTING(unknown_color),
     WORDS("error", "walkable", "blocked", "nearest", "surroundings")},
    {"alpha", IN_SETTINGS, read_alpha, WORDS("transparent", "ignore")},
    {"world", IN_SETTINGS, read_world, .inner = WORLD_KEYS},
    {"units", IN_SETTINGS, read_units, WORDS("map", "metres")},
    {"no_data", IN_SETTINGS, read_no_data, .low = -INFINITY, .high = INFINITY},
    {"values", IN_SETTINGS, read_values, WORDS("friction", "elevation", "speed")},
    {"time_unit", IN_SETTINGS, read_choice, MEMBER(configuration, time_unit),
     WORDS("seconds", "minutes", "hours")},
    {"elevation", IN_SETTINGS, read_elevation, .form = AS_FILE, .inner = ELEVATION_KEYS},
    {"slope", IN_SETTINGS | IN_PROFILE, read_slope},
    {"max_slope", IN_SETTINGS | IN_PROFILE, read_max_slope, .high = INFINITY},
    {MODEL_RULE(blur_radius, read_whole), 0, BP_MAX_BLUR_RADIUS},
    {RULE(blur_mode, read_choice), WORDS("mean", "margins")},
    {RULE(blur_rounding, read_choice), WORDS("nearest", "floor")},
    {RULE(obstacle_penalty, read_whole), 0, BP_MAX_PENALTY},
    {RULE(diagonals, read_choice), WORDS("both_open", "one_open", "always", "never")},
    {"directions", IN_SETTINGS | IN_PROFILE, read_whole, MEMBER(configuration, rules.directions), 8,
     32},
    {RULE(straight_cost, read_whole), 1, BP_MAX_STRAIGHT_COST},
    {RULE(diagonal_cost, read_whole), 1, 2 * BP_MAX_STRAIGHT_COST},
    {MODEL_RULE(cost_model, read_choice), WORDS("entry", "distance", "friction")},
    {RULE(agent_radius, read_number), 0, INFINITY},
    {"agent_size", IN_SETTINGS | IN_PROFILE, read_whole, MEMBER(configuration, rules.agent_size), 1,
     BP_MAX_AGENT_SIZE},
    {RULE(map_edge, read_choice), WORDS("open", "wall")},
    {"wrap", IN_SETTINGS, read_choice, MEMBER(configuration, extension.wrap),
     WORDS("none", "x", "y", "xy")},
    {"cell_size", IN_SETTINGS, read_whole, SETTING(cell_size), 1, BP_MAX_SIDE},
    {"places", IN_SETTINGS, read_places, .form = FOR_EACH | AS_FILE, .inner = PLACE_FILE_KEYS},
    {"points", IN_SETTINGS, read_choice, MEMBER(configuration, points), WORDS("arrays", "objects")},
    {"columns", IN_SETTINGS, read_columns},
    {"edits", IN_SETTINGS | IN_PROFILE, read_edits, POINTER_MEMBER(configuration, settings.edits),
     .form = FOR_EACH, .inner = EDIT_KEYS},
    {"links", IN_SETTINGS | IN_PROFILE, read_links, MEMBER(configuration, rules.links)},
    {"profiles", IN_SETTINGS, read_profiles, .form = FOR_EACH, .inner = SETTING_KEYS},
    {0}};
