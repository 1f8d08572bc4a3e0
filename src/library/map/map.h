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
    uint8_t *layers;   /* of each pixel */
    uint16_t *grays;   /* of each pixel; NULL if no layer is gray */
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

static inline size_t map_center_pixel(const bp_map *map, cell place) {
    const map_frame *frame = &map->frame;
    return (size_t)frame->y.spans[place.y].center * frame->x.pixels +
           frame->x.spans[place.x].center;
}

#endif
