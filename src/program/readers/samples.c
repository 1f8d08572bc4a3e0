#include "readers/samples.h"

#include "base/error.h"
#include "image/color.h"

#include <math.h>

static bp_pixel_format choose_format(const sample_layout *layout) {
    bool clear = layout->has_alpha || layout->facts->states_no_data;
    if (layout->type != SAMPLES_WHOLE)
        return layout->type == SAMPLES_FLOAT ? BP_PIXELS_FLOAT32 : BP_PIXELS_FLOAT64;
    if (layout->channels == 3)
        return clear ? BP_PIXELS_RGBA : BP_PIXELS_RGB;
    if (layout->white > UINT8_MAX)
        return clear ? BP_PIXELS_GRAY_ALPHA16 : BP_PIXELS_GRAY16;
    return layout->has_alpha ? BP_PIXELS_INDEXED_ALPHA : BP_PIXELS_INDEXED;
}

static bool is_no_data(const sample_layout *layout, double sample) {
    return facts_mean_no_data(layout->facts, sample);
}

static uint8_t to_8_bits(double sample, double white) {
    return (uint8_t)(MIN(sample, white) * UINT8_MAX / white + 0.5);
}

static double from_half_float(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

#define KIND(kind, bits) ((kind) << 8 | (bits))
#define UNPACK(kind, stored, convert)                                                              \
    case KIND(kind, 8 * sizeof(stored)):                                                           \
        for (size_t i = 0; i < count; i++)                                                         \
            samples[i] = convert(((const stored *)row)[i]);                                        \
        break

void unpack_numbers(number_type type, const void *row, size_t count, double *samples) {
    switch (KIND(type.kind, type.bits)) {
        UNPACK(NUMBER_UNSIGNED, uint8_t, (double));
        UNPACK(NUMBER_UNSIGNED, uint16_t, (double));
        UNPACK(NUMBER_UNSIGNED, uint32_t, (double));
        UNPACK(NUMBER_UNSIGNED, uint64_t, (double));
        UNPACK(NUMBER_SIGNED, int8_t, (double));
        UNPACK(NUMBER_SIGNED, int16_t, (double));
        UNPACK(NUMBER_SIGNED, int32_t, (double));
        UNPACK(NUMBER_SIGNED, int64_t, (double));
        UNPACK(NUMBER_FLOAT, uint16_t, from_half_float);
        UNPACK(NUMBER_FLOAT, float, (double));
        UNPACK(NUMBER_FLOAT, double, (double));
    }
}

sample_layout layout_of_numbers(number_type type, const map_facts *facts) {
    bool is_small = type.bits <= (type.kind == NUMBER_FLOAT ? 32 : 16);
    bool is_whole = is_small && type.kind == NUMBER_UNSIGNED;
    return (sample_layout){.type = is_whole   ? SAMPLES_WHOLE
                                   : is_small ? SAMPLES_FLOAT
                                              : SAMPLES_DOUBLE,
                           .white = is_whole ? (1 << type.bits) - 1 : 0,
                           .channels = 1,
                           .facts = facts};
}

bool samples_check_size(double width, double height, bp_error *error) {
    if (MAX(width, height) > BP_MAX_SIDE || width * height > BP_MAX_PIXELS)
        return FAIL(
            error,
            "%.15g x %.15g pixels is past the limit of %d a side and %d in all; cut it up or "
            "scale it down, as with `gdal_translate -outsize 25%% 25%% IN OUT.tif`",
            width, height, BP_MAX_SIDE, BP_MAX_PIXELS);
    return true;
}

bool samples_begin(map_file *map, int width, int height, const sample_layout *layout,
                   bp_error *error) {
    if (!bp_image_create(&map->image, width, height, choose_format(layout), error))
        return false;
    map->white = layout->white;
    map->facts.has_no_data |= layout->has_alpha;
    if (layout->type == SAMPLES_WHOLE)
        for (int i = 0; i <= MIN(layout->white, UINT8_MAX); i++)
            map->image.palette[i] = is_no_data(layout, i) ? BP_TRANSPARENT
                                    : layout->palette     ? layout->palette[i]
                                                          : to_8_bits(i, layout->white) * GRAY_STEP;
    return true;
}

/* A pixel is no-data only if all three of its channels are. */
static void store_color(uint8_t *pixel, bool has_alpha, const sample_layout *layout, int channel,
                        double sample) {
    pixel[channel] = to_8_bits(sample, layout->white);
    if (has_alpha)
        pixel[3] = (channel > 0 && pixel[3]) || !is_no_data(layout, sample) ? UINT8_MAX : 0;
}

static void store_gray16(uint8_t *pixel, bool has_alpha, const sample_layout *layout,
                         double sample) {
    pixel[0] = (uint8_t)((unsigned)sample >> 8);
    pixel[1] = (uint8_t)(unsigned)sample;
    if (has_alpha)
        pixel[2] = pixel[3] = is_no_data(layout, sample) ? 0 : UINT8_MAX;
}

void samples_store(bp_image *image, const sample_layout *layout, size_t at, int channel,
                   const double *samples, size_t count) {
    size_t size = bp_pixel_size(image->format);
    void *row = image->pixels + at * size;
    uint8_t *bytes = row;
    if (image->format == BP_PIXELS_INDEXED)
        for (size_t i = 0; i < count; i++)
            bytes[i] = (uint8_t)samples[i];
    else if (image->format == BP_PIXELS_FLOAT32)
        for (size_t i = 0; i < count; i++)
            ((float *)row)[i] = is_no_data(layout, samples[i]) ? NAN : (float)samples[i];
    else if (image->format == BP_PIXELS_FLOAT64)
        for (size_t i = 0; i < count; i++)
            ((double *)row)[i] = is_no_data(layout, samples[i]) ? NAN : samples[i];
    else if (layout->channels == 3)
        for (size_t i = 0; i < count; i++)
            store_color(bytes + i * size, size == 4, layout, channel, samples[i]);
    else if (image->format == BP_PIXELS_INDEXED_ALPHA)
        for (size_t i = 0; i < count; i++)
            memcpy(bytes + i * size, (uint8_t[]){(uint8_t)samples[i], UINT8_MAX}, size);
    else
        for (size_t i = 0; i < count; i++)
            store_gray16(bytes + i * size, size == 4, layout, samples[i]);
}

void samples_store_floats(bp_image *image, const sample_layout *layout, size_t at,
                          const float *samples, size_t count) {
    const map_facts *facts = layout->facts;
    const bp_range none = facts->states_no_data ? facts->no_data : (bp_range){NAN, NAN};
    float *restrict out = (float *)image->pixels + at;
    for (size_t i = 0; i < count; i++)
        out[i] = ((samples[i] >= none.low) & (samples[i] <= none.high)) ? NAN : samples[i];
}

/* A number counts under any alpha but 0, as in GDAL. A colour needs half, but deep alpha bands
 * often reach only 255. */
void samples_store_alpha(bp_image *image, int bits, size_t at, const double *alphas, size_t count) {
    for (size_t i = 0; i < count; i++, at++) {
        bool deep = bits > 8 && alphas[i] > UINT8_MAX;
        if (!(alphas[i] > 0))
            image_hide_pixel(image, at);
        else if (image->format == BP_PIXELS_RGBA)
            *image_alpha(image, at) &=
                to_8_bits(alphas[i], ldexp(1, deep ? bits : MIN(bits, 8)) - 1);
    }
}
