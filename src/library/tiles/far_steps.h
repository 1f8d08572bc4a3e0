/* Links, and steps across a wrapped edge, which lead from a tile to one that is no neighbour. */
#ifndef TILES_FAR_STEPS_H
#define TILES_FAR_STEPS_H

#include "tiles/tiles.h"

/* Whether a search that goes this way has far steps that leave the tile. A search the other way
 * then has far steps that enter it. */
bool has_far_steps(const step_graph *graph, uint32_t index, cell corner, travel way);

/* Offers the far steps of a tile that has just been visited. Fails for lack of memory. */
bool offer_far_steps(tile_engine *engine, const tile_state *tile);

#endif
