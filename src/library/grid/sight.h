/* What can be seen from a cell: that is, along a line between centres which touches no wall, not
 * even at a corner. */
#ifndef GRID_SIGHT_H
#define GRID_SIGHT_H

#include "grid/grid.h"

/* As regions_nearest_cells, among the cells that can be seen from `eye`. That is a cell of the
 * grid, and no wall. */
bool nearest_visible_cells(const bp_grid *grid, const region_choice *choice, cell eye,
                           uint64_t reach, cell_list *nearest);

#endif
