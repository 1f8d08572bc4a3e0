#include "coordinates/metric.h"

#include "base/trigonometry.h"

#include <math.h>

#define NEARLY_SQUARE (1.01 + 1e-12)

static double y_of_row(const map_frame *frame, int row) {
    return frame->y.coordinates[CLAMP(row, 0, frame->y.cells - 1)];
}

/* What a unit of y measures there. */
static double unit_down(const bp_crs *crs, double y) {
    if (crs->projection == BP_MERCATOR)
        return crs->unit * hyperbolic_secant((y - crs->equator) * crs->unit / crs->radius);
    return crs->projection == BP_ANGLES ? crs->radius * crs->unit : crs->unit;
}

/* A unit of x there, over a unit of y. */
static double squeeze(const bp_crs *crs, double y) {
    return crs->projection == BP_ANGLES ? cosine(y * crs->unit) : 1;
}

static bool are_unlike(double a, double b) {
    return MAX(a, b) > NEARLY_SQUARE * MIN(a, b);
}

map_metric metric_of(const map_frame *frame, bp_crs crs) {
    double across = frame->x.resolution, down = frame->y.resolution;
    bp_range sizes = {INFINITY, 0};
    map_metric metric = {.frame = frame, .crs = crs};
    for (int row = 0; row < (crs.projection == BP_PLANE ? 1 : frame->y.cells); row++) {
        double y = y_of_row(frame, row), size = unit_down(&crs, y);
        metric.oblong |= are_unlike(across * squeeze(&crs, y), down);
        sizes = (bp_range){MIN(sizes.low, size), MAX(sizes.high, size)};
    }
    metric.oblong |= are_unlike(sizes.low, sizes.high);
    metric.scale = crs.projection == BP_ANGLES ? sizes.low * down / frame->resolution
                                               : (sizes.low + sizes.high) / 2;
    return metric;
}

/* By the haversine formula. */
static double great_circle(const bp_crs *crs, double latitude, double north, double east) {
    double radians = crs->unit;
    double rise = sine(north * radians / 2), run = sine(east * radians / 2);
    double parallels = cosine(latitude * radians) * cosine((latitude + north) * radians);
    return 2 * crs->radius * arcsine(sqrt(fmin(fmax(rise * rise + parallels * run * run, 0), 1)));
}

/* Of the line that goes dx and dy from the height y. Mercator's stretch is by Simpson's rule. */
static double measure(const bp_crs *crs, double y, double dx, double dy) {
    if (crs->projection == BP_ANGLES)
        return great_circle(crs, y, dy, dx);
    double length = sqrt(dx * dx + dy * dy);
    if (crs->projection == BP_PLANE)
        return length * crs->unit;
    return length * (unit_down(crs, y) + 4 * unit_down(crs, y + dy / 2) + unit_down(crs, y + dy)) /
           6;
}

double metric_length(const map_metric *metric, bp_point from, bp_point to) {
    return measure(&metric->crs, from.y, to.x - from.x, to.y - from.y);
}

/* It is always measured from the upper row, so that both ways have the same length. */
double metric_step(const map_metric *metric, int row, int down, double across) {
    const map_frame *frame = metric->frame;
    int upper = MIN(row, row + down);
    double gap = 0;
    for (int y = upper; y < MAX(row, row + down); y++)
        gap += frame_gap(frame, &frame->y, y);
    return measure(&metric->crs, y_of_row(frame, upper), across, frame->y.upwards ? -gap : gap);
}

cell_shape metric_shape(const map_metric *metric, int row) {
    const map_frame *frame = metric->frame;
    if (!metric->oblong)
        return (cell_shape){0, 0};
    double y = y_of_row(frame, row), side = frame->cell_pixels * unit_down(&metric->crs, y);
    return (cell_shape){side * frame->x.resolution * fmax(squeeze(&metric->crs, y), 1e-9),
                        side * frame->y.resolution};
}

cell_shape metric_pixel(const map_metric *metric, double row) {
    const map_frame *frame = metric->frame;
    cell_shape shape = metric_shape(metric, (int)CLAMP(row / frame->cell_pixels, 0, BP_MAX_SIDE));
    double side = frame->resolution * metric->scale;
    return metric->oblong
               ? (cell_shape){shape.across / frame->cell_pixels, shape.down / frame->cell_pixels}
               : (cell_shape){side, side};
}

uint64_t metric_snap_reach(const map_metric *metric, cell_shape shape, double snap) {
    if (shape.down == 0)
        return frame_snap_reach(metric->frame, snap / metric->scale);
    double reach = fmax(snap, fmax(shape.across, shape.down)) * (1 + 1e-9);
    return rank_of_double(reach * reach);
}
