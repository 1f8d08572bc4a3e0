/* Similar colours are counted together, since compression scatters each one. First come the colours
 * of flat ground. Then come those of lines and small marks: of the pixels that are no mix of the
 * ground around them. The further such a colour is from all others, the fewer pixels it needs. */
#include "survey/main_colors.h"

#include "base/error.h"
#include "base/memory.h"
#include "image/color.h"

#include <string.h>

/* Squared distances between colours. */
enum {
    FLAT = 12 * 12,    /* from a pixel's neighbours, on flat ground */
    NOISE = 24 * 24,   /* within which two colours are one */
    RINGING = 40 * 40, /* by which compression may miss a mix, beside an edge */
    DISTINCT = 72 * 72,
    FARTHEST = 3 * UINT8_MAX * UINT8_MAX
};
enum { BINS = 16 * 16 * 16, SMALLEST_MARK = 4, MOST_MAIN_COLORS = 16, MOST_SOLID_COLORS = 64 };
enum { SURROUNDINGS = 5 }; /* pixels away */

#define SPECK_SHARE 0.0005

typedef struct {
    bp_color color; /* its commonest, or else its mean */
    bool is_solid;
    double pixels, flat_pixels;
    double near_pixels, near_flat_pixels; /* the same, with those of similar bins */
    double sums[3];
} color_bin;

typedef struct {
    const bp_image *image;
    const color_survey *colors;
    color_bin *bins;
    color_list *found;
    size_t ground_count; /* of those; 0 while they are sought */
} color_search;

static int brightness(rgb color) {
    return (2 * color.r + 5 * color.g + color.b) / 8;
}

static rgb tint_of(rgb color) {
    int level = brightness(color);
    return rgb_minus(color, (rgb){level, level, level});
}

/* Compression smears tints further than brightness, so the two may be mixed in different shares. */
static int gap_to_mix(rgb color, rgb a, rgb b) {
    int level = brightness(color);
    int low = MIN(brightness(a), brightness(b));
    int high = MAX(brightness(a), brightness(b));
    int excess = level - CLAMP(level, low, high);
    return rgb_gap_to_blend(tint_of(color), tint_of(a), tint_of(b)) + 3 * excess * excess;
}

/* Past the edge, and for a transparent pixel, it is the colour `otherwise`. */
static rgb color_at(const bp_image *image, int x, int y, rgb otherwise) {
    bp_color color = nearest_color(image, x, y);
    return color == BP_TRANSPARENT ? otherwise : color_split(color);
}

static size_t nearest_ground(const color_search *search, rgb color) {
    const bp_color *items = search->found->items;
    size_t best = 0;
    for (size_t i = 1; i < search->ground_count; i++)
        if (rgb_gap(color, color_split(items[i])) < rgb_gap(color, color_split(items[best])))
            best = i;
    return best;
}

/* Whether the ground around a pixel accounts for its colour. A thin dark line never reaches its own
 * colour, so any dark ground may be in the mix. */
static bool is_mix_of_ground(const color_search *search, int x, int y, rgb own) {
    const bp_color *items = search->found->items;
    bool is_near[MOST_SOLID_COLORS] = {false};
    for (int i = 0; i < 9; i++) {
        rgb other = color_at(search->image, x + (i % 3 - 1) * SURROUNDINGS,
                             y + (i / 3 - 1) * SURROUNDINGS, own);
        size_t nearest = nearest_ground(search, other);
        is_near[nearest] |= rgb_gap(other, color_split(items[nearest])) <= RINGING;
    }
    for (size_t i = 0; i < search->ground_count; i++)
        if (is_near[i])
            for (size_t k = 0; k < search->ground_count; k++) {
                rgb a = color_split(items[i]), b = color_split(items[k]);
                if (k != i && is_near[k] && gap_to_mix(own, a, b) <= RINGING)
                    return true;
                if ((k == i || color_is_dark(items[k])) &&
                    rgb_gap_to_blend(own, a, b) <= (k == i ? NOISE : FLAT))
                    return true;
            }
    return false;
}

static color_bin *bin_of(const color_search *search, bp_color color) {
    rgb c = color_split(color);
    return &search->bins[c.r / 16 * 256 + c.g / 16 * 16 + c.b / 16];
}

/* One on a soft edge does not count. */
static void count_pixel(const color_search *search, int x, int y) {
    bp_color color = bp_image_color(search->image, x, y);
    if (color == BP_TRANSPARENT)
        return;
    rgb own = color_split(color);
    bool is_flat = true;
    for (int i = 0; i < 4; i++) { /* each line through the pixel */
        int dx = i < 3 ? i - 1 : 1, dy = i < 3;
        rgb before = color_at(search->image, x - dx, y - dy, own);
        rgb after = color_at(search->image, x + dx, y + dy, own);
        int gaps[] = {rgb_gap(own, before), rgb_gap(own, after)};
        if (MIN(gaps[0], gaps[1]) > FLAT && rgb_gap_to_blend(own, before, after) <= FLAT)
            return;
        is_flat &= MAX(gaps[0], gaps[1]) <= FLAT;
    }
    if (search->ground_count > 0 &&
        (rgb_gap(own, color_split(search->found->items[nearest_ground(search, own)])) <= NOISE ||
         is_mix_of_ground(search, x, y, own)))
        return;
    color_bin *bin = bin_of(search, color);
    bin->pixels++;
    bin->flat_pixels += is_flat;
    bin->sums[0] += own.r;
    bin->sums[1] += own.g;
    bin->sums[2] += own.b;
}

static void fill_bins(const color_search *search) {
    color_bin *bins = memset(search->bins, 0, BINS * sizeof *bins);
    for (int y = 0; y < search->image->height; y++)
        for (int x = 0; x < search->image->width; x++)
            count_pixel(search, x, y);
    for (color_bin *bin = bins; bin < bins + BINS; bin++)
        if (bin->pixels > 0)
            for (int channel = 0; channel < 3; channel++)
                bin->color = bin->color << 8 | (bp_color)(bin->sums[channel] / bin->pixels + 0.5);
    for (size_t i = search->colors->count; i-- > 0;) {
        const bp_color_count *entry = &search->colors->top[i];
        color_bin *bin = bin_of(search, entry->color);
        if (entry->color != BP_TRANSPARENT && entry->pixels > bin->pixels / 8) {
            bin->color = entry->color;
            bin->is_solid = search->colors->solid[i];
        }
    }
    for (color_bin *bin = bins; bin < bins + BINS; bin++)
        if (bin->pixels > 0)
            for (const color_bin *other = bins; other < bins + BINS; other++)
                if (rgb_gap(color_split(bin->color), color_split(other->color)) <= NOISE / 2) {
                    bin->near_pixels += other->pixels;
                    bin->near_flat_pixels += other->flat_pixels;
                }
}

/* How strongly a bin asks to be the next main colour; 0 if it does not. */
static double claim_of(const color_search *search, const color_bin *bin) {
    const color_list *found = search->found;
    double speck = SPECK_SHARE * search->colors->pixels;
    rgb own = color_split(bin->color);
    int gap = FARTHEST;
    if (bin->pixels == 0 || found->count >= (bin->is_solid ? MOST_SOLID_COLORS : MOST_MAIN_COLORS))
        return 0;
    for (size_t i = 0; i < found->count; i++)
        gap = MIN(gap, rgb_gap(own, color_split(found->items[i])));
    if (gap <= NOISE)
        return 0;
    if (search->ground_count == 0)
        return bin->near_flat_pixels >= MAX(speck, bin->near_pixels / 2) ? bin->pixels : 0;

    for (size_t i = search->ground_count; i < found->count; i++) /* each line has a fringe */
        for (size_t k = 0; k < i; k++)
            if (gap_to_mix(own, color_split(found->items[i]), color_split(found->items[k])) <=
                RINGING)
                return 0;
    return bin->near_pixels >= MAX(gap >= DISTINCT ? 0 : speck, SMALLEST_MARK) ? bin->pixels * gap
                                                                               : 0;
}

static void take_claims(const color_search *search) {
    color_list *found = search->found;
    fill_bins(search);
    for (;;) {
        const color_bin *best = NULL;
        double strongest = 0;
        for (const color_bin *bin = search->bins; bin < search->bins + BINS; bin++) {
            double claim = claim_of(search, bin);
            if (claim > strongest)
                best = bin;
            strongest = MAX(strongest, claim);
        }
        if (!best)
            return;
        found->shares[found->count] = best->near_pixels / search->colors->pixels;
        found->items[found->count++] = best->color;
    }
}

bool find_main_colors(const bp_image *image, const color_survey *colors, color_list *found,
                      bp_error *error) {
    color_search search = {image, colors, allocate_zeroed(BINS, sizeof(color_bin)), found};
    if (!search.bins)
        return FAIL_MEMORY(error);
    take_claims(&search);
    if (found->count == 0) /* there is no flat ground */
        found->items[found->count++] = colors->top[colors->top[0].color == BP_TRANSPARENT].color;
    search.ground_count = found->count;
    take_claims(&search);
    free(search.bins);
    if (colors->may_be_transparent)
        found->items[found->count++] = BP_TRANSPARENT;
    return true;
}
