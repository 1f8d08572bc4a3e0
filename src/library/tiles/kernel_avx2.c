/* The kernel for AVX2. */
#include "tiles/native_avx2.h"

typedef float floats __attribute__((vector_size(32)));

INLINE floats least_of_floats(floats a, floats b) {
    return (floats)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

INLINE floats greatest_of_floats(floats a, floats b) {
    return (floats)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

INLINE bool any_below_of_floats(floats a, floats b) {
    return _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

INLINE floats roots_of_floats(floats squares) {
    return _mm256_sqrt_ps(squares);
}

INLINE floats load_costs_of_floats(const uint16_t *codes) {
    return _mm256_cvtph_ps(_mm_load_si128((const __m128i *)codes));
}

typedef double doubles __attribute__((vector_size(32)));
typedef int64_t longs __attribute__((vector_size(32)));

INLINE doubles least_of_doubles(doubles a, doubles b) {
    return _mm256_min_pd(a, b);
}

INLINE bool any_below_of_doubles(doubles a, doubles b) {
    return _mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}

INLINE longs widen_codes(const uint16_t *codes) {
    return (longs)_mm256_cvtepu16_epi64(_mm_loadu_si64(codes));
}

#define KERNELS avx2_kernels
#include "tiles/kernel.h"
