/* The last touches to a curve's points. Each function keeps the route's promises, uses `spare` as
 * working memory, and fails for lack of memory. Lengths are in cells. */
#ifndef LINES_POLISH_H
#define LINES_POLISH_H

#include "lines/promises.h"

/* Rounds off each point at which the heading changes by more than 30 degrees, if there is room. */
bool round_kinks(const route_stretch *route, line_point_list *points, line_point_list *spare);

/* Adds points so that none lies further than `spacing` from the next. */
bool split_long_pieces(line_point_list *points, double spacing, line_point_list *spare);

/* Leaves out points on nearly straight stretches, while the rest lie within `spacing` of each other
 * and turn by no angle whose cosine is under `least_cosine`. The result is in `spare`. */
bool thin_out(const route_stretch *route, const line_point_list *points, double spacing,
              double least_cosine, line_point_list *spare);

/* The cosine of a little under 30 degrees. */
#define SMOOTH_TURN 0.875

#endif
