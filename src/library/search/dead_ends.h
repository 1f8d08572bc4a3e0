/* Dead ends one cell wide, of which a maze is made. A route leaves the one that it starts in by the
 * only way there is, enters its goal's likewise, and needs a search only for what lies between. */
#ifndef SEARCH_DEAD_ENDS_H
#define SEARCH_DEAD_ENDS_H

#include "steps/costs.h"

/* A cell's way out is its rank x MOVE_COUNT + the move that leads on. Ranks rise on the way out. */
#define NO_DEAD_END UINT32_MAX

/* Guesses quickly whether finding the dead ends can pay. */
bool looks_like_maze(const bp_grid *grid, const cost_model *costs);

/* A new array of each cell's way out, or NULL. */
uint32_t *find_dead_ends(const bp_grid *grid);

#endif
