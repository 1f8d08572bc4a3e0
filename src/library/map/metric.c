#include "map/metric.h"

#include "base/trigonometry.h"

#include <math.h>

#define EARTH_RADIUS 6371008.8 /* metres; the mean */
#define RADIANS (PI / 180)
#define NEARLY_SQUARE (1.01 + 1e-12)

static double latitude_of(const map_frame *frame, int row) {
    return frame->y.coordinates[CLAMP(row, 0, frame->y.cells - 1)];
}

static bool is_oblong(double across, double down) {
    return MAX(across, down) > NEARLY_SQUARE * MIN(across, down);
}

map_metric metric_of(const map_frame *frame, bool spherical) {
    double across = frame->x.resolution, down = frame->y.resolution;
    map_metric metric = {frame, spherical, !spherical && is_oblong(across, down), 1};
    if (!spherical)
        return metric;
    for (int row = 0; row < frame->y.cells; row++)
        metric.oblong |= is_oblong(across * cosine(latitude_of(frame, row) * RADIANS), down);
    metric.scale = EARTH_RADIUS * RADIANS * down / frame->resolution;
    return metric;
}

/* By the haversine formula. */
static double great_circle(double latitude, double north, double east) {
    double rise = sine(north * RADIANS / 2), run = sine(east * RADIANS / 2);
    double parallels = cosine(latitude * RADIANS) * cosine((latitude + north) * RADIANS);
    return 2 * EARTH_RADIUS * arcsine(sqrt(fmin(fmax(rise * rise + parallels * run * run, 0), 1)));
}

double metric_length(const map_metric *metric, bp_point from, bp_point to) {
    double dx = to.x - from.x, dy = to.y - from.y;
    return metric->spherical ? great_circle(from.y, dy, dx) : sqrt(dx * dx + dy * dy);
}

/* It is always measured from the upper row, so that both ways have the same length. */
double metric_step(const map_metric *metric, int row, int down, double across) {
    const map_frame *frame = metric->frame;
    int upper = MIN(row, row + down);
    double gap = down == 0 ? 0 : frame_gap(frame, &frame->y, upper);
    if (!metric->spherical)
        return sqrt(across * across + gap * gap);
    return great_circle(latitude_of(frame, upper), frame->y.upwards ? -gap : gap, across);
}

cell_shape metric_shape(const map_metric *metric, int row) {
    const map_frame *frame = metric->frame;
    if (!metric->oblong)
        return (cell_shape){0, 0};
    double side = frame->cell_pixels * (metric->spherical ? EARTH_RADIUS * RADIANS : 1);
    double squeeze = metric->spherical ? fmax(cosine(latitude_of(frame, row) * RADIANS), 1e-9) : 1;
    return (cell_shape){side * frame->x.resolution * squeeze, side * frame->y.resolution};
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
