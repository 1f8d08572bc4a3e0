/* The kernel for any processor, in the compiler's generic vectors. Those have no saturating
 * arithmetic, so SSE2 and NEON lend theirs. */
#include "steps/graph.h"

#include "base/common.h"
#include <math.h>
#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__ARM_NEON)
#include <arm_neon.h>
#endif

#define NATIVE_BYTES 16
typedef uint64_t native __attribute__((vector_size(16)));
typedef uint16_t eight __attribute__((vector_size(16)));
typedef int32_t four __attribute__((vector_size(16)));
typedef int64_t two __attribute__((vector_size(16)));

/* The lanes of a are numbered first, then those of b. */
#ifdef __clang__
#define SHUFFLE(type, a, b, ...) (native) __builtin_shufflevector((type)(a), (type)(b), __VA_ARGS__)
#else
#define SHUFFLE(type, a, b, ...)                                                                   \
    (native) __builtin_shuffle((type)(a), (type)(b), (type){__VA_ARGS__})
#endif

INLINE native native_sub_saturating(native a, native b) {
#if defined(__SSE2__)
    return (native)_mm_subs_epu16((__m128i)a, (__m128i)b);
#elif defined(__ARM_NEON)
    return (native)vqsubq_u16((uint16x8_t)a, (uint16x8_t)b);
#else
    return (native)(((eight)a - (eight)b) & (eight)((eight)a >= (eight)b));
#endif
}

INLINE native native_add_saturating(native a, native b) {
#if defined(__SSE2__)
    return (native)_mm_adds_epu16((__m128i)a, (__m128i)b);
#else
    return ~native_sub_saturating(~a, b);
#endif
}

INLINE native native_max(native a, native b, int width) {
#if defined(__ARM_NEON)
    if (width == 2)
        return (native)vmaxq_u16((uint16x8_t)a, (uint16x8_t)b);
#endif
    if (width == 2)
        return (native)((eight)native_sub_saturating(a, b) + (eight)b);
    native greater = width == 4 ? (native)((four)a > (four)b) : (native)(((two)b - (two)a) >> 63);
    return b ^ ((a ^ b) & greater);
}

INLINE native native_min_narrow(native a, native b) {
    return (native)((eight)a - (eight)native_sub_saturating(a, b));
}

INLINE native native_times_narrow(native a, native b) {
#if defined(__SSE2__)
    return (native)_mm_madd_epi16((__m128i)a, (__m128i)b);
#else
    return (native)(((four)a & UINT16_MAX) * ((four)b & UINT16_MAX) +
                    ((four)a >> 16) * ((four)b >> 16));
#endif
}

INLINE native native_zip_low(native a, native b, int width) {
    return width == 2   ? SHUFFLE(eight, a, b, 0, 8, 1, 9, 2, 10, 3, 11)
           : width == 4 ? SHUFFLE(four, a, b, 0, 4, 1, 5)
                        : SHUFFLE(two, a, b, 0, 2);
}

INLINE native native_zip_high(native a, native b, int width) {
    return width == 2   ? SHUFFLE(eight, a, b, 4, 12, 5, 13, 6, 14, 7, 15)
           : width == 4 ? SHUFFLE(four, a, b, 2, 6, 3, 7)
                        : SHUFFLE(two, a, b, 1, 3);
}

INLINE native native_up(native a, int width) {
    return width == 2   ? SHUFFLE(eight, (native){0}, a, 0, 8, 9, 10, 11, 12, 13, 14)
           : width == 4 ? SHUFFLE(four, (native){0}, a, 0, 4, 5, 6)
                        : SHUFFLE(two, (native){0}, a, 0, 2);
}

INLINE native native_down(native a, int width) {
    return width == 2   ? SHUFFLE(eight, a, (native){0}, 1, 2, 3, 4, 5, 6, 7, 8)
           : width == 4 ? SHUFFLE(four, a, (native){0}, 1, 2, 3, 4)
                        : SHUFFLE(two, a, (native){0}, 1, 2);
}

INLINE bool native_any(native a) {
    return a[0] | a[1];
}

INLINE unsigned native_least(native a) {
    a = ~a;
    a = native_max(a, SHUFFLE(four, a, a, 2, 3, 0, 1), 2);
    a = native_max(a, a >> 32, 2);
    return (uint16_t) ~((eight)native_max(a, a >> 16, 2))[0];
}

INLINE unsigned native_least_and_lane(native a, int half) {
    (void)half;
    unsigned least = native_least(a);
    native lanes = (native)(((eight)a != (uint16_t)least) | (eight){0, 1, 2, 3, 4, 5, 6, 7});
    return native_least(lanes) << 16 | least;
}

typedef float floats __attribute__((vector_size(16)));

/* No lane is ever NAN, so a plain comparison finds the least. */
INLINE floats least_of_floats(floats a, floats b) {
#if defined(__SSE2__)
    return _mm_min_ps(a, b);
#elif defined(__ARM_NEON)
    return vminq_f32(a, b);
#else
    return (floats)((four)b ^ (((four)a ^ (four)b) & (a < b)));
#endif
}

INLINE floats greatest_of_floats(floats a, floats b) {
    return -least_of_floats(-a, -b);
}

INLINE bool any_below_of_floats(floats a, floats b) {
    return native_any((native)(a < b));
}

INLINE floats roots_of_floats(floats squares) {
    return (floats){sqrtf(squares[0]), sqrtf(squares[1]), sqrtf(squares[2]), sqrtf(squares[3])};
}

/* A code needs only moving into place to be a float. */
INLINE floats load_costs_of_floats(const uint16_t *codes) {
    native low = {0};
    memcpy(&low, codes, 4 * sizeof *codes);
    four wide = (four)native_zip_low(low, (native){0}, 2);
    return (floats)((wide << (23 - STEP_FRACTION_BITS)) + ((127 - HALF_BIAS) << 23));
}

typedef double doubles __attribute__((vector_size(16)));
typedef int64_t longs __attribute__((vector_size(16)));

INLINE doubles least_of_doubles(doubles a, doubles b) {
#if defined(__SSE2__)
    return _mm_min_pd(a, b);
#else
    return (doubles)((two)b ^ (((two)a ^ (two)b) & (a < b)));
#endif
}

INLINE bool any_below_of_doubles(doubles a, doubles b) {
    return native_any((native)(a < b));
}

INLINE longs widen_codes(const uint16_t *codes) {
    return (longs){codes[0], codes[1]};
}

#define KERNELS portable_kernels
#include "tiles/kernel.h"
