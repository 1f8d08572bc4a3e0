/* The points that a curve may have. They are whole numbers of *steps*, and a step is a power of ten
 * that is a thousandth of a pixel or less. */
#ifndef LINES_ROUNDING_H
#define LINES_ROUNDING_H

#include "coordinates/axis_pair.h"
#include "coordinates/frame.h"

#define NEAR_SIDE 1e-5 /* A position that is within this many cells of a side lies on it. */

typedef struct {
    double per_unit;
    axis_pair at_zero, per_cell; /* A position in steps is at_zero + per_cell x the position. */
    axis_pair per_step, high;    /* These are in cells. The latter is the map's far corner. */
} point_rounding;

static inline point_rounding rounding_of(const map_frame *frame) {
    double pixel = MIN(frame->x.resolution, frame->y.resolution) * MIN(frame->cell_pixels, 1);
    double per_unit = 1;
    while (pixel * per_unit < 1000 && per_unit < 1e9)
        per_unit *= 10;
    bp_point corner = frame_point_at(frame, (bp_point){0, 0});
    axis_pair resolution = {frame->x.resolution,
                            frame->y.upwards ? -frame->y.resolution : frame->y.resolution};
    axis_pair per_cell = frame->cell_pixels * resolution * per_unit;
    return (point_rounding){.per_unit = per_unit,
                            .at_zero = (axis_pair){corner.x, corner.y} * per_unit,
                            .per_cell = per_cell,
                            .per_step = 1 / per_cell,
                            .high = {frame->x.cells, frame->y.cells}};
}

/* Moves a position to the nearest that has such a point, and returns the point. If that would lie
 * on a side of a cell or off the map, it is moved one step towards the middle of the map. */
INLINE bp_point round_position(const point_rounding *rounding, bp_point *position) {
    axis_pair steps =
        pair_round(rounding->at_zero + rounding->per_cell * (axis_pair){position->x, position->y});
    axis_pair rounded = (steps - rounding->at_zero) * rounding->per_step;
    axis_pair past_side = rounded - (axis_pair){(int)rounded[0], (int)rounded[1]};
    axis_mask is_unfit =
        (past_side < NEAR_SIDE) | (past_side > 1 - NEAR_SIDE) | (rounded > rounding->high);
    if (is_unfit[0] | is_unfit[1]) {
        axis_mask is_forwards = (rounded < rounding->high / 2) == (rounding->per_cell > 0);
        steps = pair_choose(is_unfit, pair_choose(is_forwards, steps + 1, steps - 1), steps);
        rounded = (steps - rounding->at_zero) * rounding->per_step;
    }
    *position = (bp_point){rounded[0], rounded[1]};
    axis_pair point = steps / rounding->per_unit;
    return (bp_point){point[0], point[1]};
}

#endif
