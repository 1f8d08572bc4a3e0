/* What a straight line between two cells costs, by the rule for a long step but without its
 * rounding. */
#ifndef STEPS_LINE_H
#define STEPS_LINE_H

#include "grid/grid.h"

/* The grid's steps are coded. It is infinite if the line is barred. Unless `piece_costs` is NULL,
 * it gets that of each piece. `to` may lie past a wrapped edge. */
double line_cost(const bp_grid *grid, cell from, cell to, double *piece_costs);

/* That of a step as a search counts it, but without penalties. */
uint64_t step_time(const bp_grid *grid, double unit, cell from, cell way);

#endif
