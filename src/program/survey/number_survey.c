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
    return numbers;
}

bool image_is_plain_numbers(const bp_image *image) {
    if (image_has_palette(image))
        for (bp_color i = 0; i < COUNT_OF(image->palette); i++)
            if (image->palette[i] != i * GRAY_STEP && image->palette[i] < BP_TRANSPARENT)
                return false;
    return image_is_one_band(image);
}
