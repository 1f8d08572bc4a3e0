/* What can be seen from a cell, along lines between centres. */
#ifndef GRID_SIGHT_H
#define GRID_SIGHT_H

#include "grid/grid.h"

/* This is regions_nearest_cells among the cells that a line from `eye` reaches without touching a
 * wall, even at a corner. The eye is a cell of the grid, and no wall. */
bool nearest_visible_cells(const bp_grid *grid, const region_choice *choice, cell eye,
                           uint64_t reach, cell_list *nearest);

/* The rule of the job key "sight". Either cell may lie off the grid, past a wrapped edge or not. */
bool is_in_sight(const bp_grid *grid, cell eye, cell target);

#endif
