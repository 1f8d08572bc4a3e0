#include "map/rules.h"

#include "coordinates/metric.h"
#include "image/color.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_BLUR_RADIUS = 3 };

#define DEFAULT_LAYER(is_walkable)                                                                 \
    .gray_low = BP_UNSET, .gray_high = BP_UNSET, .bridge = BP_UNSET,                               \
    .ground = {.penalty = BP_UNSET, .penalty_at_high = BP_UNSET, .walkable = (is_walkable)}

bp_layer bp_default_layer(void) {
    return (bp_layer){DEFAULT_LAYER(true)};
}

bp_world bp_default_world(void) {
    return (bp_world){0};
}

bp_settings bp_default_settings(void) {
    static const bp_color WHITE = 0xffffff, BLACK = 0;
    static const bp_layer LAYERS[] = {
        {.name = "white", .colors = &WHITE, .color_count = 1, DEFAULT_LAYER(true)},
        {.name = "black", .colors = &BLACK, .color_count = 1, DEFAULT_LAYER(false)}};
    return (bp_settings){.layers = LAYERS,
                         .layer_count = COUNT_OF(LAYERS),
                         .elevation.scale = NAN,
                         .cell_size = 1,
                         .time_unit = 1,
                         .rules = {.blur_radius = BP_UNSET,
                                   .obstacle_penalty = 10,
                                   .directions = BP_UNSET,
                                   .straight_cost = 10,
                                   .diagonal_cost = BP_UNSET,
                                   .agent_size = 1,
                                   .max_slope = BP_UNSET},
                         .threads = 1};
}

bp_profile bp_default_profile(const bp_settings *settings) {
    bp_profile profile = {.rules = settings->rules};
    profile.rules.cost_model = BP_COST_UNSET;
    profile.rules.diagonal_cost = BP_UNSET;
    return profile;
}

/* ---- Ground ---- */

static const bp_ground *stated_ground(const bp_settings *settings, int profile, size_t layer) {
    if (profile != BP_UNSET && settings->profiles[profile].grounds)
        return &settings->profiles[profile].grounds[layer];
    return &settings->layers[layer].ground;
}

bp_ground settle_ground(const bp_settings *settings, int profile, size_t layer) {
    bp_ground ground = *stated_ground(settings, profile, layer);
    if (ground.friction_source != BP_FRICTION_ONE || layer_names_pixels(&settings->layers[layer]))
        return ground;
    for (size_t i = 0; i < settings->layer_count; i++)
        if (reads_pixels(&settings->layers[i].ground)) {
            ground.friction_source = settings->layers[i].ground.friction_source;
            break;
        }
    return ground;
}

bool are_same_slope(bp_slope a, bp_slope b) {
    if (a.kind != BP_SLOPE_TABLE || b.kind != BP_SLOPE_TABLE)
        return a.kind == b.kind;
    return a.count == b.count && memcmp(a.rows, b.rows, a.count * sizeof *a.rows) == 0;
}

/* ---- Units ---- */

static bool profile_has_speed(const bp_settings *settings, int profile, const bool *among) {
    for (size_t layer = 0; layer < settings->layer_count; layer++)
        if ((!among || among[layer]) && has_speed(stated_ground(settings, profile, layer)))
            return true;
    return false;
}

static bool any_has_speed(const bp_settings *settings) {
    for (int profile = BP_UNSET; profile < (int)settings->profile_count; profile++)
        if (profile_has_speed(settings, profile, NULL))
            return true;
    return false;
}

static bp_crs crs_of(const bp_settings *settings) {
    return settings->world ? settings->world->crs : (bp_crs){0};
}

bool is_in_metres(const bp_settings *settings, bp_cost_model model) {
    if (settings->units == BP_UNITS_METRES || any_has_speed(settings))
        return true;
    bp_crs_kind kind = crs_of(settings).kind;
    return model == BP_COST_FRICTION &&
           (kind == BP_ANGLES || (kind == BP_PROJECTED && settings->units == BP_UNITS_UNSET));
}

bool settle_height_scale(const bp_settings *settings, double *scale, bp_error *error) {
    bp_crs crs = crs_of(settings);
    double unit = settings->elevation.unit;
    bool in_metres = is_in_metres(settings, BP_COST_FRICTION);
    *scale = settings->elevation.scale;
    if (!isnan(*scale))
        return true;

    if (unit == 0 && in_metres && crs.kind == BP_PROJECTED && crs.unit != 1)
        return FAIL(
            error,
            "the heights state no unit, and the CRS is not in metres; add -D elevation.scale=1 if "
            "they are metres, or -D elevation.scale=%.9g if they are in the CRS's unit",
            crs.unit);
    if (unit != 0 && unit != 1 && !in_metres && crs.kind == BP_NO_CRS)
        return FAIL(
            error,
            "the heights are not in metres, and the map has no CRS; add -D elevation.scale=%.9g if "
            "its lengths are metres, or -D elevation.scale=1 if they have the heights' unit",
            unit);
    if (unit == 0)
        *scale = 1;
    else
        *scale = !in_metres && crs.kind == BP_PROJECTED ? unit / crs.unit : unit;
    return true;
}

/* ---- The cost model. Each key for real units or slope makes it "friction". ---- */

/* Such a key that stands among the rules or the layers, and is not so in `base`; or NULL. */
static const char *changed_friction_key(const bp_settings *settings, int profile,
                                        const bp_rules *rules, const bp_rules *base) {
    const bp_ground plain = bp_default_layer().ground;
    if (rules->max_slope != base->max_slope)
        return "max_slope";
    if (!are_same_slope(rules->slope, base->slope))
        return "slope";
    for (size_t i = 0; i < settings->layer_count; i++) {
        const bp_ground *own = stated_ground(settings, profile, i);
        const bp_ground *before = profile == BP_UNSET ? &plain : &settings->layers[i].ground;
        if (own->friction_source != before->friction_source || own->friction != before->friction)
            return reads_pixels(own) ? "values" : has_speed(own) ? "speed" : "friction";
        if (!are_same_slope(own->slope, before->slope))
            return "slope";
    }
    return NULL;
}

static const char *friction_key_of_settings(const bp_settings *settings) {
    const bp_rules plain = bp_default_settings().rules;
    if (any_has_speed(settings))
        return "speed";
    if (settings->elevation.image)
        return "elevation";
    if (settings->units == BP_UNITS_METRES)
        return "units";
    return changed_friction_key(settings, BP_UNSET, &settings->rules, &plain);
}

/* Under the other models, every cell is a square of one size. */
static bp_cost_model model_for_the_map(const bp_settings *settings) {
    const bp_world *world = settings->world;
    if (!world)
        return BP_COST_ENTRY;
    bp_point resolution = {1, 1};
    if (world->resolution > 0 && world->resolution_y > 0)
        resolution = (bp_point){world->resolution, world->resolution_y};
    return are_pixels_uneven(&world->crs, resolution) ? BP_COST_FRICTION : BP_COST_ENTRY;
}

/* `inherited` is the model where nothing calls for another. */
static bool settle_model(bp_rules *rules, const char *friction_key, bp_cost_model inherited,
                         bp_error *error) {
    if (friction_key && rules->cost_model != BP_COST_UNSET && rules->cost_model != BP_COST_FRICTION)
        return FAIL_AT(error, "cost_model", "must be \"friction\", or be left out, beside \"%s\"",
                       friction_key);
    if (friction_key) {
        rules->cost_model = BP_COST_FRICTION;
    } else if (rules->cost_model == BP_COST_UNSET) {
        bool needs_lengths = rules->directions > 8 && inherited == BP_COST_ENTRY;
        rules->cost_model = needs_lengths ? BP_COST_DISTANCE : inherited;
    }
    return true;
}

bool settle_rules(const bp_settings *settings, int profile, const bool *is_in_file, bp_rules *rules,
                  bp_error *error) {
    if (settings->units == BP_UNITS_MAP && any_has_speed(settings))
        return FAIL_AT(error, "units", "must be \"metres\", or be left out, beside \"speed\"");
    *rules = settings->rules;
    const char *friction_key = friction_key_of_settings(settings);
    bool asks_for_friction = friction_key || rules->cost_model == BP_COST_FRICTION;
    if (!settle_model(rules, friction_key, model_for_the_map(settings), error))
        return false;

    if (profile != BP_UNSET) {
        bp_cost_model inherited = rules->cost_model;
        *rules = settings->profiles[profile].rules;
        friction_key = changed_friction_key(settings, profile, rules, &settings->rules);
        asks_for_friction |= friction_key || rules->cost_model == BP_COST_FRICTION;
        if (!settle_model(rules, friction_key, inherited, error))
            return false;
        bool has_true_lengths = rules->cost_model == BP_COST_FRICTION || rules->directions > 8;
        if (rules->diagonal_cost == BP_UNSET && !has_true_lengths)
            rules->diagonal_cost = settings->rules.diagonal_cost;
    }

    bool by_friction = rules->cost_model == BP_COST_FRICTION;
    bool is_real_ground = crs_of(settings).kind != BP_NO_CRS || settings->elevation.image ||
                          profile_has_speed(settings, profile, is_in_file);
    if (rules->directions == BP_UNSET)
        rules->directions =
            by_friction && is_real_ground && rules->diagonals != BP_DIAGONALS_NEVER ? 32 : 8;
    /* Where only the map's shape chose the model, the penalties are blurred as on a picture. */
    if (rules->blur_radius == BP_UNSET)
        rules->blur_radius = by_friction && asks_for_friction ? 0 : DEFAULT_BLUR_RADIUS;
    return true;
}
