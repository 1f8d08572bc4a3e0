/* What both halves need to know of a bp_image's formats. */
#ifndef IMAGE_PIXELS_H
#define IMAGE_PIXELS_H

#include "blurpath.h"

#include <math.h>

static inline size_t image_pixel_count(const bp_image *image) {
    return (size_t)image->width * image->height;
}

static inline bool image_is_one_band(const bp_image *image) {
    return image->format != BP_PIXELS_RGB && image->format != BP_PIXELS_RGBA;
}

static inline bool image_has_palette(const bp_image *image) {
    return image->format == BP_PIXELS_INDEXED || image->format == BP_PIXELS_INDEXED_ALPHA;
}

static inline bool image_is_gray16(const bp_image *image) {
    return image->format == BP_PIXELS_GRAY16 || image->format == BP_PIXELS_GRAY_ALPHA16;
}

static inline bool image_has_floats(const bp_image *image) {
    return image->format == BP_PIXELS_FLOAT32 || image->format == BP_PIXELS_FLOAT64;
}

static inline bool image_has_alpha(const bp_image *image) {
    return image->format == BP_PIXELS_RGBA || image->format == BP_PIXELS_GRAY_ALPHA16 ||
           image->format == BP_PIXELS_INDEXED_ALPHA;
}

/* The byte of alpha of the pixel with an index; NULL if the format has none. */
static inline uint8_t *image_alpha(const bp_image *image, size_t index) {
    return image->format == BP_PIXELS_RGBA            ? image->pixels + 4 * index + 3
           : image->format == BP_PIXELS_GRAY_ALPHA16  ? image->pixels + 4 * index + 2
           : image->format == BP_PIXELS_INDEXED_ALPHA ? image->pixels + 2 * index + 1
                                                      : NULL;
}

/* The image has floats or alpha. */
static inline void image_hide_pixel(bp_image *image, size_t index) {
    void *pixels = image->pixels;
    size_t size = bp_pixel_size(image->format);
    if (image->format == BP_PIXELS_FLOAT32)
        ((float *)pixels)[index] = NAN;
    else if (image->format == BP_PIXELS_FLOAT64)
        ((double *)pixels)[index] = NAN;
    else
        image->pixels[size * index + size - 1 - image_is_gray16(image)] = 0;
}

/* In an image of floats, 0.1 means the float that is nearest to it. */
static inline bp_range range_in_image(const bp_image *image, bp_range range) {
    if (image->format != BP_PIXELS_FLOAT32)
        return range;
    return (bp_range){isfinite((float)range.low) ? (float)range.low : range.low,
                      isfinite((float)range.high) ? (float)range.high : range.high};
}

/* The image is BP_PIXELS_RGB. */
static inline void image_set_rgb(bp_image *image, int x, int y, bp_color color) {
    uint8_t *at = image->pixels + ((size_t)y * image->width + x) * 3;
    at[0] = (uint8_t)(color >> 16);
    at[1] = (uint8_t)(color >> 8);
    at[2] = (uint8_t)color;
}

#endif
