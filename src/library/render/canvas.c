/* Drawing over a copy of the map. */
#include "base/error.h"
#include "coordinates/segment.h"
#include "image/image.h"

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

void bp_canvas_draw_line(bp_image *canvas, bp_point from, bp_point to, double radius,
                         bp_color color) {
    segment line = {from, to};
    index_range rows = segment_rows(line, radius, canvas->height);
    for (int y = rows.first; y <= rows.last; y++) {
        index_range columns = segment_columns(line, y, radius, canvas->width);
        for (int x = columns.first; x <= columns.last; x++)
            if (sqrt(segment_squared_distance(line, cell_center((cell){x, y}))) <= radius)
                image_set_rgb(canvas, x, y, color);
    }
}
