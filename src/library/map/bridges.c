#include "map/bridges.h"

typedef struct {
    size_t pixel;
    uint8_t layer;
} pixel_change;

static bool is_bridge(const bp_map *map, const bp_layer *layer) {
    if (layer->bridge != BP_UNSET)
        return layer->bridge;
    return map->crs.kind != BP_NO_CRS && layer->ground.walkable &&
           layer->ground.friction_source == BP_SPEED_STATED &&
           layer->ground.friction > WALKING_SPEED;
}

/* Whether a pixel lies in a 2 x 2 block of its own layer. Such ground is no thin road, and the
 * blocked pixels beside it may be a stream. */
static bool is_in_block(const bp_map *map, size_t pixel) {
    ptrdiff_t width = map->frame.x.pixels, height = map->frame.y.pixels;
    ptrdiff_t x = (ptrdiff_t)pixel % width, y = (ptrdiff_t)pixel / width;
    for (ptrdiff_t top = MAX(y - 1, 0); top <= MIN(y, height - 2); top++)
        for (ptrdiff_t left = MAX(x - 1, 0); left <= MIN(x, width - 2); left++) {
            const uint8_t *first = map->layers + top * width + left;
            if (first[0] == first[1] && first[0] == first[width] && first[0] == first[width + 1])
                return true;
        }
    return false;
}

static bool may_be_bridged(const bp_map *map, size_t pixel) {
    uint8_t layer = map->layers[pixel];
    return !map->profiles->grounds[layer].barrier &&
           !is_walkable_pixel(map, map->profiles, layer, pixel);
}

/* All changes are found before any is made, so that none depends on another. */
bool widen_bridges(bp_map *map, const bp_settings *settings) {
    bool bridges[LAYER_SLOTS] = {false}, has_any = false, ok = true;
    for (size_t i = 0; i < settings->layer_count; i++) {
        bridges[i] = is_bridge(map, &settings->layers[i]);
        has_any |= bridges[i];
    }
    if (!has_any)
        return true;
    LIST(pixel_change) changes = {0};
    size_t width = map->frame.x.pixels;
    for (size_t at = 0; at + width < map_pixel_count(map); at++) {
        uint8_t layer = map->layers[at];
        if (!bridges[layer] || map->layers[at + width] == layer)
            continue;
        for (int side = -1; side <= 1; side += 2) {
            size_t beside = at + side, below = at + width, corner = below + side;
            if (at % width + side < width && map->layers[corner] == layer &&
                may_be_bridged(map, beside) && may_be_bridged(map, below) &&
                !is_in_block(map, at) && !is_in_block(map, corner))
                ok &= LIST_PUSH(changes, ((pixel_change){beside, layer})) &&
                      LIST_PUSH(changes, ((pixel_change){below, layer}));
        }
    }
    for (size_t i = 0; i < changes.count; i++)
        map->layers[changes.items[i].pixel] = changes.items[i].layer;
    free(changes.items);
    return ok;
}
