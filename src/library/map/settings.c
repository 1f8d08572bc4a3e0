/* The check that lets the rest of the library trust them. */
#include "map/settings.h"

#include "base/error.h"
#include "image/color.h"
#include "map/map.h"
#include "map/rules.h"

#include <math.h>
#include <string.h>

#define WIDEST_RAMP 1e300 /* so that it can be multiplied by a penalty */

static bool in_range(const char *key, int64_t value, int low, int high, bp_error *error) {
    if (!(value >= low && value <= high))
        return FAIL_AT(error, key, "must be from %d to %d, not %lld", low, high, (long long)value);
    return true;
}

static bool is_distance(const char *key, double value, bp_error *error) {
    if (!(isfinite(value) && value >= 0))
        return FAIL_AT(error, key, "must be 0 or more");
    return true;
}

static bool check_slope_rows(bp_slope slope, bp_error *error) {
    if (slope.count < 2 || slope.count > BP_MAX_SLOPE_ROWS)
        return FAIL(error, "has %zu row%s, but the limit is from 2 to %d", slope.count,
                    plural(slope.count), BP_MAX_SLOPE_ROWS);
    for (size_t i = 0; i < slope.count; i++) {
        bp_point row = slope.rows[i];
        if (!(fabs(row.x) <= MOST_FRICTION && row.y >= 0 && row.y <= MOST_FRICTION))
            error_set(error, BP_ERROR_INVALID,
                      "a row is [slope, factor], with a factor of 0 or more and neither above %g",
                      MOST_FRICTION);
        else if (i > 0 && row.x < slope.rows[i - 1].x)
            error_set(error, BP_ERROR_INVALID, "the slopes must rise from row to row");
        else
            continue;
        return FAIL_UNDER(error, "[%zu]", i);
    }
    return true;
}

static bool check_slope(bp_slope slope, bp_error *error) {
    if (slope.kind == BP_SLOPE_TABLE && !check_slope_rows(slope, error))
        return FAIL_UNDER(error, "slope");
    return in_range("slope", slope.kind, 0, BP_SLOPE_TABLE, error);
}

static bool check_friction_rules(const bp_rules *rules, bp_error *error) {
    if (rules->cost_model == BP_COST_FRICTION && rules->diagonal_cost != BP_UNSET)
        return FAIL_AT(error, "diagonal_cost",
                       "means nothing under \"friction\", where a diagonal has "
                       "its true length; remove it");
    if (rules->max_slope != BP_UNSET && !is_distance("max_slope", rules->max_slope, error))
        return false;
    return check_slope(rules->slope, error);
}

static bool check_friction(const bp_ground *ground, const bp_layer *layer, bp_error *error) {
    const char *key = has_speed(ground) ? "speed" : "friction";
    if (reads_pixels(ground) && layer_names_pixels(layer) &&
        (layer->value.count == 0 || ground->barrier))
        return FAIL_AT(error, key,
                       "can be a pixel's only in a layer with a value that is no barrier");
    if (!(ground->friction >= 0 && ground->friction <= MOST_FRICTION))
        return FAIL_AT(error, key, "must be from 0 to %g", MOST_FRICTION);
    return in_range(key, ground->friction_source, 0, BP_SPEED_OF_PIXEL, error);
}

static bool check_directions(const bp_rules *rules, bp_error *error) {
    int directions = rules->directions;
    if (directions == 8)
        return true;
    if (directions != 16 && directions != 32)
        return FAIL_AT(error, "directions", "must be 8, 16 or 32, not %d", directions);

    const char *clash;
    if (rules->cost_model == BP_COST_ENTRY)
        clash = "\"cost_model\": \"entry\"";
    else if (rules->diagonal_cost != BP_UNSET)
        clash = "\"diagonal_cost\"";
    else if (rules->diagonals == BP_DIAGONALS_NEVER)
        clash = "\"diagonals\": \"never\"";
    else
        return true;
    return FAIL_AT(
        error, "directions",
        "steps in %d directions have their true lengths, which does not go with %s; remove one",
        directions, clash);
}

/* Beside speeds, the default friction of 1 would pass for 3.6 km/h. But over heights, where only
 * painted layers state anything, the rest of the ground is walked. */
static bool check_speeds(const bp_settings *settings, const bp_ground *grounds, bp_error *error) {
    bool has_any = false, is_walk = settings->elevation.image != NULL;
    for (size_t i = 0; i < settings->layer_count; i++) {
        has_any |= has_speed(&grounds[i]);
        if (layer_names_pixels(&settings->layers[i]))
            is_walk &= grounds[i].friction_source == BP_FRICTION_ONE;
    }
    if (!has_any || is_walk)
        return true;
    for (size_t i = 0; i < settings->layer_count; i++) {
        const char *name = settings->layers[i].name;
        if (!grounds[i].walkable || grounds[i].friction_source != BP_FRICTION_ONE)
            continue;
        error_set(error, BP_ERROR_INVALID,
                  "%s needs a \"speed\" or a \"friction\", since another layer has a speed",
                  name ? quote(name).text : "it");
        return FAIL_UNDER_ITEM(error, "layers", i);
    }
    if (settings->unknown_color == BP_UNKNOWN_WALKABLE)
        return FAIL_AT(error, "unknown_color",
                       "\"walkable\" gives ground with no \"speed\"; give it a layer instead");
    return true;
}

/* A wall of no thickness lies between two pixels, and only a traveller of no size can pass it by.
 */
static bool check_thin_walls(const bp_settings *settings, const bp_rules *rules,
                             const bp_ground *grounds, bp_error *error) {
    const char *clash = settings->cell_size > 1                               ? "cell_size"
                        : settings->world && settings->world->node_radius > 0 ? "node_radius"
                        : rules->agent_size > 1                               ? "agent_size"
                        : rules->agent_radius > 0                             ? "agent_radius"
                                                                              : NULL;
    for (size_t i = 0; i < settings->layer_count; i++) {
        if (grounds[i].closed_sides > 2 * BP_SIDE_NORTH - 1)
            error_set(error, BP_ERROR_INVALID, "\"closed_sides\" must be a sum of bp_side");
        else if (grounds[i].closed_sides && clash)
            error_set(
                error, BP_ERROR_INVALID,
                "\"closed_sides\" does not go with \"%s\"; remove one, or draw the walls as cells",
                clash);
        else
            continue;
        return FAIL_UNDER_ITEM(error, "layers", i);
    }
    return true;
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
           is_distance("agent_radius", rules->agent_radius, error) &&
           in_range("agent_size", rules->agent_size, 1, BP_MAX_AGENT_SIZE, error) &&
           check_directions(rules, error);
}

static bool check_ground(const bp_ground *ground, const bp_layer *layer, bp_error *error) {
    bool ramp = ground->penalty_at_high != BP_UNSET;
    if (ramp && !layer_is_gray(layer) && layer->value.count == 0)
        return FAIL_AT(error, "penalty",
                       "a pair of penalties needs a layer with \"gray\" or \"value\"");
    if (ramp && layer->value.count > 1)
        return FAIL_AT(error, "penalty",
                       "a pair of penalties needs one range as its \"value\", not a list");
    if (ramp && layer->value.count == 1 &&
        !(layer->value.items->high - layer->value.items->low < WIDEST_RAMP))
        return FAIL_AT(error, "penalty",
                       "a pair of penalties needs both ends of \"value\", "
                       "less than %g apart",
                       WIDEST_RAMP);
    return in_range("penalty", ground->penalty, ramp ? 0 : BP_UNSET, BP_MAX_PENALTY, error) &&
           in_range("penalty", ground->penalty_at_high, BP_UNSET, BP_MAX_PENALTY, error) &&
           (ground->centering == BP_CENTERING_AUTO ||
            in_range("centering", ground->centering, 0, BP_MAX_PENALTY, error)) &&
           in_range("one_way", ground->one_way, 0, BP_ONLY_NORTH, error) &&
           check_slope(ground->slope, error) && check_friction(ground, layer, error);
}

static bool check_layer(const bp_layer *layers, size_t index, bp_error *error) {
    const bp_layer *layer = &layers[index];
    if (layer->name)
        for (size_t i = 0; i < index; i++)
            if (layers[i].name && strcmp(layers[i].name, layer->name) == 0)
                return FAIL(error, "the name %s is taken by layers[%zu]", quote(layer->name).text,
                            i);
    bool has_value = layer->value.count > 0;
    bool adds_no_data = has_value && layer->color_count == 1 && *layer->colors == BP_TRANSPARENT;
    int ways = layer_is_gray(layer) + (layer->color_count > 0 && !adds_no_data) + has_value;
    if (ways > 1 || (ways == 0 && !layer->name)) /* edits can paint one that has a name */
        return FAIL(error, "give one of \"color\", \"gray\" and \"value\"");
    for (size_t i = 0; i < layer->value.count; i++)
        if (!(layer->value.items[i].low <= layer->value.items[i].high))
            return FAIL_AT(error, "value", "the low end comes first");
    if (layer_is_gray(layer) &&
        !(in_range("gray", layer->gray_low, 0, UINT16_MAX, error) &&
          in_range("gray", layer->gray_high, layer->gray_low, UINT16_MAX, error)))
        return false;
    return true;
}

static bool index_color(hash_table *table, bp_color color, int layer, bp_error *error) {
    int owner = hash_table_find(table, color);
    if (color > BP_TRANSPARENT)
        return FAIL(error, "0x%x is no colour", color);
    if (owner != NOT_FOUND) {
        if (owner != layer)
            return FAIL(error, "the colour %s is in layers[%d] too; keep it in one",
                        name_color(color).text, owner);
        return true;
    }
    if (table->count == BP_MAX_COLORS)
        return FAIL(error, "past the limit of %d named colours", BP_MAX_COLORS);
    return hash_table_add(table, color, layer) || FAIL_MEMORY(error);
}

bool index_named_colors(const bp_settings *settings, hash_table *table, bp_error *error) {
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
    hash_table named = {0};
    bool ok = index_named_colors(settings, &named, error);
    hash_table_free(&named);
    return ok;
}

static bool is_usable_size(double size) {
    return size > 1e-12 && size < 1e12;
}

static bool is_usable_crs(bp_crs crs) {
    for (size_t i = 0; i < crs.row_scales.count; i++)
        if (crs.kind != BP_PROJECTED || !is_usable_size(crs.row_scales.items[i].x) ||
            !is_usable_size(crs.row_scales.items[i].y))
            return false;
    if (crs.kind == BP_ANGLES)
        return is_usable_size(crs.unit) && is_usable_size(crs.radius);
    return crs.kind == BP_NO_CRS || (crs.kind == BP_PROJECTED && is_usable_size(crs.unit));
}

static bool check_world(const bp_world *world, int cell_size, bp_error *error) {
    if (!is_distance("resolution", world->resolution, error) ||
        !is_distance("size", world->size.x, error) || !is_distance("size", world->size.y, error) ||
        !is_distance("resolution", world->resolution_y, error) ||
        !is_distance("node_radius", world->node_radius, error))
        return false;
    if (!is_usable_crs(world->crs))
        return FAIL_AT(error, "crs",
                       "its unit, its radius or a row's scale is not a usable number");
    if ((world->resolution > 0) == (world->size.x > 0))
        return FAIL(error, "give either \"resolution\" (units per pixel) or \"size\"");
    if (world->node_radius > 0 && cell_size != 1)
        return FAIL(error, "\"node_radius\" stands in place of \"cell_size\"; remove one");
    return true;
}

static bool check_profile(const bp_settings *settings, int profile, bp_error *error) {
    bp_ground grounds[BP_MAX_LAYERS];
    for (size_t i = 0; i < settings->layer_count; i++) {
        grounds[i] = settle_ground(settings, profile, i);
        if (!check_ground(&grounds[i], &settings->layers[i], error))
            return FAIL_UNDER_ITEM(error, "layers", i);
    }
    bp_rules rules;
    return settle_rules(settings, profile, NULL, &rules, error) && check_rules(&rules, error) &&
           check_speeds(settings, grounds, error) &&
           check_thin_walls(settings, &rules, grounds, error);
}

bool fail_in_profile(const bp_profile *profile, bp_error *error) {
    error_under_key(error, "[%s]", quote(profile->name ? profile->name : "").text);
    return FAIL_UNDER(error, "profiles");
}

bool bp_settings_check(const bp_settings *settings, bp_error *error) {
    if (!check_layers(settings, error) || !check_profile(settings, BP_UNSET, error) ||
        !in_range("units", settings->units, 0, BP_UNITS_METRES, error) ||
        !in_range("unknown_color", settings->unknown_color, 0, BP_UNKNOWN_SURROUNDINGS, error) ||
        !in_range("wrap", settings->wrap, 0, BP_WRAP_XY, error) ||
        !in_range("cell_size", settings->cell_size, 1, BP_MAX_SIDE, error))
        return false;
    if (!(settings->time_unit > 0 && isfinite(settings->time_unit)))
        return FAIL_AT(error, "time_unit", "must be above 0");
    if (isinf(settings->elevation.scale) || !isfinite(settings->elevation.unit))
        return FAIL_AT(error, "elevation", "needs a finite scale");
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
