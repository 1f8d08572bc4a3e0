/* A map: the part of the terrain that is the same under every profile. */
#ifndef MAP_MAP_H
#define MAP_MAP_H

#include "map/frame.h"

enum { LAYER_SLOTS = BP_UNKNOWN_LAYER + 1 };

/* The settings' own rules, or a profile's. */
typedef struct {
    bp_rules rules;
    bp_ground grounds[LAYER_SLOTS];
} resolved_profile;

struct bp_map {
    map_frame frame;
    int width, height; /* in cells */
    uint8_t *pixel_layers;
    uint8_t *layers; /* of each cell; the same array if cells are pixels */
    uint16_t *grays; /* of each cell; NULL if no layer is gray */
    struct {
        int low, high;
    } gray_ranges[LAYER_SLOTS];
    size_t profile_count;
    resolved_profile *profiles; /* the settings' own first: profile + 1 is the index */
};

static inline size_t map_cell_count(const bp_map *map) {
    return (size_t)map->width * map->height;
}

static inline size_t map_index(const bp_map *map, cell place) {
    return (size_t)place.y * map->width + place.x;
}

static inline bool map_has_profile(const bp_map *map, int profile) {
    return profile >= BP_UNSET && profile < (int)map->profile_count;
}

/* A cell's penalty before the blur. */
static inline int map_own_penalty(const bp_map *map, const resolved_profile *profile,
                                  size_t index) {
    uint8_t layer = map->layers[index];
    const bp_ground *ground = &profile->grounds[layer];
    int64_t low = map->gray_ranges[layer].low, high = map->gray_ranges[layer].high;
    if (ground->penalty_at_high == BP_UNSET || low == high)
        return MAX(ground->penalty, 0);
    int64_t gray = CLAMP(map->grays[index], low, high);
    int64_t sum = ground->penalty * (high - gray) + ground->penalty_at_high * (gray - low);
    return (int)((2 * sum + high - low) / (2 * (high - low)));
}

#endif
