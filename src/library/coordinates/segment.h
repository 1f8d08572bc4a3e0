/* Straight lines over cells. Cell (x, y) reaches from x to x + 1 and from y to y + 1. */
#ifndef COORDINATES_SEGMENT_H
#define COORDINATES_SEGMENT_H

#include <math.h>

#include "base/common.h"
#include "blurpath.h"

typedef struct {
    bp_point from, to;
} segment;

/* Empty if `first` is above `last`. */
typedef struct {
    int first, last;
} index_range;

/* A line that passes this near a cell touches it. That is more than the error of the arithmetic,
 * and far less than the least gap between a cell and a line through two centres. */
#define TOUCHING 1e-9

static inline bool same_point(bp_point a, bp_point b) {
    return a.x == b.x && a.y == b.y;
}

static inline bp_point point_between(bp_point a, bp_point b, double share) {
    return (bp_point){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

static inline double segment_length(segment line) {
    double dx = line.to.x - line.from.x, dy = line.to.y - line.from.y;
    return sqrt(dx * dx + dy * dy);
}

/* Where the line is at height y, or at its nearer end. */
static inline double segment_x_at(segment line, double y) {
    double dy = line.to.y - line.from.y;
    double along = dy != 0 ? (y - line.from.y) / dy : y > line.from.y;
    return line.from.x + CLAMP(along, 0, 1) * (line.to.x - line.from.x);
}

static inline double segment_squared_distance(segment line, bp_point point) {
    double dx = line.to.x - line.from.x, dy = line.to.y - line.from.y;
    double x = point.x - line.from.x, y = point.y - line.from.y;
    double along = dx == 0 && dy == 0 ? 0 : (x * dx + y * dy) / (dx * dx + dy * dy);
    along = CLAMP(along, 0, 1);
    return (x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy);
}

/* Those of `count` rows or columns that lie within `margin` of the stretch from a to b. */
static inline index_range indexes_near(double a, double b, double margin, int count) {
    double low = MIN(a, b) - margin, high = MAX(a, b) + margin;
    if (!(high >= 0 && low < count)) /* or what is no number */
        return (index_range){0, -1};
    return (index_range){(int)MAX(low, 0), (int)MIN(high, count - 1)};
}

/* These two list the cells that a line comes within `margin` of, along both axes. */
static inline index_range segment_rows(segment line, double margin, int height) {
    return indexes_near(line.from.y, line.to.y, margin, height);
}

static inline index_range segment_columns(segment line, int y, double margin, int width) {
    return indexes_near(segment_x_at(line, y - margin), segment_x_at(line, y + 1 + margin), margin,
                        width);
}

typedef struct {
    bp_point low, high;
} rectangle;

static inline rectangle rectangle_with(rectangle box, bp_point at) {
    return (rectangle){{MIN(box.low.x, at.x), MIN(box.low.y, at.y)},
                       {MAX(box.high.x, at.x), MAX(box.high.y, at.y)}};
}

static inline rectangle segment_bounds(segment line) {
    return rectangle_with((rectangle){line.from, line.from}, line.to);
}

/* The same as MAX(number, 0), which compilers turn into a branch that is hard to foresee. */
static inline double positive_part(double number) {
    return (number + fabs(number)) / 2;
}

/* How far two rectangles are apart along each axis. */
static inline bp_point rectangle_gap(rectangle a, rectangle b) {
    return (bp_point){positive_part(MAX(a.low.x - b.high.x, b.low.x - a.high.x)),
                      positive_part(MAX(a.low.y - b.high.y, b.low.y - a.high.y))};
}

static inline double squared_gap_between(rectangle a, rectangle b) {
    bp_point gap = rectangle_gap(a, b);
    return gap.x * gap.x + gap.y * gap.y;
}

/* The square of the least distance from a segment to a rectangle. */
double segment_squared_gap(segment line, rectangle box);

/* This is more than the error of segment_x_at, and less than any true gap on a map. */
static inline double segment_slack(segment line) {
    return 1e-9 + 1e-15 * (fabs(line.from.x) + fabs(line.to.x));
}

/* Gives the pixels of an image whose insides a segment passes through, and not those that it only
 * runs along. Whole numbers are the middles of pixels. */
void segment_cover(segment line, int width, int height, bp_span_callback *callback, void *context);

#endif
