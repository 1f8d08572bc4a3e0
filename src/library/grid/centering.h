/* Keeping to the middle of a layer, however wide or thin it is. */
#ifndef GRID_CENTERING_H
#define GRID_CENTERING_H

#include "grid/grid.h"

/* Replaces the blurred penalty of each walkable cell whose layer has `centering`. */
bool center_penalties(bp_grid *grid, const uint8_t *blocked);

bool wants_centering(const resolved_profile *profile);

/* Some cells with all that bear on their centring, where no centred ground is deeper than `depth`.
 */
cell_box centering_reach(const bp_grid *grid, cell_box cells, ground_depth depth);

#endif
