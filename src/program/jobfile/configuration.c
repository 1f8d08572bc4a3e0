#include "jobfile/configuration.h"

#include "jobfile/values.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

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

const char *layer_label(const bp_settings *settings, int index, label_room *room) {
    if (index == BP_UNKNOWN_LAYER)
        return "unknown";
    snprintf(room->digits, sizeof room->digits, "%u", (unsigned)index % 256);
    return settings->layers[index].name ? settings->layers[index].name : room->digits;
}

/* ---- Layers. ---- */

static bool read_gray(const reading *in, const cJSON *value, const field *spec, void *out) {
    bp_layer *layer = out;
    int ends[2] = {0};
    if (!is_pair(value))
        return fail_expected(in, "a range, [low, high]", value);
    if (!read_items(in, value, read_whole, spec, ends, sizeof *ends))
        return false;
    layer->gray_low = ends[0];
    layer->gray_high = ends[1];
    return ends[0] <= ends[1] ||
           FAIL(in->error, "the low grey comes first; for a falling ramp, swap the penalties");
}

static bool read_penalty(const reading *in, const cJSON *value, const field *spec, void *out) {
    bp_layer *layer = out;
    int ends[2] = {0, BP_UNSET};
    if (is_pair(value) ? !read_items(in, value, read_whole, spec, ends, sizeof *ends)
                       : !read_whole(in, value, spec, ends))
        return false;
    layer->ground.penalty = ends[0];
    layer->ground.penalty_at_high = ends[1];
    return true;
}

const field LAYER_FIELDS[] = {
    {"name", IN_SETTINGS, read_text, MEMBER(bp_layer, name)},
    {"color", IN_SETTINGS, read_layer_colors},
    {"gray", IN_SETTINGS, read_gray, .high = UINT16_MAX},
    {"penalty", ANYWHERE, read_penalty, .high = BP_MAX_PENALTY},
    {"walkable", ANYWHERE, read_flag, MEMBER(bp_layer, ground.walkable)},
    {"centering", ANYWHERE, read_whole, MEMBER(bp_layer, ground.centering), 0, BP_MAX_PENALTY},
    {"barrier", IN_SETTINGS, read_flag, MEMBER(bp_layer, ground.barrier)},
    {0}};

static bool read_layer(const reading *in, const cJSON *value, const field *spec, void *out) {
    (void)spec;
    *(bp_layer *)out = bp_default_layer();
    return read_object(in, value, LAYER_FIELDS, IN_SETTINGS, out);
}

static bool read_layers(const reading *in, const cJSON *value, const field *spec, void *out) {
    bp_settings *settings = &((configuration *)out)->settings;
    if (cJSON_IsArray(value) && cJSON_GetArraySize(value) > BP_MAX_LAYERS)
        return FAIL(in->error, "past the limit of %d layers", BP_MAX_LAYERS);
    settings->layers =
        read_list(in, value, read_layer, spec, sizeof(bp_layer), &settings->layer_count);
    return settings->layers != NULL;
}

/* ---- The world ---- */

typedef struct {
    bp_world world;
    world_axes axes;
    const char *crs;
    bp_point origin, center;
} world_draft;

/* The draft's own axes apply to its points. */
static bool read_world_point(const reading *in, const cJSON *value, const field *spec, void *out) {
    const world_draft *draft = (const world_draft *)((char *)out - spec->offset);
    reading by_axes = {&(configuration){.axes = draft->axes}, in->pool, in->error};
    const bp_point *point = out;
    if (point == &draft->origin && draft->axes == AXES_UNSTATED && cJSON_IsArray(value) &&
        cJSON_GetArraySize(value) == 3 && value->child->next->next->valuedouble != 0)
        return FAIL(
            in->error,
            "the third coordinate is not 0. In a ROS map it is a yaw, and a rotated map cannot be "
            "used: "
            "save it with a yaw of 0. If it is a height, set world.axes to \"xy\" or \"xz\"");
    return read_point(&by_axes, value, spec, out) &&
           (MIN(point->x, point->y) >= spec->low || FAIL(in->error, "both sides must be above 0"));
}

const field WORLD_FIELDS[] = {
    {"axes", ANYWHERE, read_choice, MEMBER(world_draft, axes), WORDS("xy", "xz")},
    {"resolution", ANYWHERE, read_number, MEMBER(world_draft, world.resolution), DBL_MIN, INFINITY},
    {"size", ANYWHERE, read_world_point, MEMBER(world_draft, world.size), DBL_MIN},
    {"origin", ANYWHERE, read_world_point, MEMBER(world_draft, origin), -INFINITY},
    {"center", ANYWHERE, read_world_point, MEMBER(world_draft, center), -INFINITY},
    {"node_radius", ANYWHERE, read_number, MEMBER(world_draft, world.node_radius), DBL_MIN,
     INFINITY},
    {"crs", ANYWHERE, read_text, MEMBER(world_draft, crs)},
    {0}};

static bool read_world(const reading *in, const cJSON *value, const field *spec, void *out) {
    (void)spec;
    configuration *config = out;
    world_draft *draft = arena_allocate(in->pool, 1, sizeof *draft);
    if (!draft)
        return FAIL_MEMORY(in->error);
    *draft = (world_draft){bp_default_world(), AXES_UNSTATED, NULL, {NAN, NAN}, {NAN, NAN}};
    if (!read_object(in, value, WORLD_FIELDS, ANYWHERE, draft))
        return false;
    draft->world.centered = !isnan(draft->center.x);
    if (draft->world.centered && !isnan(draft->origin.x))
        return FAIL(in->error, "give either \"origin\" or \"center\", not both");
    if (draft->world.centered || !isnan(draft->origin.x))
        draft->world.anchor = draft->world.centered ? draft->center : draft->origin;
    config->settings.world = &draft->world;
    config->axes = draft->axes;
    config->crs = draft->crs;
    return true;
}

/* ---- Profiles. Each is read into a copy of the configuration. ---- */

static bool is_repeated(const cJSON *object, const cJSON *member) {
    return cJSON_GetObjectItemCaseSensitive(object, member->string) != member;
}

static bool read_layer_changes(const reading *in, const cJSON *value, const field *spec,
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
        if (!read_object(in, change, LAYER_FIELDS, IN_PROFILE, &layers[index]))
            return FAIL_UNDER(in->error, "[%s]", quote(change->string).text);
    }
    return true;
}

static bool read_profile(const reading *in, const cJSON *value, bp_profile *profile) {
    configuration variant = *in->config;
    if (!read_object(in, value, SETTING_FIELDS, IN_PROFILE, &variant))
        return FAIL_UNDER(in->error, "[%s]", quote(value->string).text);
    bp_ground *grounds = arena_allocate(in->pool, variant.settings.layer_count, sizeof *grounds);
    for (size_t i = 0; grounds && i < variant.settings.layer_count; i++)
        grounds[i] = variant.settings.layers[i].ground;
    *profile = bp_default_profile();
    profile->name = arena_copy_text(in->pool, value->string, strlen(value->string));
    profile->rules = variant.settings.rules;
    profile->grounds = grounds;
    return (grounds && profile->name) || FAIL_MEMORY(in->error);
}

static bool read_profiles(const reading *in, const cJSON *value, const field *spec, void *out) {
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

#define SETTING(name) MEMBER(configuration, settings.name)
#define RULE(name, reader) #name, IN_SETTINGS | IN_PROFILE, reader, SETTING(rules.name)
#define LATER_RULE(name, reader)                                                                   \
#name, IN_SETTINGS | IN_PROFILE | LATER, reader, SETTING(rules.name)

const field SETTING_FIELDS[] = {
    {"layers", IN_SETTINGS, read_layers},
    {"layers", IN_PROFILE, read_layer_changes},
    {"unknown_color", IN_SETTINGS, read_choice, SETTING(unknown_color),
     WORDS("error", "walkable", "blocked", "nearest")},
    {RULE(blur_radius, read_whole), 0, BP_MAX_BLUR_RADIUS},
    {LATER_RULE(blur_mode, read_choice), WORDS("mean", "margins")},
    {RULE(blur_rounding, read_choice), WORDS("nearest", "floor")},
    {RULE(obstacle_penalty, read_whole), 0, BP_MAX_PENALTY},
    {RULE(diagonals, read_choice), WORDS("both_open", "one_open", "always", "never")},
    {RULE(straight_cost, read_whole), 1, BP_MAX_STRAIGHT_COST},
    {RULE(diagonal_cost, read_whole), 1, 2 * BP_MAX_STRAIGHT_COST},
    {RULE(cost_model, read_choice), WORDS("entry", "distance")},
    {RULE(agent_radius, read_number), 0, INFINITY},
    {LATER_RULE(map_edge, read_choice), WORDS("open", "wall")},
    {"cell_size", IN_SETTINGS, read_whole, SETTING(cell_size), 1, BP_MAX_SIDE},
    {"world", IN_SETTINGS, read_world},
    {"profiles", IN_SETTINGS, read_profiles},
    {0}};
