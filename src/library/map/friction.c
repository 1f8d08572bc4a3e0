#include "map/friction.h"

#include "base/error.h"
#include "base/trigonometry.h"
#include "map/settings.h"

#include <math.h>

#define WARP_SQUARE "`gdalwarp -t_srs EPSG:CODE -tr SIDE SIDE IN OUT.tif`"

/* ---- Frictions ---- */

#define KMH_IN_METRES_A_SECOND 3.6

static slope_bounds join_bounds(slope_bounds a, slope_bounds b) {
    return (slope_bounds){
        .factors = {MIN(a.factors.low, b.factors.low), MAX(a.factors.high, b.factors.high)},
        .may_be_zero = a.may_be_zero || b.may_be_zero,
        .least_factor = MIN(a.least_factor, b.least_factor),
        .gentle = MIN(a.gentle, b.gentle)};
}

typedef struct {
    bp_slope slope;
    double max_slope;
} slope_choice;

typedef struct {
    resolved_profile *profile;
    bool has_heights;
    bool is_walk; /* Whether a friction is a factor on the time that walking takes. */
    double time_unit;
    slope_choice chosen[LAYER_SLOTS]; /* one for each of the profile's rules so far */
} friction_pass;

/* Layers with equal rules share one. */
static bool choose_slope(friction_pass *pass, slope_choice choice, int *index) {
    resolved_profile *profile = pass->profile;
    for (*index = 0; *index < profile->slope_count; ++*index)
        if (are_same_slope(pass->chosen[*index].slope, choice.slope) &&
            pass->chosen[*index].max_slope == choice.max_slope)
            return true;
    pass->chosen[*index] = choice;
    slope_rule *rule = &profile->slopes[profile->slope_count++];
    if (!slope_rule_create(rule, choice.slope, choice.max_slope, pass->has_heights))
        return false;
    profile->slope = *index == 0 ? rule->bounds : join_bounds(profile->slope, rule->bounds);
    return true;
}

/* A speed is that on the flat, so under Tobler's function it is always as under "hiking". */
static bool set_friction(friction_pass *pass, const bp_ground *ground, slope_choice choice,
                         layer_friction *layer) {
    if (!choose_slope(pass, choice, &layer->slope))
        return false;
    const slope_rule *slope = &pass->profile->slopes[layer->slope];
    bool is_hiking =
        choice.slope.kind == BP_SLOPE_HIKING || (has_speed(ground) && slope->kind == SLOPE_TOBLER);
    layer->divisor = is_hiking && (!pass->is_walk || has_speed(ground)) ? slope->on_the_flat : 1;
    layer->form = FACTOR_ALONE;
    double unit = pass->is_walk ? pass->time_unit : layer->divisor;
    double pace = KMH_IN_METRES_A_SECOND / pass->time_unit / layer->divisor;
    switch (ground->friction_source) {
    case BP_FRICTION_ONE:
        layer->factor = 1 / unit;
        break;
    case BP_FRICTION_STATED:
        layer->factor = ground->friction / unit;
        break;
    case BP_SPEED_STATED:
        layer->factor = pace / ground->friction;
        break;
    case BP_FRICTION_OF_PIXEL:
        layer->form = NUMBER_ALONE;
        layer->factor = 1 / layer->divisor;
        break;
    case BP_SPEED_OF_PIXEL:
        layer->form = FACTOR_OVER_NUMBER;
        layer->factor = pace;
        break;
    }
    return true;
}

static bool resolve_layer(friction_pass *pass, const bp_ground *ground, layer_friction *layer) {
    resolved_profile *profile = pass->profile;
    double max_slope = profile->rules.max_slope;
    bp_slope stated = ground->slope.kind != BP_SLOPE_UNSET ? ground->slope : profile->rules.slope;
    if (stated.kind != BP_SLOPE_UNSET || !pass->has_heights)
        return set_friction(pass, ground, (slope_choice){stated, max_slope}, layer);

    slope_choice walking = {{pass->is_walk ? BP_SLOPE_TOBLER : BP_SLOPE_HIKING}, max_slope};
    slope_choice driving = {{BP_SLOPE_NONE}, max_slope == BP_UNSET ? DEFAULT_MAX_SLOPE : max_slope};
    if (ground->friction_source == BP_SPEED_STATED && ground->friction > WALKING_SPEED)
        return set_friction(pass, ground, driving, layer);
    layer->has_fast_pixels = ground->friction_source == BP_SPEED_OF_PIXEL;
    if (layer->has_fast_pixels && !set_friction(pass, ground, driving, &profile->fast_pixels))
        return false;
    return set_friction(pass, ground, walking, layer);
}

/* With heights, costs are times of walking unless the ground in the map's file states a friction or
 * a speed. Layers that only edits paint have no say. */
static bool is_walk(const bp_map *map, const resolved_profile *profile) {
    for (size_t i = 0; i < map->layer_count; i++)
        if (map->is_in_file[i] && profile->grounds[i].friction_source != BP_FRICTION_ONE)
            return false;
    return map->heights.items != NULL;
}

/* Under "distance", all ground has the friction straight_cost, and no slope. */
static bool resolve_layers(bp_map *map, resolved_profile *profile, double time_unit) {
    bool by_friction = profile->rules.cost_model == BP_COST_FRICTION;
    friction_pass pass = {.profile = profile,
                          .has_heights = by_friction && map->heights.items,
                          .is_walk = by_friction && is_walk(map, profile),
                          .time_unit = time_unit};
    profile->slopes = arena_allocate(&map->pool, map->layer_count + 2, sizeof(slope_rule));
    if (!profile->slopes)
        return false;
    for (size_t i = 0; i < LAYER_SLOTS; i++) {
        layer_friction *layer = &profile->frictions[i];
        *layer = (layer_friction){.factor = profile->rules.straight_cost, .divisor = 1};
        bool ok = by_friction
                      ? resolve_layer(&pass, &profile->grounds[i], layer)
                      : choose_slope(&pass, (slope_choice){.max_slope = profile->rules.max_slope},
                                     &layer->slope);
        if (!ok)
            return false;
    }
    return true;
}

bool resolve_frictions(bp_map *map, resolved_profile *profile, double time_unit) {
    if (profile->is_coded && !resolve_layers(map, profile, time_unit))
        return false;
    /* The rows are the caller's. */
    profile->rules.slope = (bp_slope){profile->rules.slope.kind};
    for (size_t i = 0; i < LAYER_SLOTS; i++)
        profile->grounds[i].slope = (bp_slope){profile->grounds[i].slope.kind};
    return true;
}

/* ---- Metrics ---- */

static bool check_shape(const bp_map *map, const resolved_profile *profile, bp_error *error) {
    const map_frame *frame = &map->frame;
    bp_point low, high;
    frame_extent(frame, &low, &high);
    const bp_crs *crs = &profile->metric.crs;
    if (crs->kind == BP_ANGLES &&
        MAX(-low.y, high.y) > PI / 2 / crs->unit + frame->y.resolution * 0.501)
        return FAIL(error,
                    "the map is said to be in degrees, but its y runs from %.9g to %.9g; correct "
                    "world.crs",
                    low.y, high.y);
    if (!profile->metric.oblong)
        return true;
    if (profile->rules.cost_model != BP_COST_FRICTION)
        return FAIL(error,
                    "pixels of %.9g x %.9g are more than 1%% from square; set \"cost_model\" to "
                    "\"friction\", or resample the map with " WARP_SQUARE,
                    frame->x.resolution, frame->y.resolution);
    if (profile->rules.agent_radius != 0 || frame->nodes)
        return FAIL(error,
                    "\"%s\" needs pixels that are square on the ground, and of one size; remove "
                    "it, or resample the map with " WARP_SQUARE,
                    frame->nodes ? "node_radius" : "agent_radius");
    return true;
}

bool choose_metric(const bp_map *map, resolved_profile *profile, const bp_settings *settings,
                   bp_error *error) {
    bool converts = map->crs.kind != BP_NO_CRS && is_in_metres(settings, profile->rules.cost_model);
    profile->metric =
        metric_of(&map->frame, converts ? map->crs : (bp_crs){.kind = BP_PROJECTED, .unit = 1});
    profile->agent_radius = profile->rules.agent_radius / profile->metric.scale;
    return check_shape(map, profile, error);
}

bool costs_are_times(const bp_map *map, const resolved_profile *profile) {
    for (size_t i = 0; i < map->layer_count; i++)
        if (has_speed(&profile->grounds[i]))
            return true;
    return is_walk(map, profile);
}

bool bp_map_costs_are_times(const bp_map *map, int profile) {
    assert(profile >= BP_UNSET && profile < (int)map->profile_count);
    return costs_are_times(map, &map->profiles[profile + 1]);
}
