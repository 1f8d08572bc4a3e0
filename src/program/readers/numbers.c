#include "readers/numbers.h"

#include "base/error.h"
#include "image/color.h"

#include <math.h>

#define VOID_MARK (-9999)
#define LOWEST_HEIGHT (-12000) /* in metres; the deepest trench is 11,000 */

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
    if (image_has_palette(image))
        for (size_t i = 0; i < COUNT_OF(image->palette); i++)
            image->palette[i] = is_within(range, (double)i) ? BP_TRANSPARENT : image->palette[i];
    if ((image->format == BP_PIXELS_RGB || image->format == BP_PIXELS_GRAY16) &&
        !add_alpha(image, error))
        return false;
    if (!image_has_palette(image))
        for (int y = 0; y < image->height; y++)
            for (int x = 0; x < image->width; x++)
                if (pixel_is_in_range(image, x, y, range))
                    image_hide_pixel(image, (size_t)y * image->width + x);
    return true;
}

bool ignore_alpha(map_file *map, bp_error *error) {
    bp_image *image = &map->image;
    for (size_t i = 0; i < COUNT_OF(image->palette); i++)
        image->palette[i] &= BP_TRANSPARENT - 1;
    if (image_has_alpha(image))
        for (size_t i = 0; i < image_pixel_count(image); i++)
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
    if (map->zero_is_white)
        for (uint8_t *at = map->image.pixels; count > 0; count--, at += size) {
            unsigned grey = (unsigned)map->white - (at[0] << 8 | at[1]);
            at[0] = (uint8_t)(grey >> 8);
            at[1] = (uint8_t)grey;
        }
    map->zero_is_white = false;
}

INLINE bool is_void(double number, double scale, double offset) {
    return (number == VOID_MARK) | (number * scale + offset < LOWEST_HEIGHT);
}

bool hide_voids(map_file *map, double scale, double offset) {
    float *floats = (float *)map->image.pixels;
    double *doubles = (double *)map->image.pixels;
    size_t count = image_pixel_count(&map->image);
    int found = 0;
    if (map->image.format == BP_PIXELS_FLOAT32)
        for (size_t i = 0; i < count; i++) {
            found |= is_void(floats[i], scale, offset);
            floats[i] = is_void(floats[i], scale, offset) ? NAN : floats[i];
        }
    if (map->image.format == BP_PIXELS_FLOAT64)
        for (size_t i = 0; i < count; i++) {
            found |= is_void(doubles[i], scale, offset);
            doubles[i] = is_void(doubles[i], scale, offset) ? NAN : doubles[i];
        }
    return found;
}

bool rescale_numbers(map_file *map, double scale, double offset, bp_error *error) {
    bp_image *stored = &map->image, scaled = *stored;
    if (!image_is_one_band(stored))
        return FAIL(error, "has colours, where one band of numbers is needed; pick one with "
                           "`gdal_translate -b 1 IN OUT.tif`");
    if (!image_has_floats(stored) &&
        !bp_image_create(&scaled, stored->width, stored->height, BP_PIXELS_FLOAT32, error))
        return false;
    size_t at = 0;
    for (int y = 0; y < scaled.height; y++)
        for (int x = 0; x < scaled.width; x++, at++) {
            double number = bp_image_value(stored, x, y) * scale + offset;
            if (scaled.format == BP_PIXELS_FLOAT32)
                ((float *)scaled.pixels)[at] = (float)number;
            else
                ((double *)scaled.pixels)[at] = number;
        }
    if (scaled.pixels != stored->pixels)
        bp_image_free(stored);
    *stored = scaled;
    map->zero_is_white = false;
    return true;
}

bool edge_holds(const bp_image *image, double number) {
    for (int y = 0; y < image->height; y++) {
        bool is_edge = y == 0 || y == image->height - 1;
        for (int x = 0; x < image->width; x += is_edge ? 1 : MAX(image->width - 1, 1))
            if (bp_image_value(image, x, y) == number)
                return true;
    }
    return false;
}
