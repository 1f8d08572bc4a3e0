#include "results/backdrop.h"

#include "base/color.h"
#include "raster/number_survey.h"

#include <math.h>

enum { MOST_BANDS = 12, BAND_OPACITY = 80 /* in hundredths */ };

cost_scale scale_of_costs(const overlay *picture) {
    double dearest = 0;
    if (!picture->costs)
        return (cost_scale){0};
    for (size_t i = 0; i < (size_t)picture->grid->width * picture->grid->height; i++)
        dearest = MAX(dearest, picture->costs[i]);
    int64_t width = 1; /* in thousandths: 1, 2, 5, 10 and so on */
    for (int i = 0; (double)width / BP_COST_SCALE * MOST_BANDS < dearest; i++)
        width = i % 3 == 1 ? width / 2 * 5 : width * 2;
    cost_scale scale = {(double)width / BP_COST_SCALE};
    scale.count = (int)MAX(ceil(dearest / scale.width), 1);
    return scale;
}

static int mix(int from, int to, int share, int whole) {
    return (from * (whole - share) + to * share + whole / 2) / whole;
}

static bp_color blend(bp_color from, bp_color to, int share, int whole) {
    rgb a = color_split(from), b = color_split(to);
    return (bp_color)(mix(a.r, b.r, share, whole) << 16 | mix(a.g, b.g, share, whole) << 8 |
                      mix(a.b, b.b, share, whole));
}

/* From van der Walt and Smith's viridis. It darkens steadily, so it reads under any kind of colour
 * blindness. */
bp_color band_color(cost_scale scale, int band) {
    static const bp_color STOPS[] = {0xfde725, 0x5ec962, 0x21918c, 0x3b528b, 0x440154, 0x440154};
    int last = MAX(scale.count - 1, 1), along = band * 4;
    return blend(STOPS[along / last], STOPS[along / last + 1], along % last, last);
}

/* The last entry of the palette is for no-data. */
static bool stretch(const bp_image *image, bp_range range, bp_image *greys) {
    bp_error error;
    if (!bp_image_create(greys, image->width, image->height, BP_PIXELS_INDEXED, &error))
        return false;
    for (int i = 0; i <= UINT8_MAX; i++)
        greys->palette[i] =
            i < UINT8_MAX ? (bp_color)mix(0, 255, i, 254) * 0x010101 : BP_TRANSPARENT;
    uint8_t *out = greys->pixels;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            double share = (bp_image_value(image, x, y) / 2 - range.low / 2) /
                           (range.high / 2 - range.low / 2);
            *out++ = isfinite(share) ? (uint8_t)(share * 254 + 0.5) : UINT8_MAX;
        }
    return true;
}

static bool render_map(const bp_image *image, int zoom, bp_image *canvas) {
    bp_range range = image_is_plain_numbers(image) ? survey_numbers(image).range : (bp_range){0, 0};
    bp_image greys = {0};
    bp_error error;
    bool ok = (!(range.low < range.high) || stretch(image, range, &greys)) &&
              bp_render_canvas(greys.pixels ? &greys : image, zoom, canvas, &error);
    bp_image_free(&greys);
    return ok;
}

/* Where a corner of the grid lies on the canvas. */
static bp_point on_canvas(const overlay *picture, int zoom, int column, int row) {
    const bp_grid_info *grid = picture->grid;
    bp_point at = {grid->corner.x + column * grid->step.x, grid->corner.y + row * grid->step.y};
    at = picture->config->settings.world ? bp_map_to_image(picture->map, at) : at;
    return (bp_point){at.x * zoom, at.y * zoom};
}

/* The map turns grey, so that a colour means nothing but a cost. */
static void tint(uint8_t *pixel, const bp_color *color) {
    int grey = (pixel[0] + 2 * pixel[1] + pixel[2]) / 4;
    for (int i = 0; i < 3; i++)
        pixel[i] =
            (uint8_t)(color ? mix(grey, (int)(*color >> (16 - 8 * i) & 255), BAND_OPACITY, 100)
                            : grey);
}

static void paint_costs(const overlay *picture, int zoom, bp_image *canvas) {
    int width = picture->grid->width, height = picture->grid->height;
    bp_point first = on_canvas(picture, zoom, 0, 0), last = on_canvas(picture, zoom, width, height);
    cost_scale scale = scale_of_costs(picture);
    bp_color colors[MOST_BANDS + 1];
    for (int band = 0; band < scale.count; band++)
        colors[band] = band_color(scale, band);
    for (int y = 0; y < canvas->height; y++) {
        double row = (y + 0.5 - first.y) / (last.y - first.y) * height;
        for (int x = 0; x < canvas->width; x++) {
            double column = (x + 0.5 - first.x) / (last.x - first.x) * width;
            bool on_grid = row >= 0 && row < height && column >= 0 && column < width;
            double cost = on_grid ? picture->costs[(size_t)row * width + (size_t)column] : -1;
            tint(canvas->pixels + ((size_t)y * canvas->width + x) * 3,
                 cost < 0 ? NULL : &colors[MIN((int)(cost / scale.width), scale.count - 1)]);
        }
    }
}

bool render_backdrop(const overlay *picture, int zoom, bp_image *canvas) {
    *canvas = (bp_image){0};
    if (!render_map(picture->image, zoom, canvas))
        return false;
    if (picture->costs)
        paint_costs(picture, zoom, canvas);
    return true;
}
