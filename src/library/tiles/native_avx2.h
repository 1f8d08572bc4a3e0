/* The native operations of vectors.h, for both kernels that have AVX2. */
#ifndef TILES_NATIVE_AVX2_H
#define TILES_NATIVE_AVX2_H

#include "base/common.h"

#include <immintrin.h>

#define NATIVE_BYTES 32
typedef __m256i native;

INLINE native native_add_saturating(native a, native b) {
    return _mm256_adds_epu16(a, b);
}

INLINE native native_sub_saturating(native a, native b) {
    return _mm256_subs_epu16(a, b);
}

INLINE native native_max(native a, native b, int width) {
    if (width < 8)
        return width == 2 ? _mm256_max_epu16(a, b) : _mm256_max_epi32(a, b);
#ifdef __AVX512VL__
    return _mm256_max_epi64(a, b);
#else
    return _mm256_blendv_epi8(b, a, _mm256_cmpgt_epi64(a, b));
#endif
}

INLINE native native_min_narrow(native a, native b) {
    return _mm256_min_epu16(a, b);
}

INLINE native native_times_narrow(native a, native b) {
    return _mm256_madd_epi16(a, b);
}

INLINE native native_zip_low(native a, native b, int width) {
    return width == 2   ? _mm256_unpacklo_epi16(a, b)
           : width == 4 ? _mm256_unpacklo_epi32(a, b)
                        : _mm256_unpacklo_epi64(a, b);
}

INLINE native native_zip_high(native a, native b, int width) {
    return width == 2   ? _mm256_unpackhi_epi16(a, b)
           : width == 4 ? _mm256_unpackhi_epi32(a, b)
                        : _mm256_unpackhi_epi64(a, b);
}

INLINE native native_up(native a, int width) {
    return width == 2   ? _mm256_slli_si256(a, 2)
           : width == 4 ? _mm256_slli_si256(a, 4)
                        : _mm256_slli_si256(a, 8);
}

INLINE native native_down(native a, int width) {
    return width == 2   ? _mm256_srli_si256(a, 2)
           : width == 4 ? _mm256_srli_si256(a, 4)
                        : _mm256_srli_si256(a, 8);
}

INLINE bool native_any(native a) {
    return !_mm256_testz_si256(a, a);
}

INLINE unsigned native_least(native a) {
    __m128i halves = _mm_min_epu16(_mm256_castsi256_si128(a), _mm256_extracti128_si256(a, 1));
    return (uint16_t)_mm_cvtsi128_si32(_mm_minpos_epu16(halves));
}

INLINE unsigned native_least_and_lane(native a, int half) {
    __m128i found =
        _mm_minpos_epu16(half ? _mm256_extracti128_si256(a, 1) : _mm256_castsi256_si128(a));
    return (unsigned)_mm_cvtsi128_si32(found);
}

INLINE native native_pick(native a, int half_of_a, native b, int half_of_b) {
    if (half_of_a)
        return half_of_b ? _mm256_permute2x128_si256(a, b, 0x31)
                         : _mm256_permute2x128_si256(a, b, 0x21);
    return half_of_b ? _mm256_blend_epi32(a, b, 0xf0)
                     : _mm256_inserti128_si256(a, _mm256_castsi256_si128(b), 1);
}

INLINE native native_join(const void *low, const void *high) {
    return _mm256_loadu2_m128i(high, low);
}

INLINE void native_split(native a, void *low, void *high) {
    _mm256_storeu2_m128i(high, low, a);
}

#endif
