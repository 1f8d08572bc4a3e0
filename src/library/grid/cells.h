/* From a map's pixels to a grid's cells. */
#ifndef GRID_CELLS_H
#define GRID_CELLS_H

#include "grid/grid.h"

/* Sets the grid's layers, ramped penalties and walls. Free them even after a failure. */
bool cells_lay(bp_grid *grid);

bool has_barriers(const resolved_profile *profile);

#endif
