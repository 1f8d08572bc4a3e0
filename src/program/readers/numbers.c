#include "readers/numbers.h"

#include "base/error.h"
#include "image/color.h"

#include <math.h>

#define VOID_GAP 500     /* no real height is this far from all others */
#define HUGE_HEIGHT 1e30 /* the extreme of a float, or near it */

static bool is_within(bp_range range, double number) {
    return number >= range.low && number <= range.high;
}

bool pixel_is_in_range(const bp_image *image, int x, int y, bp_range range) {
    if (image_is_one_band(image))
        return is_within(range_in_image(image, range), bp_image_value(image, x, y));
    bp_color color = bp_image_color(image, x, y);
    rgb channels = color_split(color);
    return color != BP_TRANSPARENT && is_within(range, channels.r) &&
           is_within(range, channels.g) && is_within(range, channels.b);
}

/* An opaque image gets room for alpha after each pixel's own bytes. */
static bool add_alpha(bp_image *image, bp_error *error) {
    bp_image wider;
    if (!bp_image_create(&wider, image->width, image->height,
                         image->format == BP_PIXELS_RGB ? BP_PIXELS_RGBA : BP_PIXELS_GRAY_ALPHA16,
                         error))
        return false;
    size_t size = bp_pixel_size(image->format), count = image_pixel_count(image);
    memset(wider.pixels, UINT8_MAX, 4 * count);
    for (size_t i = 0; i < count; i++)
        memcpy(wider.pixels + 4 * i, image->pixels + size * i, size);
    bp_image_free(image);
    *image = wider;
    return true;
}

bool hide_numbers(map_file *map, bp_range range, bp_error *error) {
    bp_image *image = &map->image;
    map_facts rounded = {0};
    facts_state_no_data(&rounded, range.low,
                        range.low != floor(range.low) || fabs(range.low) > 1e15);
    if (range.low == range.high)
        range = rounded.no_data;
    map->facts.has_no_data = true;
    for (size_t i = 0; image_has_palette(image) && i < COUNT_OF(image->palette); i++)
        image->palette[i] = is_within(range, (double)i) ? BP_TRANSPARENT : image->palette[i];
    if ((image->format == BP_PIXELS_RGB || image->format == BP_PIXELS_GRAY16) &&
        !add_alpha(image, error))
        return false;
    for (int y = 0; !image_has_palette(image) && y < image->height; y++)
        for (int x = 0; x < image->width; x++)
            if (pixel_is_in_range(image, x, y, range))
                image_hide_pixel(image, (size_t)y * image->width + x);
    return true;
}

bool ignore_alpha(map_file *map, bp_error *error) {
    bp_image *image = &map->image;
    for (size_t i = 0; i < COUNT_OF(image->palette); i++)
        image->palette[i] &= BP_TRANSPARENT - 1;
    for (size_t i = 0; image_has_alpha(image) && i < image_pixel_count(image); i++)
        *image_alpha(image, i) = UINT8_MAX;
    return !map->facts.states_no_data || hide_numbers(map, map->facts.no_data, error);
}

static bool is_named_alone(double number, const bp_layer *layers, size_t layer_count) {
    for (const bp_layer *layer = layers; layer != layers + layer_count; layer++)
        for (size_t i = 0; i < layer->value.count; i++)
            if (layer->value.items[i].low == number && layer->value.items[i].high == number)
                return true;
    return false;
}

/* The flags are the top four of 32 bits, and the number may be written with a sign. */
void strip_tile_flags(map_file *map, const bp_layer *layers, size_t layer_count) {
    enum { FIRST_FLAG = 1 << 28 };
    if (!map->is_made_of_tiles || map->image.format != BP_PIXELS_FLOAT64)
        return;
    double *numbers = (double *)map->image.pixels;
    for (size_t i = 0; i < image_pixel_count(&map->image); i++) {
        double number = numbers[i];
        bool has_flags = fabs(number) >= FIRST_FLAG && number >= INT32_MIN &&
                         number <= UINT32_MAX && number == floor(number);
        if (has_flags && !is_named_alone(number, layers, layer_count))
            numbers[i] = (uint32_t)(int64_t)number % FIRST_FLAG;
    }
}

void show_greys(map_file *map) {
    size_t size = bp_pixel_size(map->image.format), count = image_pixel_count(&map->image);
    for (uint8_t *at = map->image.pixels; map->zero_is_white && count > 0; count--, at += size) {
        unsigned grey = (unsigned)map->white - (at[0] << 8 | at[1]);
        at[0] = (uint8_t)(grey >> 8);
        at[1] = (uint8_t)grey;
    }
    map->zero_is_white = false;
}

/* Floats sort as these integers do, whose extremes compilers find in vectors. Twice is no change.
 */
static int32_t sortable(int32_t bits) {
    return bits ^ (bits >> 31 & INT32_MAX);
}

static bp_range float_extremes(const float *numbers, size_t count, bp_range bounds) {
    float low = (float)bounds.low, high = (float)bounds.high, found[] = {INFINITY, -INFINITY};
    int32_t ends[2];
    memcpy(ends, found, sizeof ends);
    int32_t least = sortable(ends[0]), most = sortable(ends[1]);
    for (size_t i = 0; i < count; i++) {
        int32_t bits, counts = -((numbers[i] > low) & (numbers[i] < high));
        memcpy(&bits, &numbers[i], sizeof bits);
        int32_t as_low = (sortable(bits) & counts) | (INT32_MAX & ~counts);
        int32_t as_high = (sortable(bits) & counts) | (INT32_MIN & ~counts);
        least = MIN(least, as_low);
        most = MAX(most, as_high);
    }
    memcpy(found, (int32_t[]){sortable(least), sortable(most)}, sizeof found);
    return (bp_range){found[0], found[1]};
}

/* The least and greatest of an image's numbers that lie strictly inside a range. */
static bp_range extremes_inside(const bp_image *image, bp_range bounds) {
    bp_range found = {INFINITY, -INFINITY};
    if (image->format == BP_PIXELS_FLOAT32) /* the usual case, and often a large one */
        return float_extremes((const float *)image->pixels, image_pixel_count(image), bounds);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            double number = bp_image_value(image, x, y);
            if (number > bounds.low && number < bounds.high)
                found = (bp_range){MIN(found.low, number), MAX(found.high, number)};
        }
    return found;
}

/* A picture's heights often reach the top of their range on purpose. */
static bool is_void_mark(double number, bool in_picture) {
    static const double MARKS[] = {-999,   -9999,     -99999,    -999999,   -32767,
                                   -32768, INT32_MIN, INT32_MAX, INT16_MAX, UINT16_MAX};
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (number == MARKS[i])
            return number < 0 || !in_picture;
    return isfinite(number) && fabs(number) >= HUGE_HEIGHT;
}

bp_range find_voids(const map_file *map) {
    const bp_image *image = &map->image;
    bp_range voids = {NAN, NAN};
    if (!image_has_floats(image) && !image_is_gray16(image))
        return voids;
    bp_range all = extremes_inside(image, (bp_range){-INFINITY, INFINITY});
    bool in_picture = !map->facts.is_georeferenced && !image_has_floats(image);
    for (double mark = all.low;
         mark < 0 && is_void_mark(mark, in_picture);) { /* there may be several */
        double next = extremes_inside(image, (bp_range){mark, INFINITY}).low;
        if (next > mark + VOID_GAP)
            voids = (bp_range){all.low, mark};
        mark = next;
    }
    if (isnan(voids.low) && all.high > 0 && is_void_mark(all.high, in_picture) &&
        extremes_inside(image, (bp_range){-INFINITY, all.high}).high < all.high - VOID_GAP)
        return (bp_range){all.high, all.high};
    return voids;
}

double share_of_zeros(const bp_image *image) {
    size_t zeros = 0, numbers = 0, count = image_pixel_count(image);
    const float *floats = image->format == BP_PIXELS_FLOAT32 ? (const float *)image->pixels : NULL;
    for (size_t i = 0; floats && i < count; i++) {
        zeros += floats[i] == 0;
        numbers += !isnan(floats[i]);
    }
    for (int y = 0; !floats && y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            double number = bp_image_value(image, x, y);
            zeros += number == 0;
            numbers += !isnan(number);
        }
    return (double)zeros / (double)MAX(numbers, 1);
}
