/* From a route's cells to the points that a result shows, a leg at a time. */
#ifndef QUERY_POINTS_H
#define QUERY_POINTS_H

#include "query/query.h"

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

/* Appends the points of a stretch that has no jump in it, in the form that the job asks for, and
 * adds to the result's length. The workspace's points must end with the stretch's first. A job that
 * wants no points keeps only the last, and a smooth line or a curve starts as the path of cells. */
bool path_to_points(const job_query *query, const written_path *path);

/* Appends the point of a jump, which ends at `last`. */
bool jump_to_point(const job_query *query, const path_jump *jump, bp_point last);

#endif
