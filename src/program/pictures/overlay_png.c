#include "coordinates/segment.h"
#include "image/pixels.h"
#include "pictures/backdrop.h"
#include "pictures/canvas.h"
#include "writers/png_file.h"

#include <math.h>

enum { NO_INK = 0x010101 }; /* nothing is drawn in this colour */

/* `done` is the length of the line before this piece. Returns that with it. */
static double draw_dashes(const pen *self, bp_point from, bp_point to, double done, double radius,
                          bp_color color) {
    double length = segment_length((segment){from, to});
    double period = (DASH + DASH_GAP) * self->dot;
    for (int64_t dash = (int64_t)(done / period); (double)dash * period < done + length; dash++) {
        double start = (double)dash * period - done, end = start + DASH * self->dot;
        if (end > 0 && length > 0)
            canvas_draw_line(self->surface, point_between(from, to, fmax(start / length, 0)),
                             point_between(from, to, fmin(end / length, 1)), radius, color);
    }
    return done + length;
}

static bp_point zoomed(const pen *self, bp_point point) {
    return (bp_point){point.x * self->zoom, point.y * self->zoom};
}

static void paint_line(const pen *self, bp_points points, double radius, bp_color color,
                       bool is_dashed) {
    double done = 0;
    for (size_t i = 1; i < points.count; i++) {
        bp_point from = zoomed(self, points.items[i - 1]), to = zoomed(self, points.items[i]);
        if (is_dashed)
            done = draw_dashes(self, from, to, done, radius, color);
        else
            canvas_draw_line(self->surface, from, to, radius, color);
    }
}

static void paint_number(const pen *self, bp_point middle, size_t number) {
    draw_number(self->surface, number, zoomed(self, middle), 0.5, round(2 * self->dot));
}

static void draw_figures(bp_image *canvas, const overlay *picture, bool standing_out) {
    const drawing *sheet = &picture->sheet;
    overlay_scale scale = overlay_scale_of(picture->run->image);
    pen ink = {.line = paint_line,
               .number = paint_number,
               .surface = canvas,
               .zoom = scale.zoom,
               .dot = scale.dot};
    for (size_t i = 0; i < sheet->figures.count; i++)
        if (stands_out(&sheet->figures.items[i]) == standing_out)
            draw_strokes(&ink, sheet, &sheet->figures.items[i]);
    for (size_t i = 0; i < sheet->figures.count; i++)
        if (stands_out(&sheet->figures.items[i]) == standing_out)
            draw_marks(&ink, sheet, &sheet->figures.items[i]);
}

bool overlay_flatten(overlay *picture) {
    const bp_image *image = picture->run->image;
    int zoom = overlay_scale_of(image).zoom;
    for (size_t i = 0; i < picture->sheet.figures.count; i++) {
        bp_image *ink = &picture->inks[stands_out(&picture->sheet.figures.items[i])];
        if (ink->pixels)
            continue;
        if (!bp_image_create(ink, image->width * zoom, image->height * zoom, BP_PIXELS_RGB,
                             &(bp_error){0}))
            return false;
        memset(ink->pixels, NO_INK & 255, image_pixel_count(ink) * bp_pixel_size(ink->format));
    }
    draw_figures(&picture->inks[0], picture, false);
    draw_figures(&picture->inks[1], picture, true);
    drawing_clear(&picture->sheet);
    return true;
}

void put_overlay_png(buffer *out, const overlay *picture) {
    bp_image canvas;
    if (!render_backdrop(picture, &canvas)) {
        out->failed = true;
        return;
    }
    for (const bp_image *ink = picture->inks; ink < picture->inks + 2; ink++) {
        for (int y = 0; y < ink->height; y++)
            for (int x = 0; x < ink->width; x++)
                if (bp_image_color(ink, x, y) != NO_INK)
                    image_set_rgb(&canvas, x, y, bp_image_color(ink, x, y));
        draw_figures(&canvas, picture, ink > picture->inks);
    }
    put_png(out, &canvas, picture->run->threads);
    bp_image_free(&canvas);
}
