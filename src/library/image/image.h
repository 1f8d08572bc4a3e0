/* Reading the pixels of a bp_image, whatever its format. */
#ifndef IMAGE_IMAGE_H
#define IMAGE_IMAGE_H

#include "base/common.h"
#include "blurpath.h"
#include "image/color.h"
#include "image/pixels.h"

/* A pixel as stored: a bp_color, or GRAY16_FLAG with a 16-bit grey. */
typedef uint32_t pixel;
enum { GRAY16_FLAG = 1 << 25 };

/* Equal pixels side by side. Most maps are flat colour, so they are read a run at a time. */
typedef struct {
    pixel value;
    int x, y, length;
} pixel_run;

bool image_check(const bp_image *image, bp_error *error);
const uint8_t *image_address(const bp_image *image, int x, int y);
pixel image_pixel(const bp_image *image, int x, int y);

/* Steps to the next run in reading order, or returns false after the last. Start from zeros. */
bool image_next_run(const bp_image *image, pixel_run *run);

/* Each pixel's number, or its grey if it has three channels. Fails if a pixel has neither. */
bool image_to_floats(const bp_image *image, float *numbers);

static inline int gray16_to_8(int gray) {
    return (gray + 128) / 257;
}

static inline bp_color pixel_color(pixel value) {
    return value & GRAY16_FLAG ? (bp_color)gray16_to_8(value & 0xffff) * GRAY_STEP : value;
}

#endif
