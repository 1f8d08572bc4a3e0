/* The kernel for AVX2: a row is two vectors. */
#include "search/narrow_avx2.h"

enum { LANES = 8 };
typedef uint32_t vec __attribute__((vector_size(4 * LANES)));

INLINE vec vec_widen(const uint16_t *numbers) {
    return (vec)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)numbers));
}

INLINE vec vec_min(vec a, vec b) {
    return (vec)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

INLINE vec vec_max(vec a, vec b) {
    return (vec)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

INLINE uint32_t vec_least(vec a) {
    a = vec_min(a, (vec)_mm256_permute2x128_si256((__m256i)a, (__m256i)a, 1));
    a = vec_min(a, (vec)_mm256_shuffle_epi32((__m256i)a, 0x4e));
    return vec_min(a, (vec)_mm256_shuffle_epi32((__m256i)a, 0xb1))[0];
}

INLINE unsigned vec_less_mask(vec a, vec b) {
    return (unsigned)_mm256_movemask_ps((__m256)(a - b));
}

INLINE vec vec_keep(vec a, unsigned bits, vec other) {
    vec signs = ((vec){0} + bits) << (vec){31, 30, 29, 28, 27, 26, 25, 24};
    return (vec)_mm256_blendv_ps((__m256)other, (__m256)a, (__m256)signs);
}

/* The upper half of one vector and the lower half of the next. */
INLINE __m256i straddle(vec first, vec second) {
    return _mm256_permute2x128_si256((__m256i)first, (__m256i)second, 0x21);
}

INLINE vec vec_after(vec before, vec a) {
    return (vec)_mm256_alignr_epi8((__m256i)a, straddle(before, a), 12);
}

INLINE vec vec_before(vec a, vec after) {
    return (vec)_mm256_alignr_epi8(straddle(a, after), (__m256i)a, 4);
}

INLINE void vec_transpose(vec square[LANES]) {
    __m256i pairs[LANES];
    UNROLL
    for (int i = 0; i < LANES; i += 2) {
        pairs[i] = _mm256_unpacklo_epi32((__m256i)square[i], (__m256i)square[i + 1]);
        pairs[i + 1] = _mm256_unpackhi_epi32((__m256i)square[i], (__m256i)square[i + 1]);
    }
    UNROLL
    for (int i = 0; i < 4; i++) {
        const __m256i *from = &pairs[i / 2];
        __m256i upper = i % 2 ? _mm256_unpackhi_epi64(from[0], from[2])
                              : _mm256_unpacklo_epi64(from[0], from[2]);
        __m256i lower = i % 2 ? _mm256_unpackhi_epi64(from[4], from[6])
                              : _mm256_unpacklo_epi64(from[4], from[6]);
        square[i] = (vec)_mm256_permute2x128_si256(upper, lower, 0x20);
        square[i + 4] = (vec)_mm256_permute2x128_si256(upper, lower, 0x31);
    }
}

#define UNROLL_LINES UNROLL
#define KERNEL avx2_kernel
#include "search/kernel.h"
