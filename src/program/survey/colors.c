#include "survey/colors.h"

#include "base/error.h"
#include "base/hash_table.h"
#include "image/color.h"
#include "image/pixels.h"

enum {
    FAINT = 8 * 8, /* squared; a smaller step between neighbours is noise */
    ON_BLEND = 16 * 16,
    FEWEST_SOFT_COLORS = 3,
    RASTER_GRAYS = 24,
    MOST_LOOSE_COLORS = 12 /* that lie in no flat patches, and still get a layer each */
};

/* Of a colour's pixels. In a random scatter, half lie between two others. */
#define SOFT_SHARE 0.8
#define FLAT_SHARE 0.6 /* that the four commonest colours have of a drawn map */

bp_color nearest_color(const bp_image *image, int x, int y) {
    return bp_image_color(image, CLAMP(x, 0, image->width - 1), CLAMP(y, 0, image->height - 1));
}

/* Whether the pixel is one of 2 x 2 with one colour. */
static bool is_in_patch(const bp_image *image, int x, int y, bp_color color) {
    for (int corner = 0; corner < 4; corner++) {
        int other_x = x + corner % 2 * 2 - 1, other_y = y + corner / 2 * 2 - 1;
        if (nearest_color(image, other_x, y) == color &&
            nearest_color(image, x, other_y) == color &&
            nearest_color(image, other_x, other_y) == color)
            return true;
    }
    return false;
}

/* Whether a colour is a mix of its neighbours on two sides, or differs from one only faintly. */
static bool is_soft_between(bp_color color, bp_color before, bp_color after) {
    if (color == BP_TRANSPARENT || before == BP_TRANSPARENT || after == BP_TRANSPARENT)
        return false;
    rgb here = color_split(color), a = color_split(before), b = color_split(after);
    return (before != color && rgb_gap(here, a) <= FAINT) ||
           (after != color && rgb_gap(here, b) <= FAINT) ||
           (rgb_dot(rgb_minus(here, a), rgb_minus(b, here)) > 0 &&
            rgb_gap_to_blend(here, a, b) <= ON_BLEND);
}

/* A colour's pixels that lie outside patches, and those of them that are soft. */
typedef struct {
    uint32_t loose, soft;
} loose_pixels;

static bool is_soft(const bp_image *image, int x, int y, bp_color color) {
    return is_soft_between(color, nearest_color(image, x - 1, y), nearest_color(image, x + 1, y)) ||
           is_soft_between(color, nearest_color(image, x, y - 1), nearest_color(image, x, y + 1));
}

/* Anti-aliasing and lossy compression make colours that lie only on the edges of others. `ranks`
 * gives each colour's place in the survey. */
static bool has_soft_edges(color_survey *colors, const bp_image *image, const hash_table *ranks) {
    loose_pixels found[MOST_SURVEYED] = {0};
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            bp_color color = bp_image_color(image, x, y);
            int rank = is_in_patch(image, x, y, color) ? NOT_FOUND : hash_table_find(ranks, color);
            if (rank == NOT_FOUND)
                continue;
            found[rank].loose++;
            found[rank].soft += is_soft(image, x, y, color);
        }
    size_t soft = 0, solid = 0;
    for (size_t i = 0; i < colors->count; i++) {
        soft += found[i].soft >= SOFT_SHARE * colors->top[i].pixels;
        colors->solid[i] = found[i].loose <= colors->top[i].pixels / 2;
        solid += colors->solid[i];
    }
    return colors->distinct > colors->count ||
           (colors->count > BP_MAX_LAYERS && solid < colors->count / 2) ||
           (soft >= FEWEST_SOFT_COLORS && soft >= colors->count / 3);
}

/* Returns whether every pixel that is not transparent is grey. */
static bool measure_grays(color_survey *colors, const bp_image *image) {
    bool stored = image_is_gray16(image);
    bool seen[UINT16_MAX + 1] = {false};
    colors->grays.low = UINT16_MAX;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            bp_color color = bp_image_color(image, x, y);
            if (color == BP_TRANSPARENT)
                continue;
            if (color != (color & 255) * GRAY_STEP)
                return false;
            int gray = stored ? (int)bp_image_value(image, x, y) : (int)(color & 255);
            colors->grays.sixteen_bit |= stored && gray % 257 != 0;
            colors->grays.low = MIN(colors->grays.low, gray);
            colors->grays.high = MAX(colors->grays.high, gray);
            colors->grays.distinct += !seen[gray];
            seen[gray] = true;
        }
    return true;
}

static bool is_raster(color_survey *colors, const bp_image *image) {
    double commonest = 0;
    for (size_t i = 0; i < MIN(colors->count, 4); i++)
        commonest += colors->top[i].pixels / colors->pixels;
    return measure_grays(colors, image) &&
           (colors->grays.sixteen_bit ||
            (colors->distinct >= RASTER_GRAYS && commonest < FLAT_SHARE));
}

/* Flat ground, with a little ink in many colours. */
static bool looks_labelled(const color_survey *colors) {
    size_t loose_colors = 0;
    double loose_share = 0;
    for (size_t i = 0; i < colors->count; i++) {
        loose_colors += !colors->solid[i];
        loose_share += colors->solid[i] ? 0 : colors->top[i].pixels / colors->pixels;
    }
    return loose_colors > MOST_LOOSE_COLORS && loose_share < 1 - FLAT_SHARE;
}

bool survey_colors(color_survey *colors, const bp_image *image, bp_error *error) {
    *colors = (color_survey){.pixels = (double)image->width * image->height};
    if (!bp_image_count_colors(image, colors->top, MOST_SURVEYED, &colors->distinct, error))
        return false;
    colors->count = MIN(colors->distinct, MOST_SURVEYED);
    /* It may also be among the colours that were too rare to list. */
    colors->may_be_transparent = colors->distinct > colors->count && image->format != BP_PIXELS_RGB;
    for (size_t i = 0; i < colors->count; i++)
        colors->may_be_transparent |= colors->top[i].color == BP_TRANSPARENT;
    if (image_alpha(image, 0))
        for (size_t i = 0; i < image_pixel_count(image); i++)
            colors->part_transparent += *image_alpha(image, i) % UINT8_MAX != 0;
    hash_table ranks = {0};
    bool ok = true;
    for (size_t i = 0; i < colors->count; i++)
        ok = ok && hash_table_add(&ranks, colors->top[i].color, (int)i);
    if (is_raster(colors, image))
        colors->look = LOOKS_LIKE_RASTER;
    else if (has_soft_edges(colors, image, &ranks))
        colors->look = LOOKS_SOFT;
    else
        colors->look = looks_labelled(colors) ? LOOKS_LABELLED : LOOKS_FLAT;
    hash_table_free(&ranks);
    return ok || FAIL_MEMORY(error);
}

static bool is_walkable(const bp_settings *settings, uint8_t layer) {
    return layer < settings->layer_count && settings->layers[layer].ground.walkable;
}

/* Counts, along one row or column, the cells in runs that fill under half of the blur's square.
 * Walls are left out of the blur's mean, so a run between two of them is safe. */
static void count_thin_runs(const uint8_t *line, size_t step, size_t count,
                            const bp_settings *settings, int radius, size_t *cells,
                            size_t *thin_cells) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && line[end * step] == line[first * step])
            end++;
        cells[line[first * step]] += end - first;
        if (end - first <= (size_t)radius && first > 0 && end < count &&
            (is_walkable(settings, line[(first - 1) * step]) ||
             is_walkable(settings, line[end * step])))
            thin_cells[line[first * step]] += end - first;
    }
}

void find_thin_layers(const bp_grid *grid, const bp_settings *settings, int radius, size_t stride,
                      bool thin[BP_MAX_LAYERS]) {
    const uint8_t *layers = bp_grid_layers(grid);
    size_t width = bp_grid_describe(grid)->width, height = bp_grid_describe(grid)->height;
    size_t cells[BP_UNKNOWN_LAYER + 1] = {0}, thin_cells[BP_UNKNOWN_LAYER + 1] = {0};
    for (size_t y = 0; y < height; y += stride)
        count_thin_runs(layers + y * width, 1, width, settings, radius, cells, thin_cells);
    for (size_t x = 0; x < width; x += stride)
        count_thin_runs(layers + x, width, height, settings, radius, cells, thin_cells);
    for (size_t i = 0; i < settings->layer_count; i++)
        thin[i] = settings->layers[i].ground.walkable &&
                  settings->layers[i].ground.centering == 0 && thin_cells[i] > cells[i] / 6;
}
