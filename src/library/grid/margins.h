/* "blur_mode": "margins". */
#ifndef GRID_MARGINS_H
#define GRID_MARGINS_H

#include "grid/grid.h"

/* Sets every cell's penalty to its own plus a margin, or to BLOCKED where `blocked` has a 1. The
 * radius is above 0. */
bool add_margins(bp_grid *grid, const uint8_t *blocked);

/* How far the ground can lie that bears on a cell's margin: across a strip, and then a pressure's
 * reach. */
static inline int margins_reach(int radius) {
    return (2 * radius + 2) + (radius + 1);
}

#endif
