/* How far lines are from walls. A wall is the whole square of its cell, or a closed side. Under
 * "map_edge": "wall", the cells just outside the grid are walls too. Positions are as in
 * coordinates/segment.h. */
#ifndef GRID_CLEARANCE_H
#define GRID_CLEARANCE_H

#include "coordinates/segment.h"
#include "grid/grid.h"

/* Takes a rectangle that is all wall, and returns whether to go on. */
typedef bool wall_visitor(void *context, rectangle wall);

/* Visits the walls in one row from one column to another, all of which may lie off the grid.
 * Returns false if the visitor does. */
bool visit_walls(const bp_grid *grid, int y, int first, int last, wall_visitor *visit,
                 void *context);

/* Returns the least distance from a chain of positions to a wall, in the profile's unit of length,
 * or `bound` if that is less. */
double chain_clearance(const bp_grid *grid, bp_points chain, double bound);

#endif
