/* Landmarks: whole fields of values from far-apart cells, kept on the tiles' borders. They sharpen
 * the tile engine's estimates, and never change a result. */
#ifndef SEARCH_LANDMARKS_H
#define SEARCH_LANDMARKS_H

#include "search/tiles.h"

enum { MAX_LANDMARKS = 64 };

/* Zero it to start. */
typedef struct {
    int count;
    uint32_t unit;                        /* of the tables; building the first one sets it */
    landmark_tile *tables[MAX_LANDMARKS]; /* each by tile index */
    bool starts_block[MAX_LANDMARKS];     /* the tables added together are one allocation */
} landmarks;

size_t landmark_bytes(const tile_engine *engine);

/* Adds room for landmarks. Each must be built before a search uses the set. */
bool landmarks_add(landmarks *set, const tile_engine *engine, int more);

/* Fills one table, using the engine as its workspace. After the first, many may be filled at once.
 */
bool landmarks_build(landmarks *set, int index, tile_engine *engine, const bp_grid *grid,
                     const move_rules *rules);

/* Puts in the engine's guide the landmarks that say most about the way between two cells. */
void landmarks_choose(const landmarks *set, tile_engine *engine, cell source, cell target);

/* Frees the landmarks that were added since there were `first`. */
void landmarks_drop_from(landmarks *set, int first);

#endif
