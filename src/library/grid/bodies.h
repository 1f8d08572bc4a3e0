/* What a traveller's size does to a grid. */
#ifndef GRID_BODIES_H
#define GRID_BODIES_H

#include "grid/grid.h"

/* How many cells away a wall can block one by agent_radius. */
int radius_reach(const bp_grid *grid);

static inline bool has_body(const bp_grid *grid) {
    return grid->profile->rules.agent_size > 1 || radius_reach(grid) > 0;
}

/* A new array with 1 for each wall and each cell that agent_radius blocks; or NULL. */
uint8_t *block_for_radius(const bp_grid *grid);

/* Gives each cell the worst of all that the square of agent_size covers there: walls, penalties,
 * frictions and the marks of passage.h. Fails for lack of memory. */
bool cover_with_square(bp_grid *grid);

#endif
