#include "map/map.h"

#include "base/error.h"
#include "base/memory.h"
#include "coordinates/moves.h"
#include "map/bridges.h"
#include "map/classify.h"
#include "map/edits.h"
#include "map/friction.h"
#include "map/heights.h"
#include "map/links.h"
#include "map/settings.h"

#include <math.h>
#include <stdatomic.h>
#include <string.h>

/* The settings have passed their check. */
static void resolve_rules(resolved_profile *resolved, const bp_settings *settings, int index,
                          const bool *is_in_file) {
    bp_rules *rules = &resolved->rules;
    settle_rules(settings, index, is_in_file, rules, &(bp_error){0});
    resolved->reach = step_reach(rules->directions);
    resolved->is_coded = rules->directions > 8 || rules->cost_model == BP_COST_FRICTION;
}

static void resolve_profile(resolved_profile *resolved, const bp_settings *settings, int index) {
    resolve_rules(resolved, settings, index, NULL);
    for (size_t i = 0; i < LAYER_SLOTS; i++) {
        bp_ground *ground = &resolved->grounds[i];
        *ground = i < settings->layer_count ? settle_ground(settings, index, i)
                                            : bp_default_layer().ground;
        if (ground->friction_source == BP_SPEED_STATED && ground->friction == 0)
            ground->walkable = false;
        if (ground->centering == BP_CENTERING_AUTO)
            ground->centering =
                MIN(3 * (resolved->rules.straight_cost + MAX(ground->penalty, 0)), BP_MAX_PENALTY);
        resolved->has_thin_walls |= ground->closed_sides != 0;
        resolved->has_bars |=
            ground->one_way != BP_ANY_WAY || ground->isolated || ground->closed_sides;
    }
    resolved->grounds[settings->layer_count].walkable = false; /* no-data */
    resolved->grounds[BP_UNKNOWN_LAYER].walkable = settings->unknown_color == BP_UNKNOWN_WALKABLE;
}

static bool resolve_profiles(bp_map *map, const bp_settings *settings) {
    map->layer_count = settings->layer_count;
    map->profile_count = settings->profile_count;
    map->profiles = allocate_zeroed(map->profile_count + 1, sizeof *map->profiles);
    if (!map->profiles)
        return false;
    for (size_t i = 0; i < map->layer_count; i++) {
        const char *name = settings->layers[i].name;
        map->layer_names[i] = name ? arena_copy_text(&map->pool, name, strlen(name)) : "";
        if (!map->layer_names[i])
            return false;
    }
    for (int i = BP_UNSET; i < (int)map->profile_count; i++)
        resolve_profile(&map->profiles[i + 1], settings, i);
    return true;
}

/* The bytes that each pixel's number needs; 0 if no layer reads them. A friction must be able to
 * say that it is missing. */
static size_t size_of_numbers(bp_map *map) {
    bool has_frictions = false;
    for (size_t profile = 0; profile <= map->profile_count; profile++)
        for (size_t layer = 0; layer < LAYER_SLOTS; layer++) {
            const bp_ground *ground = &map->profiles[profile].grounds[layer];
            map->has_ramps |= ground->penalty_at_high != BP_UNSET;
            has_frictions |= reads_pixels(ground);
        }
    return has_frictions ? sizeof(float) : map->has_ramps ? sizeof(uint16_t) : 0;
}

static bool allocate_pixels(bp_map *map, const bp_image *image, bool is_lent) {
    size_t pixels = (size_t)image->width * image->height;
    map->layers = allocate_large(pixels, sizeof *map->layers);
    size_t size = size_of_numbers(map);
    if (!map->layers || size == 0)
        return map->layers != NULL;
    map->numbers = image_has_floats(image)
                       ? keep_floats(image, is_lent)
                       : (number_band){.items = allocate_large(pixels, size), .item_size = size};
    return map->numbers.items != NULL;
}

/* What is right for one traveller may be wrong for another, so this only bars the profile. */
static bool bar_profile(bp_map *map, resolved_profile *profile, const bp_error *refusal) {
    profile->refusal = arena_copy(&map->pool, refusal, sizeof *refusal);
    return profile->refusal != NULL;
}

/* Prepares what depends on the layers of a profile's pixels. */
static bool prepare_pixels(bp_map *map, resolved_profile *profile, const uint8_t *pixels,
                           bp_error *error) {
    bp_error refusal;
    if (!check_gaps_in_heights(map, profile, pixels, NULL, &refusal) &&
        !bar_profile(map, profile, &refusal))
        return FAIL_MEMORY(error);
    return prepare_steps(map, profile, pixels, error);
}

/* A profile keeps only the blocks that its edits change. They are painted on `scratch`, a copy of
 * the map that is made when it is first needed, and taken off again. */
static bool prepare_edited(bp_map *map, resolved_profile *profile, bp_edits edits,
                           uint8_t **scratch, bp_error *error) {
    const map_frame *frame = &map->frame;
    if (!*scratch)
        *scratch = duplicate(map->layers, map_pixel_count(map));
    profile->changed = arena_allocate(&map->pool, block_count(frame), 1);
    if (!*scratch || !profile->changed)
        return FAIL_MEMORY(error);
    edit_canvas canvas = {*scratch, &profile->zones, profile->changed, profile->edit_records,
                          zones_of(map, map->profiles)};
    if (!edits_paint(edits, map, profile, canvas))
        return FAIL_MEMORY(error);

    size_t changed_count = copy_changed_pixels(frame, profile->changed, NULL, NULL, PACK_TO);
    profile->packed_pixels = arena_allocate(&map->pool, changed_count, 1);
    if (!profile->packed_pixels)
        return FAIL_MEMORY(error);
    bool ok = prepare_pixels(map, profile, *scratch, error);
    copy_changed_pixels(frame, profile->changed, profile->packed_pixels, *scratch, PACK_TO);
    copy_changed_pixels(frame, profile->changed, *scratch, map->layers, PACK_NEITHER);
    return ok;
}

/* The settings' own rules come first, and their edits are painted on the map itself. */
static bool paint_profile(bp_map *map, resolved_profile *profile, bp_edits edits, uint8_t **scratch,
                          bp_error *error) {
    if (!edits_check(edits, map, false, error))
        return false;
    profile->edit_count = edits.count;
    profile->edit_records = arena_allocate(&map->pool, edits.count, sizeof(edit_record));
    if (!profile->edit_records)
        return FAIL_MEMORY(error);
    if (edits.count > 0 && profile != map->profiles)
        return prepare_edited(map, profile, edits, scratch, error);
    edit_canvas canvas = {map->layers, &profile->zones, NULL, profile->edit_records, NO_ZONES};
    if (!edits_paint(edits, map, profile, canvas))
        return FAIL_MEMORY(error);
    return prepare_pixels(map, profile, map->layers, error);
}

static bool judge_edits(bp_map *map, const bp_settings *settings, int index) {
    resolved_profile *profile = &map->profiles[index + 1];
    const resolved_profile *common = map->profiles;
    zone_stack zones = zones_of(map, profile);
    bp_error refusal;
    if (!zones_check(profile, &zones, &refusal) ||
        !edits_keep_walls(common->edit_records, common->edit_count, map, profile, &refusal)) {
        if (index != BP_UNSET)
            error_append(
                &refusal, " (under the profile %s)",
                quote(settings->profiles[index].name ? settings->profiles[index].name : "").text);
    } else if (index != BP_UNSET && !edits_keep_walls(profile->edit_records, profile->edit_count,
                                                      map, profile, &refusal)) {
        fail_in_profile(&settings->profiles[index], &refusal);
    } else {
        return true;
    }
    return bar_profile(map, profile, &refusal);
}

static bool prepare_profile(bp_map *map, const bp_settings *settings, int index, uint8_t **scratch,
                            bp_error *error) {
    resolved_profile *profile = &map->profiles[index + 1];
    bp_edits edits = index == BP_UNSET ? settings->edits : settings->profiles[index].edits;
    bp_links links = index == BP_UNSET ? settings->links : settings->profiles[index].links;
    if (!choose_metric(map, profile, settings, error))
        return false;
    if (!resolve_frictions(map, profile, settings->time_unit))
        return FAIL_MEMORY(error);
    if (index == BP_UNSET && !widen_bridges(map, settings))
        return FAIL_MEMORY(error);
    if (!keep_links(map, links, index, error))
        return false;
    if (!paint_profile(map, profile, edits, scratch, error))
        return false;
    if (!check_links(map, index, error))
        return false;
    if (!judge_edits(map, settings, index))
        return FAIL_MEMORY(error);
    return true;
}

static bool prepare_profiles(bp_map *map, const bp_settings *settings, bp_error *error) {
    uint8_t *scratch = NULL;
    bool ok = true;
    for (int i = BP_UNSET; ok && i < (int)map->profile_count; i++) {
        ok = prepare_profile(map, settings, i, &scratch, error);
        if (!ok && i != BP_UNSET)
            fail_in_profile(&settings->profiles[i], error);
    }
    free(scratch);
    return ok;
}

static bool keep_crs(bp_map *map, bp_crs crs, bp_error *error) {
    bp_points *rows = &crs.row_scales;
    if (rows->count > 0 && rows->count != (size_t)map->frame.y.pixels)
        return FAIL_AT(error, "world", "its CRS needs a scale for each row of pixels, or none");
    rows->items = arena_copy(&map->pool, rows->items, rows->count * sizeof *rows->items);
    map->crs = crs;
    return rows->items || FAIL_MEMORY(error);
}

/* The defaults of real ground follow from the layers that the file has, so that an unused layer
 * changes no route. Other maps are spared the pass over their pixels. */
static void note_layers_in_file(bp_map *map, const bp_settings *settings) {
    if (!settings->elevation.image && map->crs.kind == BP_NO_CRS &&
        !is_in_metres(settings, BP_COST_FRICTION))
        return;
    for (size_t i = 0; i < map_pixel_count(map); i++)
        map->is_in_file[map->layers[i]] = true;
    for (int i = BP_UNSET; i < (int)map->profile_count; i++)
        resolve_rules(&map->profiles[i + 1], settings, i, map->is_in_file);
}

static bool build(bp_map *map, const bp_image *image, const bp_settings *settings,
                  bp_error *error) {
    if (!frame_create(&map->frame, image->width, image->height, settings, error) ||
        !frame_set_wrap(&map->frame, settings->wrap, settings->world, error))
        return false;
    if (settings->world && !keep_crs(map, settings->world->crs, error))
        return false;
    map->width = map->frame.x.cells;
    map->height = map->frame.y.cells;
    map->threads = CLAMP(settings->threads, 1, BP_MAX_THREADS);
    if (!resolve_profiles(map, settings) || !allocate_pixels(map, image, settings->lends_numbers))
        return FAIL_MEMORY(error);
    if (!classify_pixels(map, image, settings, error))
        return false;
    note_layers_in_file(map, settings);
    if (settings->elevation.image && !read_heights(map, settings, error))
        return FAIL_UNDER(error, "elevation");
    return prepare_profiles(map, settings, error);
}

bool bp_map_create(bp_map **map, const bp_image *image, const bp_settings *settings,
                   bp_error *error) {
    *map = NULL;
    if (!image_check(image, error) || !bp_settings_check(settings, error))
        return false;
    bp_map *fresh = allocate_zeroed(1, sizeof *fresh);
    if (!fresh)
        return FAIL_MEMORY(error);
    if (!build(fresh, image, settings, error)) {
        bp_map_free(fresh);
        return false;
    }
    *map = fresh;
    return true;
}

bool bp_map_borrows(const bp_map *map, const bp_image *image) {
    if (!image->pixels)
        return false;
    return map->numbers.items == image->pixels || map->heights.items == image->pixels;
}

void bp_map_free(bp_map *map) {
    if (!map)
        return;
    band_free(map->numbers);
    band_free(map->heights);
    if (map->profiles)
        for (size_t i = 0; i <= map->profile_count; i++) {
            for (int k = 0; k < map->profiles[i].slope_count; k++)
                slope_rule_free(&map->profiles[i].slopes[k]);
            free(map->profiles[i].pixels);
            zone_sheet_free(&map->profiles[i].zones);
        }
    free(map->layers);
    free(map->profiles);
    frame_free(&map->frame);
    arena_free(&map->pool);
    free(map);
}

bool map_window(bp_map *window, const bp_map *map, cell_box cells) {
    *window = *map;
    bool ok = frame_window(&window->frame, &map->frame, cells);
    window->width = window->frame.x.cells;
    window->height = window->frame.y.cells;
    return ok;
}

bool points_check(bp_points points, const char *key, bp_error *error) {
    for (size_t i = 0; i < points.count; i++)
        if (!isfinite(points.items[i].x) || !isfinite(points.items[i].y))
            return FAIL_AT(error, key, "coordinates must be finite");
    return true;
}

bool place_check(const bp_place *place, const char *key, bp_error *error) {
    if (place->kind == BP_PLACE_POINT)
        return points_check((bp_points){&place->point, 1}, key, error);
    if (place->kind != BP_PLACE_SHAPE)
        return FAIL_AT(error, key, "only points and shapes can stand there");
    if (place->shape.count == 0 || place->shape.items->points.count == 0)
        return FAIL_AT(error, key, "a shape needs a point");
    return points_check((bp_points){place->shape.items->points.items, 1}, key, error);
}

bool map_check_profile(const bp_map *map, int profile, bp_error *error) {
    if (profile < BP_UNSET || profile >= (int)map->profile_count)
        return FAIL_AT(error, "profile", "there is no profile %d", profile);
    const bp_error *refusal = map->profiles[profile + 1].refusal;
    if (refusal)
        *error = *refusal;
    return !refusal;
}

bp_point bp_map_to_image(const bp_map *map, bp_point point) {
    return frame_to_image(&map->frame, point);
}

bool bp_map_locate(const bp_map *map, bp_point point, int *x, int *y) {
    cell at;
    bool inside = frame_locate(&map->frame, point, &at);
    *x = at.x;
    *y = at.y;
    return inside;
}

bp_point bp_map_cell_point(const bp_map *map, int x, int y) {
    return frame_point(&map->frame, (cell){x, y});
}

void bp_map_extent(const bp_map *map, bp_point *low, bp_point *high) {
    frame_extent(&map->frame, low, high);
}

/* Of two threads that make them at once, the first to finish wins. */
const uint8_t *bp_map_pixel_layers(const bp_map *map, int profile) {
    resolved_profile *rules = &map->profiles[profile + 1];
    if (!rules->changed || rules->pixels)
        return rules->changed ? rules->pixels : map->layers;
    uint8_t *pixels = duplicate(map->layers, map_pixel_count(map)), *none = NULL;
    copy_changed_pixels(&map->frame, rules->changed, pixels, rules->packed_pixels, PACK_FROM);
    if (!atomic_compare_exchange_strong(&rules->pixels, &none, pixels))
        free(pixels);
    return rules->pixels;
}

bool bp_map_edit_paints(const bp_map *map, int profile, size_t index) {
    return map->profiles[profile + 1].edit_records[index].has_painted;
}

const bp_rules *bp_map_rules(const bp_map *map, int profile) {
    return &map->profiles[profile + 1].rules;
}

const bp_ground *bp_map_ground(const bp_map *map, int profile, int layer) {
    return &map->profiles[profile + 1].grounds[layer];
}

bp_point bp_place_point(const bp_place *place) {
    return place->kind == BP_PLACE_SHAPE ? place->shape.items->points.items[0] : place->point;
}
