/* Rounding a small cost, alike where it is worked out and where it is written. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include <math.h>

/* The number is digits / scale, and the scale is 10 to the power of `decimals`. */
typedef struct {
    double digits, scale;
    int decimals;
} four_digits;

/* The number is above 0 and below 1. Halves are rounded up. */
static inline four_digits to_four_digits(double number) {
    four_digits rounded = {.scale = 1e4, .decimals = 4};
    while (number * rounded.scale < 1000) {
        rounded.scale *= 10;
        rounded.decimals++;
    }
    rounded.digits = floor(number * rounded.scale + 0.500001);
    return rounded;
}

#endif
