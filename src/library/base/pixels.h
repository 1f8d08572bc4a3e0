/* What both halves need to know of a bp_image's formats. */
#ifndef BASE_PIXELS_H
#define BASE_PIXELS_H

#include "blurpath.h"

static inline bool image_is_gray16(const bp_image *image) {
    return image->format == BP_PIXELS_GRAY16 || image->format == BP_PIXELS_GRAY_ALPHA16;
}

static inline bool image_has_floats(const bp_image *image) {
    return image->format == BP_PIXELS_FLOAT32 || image->format == BP_PIXELS_FLOAT64;
}

/* The image is BP_PIXELS_RGB. */
static inline void image_set_rgb(bp_image *image, int x, int y, bp_color color) {
    uint8_t *at = image->pixels + ((size_t)y * image->width + x) * 3;
    at[0] = (uint8_t)(color >> 16);
    at[1] = (uint8_t)(color >> 8);
    at[2] = (uint8_t)color;
}

#endif
