/* A number for each pixel, in the narrowest type that holds them all. */
#ifndef IMAGE_BAND_H
#define IMAGE_BAND_H

#include "base/memory.h"
#include "blurpath.h"

typedef struct {
    void *items; /* uint16_t, float or double */
    size_t item_size;
    bool is_lent;
} number_band;

static inline number_band band_of_floats(const bp_image *image) {
    return (number_band){.items = image->pixels,
                         .item_size =
                             image->format == BP_PIXELS_FLOAT32 ? sizeof(float) : sizeof(double),
                         .is_lent = true};
}

/* A copy, unless the image is lent. It has no items for lack of memory. */
static inline number_band keep_floats(const bp_image *image, bool is_lent) {
    number_band band = band_of_floats(image);
    band.is_lent = is_lent;
    band.items = is_lent
                     ? band.items
                     : duplicate(band.items, (size_t)image->width * image->height * band.item_size);
    return band;
}

static inline void band_free(number_band band) {
    free(band.is_lent ? NULL : band.items);
}

static inline double band_at(number_band band, size_t index) {
    if (band.item_size == sizeof(uint16_t))
        return ((const uint16_t *)band.items)[index];
    return band.item_size == sizeof(float) ? ((const float *)band.items)[index]
                                           : ((const double *)band.items)[index];
}

#endif
