/* The map is washed out, and the busier a cell is, the darker and the thicker it is drawn. */
#include "image/pixels.h"
#include "pictures/backdrop.h"
#include "pictures/canvas.h"
#include "writers/png_file.h"

#include <math.h>

enum { PAPER = 0xffffff, WASH = 55 /* in hundredths */ };
enum { SCALE_HEIGHT = 16 }; /* in dots */

/* The lowest band has most of the cells, and must not outshine the others. */
static bp_color traffic_color(color_scale scale, int band) {
    return blend(band_color(scale, band), PAPER, band == 0 && scale.count > 2 ? WASH : 0, 100);
}

static void draw_cells(bp_image *canvas, const uint32_t *counts, const run_facts *run,
                       color_scale scale, int band) {
    overlay_scale style = overlay_scale_of(run->image);
    bp_color color = traffic_color(scale, band);
    double radius = 1.6 * style.dot * (0.5 + 3.0 * band / scale.count);
    const uint32_t *count = counts;
    for (int y = 0; y < run->grid->height; y++)
        for (int x = 0; x < run->grid->width; x++, count++) {
            if (*count <= band * scale.width || *count > (band + 1) * scale.width)
                continue;
            bp_point first = cell_on_canvas(run, style.zoom, x, y);
            bp_point last = cell_on_canvas(run, style.zoom, x + 1, y + 1);
            bp_point middle = {(first.x + last.x) / 2, (first.y + last.y) / 2};
            fill_box(canvas, first, last, color);
            canvas_draw_line(canvas, middle, middle, radius, color);
        }
}

/* Each band has its highest count under its right end. */
static void draw_scale(bp_image *canvas, color_scale scale, int top, double dot) {
    double width = (double)canvas->width / MAX(scale.count, MOST_BANDS / 2);
    for (int band = 0; band < scale.count; band++) {
        fill_box(canvas, (bp_point){band * width, top + 2 * dot},
                 (bp_point){(band + 1) * width, top + 7 * dot}, traffic_color(scale, band));
        draw_number(canvas, (size_t)((band + 1) * scale.width),
                    (bp_point){floor((band + 1) * width), top + 11.5 * dot}, 1, dot);
    }
}

static void draw_traffic(bp_image *canvas, const bp_image *map, const uint32_t *counts,
                         const run_facts *run, color_scale scale, int dot) {
    for (int y = 0; y < map->height; y++)
        for (int x = 0; x < map->width; x++)
            image_set_rgb(canvas, x, y, blend(bp_image_color(map, x, y), PAPER, WASH, 100));
    for (int band = 0; band < scale.count; band++)
        draw_cells(canvas, counts, run, scale, band);
    fill_box(canvas, (bp_point){0, map->height}, (bp_point){canvas->width, canvas->height}, PAPER);
    draw_scale(canvas, scale, map->height, dot);
}

bool write_traffic_png(output_file *file, const uint32_t *counts, uint32_t most,
                       const run_facts *run, bp_error *error) {
    bp_image map, canvas = {0};
    if (!render_map(run, overlay_scale_of(run->image).zoom, &map))
        return FAIL_MEMORY(error);
    int dot = MAX(map.width / 300, 1);
    /* The largest maps lose their scale. */
    int most_rows = MIN(BP_MAX_SIDE, BP_MAX_PIXELS / map.width);
    bool ok = bp_image_create(&canvas, map.width, MIN(map.height + SCALE_HEIGHT * dot, most_rows),
                              BP_PIXELS_RGB, error);
    if (ok)
        draw_traffic(&canvas, &map, counts, run, scale_between(0, most, 1), dot);
    bp_image_free(&map);
    ok = ok && write_png(file, &canvas, run->threads, error);
    bp_image_free(&canvas);
    return ok;
}
