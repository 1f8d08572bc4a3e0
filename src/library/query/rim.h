/* The rim of a large set of cells: those that a step from outside it can land on. Every cheapest
 * path to the set ends there, so a search that serves one job need start nowhere else. */
#ifndef QUERY_RIM_H
#define QUERY_RIM_H

#include "grid/grid.h"

/* Zero it to start. */
typedef struct {
    cell_list cells;
    LIST(size_t) indexes; /* The index in the set of each cell of the rim. */
    cell_box bounds;
    uint8_t *is_inside; /* for each cell of the bounds; NULL until the rim is found */
} set_rim;

/* `reach` is the most cells that a step goes along an axis. Fails for lack of memory. */
bool rim_find(set_rim *rim, const cell_list *set, int reach);
bool rim_encloses(const set_rim *rim, cell at);
void rim_free(set_rim *rim);

#endif
