/* Replacing stretches of a path by straight lines. */
#ifndef QUERY_SMOOTH_H
#define QUERY_SMOOTH_H

#include "grid/grid.h"

/* Writes the indexes of the cells to keep after path[first], up to path[last], and returns how many
 * there are. */
size_t smooth_leg(const bp_grid *grid, const cell *path, size_t first, size_t last, size_t *kept);

#endif
