/* Landmarks: whole fields of values from far-apart cells, kept on the tiles' borders. They sharpen
 * the tile engine's estimates, and never change a result. */
#ifndef SEARCH_LANDMARKS_H
#define SEARCH_LANDMARKS_H

#include "tiles/tiles.h"

size_t landmark_bytes(const tile_engine *engine);

/* Adds room for landmarks. Each must be built before a search uses the set. */
bool landmarks_add(landmark_set *set, const tile_engine *engine, int more);

/* Fills one table, using the engine as its workspace. After the first, many may be filled at once.
 */
bool landmarks_build(landmark_set *set, int index, const region_set *regions, tile_engine *engine,
                     step_reader *steps);

/* Finishes the set, once all are built. */
bool landmarks_sample(landmark_set *set, const tile_engine *engine);

/* Frees the landmarks that were added since there were `first`. */
void landmarks_drop_from(landmark_set *set, int first);

#endif
