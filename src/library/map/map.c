#include "map/map.h"

#include "base/error.h"
#include "base/memory.h"
#include "map/classify.h"
#include "map/settings.h"

#include <string.h>

static void resolve_profile(resolved_profile *resolved, const bp_settings *settings,
                            const bp_profile *profile) {
    resolved->rules = profile->rules;
    for (size_t i = 0; i < LAYER_SLOTS; i++)
        resolved->grounds[i] = bp_default_layer().ground;
    for (size_t i = 0; i < settings->layer_count; i++)
        resolved->grounds[i] = profile->grounds ? profile->grounds[i] : settings->layers[i].ground;
    resolved->grounds[BP_UNKNOWN_LAYER].walkable = settings->unknown_color == BP_UNKNOWN_WALKABLE;
}

static bool resolve_profiles(bp_map *map, const bp_settings *settings) {
    map->profile_count = settings->profile_count;
    map->profiles = allocate_zeroed(map->profile_count + 1, sizeof *map->profiles);
    if (!map->profiles)
        return false;
    resolve_profile(&map->profiles[0], settings, &(bp_profile){.rules = settings->rules});
    for (size_t i = 0; i < map->profile_count; i++)
        resolve_profile(&map->profiles[i + 1], settings, &settings->profiles[i]);
    return true;
}

/* Returns whether any layer is gray. */
static bool copy_gray_ranges(bp_map *map, const bp_settings *settings) {
    bool any = false;
    for (size_t i = 0; i < settings->layer_count; i++) {
        map->gray_ranges[i].low = settings->layers[i].gray_low;
        map->gray_ranges[i].high = settings->layers[i].gray_high;
        any |= layer_is_gray(&settings->layers[i]);
    }
    return any;
}

static bool build(bp_map *map, const bp_image *image, const bp_settings *settings,
                  bp_error *error) {
    if (!frame_create(&map->frame, image->width, image->height, settings, error))
        return false;
    map->width = map->frame.x.cells;
    map->height = map->frame.y.cells;
    size_t pixels = (size_t)image->width * image->height;
    bool gray = copy_gray_ranges(map, settings);
    map->layers = allocate_large(pixels, sizeof *map->layers);
    map->grays = gray ? allocate_large(pixels, sizeof *map->grays) : NULL;
    if (!map->layers || (gray && !map->grays) || !resolve_profiles(map, settings))
        return FAIL_MEMORY(error);
    return classify_pixels(image, settings, map->layers, map->grays, error);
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

void bp_map_free(bp_map *map) {
    if (!map)
        return;
    free(map->layers);
    free(map->grays);
    free(map->profiles);
    frame_free(&map->frame);
    free(map);
}

bp_point bp_map_to_image(const bp_map *map, bp_point point) {
    return frame_to_image(&map->frame, point);
}

bool bp_map_locate(const bp_map *map, bp_point point, int *x, int *y) {
    cell place;
    bool inside = frame_locate(&map->frame, point, &place);
    *x = place.x;
    *y = place.y;
    return inside;
}

void bp_map_count_layers(const bp_map *map, uint32_t cells[BP_UNKNOWN_LAYER + 1]) {
    memset(cells, 0, LAYER_SLOTS * sizeof *cells);
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            cells[map->layers[map_center_pixel(map, (cell){x, y})]]++;
}
