#include "survey/number_survey.h"

#include "image/color.h"
#include "readers/map_file.h"

#include <math.h>
#include <stdlib.h>

/* Returns whether the numbers may still be classes. */
static bool count_in_class(number_survey *numbers, double value) {
    size_t at = 0;
    while (at < numbers->class_count && numbers->classes[at].value < value)
        at++;
    number_class *entry = &numbers->classes[at];
    if (at == numbers->class_count || entry->value != value) {
        if (numbers->class_count == MOST_CLASSES || value != floor(value) || fabs(value) >= 1e15)
            return false;
        memmove(entry + 1, entry, (numbers->class_count++ - at) * sizeof *entry);
        *entry = (number_class){value + 0.0, 0};
    }
    entry->pixels++;
    return true;
}

static int by_size(const void *left, const void *right) {
    return COMPARE(*(const float *)left, *(const float *)right);
}

/* Every other sample is dropped whenever there are too many. */
static double measure_roughness(const bp_image *image) {
    enum { MOST_SAMPLES = 1 << 13 };
    float steps[MOST_SAMPLES], values[MOST_SAMPLES];
    size_t count = 0, seen = 0, stride = 1;
    for (int y = 0; y < image->height; y += 1 + image->height / 1024)
        for (int x = 0; x < image->width; x++) {
            double value = bp_image_value(image, x, y);
            double step = fmax(fabs(value - bp_image_value(image, MAX(x - 1, 0), y)),
                               fabs(value - bp_image_value(image, x, MAX(y - 1, 0))));
            if (!(step > 0 && step + fabs(value) < 1e30) || seen++ % stride != 0)
                continue;
            steps[count] = (float)step;
            values[count++] = (float)value;
            if (count < MOST_SAMPLES)
                continue;
            count /= 2;
            stride *= 2;
            for (size_t i = 0; i < count; i++) {
                steps[i] = steps[2 * i];
                values[i] = values[2 * i];
            }
        }
    if (count == 0)
        return INFINITY;
    qsort(steps, count, sizeof *steps, by_size);
    qsort(values, count, sizeof *values, by_size);
    return steps[count / 2] / (values[count * 3 / 4] - values[count / 4]);
}

number_survey survey_numbers(const bp_image *image) {
    number_survey numbers = {{NAN, NAN}};
    bool are_classes = true;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            double value = bp_image_value(image, x, y);
            numbers.no_data += !isfinite(value);
            if (!isfinite(value))
                continue;
            numbers.range =
                (bp_range){MIN(numbers.range.low, value), MAX(numbers.range.high, value)};
            are_classes = are_classes && count_in_class(&numbers, value);
        }
    numbers.class_count *= are_classes;
    numbers.roughness = measure_roughness(image);
    return numbers;
}

bool image_is_plain_numbers(const bp_image *image) {
    for (bp_color i = 0; image_has_palette(image) && i < COUNT_OF(image->palette); i++)
        if (image->palette[i] != i * GRAY_STEP && image->palette[i] < BP_TRANSPARENT)
            return false;
    return image_is_one_band(image);
}
