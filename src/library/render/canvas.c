/* Drawing over a copy of the map. */
#include "base/error.h"
#include "map/image.h"

#include <math.h>

enum { PAPER = 0xffffff }; /* shows through transparent pixels */

bool bp_render_canvas(const bp_image *source, int zoom, bp_image *canvas, bp_error *error) {
    *canvas = (bp_image){0};
    if (!image_check(source, error))
        return false;
    if (zoom < 1 || zoom > BP_MAX_SIDE / MAX(source->width, source->height))
        return FAIL(error, "a zoom of %d is past the limit for this image", zoom);
    if (!bp_image_create(canvas, source->width * zoom, source->height * zoom, BP_PIXELS_RGB, error))
        return false;
    for (pixel_run run = {0}; image_next_run(source, &run);) {
        bp_color color = run.value == BP_TRANSPARENT ? PAPER : pixel_color(run.value);
        for (int y = run.y * zoom; y < (run.y + 1) * zoom; y++)
            for (int x = run.x * zoom; x < (run.x + run.length) * zoom; x++)
                image_set_rgb(canvas, x, y, color);
    }
    return true;
}

static double distance_to_line(bp_point at, bp_point from, bp_point to) {
    double dx = to.x - from.x, dy = to.y - from.y, x = at.x - from.x, y = at.y - from.y;
    double along = dx == 0 && dy == 0 ? 0 : (x * dx + y * dy) / (dx * dx + dy * dy);
    along = CLAMP(along, 0, 1);
    return sqrt((x - along * dx) * (x - along * dx) + (y - along * dy) * (y - along * dy));
}

/* Also takes what is no number to 0. */
static int pixel_within(double coordinate, int size) {
    return coordinate > 0 ? (int)MIN(coordinate, size) : 0;
}

/* Where the line is at height y, or at its nearer end. */
static double x_at(bp_point from, bp_point to, double y) {
    double along = to.y != from.y ? (y - from.y) / (to.y - from.y) : y > from.y;
    return from.x + CLAMP(along, 0, 1) * (to.x - from.x);
}

void bp_canvas_draw_line(bp_image *canvas, bp_point from, bp_point to, double radius,
                         bp_color color) {
    int bottom = pixel_within(MAX(from.y, to.y) + radius + 1, canvas->height);
    for (int y = pixel_within(MIN(from.y, to.y) - radius, canvas->height); y < bottom; y++) {
        double above = x_at(from, to, y - radius), below = x_at(from, to, y + 1 + radius);
        int right = pixel_within(MAX(above, below) + radius + 1, canvas->width);
        for (int x = pixel_within(MIN(above, below) - radius, canvas->width); x < right; x++)
            if (distance_to_line((bp_point){x + 0.5, y + 0.5}, from, to) <= radius)
                image_set_rgb(canvas, x, y, color);
    }
}
