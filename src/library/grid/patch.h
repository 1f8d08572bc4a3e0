/* Painting one job's edits after another on a copy of a grid.
 *
 * Only the cells that changed pixels can reach are worked out again. That is done by building a
 * small grid around them in the ordinary way, so it is exactly what a repainted image would give.
 */
#ifndef GRID_PATCH_H
#define GRID_PATCH_H

#include "grid/grid.h"

/* Takes off the last edits, and paints these. After a failure, which is for lack of memory, the
 * copy can only be freed. */
bool grid_patch(bp_grid *copy, bp_edits edits);

#endif
