/* A float as the whole number that has its bits, and back. */
#ifndef BASE_FLOAT_BITS_H
#define BASE_FLOAT_BITS_H

#include "base/common.h"

#include <string.h>

/* Floats that are not negative sort as their bits do. Loops choose between bits, since compilers
 * would turn a choice of floats into a branch, and then give up on vectors. */
INLINE int32_t bits_of_float(float number) {
    int32_t bits;
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

INLINE float float_of_bits(int32_t bits) {
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

#endif
