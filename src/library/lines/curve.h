/* Bending a smooth line into a curve. */
#ifndef LINES_CURVE_H
#define LINES_CURVE_H

#include "grid/grid.h"

typedef struct {
    bp_point point;    /* as it is written, */
    bp_point position; /* and where that lies, in cells */
    bool is_fixed;     /* whether a curve must pass through it */
    size_t index;      /* of the curve's point that comes of it */
} line_point;

typedef LIST(line_point) line_point_list;

/* One thread's memory. Zero it to start, and free the items. */
typedef LIST(struct curve_knot) knot_list;

/* Appends the curve along some corners, with both ends, and gives each corner its index. The leeway
 * is a distance, or BP_UNSET. Fails for lack of memory. */
bool bend_line(const bp_grid *grid, line_point *corners, size_t count, double leeway,
               knot_list *knots, line_point_list *curve);

#endif
