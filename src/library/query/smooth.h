/* Replacing stretches of a path by straight lines. */
#ifndef QUERY_SMOOTH_H
#define QUERY_SMOOTH_H

#include "grid/grid.h"

typedef LIST(size_t) index_list;

/* A path as a result writes it: its ends are the job's own points, not those of its cells. */
typedef struct {
    const bp_grid *grid;
    const cell *cells;
    size_t count;
    bp_point first, last;
} written_path;

static inline bp_point path_point(const written_path *path, size_t index) {
    if (index == 0)
        return path->first;
    return index + 1 == path->count ? path->last
                                    : frame_point(&path->grid->map->frame, path->cells[index]);
}

/* `kept` ends with the index at which a leg starts. Appends those of the cells to keep, up to the
 * leg's `last`. It needs room for the leg's cells twice over. */
void smooth_leg(const written_path *path, size_t last, index_list *kept);

/* Whether the line between two points on the map passes through the inside of a blocked cell. */
bool cuts_blocked_cell(const bp_grid *grid, bp_point from, bp_point to);

#endif
