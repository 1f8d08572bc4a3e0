/* Putting what has changed into words. Each call appends nothing if nothing has. */
#ifndef COMPARE_DIFFERENCES_H
#define COMPARE_DIFFERENCES_H

#include "base/buffer.h"
#include "blurpath.h"

/* Takes two results as JSON; one is empty for a job that was added or is gone. A matrix's `after`
 * may go on with the names of its rows and then its columns, each after a zero byte. */
void describe_result_change(buffer *out, const bp_map *map, span before, span after);

void describe_grid_change(buffer *out, const bp_map *map, span before, const bp_grid_info *grid);

/* A 16-bit grey picture is held against the penalties, and any other against the heatmap. Unless
 * `changed` is NULL, it gets a 1 for each cell that differs. */
void describe_picture_change(buffer *out, const bp_image *before, const bp_grid *grid,
                             uint8_t *changed);

/* Takes two matrices as JSON. Returns false if their entries are to be compared by position, as
 * they are of one size and do not both name their places. */
bool describe_matrix_change(buffer *out, const char *key, const span matrices[2]);

/* The start of a clause about a key, and its end: " from .. to ..". */
void begin_change(buffer *out, span subject);
void put_from_to(buffer *out, const span values[2]);

/* How far two entries of a table are apart. An empty one has no cost. */
double entry_gap(const span entries[2]);

#endif
