/* From the cells of a route to its smooth line. */
#ifndef LINES_DRAWING_H
#define LINES_DRAWING_H

#include "lines/smooth.h"

/* The cell of one of a route's points. */
typedef struct {
    cell at;
    bool is_stop; /* Whether the point is an end, a via point, or an end of a link or a seam. */
    bool is_cell; /* Whether a stop is to be written as its cell, to keep to one-way ground. */
} route_cell;

/* One thread's memory. Zero it to start. */
typedef struct {
    route_stretch route;     /* The answer: the measured route, */
    line_point_list corners; /* and the corners of its smooth line. */
    LIST(route_vertex) vertices;
    path_smoother smoother;
} line_drawer;

/* Draws a stretch of a route that has no link or seam in it. With `by_centers`, corners are the
 * true centres of cells, and otherwise the points that results write for them. Fails for lack of
 * memory. */
bool draw_smooth_line(line_drawer *drawer, const bp_grid *grid, route_cell *cells, bp_points points,
                      bool by_centers);

void drawer_free(line_drawer *drawer);

#endif
