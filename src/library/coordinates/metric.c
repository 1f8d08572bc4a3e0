#include "coordinates/metric.h"

#include "base/trigonometry.h"

#include <math.h>

#define NEARLY_SQUARE (1.01 + 1e-12)
#define NEARLY_ONE_SIZE 1.02

static double y_of_row(const map_frame *frame, int row) {
    return frame->y.coordinates[CLAMP(row, 0, frame->y.cells - 1)];
}

/* What a unit of x and a unit of y measure at some y. */
static bp_point scale_at(const map_metric *metric, double y) {
    const bp_crs *crs = &metric->crs;
    if (crs->kind == BP_ANGLES)
        return (bp_point){crs->radius * crs->unit * fmax(cosine(y * crs->unit), 1e-9),
                          crs->radius * crs->unit};
    if (crs->row_scales.count == 0)
        return (bp_point){crs->unit, crs->unit};

    double last = (double)crs->row_scales.count - 1;
    double row = CLAMP(frame_to_image(metric->frame, (bp_point){0, y}).y - 0.5, 0, last);
    bp_point above = crs->row_scales.items[(size_t)row];
    bp_point below = crs->row_scales.items[(size_t)ceil(row)];
    double share = row - floor(row);
    return (bp_point){above.x + share * (below.x - above.x), above.y + share * (below.y - above.y)};
}

static bool is_oblong(double across, double down) {
    return MAX(across, down) > NEARLY_SQUARE * MIN(across, down);
}

bool are_pixels_uneven(const bp_crs *crs, bp_point resolution) {
    if (crs->row_scales.count == 0)
        return crs->kind == BP_ANGLES || is_oblong(resolution.x, resolution.y);
    bp_range sizes = {INFINITY, 0};
    for (size_t row = 0; row < crs->row_scales.count; row++) {
        bp_point scale = crs->row_scales.items[row];
        if (is_oblong(resolution.x * scale.x, resolution.y * scale.y))
            return true;
        sizes = (bp_range){MIN(sizes.low, scale.y), MAX(sizes.high, scale.y)};
    }
    return sizes.high > NEARLY_ONE_SIZE * sizes.low;
}

map_metric metric_of(const map_frame *frame, bp_crs crs) {
    bp_point resolution = {frame->x.resolution, frame->y.resolution};
    map_metric metric = {.frame = frame, .crs = crs};
    if (crs.kind != BP_ANGLES) {
        bp_point middle = scale_at(&metric, y_of_row(frame, frame->y.cells / 2));
        metric.oblong = are_pixels_uneven(&crs, resolution);
        metric.scale =
            crs.row_scales.count == 0
                ? crs.unit
                : (resolution.x * middle.x + resolution.y * middle.y) / 2 / frame->resolution;
        return metric;
    }
    for (int row = 0; row < frame->y.cells; row++) {
        bp_point scale = scale_at(&metric, y_of_row(frame, row));
        metric.oblong |= is_oblong(resolution.x * scale.x, resolution.y * scale.y);
    }
    metric.scale = crs.radius * crs.unit * resolution.y / frame->resolution;
    return metric;
}

/* By the haversine formula. */
static double great_circle(const bp_crs *crs, double latitude, double north, double east) {
    double radians = crs->unit;
    double rise = sine(north * radians / 2), run = sine(east * radians / 2);
    double parallels = cosine(latitude * radians) * cosine((latitude + north) * radians);
    return 2 * crs->radius * arcsine(sqrt(fmin(fmax(rise * rise + parallels * run * run, 0), 1)));
}

static double measure_at(const map_metric *metric, double y, double dx, double dy) {
    bp_point scale = scale_at(metric, y);
    return sqrt(dx * scale.x * dx * scale.x + dy * scale.y * dy * scale.y);
}

/* Of the line that goes dx and dy from the height y. Rows of their own size are summed by Simpson's
 * rule. */
static double measure(const map_metric *metric, double y, double dx, double dy) {
    if (metric->crs.kind == BP_ANGLES)
        return great_circle(&metric->crs, y, dy, dx);
    if (metric->crs.row_scales.count == 0)
        return sqrt(dx * dx + dy * dy) * metric->crs.unit;
    return (measure_at(metric, y, dx, dy) + 4 * measure_at(metric, y + dy / 2, dx, dy) +
            measure_at(metric, y + dy, dx, dy)) /
           6;
}

double metric_length(const map_metric *metric, bp_point from, bp_point to) {
    return measure(metric, from.y, to.x - from.x, to.y - from.y);
}

/* It is always measured from the upper row, so that both ways have the same length. */
double metric_step(const map_metric *metric, int row, int down, double across) {
    const map_frame *frame = metric->frame;
    int upper = MIN(row, row + down);
    double gap = 0;
    for (int y = upper; y < MAX(row, row + down); y++)
        gap += frame_gap(frame, &frame->y, y);
    return measure(metric, y_of_row(frame, upper), across, frame->y.upwards ? -gap : gap);
}

cell_shape metric_shape(const map_metric *metric, int row) {
    const map_frame *frame = metric->frame;
    if (!metric->oblong)
        return (cell_shape){0, 0};
    bp_point scale = scale_at(metric, y_of_row(frame, row));
    return (cell_shape){frame->cell_pixels * frame->x.resolution * scale.x,
                        frame->cell_pixels * frame->y.resolution * scale.y};
}

cell_shape metric_pixel(const map_metric *metric, double row) {
    const map_frame *frame = metric->frame;
    cell_shape shape = metric_shape(metric, (int)CLAMP(row / frame->cell_pixels, 0, BP_MAX_SIDE));
    double side = frame->resolution * metric->scale;
    return metric->oblong
               ? (cell_shape){shape.across / frame->cell_pixels, shape.down / frame->cell_pixels}
               : (cell_shape){side, side};
}

uint64_t metric_reach(const map_metric *metric, cell_shape shape, double distance) {
    if (shape.down == 0)
        return frame_reach(metric->frame, distance / metric->scale);
    double reach = distance * (1 + 1e-9);
    return rank_of_double(reach * reach);
}

uint64_t metric_snap_reach(const map_metric *metric, cell_shape shape, double snap) {
    uint64_t reach = metric_reach(metric, shape, fmax(snap, fmax(shape.across, shape.down)));
    return MAX(reach, 1);
}
