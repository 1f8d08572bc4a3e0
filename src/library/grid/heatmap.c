/* A grid's penalties as pictures. */
#include "base/error.h"
#include "grid/grid.h"
#include "image/image.h"

#include <math.h>
#include <string.h>

enum { RED = 0xff0000, RED_SHADE = 256 };

/* A new table of the shade for each penalty: a grey, or RED_SHADE. */
static uint16_t *tabulate_shades(const bp_grid_info *info) {
    uint16_t *shades = allocate_zeroed(BLOCKED + 1, sizeof *shades);
    if (!shades)
        return NULL;
    int range = MAX(info->penalty_max - info->penalty_min, 1);
    for (int above = 0; above <= range; above++)
        shades[info->penalty_min + above] =
            (uint16_t)(255 - (2 * 255 * above + range) / (2 * range));
    shades[BLOCKED] = RED_SHADE;
    return shades;
}

static bp_color color_of(int shade) {
    return shade == RED_SHADE ? RED : (bp_color)shade * GRAY_STEP;
}

/* A shade that no cell has, whose palette entry red can take; or -1. */
static int spare_shade(const bp_grid *grid, const uint16_t *shades) {
    bool used[RED_SHADE + 1] = {[RED_SHADE] = true};
    for (int penalty = grid->info.penalty_min; penalty <= grid->info.penalty_max; penalty++)
        used[shades[penalty]] = true;
    if (!memchr(used, false, sizeof used)) { /* the range allows them all: see which do occur */
        memset(used, false, sizeof used);
        for (int y = 0; y < grid->info.height; y++)
            for (int x = 0; x < grid->info.width; x++)
                used[shades[grid_row(grid, y)[x]]] = true;
    }
    const bool *spare = memchr(used, false, sizeof used);
    return spare ? (int)(spare - used) : -1;
}

static void paint_indexed(const bp_grid *grid, uint16_t *shades, int spare, bp_image *image) {
    for (int i = 0; i < 256; i++)
        image->palette[i] = color_of(i == spare ? RED_SHADE : i);
    shades[BLOCKED] = (uint16_t)spare;
    uint8_t *restrict out = image->pixels;
    for (int y = 0, width = image->width; y < image->height; y++) {
        const uint16_t *row = grid_row(grid, y);
        for (int x = 0; x < width; x++)
            *out++ = (uint8_t)shades[row[x]];
    }
}

static void paint_rgb(const bp_grid *grid, const uint16_t *shades, bp_image *image) {
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            image_set_rgb(image, x, y, color_of(shades[grid_row(grid, y)[x]]));
}

static void paint_weights(const bp_grid *grid, bp_image *image) {
    bp_range range = {INFINITY, 0};
    for (int pass = 0; pass < 2; pass++) /* the first only finds the range */
        for (cell at = {0, 0}; at.y < image->height; at.y++)
            for (at.x = 0; at.x < image->width; at.x++) {
                double weight = grid_is_open(grid, at) ? grid_weight(grid, at) : NAN;
                range = (bp_range){fmin(range.low, weight), fmax(range.high, weight)};
                double share =
                    range.low < range.high ? (weight - range.low) / (range.high - range.low) : 0;
                image_set_rgb(image, at.x, at.y,
                              color_of(isnan(weight) ? RED_SHADE : 255 - (int)(255 * share + 0.5)));
            }
}

/* A palette makes a third of the bytes to compress, and nearly every heatmap fits one. */
bool bp_render_heatmap(const bp_grid *grid, bp_image *image, bp_error *error) {
    *image = (bp_image){0};
    if (grid_has_friction(grid)) {
        if (!bp_image_create(image, grid->info.width, grid->info.height, BP_PIXELS_RGB, error))
            return false;
        paint_weights(grid, image);
        return true;
    }
    uint16_t *shades = tabulate_shades(&grid->info);
    if (!shades)
        return FAIL_MEMORY(error);
    int spare = spare_shade(grid, shades);
    bool ok = bp_image_create(image, grid->info.width, grid->info.height,
                              spare < 0 ? BP_PIXELS_RGB : BP_PIXELS_INDEXED, error);
    if (ok && spare < 0)
        paint_rgb(grid, shades, image);
    else if (ok)
        paint_indexed(grid, shades, spare, image);
    free(shades);
    return ok;
}

bool bp_render_penalties(const bp_grid *grid, bp_image *image, bp_error *error) {
    if (!bp_image_create(image, grid->info.width, grid->info.height, BP_PIXELS_GRAY16, error))
        return false;
    uint8_t *restrict out = image->pixels;
    for (int y = 0, width = image->width; y < image->height; y++) {
        const uint16_t *row = grid_row(grid, y);
        for (int x = 0; x < width; x++) {
            *out++ = (uint8_t)(row[x] >> 8);
            *out++ = (uint8_t)row[x];
        }
    }
    return true;
}
