#include "image/image.h"

#include "base/error.h"
#include "base/memory.h"
#include "image/band.h"

#include <math.h>
#include <string.h>

size_t bp_pixel_size(bp_pixel_format format) {
    static const uint8_t SIZES[] = {
        [BP_PIXELS_INDEXED] = 1, [BP_PIXELS_RGB] = 3,          [BP_PIXELS_RGBA] = 4,
        [BP_PIXELS_GRAY16] = 2,  [BP_PIXELS_GRAY_ALPHA16] = 4, [BP_PIXELS_FLOAT32] = 4,
        [BP_PIXELS_FLOAT64] = 8, [BP_PIXELS_INDEXED_ALPHA] = 2};
    return (size_t)format < COUNT_OF(SIZES) ? SIZES[format] : 0;
}

bool image_check(const bp_image *image, bp_error *error) {
    int width = image->width, height = image->height;
    if (bp_pixel_size(image->format) == 0 || width < 1 || height < 1)
        return FAIL(error, "the image is empty, or its pixel format is unknown");
    if (width > BP_MAX_SIDE || height > BP_MAX_SIDE || (int64_t)width * height > BP_MAX_PIXELS)
        return FAIL(error,
                    "%d x %d pixels is past the limit of %d a side and %d in all; "
                    "scale the image down or cut it up",
                    width, height, BP_MAX_SIDE, BP_MAX_PIXELS);
    return true;
}

bool bp_image_create(bp_image *image, int width, int height, bp_pixel_format format,
                     bp_error *error) {
    *image = (bp_image){.width = width, .height = height, .format = format};
    if (!image_check(image, error))
        return false;
    image->pixels = allocate_large((size_t)width * height, bp_pixel_size(format));
    return image->pixels || FAIL_MEMORY(error);
}

void bp_image_free(bp_image *image) {
    free(image->pixels);
    image->pixels = NULL;
}

const uint8_t *image_address(const bp_image *image, int x, int y) {
    return image->pixels + ((size_t)y * image->width + x) * bp_pixel_size(image->format);
}

pixel image_pixel(const bp_image *image, int x, int y) {
    const uint8_t *at = image_address(image, x, y);
    if (image_has_alpha(image) && *image_alpha(image, (size_t)y * image->width + x) < 128)
        return BP_TRANSPARENT;
    if (image_has_palette(image))
        return MIN(image->palette[*at], BP_TRANSPARENT);
    if (image_has_floats(image)) {
        double number = bp_image_value(image, x, y);
        return isnan(number) ? BP_TRANSPARENT : (pixel)(CLAMP(number, 0, 255) + 0.5) * GRAY_STEP;
    }
    if (image_is_gray16(image))
        return GRAY16_FLAG | at[0] << 8 | at[1];
    return at[0] << 16 | at[1] << 8 | at[2];
}

bp_color bp_image_color(const bp_image *image, int x, int y) {
    assert(x >= 0 && x < image->width && y >= 0 && y < image->height);
    return pixel_color(image_pixel(image, x, y));
}

double bp_image_value(const bp_image *image, int x, int y) {
    assert(x >= 0 && x < image->width && y >= 0 && y < image->height);
    if (image_has_floats(image))
        return band_at(band_of_floats(image), (size_t)y * image->width + x);
    pixel value = image_pixel(image, x, y);
    if (image_has_palette(image) && value != BP_TRANSPARENT)
        return *image_address(image, x, y);
    return value & GRAY16_FLAG ? (double)(value & 0xffff) : NAN;
}

static size_t common_prefix(const uint8_t *a, const uint8_t *b, size_t limit) {
    size_t length = 0;
    while (length + 8 <= limit && memcmp(a + length, b + length, 8) == 0)
        length += 8;
    while (length < limit && a[length] == b[length])
        length++;
    return length;
}

bool image_next_run(const bp_image *image, pixel_run *run) {
    run->x += run->length;
    if (run->x == image->width) {
        run->x = 0;
        run->y++;
        if (run->y == image->height)
            return false;
    }
    /* A run lasts as long as the bytes equal those one pixel further on. */
    unsigned size = (unsigned)bp_pixel_size(image->format);
    const uint8_t *at = image_address(image, run->x, run->y);
    size_t bytes_after = (size_t)(image->width - run->x - 1) * size;
    run->length = 1 + (int)((unsigned)common_prefix(at, at + size, bytes_after) / MAX(size, 1));
    run->value = image_pixel(image, run->x, run->y);
    return true;
}

bool image_to_floats(const bp_image *image, float *numbers) {
    bool has_channels = !image_is_one_band(image);
    for (pixel_run run = {0}; image_next_run(image, &run);) {
        bool colored = has_channels && run.value != BP_TRANSPARENT;
        if (colored && run.value != (run.value & 255) * GRAY_STEP)
            return false;
        float number =
            colored ? (float)(run.value & 255) : (float)bp_image_value(image, run.x, run.y);
        for (int i = 0; i < run.length; i++)
            *numbers++ = number;
    }
    return true;
}
