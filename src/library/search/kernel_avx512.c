/* The kernel for AVX-512: a row is one vector. */
#include "search/narrow_avx2.h"

enum { LANES = 16 };
typedef uint32_t vec __attribute__((vector_size(4 * LANES)));

INLINE vec vec_widen(const uint16_t *numbers) {
    return (vec)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)numbers));
}

INLINE vec vec_min(vec a, vec b) {
    return (vec)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

INLINE vec vec_max(vec a, vec b) {
    return (vec)_mm512_max_epu32((__m512i)a, (__m512i)b);
}

INLINE uint32_t vec_least(vec a) {
    return _mm512_reduce_min_epu32((__m512i)a);
}

INLINE unsigned vec_less_mask(vec a, vec b) {
    return _mm512_cmplt_epu32_mask((__m512i)a, (__m512i)b);
}

INLINE vec vec_keep(vec a, unsigned bits, vec other) {
    return (vec)_mm512_mask_mov_epi32((__m512i)other, (__mmask16)bits, (__m512i)a);
}

INLINE vec vec_after(vec before, vec a) {
    return (vec)_mm512_alignr_epi32((__m512i)a, (__m512i)before, LANES - 1);
}

INLINE vec vec_before(vec a, vec after) {
    return (vec)_mm512_alignr_epi32((__m512i)after, (__m512i)a, 1);
}

INLINE void vec_transpose(vec square[LANES]) {
    __m512i pairs[LANES], quads[LANES];
    UNROLL
    for (int i = 0; i < LANES; i += 2) {
        pairs[i] = _mm512_unpacklo_epi32((__m512i)square[i], (__m512i)square[i + 1]);
        pairs[i + 1] = _mm512_unpackhi_epi32((__m512i)square[i], (__m512i)square[i + 1]);
    }
    UNROLL
    for (int i = 0; i < LANES; i += 2) {
        int from = i / 4 * 4 + i / 2 % 2;
        quads[i] = _mm512_unpacklo_epi64(pairs[from], pairs[from + 2]);
        quads[i + 1] = _mm512_unpackhi_epi64(pairs[from], pairs[from + 2]);
    }
    UNROLL
    for (int i = 0; i < 4; i++) {
        __m512i upper_even = _mm512_shuffle_i32x4(quads[i], quads[i + 4], 0x88);
        __m512i upper_odd = _mm512_shuffle_i32x4(quads[i], quads[i + 4], 0xdd);
        __m512i lower_even = _mm512_shuffle_i32x4(quads[i + 8], quads[i + 12], 0x88);
        __m512i lower_odd = _mm512_shuffle_i32x4(quads[i + 8], quads[i + 12], 0xdd);
        square[i] = (vec)_mm512_shuffle_i32x4(upper_even, lower_even, 0x88);
        square[i + 4] = (vec)_mm512_shuffle_i32x4(upper_odd, lower_odd, 0x88);
        square[i + 8] = (vec)_mm512_shuffle_i32x4(upper_even, lower_even, 0xdd);
        square[i + 12] = (vec)_mm512_shuffle_i32x4(upper_odd, lower_odd, 0xdd);
    }
}

#define UNROLL_LINES UNROLL /* a whole tile fits in registers */
#define KERNEL avx512_kernel
#include "search/kernel.h"
