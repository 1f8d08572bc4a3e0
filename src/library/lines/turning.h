/* How tightly a line turns. */
#ifndef LINES_TURNING_H
#define LINES_TURNING_H

#include "coordinates/metric.h"
#include "lines/promises.h"

typedef struct {
    double distance; /* From the line's start to a point. */
    double radius;   /* That of the turn there, or INFINITY. */
} point_turn;

typedef LIST(point_turn) turn_list;

/* Measures the turn at each point as the angle between the chords of the `stretch` before it and of
 * the one after it. Lengths are in the unit of `side`, the size of a cell. Gives the index of the
 * tightest turn, and fails for lack of memory. */
bool measure_turns(const line_point_list *line, cell_shape side, double stretch, turn_list *turns,
                   size_t *tightest);

#endif
