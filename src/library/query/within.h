/* The cells within a distance of a goal. */
#ifndef QUERY_WITHIN_H
#define QUERY_WITHIN_H

#include "query/query.h"

/* Appends to a set the open cells within its `within` of a run of cells in one row, which may lie
 * off the grid, and widens its bounds. `taken` has a 1 for each cell that is to be left out, and
 * gets those that are added; it may be NULL. `has_any` becomes true if there is any open cell, even
 * a taken one. */
bool add_cells_within(const job_query *query, cell_set *set, cell_box run, uint8_t *taken,
                      bool *has_any);

#endif
