/* The box blur. */
#ifndef GRID_BLUR_H
#define GRID_BLUR_H

#include "grid/grid.h"

/* Sets every cell's penalty, BLOCKED where `blocked` has a 1. */
bool blur_penalties(bp_grid *grid, const uint8_t *blocked);

/* The same as if no layer had a penalty, which leaves only what obstacle_penalty adds. */
bool blur_walls(bp_grid *grid, const uint8_t *blocked);

#endif
