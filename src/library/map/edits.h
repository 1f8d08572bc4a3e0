/* Painting shapes over the layers of a map's pixels. */
#ifndef MAP_EDITS_H
#define MAP_EDITS_H

#include "base/buffer.h"
#include "map/map.h"

enum { BLOCK = 32 }; /* pixels along the side of a square in which changes are noted */

static inline int blocks_along(int pixels) {
    return (pixels - 1) / BLOCK + 1;
}

static inline size_t block_count(const map_frame *frame) {
    return (size_t)blocks_along(frame->x.pixels) * blocks_along(frame->y.pixels);
}

/* Only a list that passes may be painted. */
bool edits_check(bp_edits edits, const bp_map *map, bool in_job, bp_error *error);

/* What an edit has painted over. */
typedef struct edit_record {
    int layer;
    bool is_trusted; /* not to open a wall by mistake: it states `over`, or is a zone */
    bool is_road;    /* Whether it paints only lines from a file of places, on a map with a CRS. */
    bool has_painted;
    uint64_t covered[LAYER_SLOTS / 64]; /* a bit for each layer */
    bool covered_standstill;            /* a pixel whose speed is 0 */
} edit_record;

/* What edits are painted on. */
typedef struct {
    uint8_t *layers;
    zone_sheet *zones;
    uint8_t *changed;     /* gets a 1 for each block in which a pixel changes; or NULL */
    edit_record *records; /* gets one for each edit */
    zone_stack under;     /* The zones that have been painted before. */
    /* With `changed`, this grows to hold every pixel that changes. It may be NULL. */
    cell_box *bounds;
} edit_canvas;

/* Paints in the profile's unit of length. Fails for lack of memory. */
bool edits_paint(bp_edits edits, const bp_map *map, const resolved_profile *profile,
                 edit_canvas canvas);

/* Fails if one of some edits has likely opened a wall by mistake, as a danger zone would. */
bool edits_keep_walls(const edit_record *records, size_t count, const bp_map *map,
                      const resolved_profile *profile, bp_error *error);

/* Steps to the next row of changed blocks that lie side by side. Start from 0. */
bool next_changed_pixels(const map_frame *frame, const uint8_t *changed, size_t *at,
                         cell_box *pixels);

/* Copies the pixels of the changed blocks, and returns how many they are. A packed array has only
 * those. With `to` NULL, it only counts. */
typedef enum { PACK_NEITHER, PACK_TO, PACK_FROM } packing;
size_t copy_changed_pixels(const map_frame *frame, const uint8_t *changed, uint8_t *to,
                           const uint8_t *from, packing packed);

/* Appends bytes that are equal for equal edits of a job. */
void put_edits_key(buffer *out, bp_edits edits);

#endif
