/* A map: each pixel's layer and numbers, with the rules and edits of each profile. */
#ifndef MAP_MAP_H
#define MAP_MAP_H

#include "base/memory.h"
#include "coordinates/metric.h"
#include "image/band.h"
#include "map/rules.h"
#include "map/slope.h"
#include "map/zones.h"

#include <math.h>

enum { LAYER_SLOTS = BP_UNKNOWN_LAYER + 1 };

#define MOST_FRICTION 1e15

enum { LONGEST_REACH = 3 }; /* of a step along an axis, in cells */

/* Of each of a step's pieces. */
typedef struct {
    float length, inverse;
} step_length;

/* In km/h. By default, slope does not slow a traveller on faster ground. */
#define WALKING_SPEED 10

/* How a layer's friction comes about. */
typedef struct {
    double factor;
    double divisor; /* of the friction as stated, to make up for a slope factor on the flat */
    enum { FACTOR_ALONE, NUMBER_ALONE, FACTOR_OVER_NUMBER } form;
    int slope;            /* its rule, among the profile's */
    bool has_fast_pixels; /* whether those above WALKING_SPEED have the profile's `fast_pixels`
                             instead */
} layer_friction;

/* The settings' own rules, or a profile's. */
typedef struct resolved_profile {
    bp_rules rules;
    bp_ground grounds[LAYER_SLOTS];
    map_metric metric;
    double agent_radius;              /* in the map's own unit */
    struct edit_record *edit_records; /* one for each of its own edits */
    size_t edit_count;
    zone_sheet zones;                 /* of its own edits */
    const bp_error *refusal;          /* why no job can use it; or NULL */
    uint8_t *changed, *packed_pixels; /* the blocks that those change, as in edits.h */
    _Atomic(uint8_t *) pixels;        /* the whole map with them, once it has been needed */
    int reach;                        /* of a step along an axis, in cells */
    bp_links links;                   /* its own */
    bool has_bars; /* Whether any layer bars moves, as grid/passage.h describes. */
    bool has_thin_walls;
    bool has_one_way_links;
    double dearest_link;
    bool is_coded; /* whether its steps have true lengths, and need the rest: */
    layer_friction frictions[LAYER_SLOTS], fast_pixels;
    slope_rule *slopes;
    int slope_count;
    slope_bounds slope;   /* of them all */
    step_length *lengths; /* see step_lengths */
    double shortest[LONGEST_REACH + 1]
                   [LONGEST_REACH + 1]; /* step of each kind, by rows and columns */
    double least_friction;              /* of the pixels that have their own, or less */
    double least_weights[LAYER_SLOTS];  /* of each walkable layer, before the blur */
    double most_weights[LAYER_SLOTS];
    double unit;                       /* the real cost of 1 in a search */
    double dearest_step, dearest_path; /* in that unit */
    double dearest_ground; /* the real cost of the dearest step, or more, before any zones */
    double dearest_free;   /* a real cost up to this is that of steps that should cost nothing */
} resolved_profile;

struct bp_map {
    map_frame frame;
    bp_crs crs;
    int width, height; /* in cells */
    uint8_t *layers;   /* of each pixel, with the settings' edits */
    size_t layer_count;
    const char *layer_names[LAYER_SLOTS]; /* in the pool; "" for one that has none */
    bool is_in_file[LAYER_SLOTS];         /* Before any edit. It is known only on real ground. */
    arena pool;
    number_band numbers; /* of each pixel; empty unless a ramp or a friction reads them */
    number_band heights; /* of each pixel, before their scale; empty if there are none */
    double height_scale;
    bp_missing missing_heights;
    bool has_ramps;
    int threads;                  /* for work on the whole of it */
    bp_range ranges[LAYER_SLOTS]; /* of the numbers of gray and value layers; empty for others */
    size_t profile_count;
    resolved_profile *profiles; /* the settings' own first: profile + 1 is the index */
};

static inline size_t map_cell_count(const bp_map *map) {
    return (size_t)map->width * map->height;
}

static inline size_t map_pixel_count(const bp_map *map) {
    return (size_t)map->frame.x.pixels * map->frame.y.pixels;
}

static inline size_t map_index(const bp_map *map, cell at) {
    return (size_t)at.y * map->width + at.x;
}

static inline cell map_cell(const bp_map *map, size_t index) {
    assert(index < map_cell_count(map));
    return (cell){(int)(index % map->width), (int)(index / map->width)};
}

/* Makes some of a map's cells a map of their own, as frame_window does. It owns only its frame. */
bool map_window(bp_map *window, const bp_map *map, cell_box cells);

bool points_check(bp_points points, const char *key, bp_error *error);

/* Only a point or a shape passes. */
bool place_check(const bp_place *place, const char *key, bp_error *error);
bool map_check_profile(const bp_map *map, int profile, bp_error *error);

/* Those of the settings and of a profile. */
static inline zone_stack zones_of(const bp_map *map, const resolved_profile *profile) {
    zone_stack common = zones_with(NO_ZONES, &map->profiles->zones);
    return profile == map->profiles ? common : zones_with(common, &profile->zones);
}

static inline size_t map_center_pixel(const bp_map *map, cell at) {
    const map_frame *frame = &map->frame;
    return (size_t)frame->y.spans[at.y].center * frame->x.pixels + frame->x.spans[at.x].center;
}

/* That of a pixel with some layer and number. */
static inline const layer_friction *friction_rule(const resolved_profile *profile, int layer,
                                                  double number) {
    const layer_friction *own = &profile->frictions[layer];
    return own->has_fast_pixels && number > WALKING_SPEED ? &profile->fast_pixels : own;
}

static inline double friction_at(const layer_friction *layer, double number) {
    return layer->form == FACTOR_ALONE   ? layer->factor
           : layer->form == NUMBER_ALONE ? layer->factor * number
                                         : layer->factor / number;
}

/* Whether a layer that reads its pixels' numbers can be crossed where there is this one. */
static inline bool is_passable_number(const layer_friction *layer, double number) {
    return layer->form == FACTOR_ALONE || (number > 0 && number <= MOST_FRICTION) ||
           (number == 0 && layer->form == NUMBER_ALONE);
}

/* What a unit of length costs. */
static inline double profile_weight(const resolved_profile *profile, double friction, int penalty) {
    return friction * (1 + (double)penalty / profile->rules.straight_cost);
}

static inline double map_height(const bp_map *map, cell at) {
    return band_at(map->heights, map_center_pixel(map, at)) * map->height_scale;
}

/* Whether a pixel of some layer can be crossed. One that takes its friction from its number cannot
 * be if that is a speed of 0, or no-data that has been painted over. */
static inline bool is_walkable_pixel(const bp_map *map, const resolved_profile *profile,
                                     uint8_t layer, size_t index) {
    const layer_friction *friction = &profile->frictions[layer];
    return profile->grounds[layer].walkable &&
           (friction->form == FACTOR_ALONE ||
            is_passable_number(friction, band_at(map->numbers, index)));
}

/* A slope or a rise that involves a missing height counts as none. */
static inline float level_if_missing(float slope) {
    return isnan(slope) ? 0 : slope;
}

#endif
