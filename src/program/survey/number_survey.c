#include "survey/number_survey.h"

#include "image/color.h"
#include "readers/map_file.h"

#include <math.h>
#include <stdlib.h>

static int by_value(const void *left, const void *right) {
    return COMPARE(((const number_count *)left)->value, ((const number_count *)right)->value);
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
            are_classes = are_classes && value == floor(value) && fabs(value) < 1e15 &&
                          census_add_number(&numbers.classes, MOST_NUMBERS, value, x, y);
        }
    if (!are_classes)
        numbers.classes.count = 0;
    LIST_SORT(numbers.classes, by_value);
    return numbers;
}

bool image_is_plain_numbers(const bp_image *image) {
    if (image_has_palette(image))
        for (bp_color i = 0; i < COUNT_OF(image->palette); i++)
            if (image->palette[i] != i * GRAY_STEP && image->palette[i] < BP_TRANSPARENT)
                return false;
    return image_is_one_band(image);
}
