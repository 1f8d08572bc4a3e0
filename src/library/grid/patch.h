/* A copy of a grid that takes one job's edits after another.
 *
 * Only the cells that changed pixels can reach are worked out again. That is done by building a
 * small grid around them in the ordinary way, so it is exactly what a repainted image would give.
 */
#ifndef GRID_PATCH_H
#define GRID_PATCH_H

#include "grid/grid.h"

typedef struct {
    const bp_grid *base;
    bp_grid *grid;
    uint8_t *pixels, *changed_blocks;
    LIST(cell_box) boxes; /* outside which it is the same as the base */
    uint8_t *changed_rows,
        *row;        /* 1 where other cells are blocked than in the base; and room for one */
    bool is_cheaper; /* whether any penalty is lower than the base's, or any cell has opened */
} patched_grid;

/* After any failure, which is for lack of memory, it can only be freed. */
bool patched_grid_create(patched_grid *patched, const bp_grid *base);
void patched_grid_free(patched_grid *patched);

/* Takes off the last edits, and paints these. */
bool patched_grid_edit(patched_grid *patched, const bp_edits *edits);

#endif
