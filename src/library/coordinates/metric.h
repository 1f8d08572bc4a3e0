/* How a profile measures distances: in the map's own unit, or in metres on the ground. */
#ifndef COORDINATES_METRIC_H
#define COORDINATES_METRIC_H

#include "coordinates/frame.h"

#include <string.h>

typedef struct {
    const map_frame *frame;
    bp_crs crs;
    bool oblong;  /* whether pixels on the ground are not all squares of one size */
    double scale; /* of a distance over the same in the frame's unit, where they are not */
} map_metric;

/* Whether pixels of some size in units are over 1% from square, or differ by over 2%, on the
 * ground. Those in degrees always count so. */
bool are_pixels_uneven(const bp_crs *crs, bp_point resolution);

/* The CRS is a plane or has angles, and its rows must outlive the metric. */
map_metric metric_of(const map_frame *frame, bp_crs crs);

/* Whether lengths differ from row to row. */
static inline bool metric_goes_by_rows(const map_metric *metric) {
    return metric->crs.kind == BP_ANGLES || metric->crs.row_scales.count > 0;
}

double metric_length(const map_metric *metric, bp_point from, bp_point to);

/* The length of a step from a cell's centre that goes `down` rows, and `across` units sideways. */
double metric_step(const map_metric *metric, int row, int down, double across);

/* The sides of the cells near a row, for finding the nearest cell. Zero for squares. */
typedef struct {
    double across, down;
} cell_shape;

cell_shape metric_shape(const map_metric *metric, int row);

/* The sides of the pixels near a row of them, which are equal unless pixels are oblong. */
cell_shape metric_pixel(const map_metric *metric, double row);

/* The sides of the cells at a position's y, in the metric's unit of length. */
static inline cell_shape metric_cell(const map_metric *metric, double y) {
    double pixels = metric->frame->cell_pixels;
    cell_shape sides = metric_pixel(metric, y * pixels);
    return (cell_shape){sides.across * pixels, sides.down * pixels};
}

/* Doubles that are not negative sort as their bits do. */
static inline uint64_t rank_of_double(double number) {
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline double shaped_squared_distance(cell_shape shape, cell a, cell b) {
    double dx = ((double)a.x - b.x) * shape.across, dy = ((double)a.y - b.y) * shape.down;
    return dx * dx + dy * dy;
}

/* A number that grows with the distance between two cells. Between squares it is exact. */
static inline uint64_t distance_rank(cell_shape shape, cell a, cell b) {
    return shape.down == 0 ? squared_distance(a, b)
                           : rank_of_double(shaped_squared_distance(shape, a, b));
}

/* The greatest such number that a distance reaches. A snap reaches at least the next cell. */
uint64_t metric_reach(const map_metric *metric, cell_shape shape, double distance);
uint64_t metric_snap_reach(const map_metric *metric, cell_shape shape, double snap);

#endif
