/* Replacing stretches of a path by straight lines. */
#ifndef LINES_SMOOTH_H
#define LINES_SMOOTH_H

#include "grid/grid.h"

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

/* One thread's memory. Zero it to start. */
typedef struct {
    LIST(size_t) kept; /* the answer: indexes of the cells that stay, with the first and the last */
    LIST(struct path_vertex) vertices;
    LIST(uint8_t) layers; /* that the path passes, one for each change */
} path_smoother;

/* The path has two cells or more. Fails for lack of memory. */
bool smooth_path(path_smoother *smoother, const written_path *path);

void smoother_free(path_smoother *smoother);

#endif
