#include "pictures/canvas.h"

#include "coordinates/segment.h"
#include "image/pixels.h"

enum { PAPER = 0xffffff }; /* shows through transparent pixels */

bool canvas_create(const bp_image *source, int zoom, bp_image *canvas) {
    if (!bp_image_create(canvas, source->width * zoom, source->height * zoom, BP_PIXELS_RGB,
                         &(bp_error){0}))
        return false;
    for (int y = 0; y < source->height; y++)
        for (int x = 0; x < source->width; x++) {
            bp_color color = bp_image_color(source, x, y);
            for (int down = 0; down < zoom; down++)
                for (int across = 0; across < zoom; across++)
                    image_set_rgb(canvas, x * zoom + across, y * zoom + down,
                                  color == BP_TRANSPARENT ? PAPER : color);
        }
    return true;
}

void canvas_draw_line(bp_image *canvas, bp_point from, bp_point to, double radius, bp_color color) {
    segment line = {from, to};
    index_range rows = segment_rows(line, radius, canvas->height);
    for (int y = rows.first; y <= rows.last; y++) {
        index_range columns = segment_columns(line, y, radius, canvas->width);
        for (int x = columns.first; x <= columns.last; x++)
            if (sqrt(segment_squared_distance(line, (bp_point){x + 0.5, y + 0.5})) <= radius)
                image_set_rgb(canvas, x, y, color);
    }
}
