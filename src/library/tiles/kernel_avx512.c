/* The kernel for AVX-512. With eight directions its vectors are no wider, since a sweep waits on
 * one line after another; it gains twice the registers, three-way logic and a 64-bit maximum. With
 * more, a vector holds a tile's whole row. */
#include "tiles/native_avx2.h"

typedef float floats __attribute__((vector_size(64)));

INLINE floats least_of_floats(floats a, floats b) {
    return (floats)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

INLINE floats greatest_of_floats(floats a, floats b) {
    return (floats)_mm512_max_epu32((__m512i)a, (__m512i)b);
}

INLINE bool any_below_of_floats(floats a, floats b) {
    return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ);
}

INLINE floats roots_of_floats(floats squares) {
    return _mm512_sqrt_ps(squares);
}

INLINE floats load_costs_of_floats(const uint16_t *codes) {
    return _mm512_cvtph_ps(_mm256_load_si256((const __m256i *)codes));
}

typedef double doubles __attribute__((vector_size(64)));
typedef int64_t longs __attribute__((vector_size(64)));

INLINE doubles least_of_doubles(doubles a, doubles b) {
    return (doubles)_mm512_min_epi64((__m512i)a, (__m512i)b);
}

INLINE bool any_below_of_doubles(doubles a, doubles b) {
    return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ);
}

INLINE longs widen_codes(const uint16_t *codes) {
    return (longs)_mm512_cvtepu16_epi64(_mm_load_si128((const __m128i *)codes));
}

#define KERNELS avx512_kernels
#include "tiles/kernel.h"
