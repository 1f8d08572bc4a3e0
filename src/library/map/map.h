/* A map: the part of the terrain that is the same under every profile. */
#ifndef MAP_MAP_H
#define MAP_MAP_H

#include "map/band.h"
#include "map/frame.h"

enum { LAYER_SLOTS = BP_UNKNOWN_LAYER + 1 };

/* The settings' own rules, or a profile's. */
typedef struct {
    bp_rules rules;
    bp_ground grounds[LAYER_SLOTS];
} resolved_profile;

struct bp_map {
    map_frame frame;
    int width, height;            /* in cells */
    uint8_t *layers;              /* of each pixel */
    number_band numbers;          /* what a ramp reads at each pixel; empty if there is no ramp */
    bp_range ranges[LAYER_SLOTS]; /* of the numbers of gray and value layers */
    size_t profile_count;
    resolved_profile *profiles; /* the settings' own first: profile + 1 is the index */
};

static inline size_t map_cell_count(const bp_map *map) {
    return (size_t)map->width * map->height;
}

static inline size_t map_index(const bp_map *map, cell place) {
    return (size_t)place.y * map->width + place.x;
}

static inline cell map_cell(const bp_map *map, size_t index) {
    return (cell){(int)(index % map->width), (int)(index / map->width)};
}

bool map_check_profile(const bp_map *map, int profile, bp_error *error);

static inline size_t map_center_pixel(const bp_map *map, cell place) {
    const map_frame *frame = &map->frame;
    return (size_t)frame->y.spans[place.y].center * frame->x.pixels +
           frame->x.spans[place.x].center;
}

#endif
