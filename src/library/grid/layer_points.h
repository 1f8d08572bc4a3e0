/* The points that a layer's name stands for. */
#ifndef GRID_LAYER_POINTS_H
#define GRID_LAYER_POINTS_H

#include "grid/grid.h"

typedef LIST(bp_point) point_list;

/* Counts a layer's cells, and unless `points` is NULL writes theirs in reading order. */
size_t grid_list_layer(const bp_grid *grid, int layer, bool only_open, bp_point *points);

/* A *patch* is a set of a layer's cells that touch, if only at corners. This appends the middle of
 * each patch that is at least a tenth of the largest, in the reading order of their first cells.
 * With `as_point`, cells count that only the traveller's size blocks. Fails for lack of memory. */
bool grid_layer_middles(const bp_grid *grid, int layer, bool as_point, point_list *middles);

#endif
