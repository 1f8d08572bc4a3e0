/* Replacing stretches of a path by straight lines. */
#ifndef LINES_SMOOTH_H
#define LINES_SMOOTH_H

#include "grid/grid.h"

typedef LIST(size_t) index_list;

/* A leg as a result writes it: its ends may be the job's own points, not those of its cells. */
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

/* Appends the indexes of the cells to keep after the first. It needs room for all twice over. */
void smooth_leg(const written_path *path, index_list *kept);

/* Whether the line between two points on the map passes through the inside of a blocked cell. */
bool cuts_blocked_cell(const bp_grid *grid, bp_point from, bp_point to);

#endif
