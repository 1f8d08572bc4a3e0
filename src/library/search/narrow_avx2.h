/* The 16-bit vectors of rows.h, for both kernels that have AVX2. */
#ifndef SEARCH_NARROW_AVX2_H
#define SEARCH_NARROW_AVX2_H

#include "base/common.h"

#include <immintrin.h>

typedef uint16_t narrow __attribute__((vector_size(32)));

INLINE narrow narrow_sub_saturating(narrow a, narrow b) {
    return (narrow)_mm256_subs_epu16((__m256i)a, (__m256i)b);
}

INLINE narrow narrow_max(narrow a, narrow b) {
    return (narrow)_mm256_max_epu16((__m256i)a, (__m256i)b);
}

#endif
