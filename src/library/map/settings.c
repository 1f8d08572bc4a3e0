/* The settings' defaults, and the check that lets the rest of the library trust them. */
#include "map/settings.h"

#include "base/error.h"
#include "base/extension.h"
#include "image/color.h"
#include "map/map.h"

#include <math.h>
#include <string.h>

#define WIDEST_RAMP 1e300 /* so that it can be multiplied by a penalty */

#define DEFAULT_LAYER(is_walkable)                                                                 \
    .gray_low = BP_UNSET, .gray_high = BP_UNSET,                                                   \
    .ground = {.penalty = BP_UNSET, .penalty_at_high = BP_UNSET, .walkable = (is_walkable)}

bp_layer bp_default_layer(void) {
    return (bp_layer){DEFAULT_LAYER(true)};
}

bp_profile bp_default_profile(void) {
    return (bp_profile){.rules = {.blur_radius = 3,
                                  .obstacle_penalty = 10,
                                  .straight_cost = 10,
                                  .diagonal_cost = BP_UNSET}};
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
                         .cell_size = 1,
                         .rules = bp_default_profile().rules};
}

bp_settings_extension settings_extension(const bp_settings *settings) {
    bp_settings_extension whole;
    copy_extension(&whole, sizeof whole, settings->extension);
    return whole;
}

bp_rules_extension rules_extension(const bp_settings *settings, int profile) {
    bp_rules_extension whole;
    copy_extension(&whole, sizeof whole,
                   profile == BP_UNSET ? settings_extension(settings).rules
                                       : settings->profiles[profile].extension);
    return whole;
}

bp_ground_extension ground_extension(const bp_settings *settings, int profile, size_t layer) {
    const bp_ground_extension *const *own =
        profile == BP_UNSET ? NULL : rules_extension(settings, profile).grounds;
    bp_ground_extension whole;
    copy_extension(&whole, sizeof whole,
                   layer >= settings->layer_count ? NULL
                   : own                          ? own[layer]
                                                  : settings->layers[layer].extension);
    return whole;
}

bp_friction_source friction_source_of(const bp_settings *settings, int profile, size_t layer) {
    bp_friction_source own = ground_of(settings, profile, layer)->friction_source;
    if (own != BP_FRICTION_ONE || names_pixels(&settings->layers[layer]))
        return own;
    for (size_t i = 0; i < settings->layer_count; i++)
        if (reads_pixels(&settings->layers[i].ground))
            return settings->layers[i].ground.friction_source;
    return own;
}

static bool in_range(const char *key, int64_t value, int low, int high, bp_error *error) {
    return (value >= low && value <= high) ||
           FAIL_AT(error, key, "must be from %d to %d, not %lld", low, high, (long long)value);
}

static bool is_distance(const char *key, double value, bp_error *error) {
    return (isfinite(value) && value >= 0) || FAIL_AT(error, key, "must be 0 or more");
}

static bool check_slope(const bp_slope *slope, bp_error *error) {
    if (!slope || (slope->count == BP_SLOPE_NONE && !slope->rows))
        return true;
    if (slope->count == 1 || slope->count > BP_MAX_SLOPE_ROWS)
        return FAIL(error, "has %zu row%s, but the limit is from 2 to %d", slope->count,
                    plural(slope->count), BP_MAX_SLOPE_ROWS);
    for (size_t i = 0; i < slope->count; i++) {
        bp_point row = slope->rows[i];
        if (!(fabs(row.x) <= MOST_FRICTION && row.y >= 0 && row.y <= MOST_FRICTION))
            return FAIL(error,
                        "a row is [slope, factor], with a factor of 0 or more and neither above %g",
                        MOST_FRICTION) ||
                   FAIL_UNDER(error, "[%zu]", i);
        if (i > 0 && row.x < slope->rows[i - 1].x)
            return FAIL(error, "the slopes must rise from row to row") ||
                   FAIL_UNDER(error, "[%zu]", i);
    }
    return true;
}

static bool check_friction_rules(const bp_rules *rules, bp_error *error) {
    if (rules->cost_model == BP_COST_FRICTION && rules->diagonal_cost != BP_UNSET)
        return FAIL_AT(error, "diagonal_cost",
                       "means nothing under \"friction\", where a diagonal has "
                       "its true length; remove it");
    return (!rules->has_max_slope || is_distance("max_slope", rules->max_slope, error)) &&
           (check_slope(rules->slope, error) || FAIL_UNDER(error, "slope"));
}

static bool check_friction(const bp_ground *ground, const bp_layer *layer, bp_error *error) {
    const char *key = has_speed(ground) ? "speed" : "friction";
    if (ground->friction_source == BP_FRICTION_OF_PIXEL ||
        ground->friction_source == BP_SPEED_OF_PIXEL)
        return (layer->value && !ground->barrier) ||
               FAIL_AT(error, key,
                       "can be a pixel's only in a layer with a value that is no barrier");
    return ground->friction_source == BP_FRICTION_ONE ||
           ((unsigned)ground->friction_source <= BP_SPEED_STATED && ground->friction >= 0 &&
            ground->friction <= MOST_FRICTION) ||
           FAIL_AT(error, key, "must be from 0 to %g", MOST_FRICTION);
}

static bool check_directions(int directions, const bp_rules *rules, bp_error *error) {
    const char *clash = rules->cost_model == BP_COST_ENTRY       ? "\"cost_model\": \"entry\""
                        : rules->diagonal_cost != BP_UNSET       ? "\"diagonal_cost\""
                        : rules->diagonals == BP_DIAGONALS_NEVER ? "\"diagonals\": \"never\""
                                                                 : NULL;
    if (directions != 16 && directions != 32)
        return directions == 0 || directions == 8 ||
               FAIL_AT(error, "directions", "must be 8, 16 or 32, not %d", directions);
    return !clash || FAIL_AT(error, "directions",
                             "steps in %d directions have their true lengths, which does not go "
                             "with %s; remove one",
                             directions, clash);
}

/* Beside speeds, the default friction of 1 would pass for 3.6 km/h. */
static bool check_speeds(const bp_settings *settings, int profile, bp_error *error) {
    bool any = false;
    for (size_t i = 0; i < settings->layer_count; i++)
        any |= has_speed(ground_of(settings, profile, i));
    for (size_t i = 0; any && i < settings->layer_count; i++) {
        const char *name = settings->layers[i].name;
        if (ground_of(settings, profile, i)->walkable &&
            friction_source_of(settings, profile, i) == BP_FRICTION_ONE)
            return FAIL(error,
                        "%s needs a \"speed\" or a \"friction\", since another layer has a speed",
                        name ? quote(name).text : "it") ||
                   FAIL_UNDER_ITEM(error, "layers", i);
    }
    return !any || settings->unknown_color != BP_UNKNOWN_WALKABLE ||
           FAIL_AT(error, "unknown_color",
                   "\"walkable\" gives ground with no \"speed\"; give it a layer instead");
}

static bool check_rules(const bp_rules *rules, bp_error *error) {
    int straight = rules->straight_cost;
    if (!in_range("straight_cost", straight, 1, BP_MAX_STRAIGHT_COST, error))
        return false;
    if (rules->diagonal_cost != BP_UNSET &&
        !in_range("diagonal_cost", rules->diagonal_cost, straight, 2 * straight, error)) {
        error_append(error, " (from straight_cost to twice that)");
        return false;
    }
    return in_range("blur_radius", rules->blur_radius, 0, BP_MAX_BLUR_RADIUS, error) &&
           in_range("blur_rounding", rules->blur_rounding, 0, BP_ROUND_FLOOR, error) &&
           in_range("blur_mode", rules->blur_mode, 0, BP_BLUR_MARGINS, error) &&
           in_range("map_edge", rules->map_edge, 0, BP_EDGE_WALL, error) &&
           in_range("obstacle_penalty", rules->obstacle_penalty, 0, BP_MAX_PENALTY, error) &&
           in_range("diagonals", rules->diagonals, 0, BP_DIAGONALS_NEVER, error) &&
           in_range("cost_model", rules->cost_model, 0, BP_COST_FRICTION, error) &&
           check_friction_rules(rules, error) &&
           is_distance("agent_radius", rules->agent_radius, error);
}

static bool check_ground(const bp_ground *ground, const bp_layer *layer, bp_error *error) {
    bool ramp = ground->penalty_at_high != BP_UNSET;
    if (ramp && !layer_is_gray(layer) && !layer->value)
        return FAIL_AT(error, "penalty",
                       "a pair of penalties needs a layer with \"gray\" or \"value\"");
    if (ramp && layer->value && layer->value->count != 1)
        return FAIL_AT(error, "penalty",
                       "a pair of penalties needs one range as its \"value\", not a list");
    if (ramp && layer->value &&
        !(layer->value->items->high - layer->value->items->low < WIDEST_RAMP))
        return FAIL_AT(error, "penalty",
                       "a pair of penalties needs both ends of \"value\", "
                       "less than %g apart",
                       WIDEST_RAMP);
    return in_range("penalty", ground->penalty, ramp ? 0 : BP_UNSET, BP_MAX_PENALTY, error) &&
           in_range("penalty", ground->penalty_at_high, BP_UNSET, BP_MAX_PENALTY, error) &&
           in_range("centering", ground->centering, 0, BP_MAX_PENALTY, error) &&
           check_friction(ground, layer, error);
}

static bool check_layer(const bp_layer *layers, size_t index, bp_error *error) {
    const bp_layer *layer = &layers[index];
    for (size_t i = 0; layer->name && i < index; i++)
        if (layers[i].name && strcmp(layers[i].name, layer->name) == 0)
            return FAIL(error, "the name %s is taken by layers[%zu]", quote(layer->name).text, i);
    bool adds_no_data = layer->value && layer->color_count == 1 && *layer->colors == BP_TRANSPARENT;
    int ways =
        layer_is_gray(layer) + (layer->color_count > 0 && !adds_no_data) + (layer->value != NULL);
    if (ways > 1 || (ways == 0 && !layer->name)) /* edits can paint one that has a name */
        return FAIL(error, "give one of \"color\", \"gray\" and \"value\"");
    for (size_t i = 0; layer->value && i < layer->value->count; i++)
        if (!(layer->value->items[i].low <= layer->value->items[i].high))
            return FAIL_AT(error, "value", "the low end comes first");
    if (layer_is_gray(layer) &&
        !(in_range("gray", layer->gray_low, 0, UINT16_MAX, error) &&
          in_range("gray", layer->gray_high, layer->gray_low, UINT16_MAX, error)))
        return false;
    return true;
}

static bool index_color(color_table *table, bp_color color, int layer, bp_error *error) {
    int owner = color_table_find(table, color);
    if (color > BP_TRANSPARENT)
        return FAIL(error, "0x%x is no colour", color);
    if (owner != NOT_FOUND)
        return owner == layer || FAIL(error, "the colour %s is in layers[%d] too; keep it in one",
                                      name_color(color).text, owner);
    if (table->count == BP_MAX_COLORS)
        return FAIL(error, "past the limit of %d named colours", BP_MAX_COLORS);
    return color_table_add(table, color, layer) || FAIL_MEMORY(error);
}

bool index_named_colors(const bp_settings *settings, color_table *table, bp_error *error) {
    for (size_t i = 0; i < settings->layer_count; i++)
        for (size_t k = 0; k < settings->layers[i].color_count; k++)
            if (!index_color(table, settings->layers[i].colors[k], (int)i, error))
                return FAIL_UNDER_ITEM(error, "layers", i);
    return true;
}

static bool check_layers(const bp_settings *settings, bp_error *error) {
    if (settings->layer_count < 1 || settings->layer_count > BP_MAX_LAYERS)
        return FAIL_AT(error, "layers", "there are %zu, but the limit is from 1 to %d layers",
                       settings->layer_count, BP_MAX_LAYERS);
    for (size_t i = 0; i < settings->layer_count; i++)
        if (!check_layer(settings->layers, i, error))
            return FAIL_UNDER_ITEM(error, "layers", i);
    color_table named = {0};
    bool ok = index_named_colors(settings, &named, error);
    color_table_free(&named);
    return ok;
}

static bool check_world(const bp_world *world, int cell_size, bp_error *error) {
    if (!is_distance("resolution", world->resolution, error) ||
        !is_distance("size", world->size.x, error) || !is_distance("size", world->size.y, error) ||
        !is_distance("resolution", world->resolution_y, error) ||
        !is_distance("node_radius", world->node_radius, error))
        return false;
    const bp_units *units = world->units;
    if (units && !((unsigned)units->projection <= BP_MERCATOR && units->unit > 1e-12 &&
                   units->unit < 1e12 && fabs(units->equator) < 1e12 && units->radius < 1e12 &&
                   (units->radius > 1e-12 || units->projection == BP_PLANE)))
        return FAIL_AT(error, "crs", "its unit or its radius is not a usable number");
    if ((world->resolution > 0) == (world->size.x > 0))
        return FAIL(error, "give either \"resolution\" (units per pixel) or \"size\"");
    if (world->node_radius > 0 && cell_size != 1)
        return FAIL(error, "\"node_radius\" stands in place of \"cell_size\"; remove one");
    return true;
}

static bool check_profile(const bp_settings *settings, int profile, bp_error *error) {
    const bp_rules *rules = rules_of(settings, profile);
    for (size_t i = 0; i < settings->layer_count; i++)
        if (!check_ground(ground_of(settings, profile, i), &settings->layers[i], error) ||
            !in_range("one_way", ground_extension(settings, profile, i).one_way, 0, BP_ONLY_NORTH,
                      error) ||
            !(check_slope(ground_extension(settings, profile, i).slope, error) ||
              FAIL_UNDER(error, "slope")))
            return FAIL_UNDER_ITEM(error, "layers", i);
    return check_rules(rules, error) &&
           in_range("agent_size", rules_extension(settings, profile).agent_size, 0,
                    BP_MAX_AGENT_SIZE, error) &&
           check_directions(rules_extension(settings, profile).directions, rules, error) &&
           check_speeds(settings, profile, error);
}

bool fail_in_profile(const bp_profile *profile, bp_error *error) {
    error_under_key(error, "[%s]", quote(profile->name ? profile->name : "").text);
    return FAIL_UNDER(error, "profiles");
}

static bool check_elevation(const bp_elevation *elevation, bp_error *error) {
    return !elevation || (elevation->image && isfinite(elevation->scale)) ||
           FAIL_AT(error, "elevation", "needs an image and a finite scale");
}

bool bp_settings_check(const bp_settings *settings, bp_error *error) {
    if (!check_layers(settings, error) || !check_profile(settings, BP_UNSET, error) ||
        !is_distance("time_unit", settings_extension(settings).time_unit, error) ||
        !check_elevation(settings->elevation, error) ||
        !in_range("unknown_color", settings->unknown_color, 0, BP_UNKNOWN_SURROUNDINGS, error) ||
        !in_range("wrap", settings_extension(settings).wrap, 0, BP_WRAP_XY, error) ||
        !in_range("cell_size", settings->cell_size, 1, BP_MAX_SIDE, error))
        return false;
    if (settings->unknown_color == BP_UNKNOWN_NEAREST && has_value_layers(settings))
        return FAIL_AT(error, "unknown_color",
                       "\"nearest\" goes by colour; where layers have "
                       "a \"value\", give them ranges that leave no gap");
    if (settings->world && !check_world(settings->world, settings->cell_size, error))
        return FAIL_UNDER(error, "world");
    if (settings->profile_count > BP_MAX_PROFILES)
        return FAIL_AT(error, "profiles", "past the limit of %d profiles", BP_MAX_PROFILES);
    for (int i = 0; i < (int)settings->profile_count; i++)
        if (!check_profile(settings, i, error))
            return fail_in_profile(&settings->profiles[i], error);
    return true;
}
