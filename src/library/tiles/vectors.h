/* The kernel's vectors: 32 bytes in two halves, with lanes that are 2, 4 or 8 bytes wide. The width
 * is always a constant, so each function comes down to an instruction or two. Narrow lanes are
 * unsigned and saturate; the others are signed, and their numbers leave room.
 *
 * The including file defines `native`, a vector of NATIVE_BYTES, and these. None crosses a half.
 *
 *   native_add_saturating, native_sub_saturating   add and subtract narrow lanes
 *   native_min_narrow, native_max                  take the lesser or the greater of two lanes
 *   native_least, native_least_and_lane            find the least narrow lane
 *   native_any                                     says whether any bit is set
 *   native_times_narrow                            multiplies narrow lanes, and adds them in pairs
 *   native_zip_low, native_zip_high                take the lanes of two vectors in turn
 *   native_up, native_down                         move each lane by one, and 0 comes in
 *
 * If it holds both halves, it also defines native_pick, native_join and native_split. */
#ifndef TILES_VECTORS_H
#define TILES_VECTORS_H

#include "tiles/tiles.h"

#include <string.h>

enum { PARTS = 2 * HALF_BYTES / NATIVE_BYTES };

typedef struct __attribute__((may_alias)) {
    native parts[PARTS];
} vec;

typedef uint16_t lanes16 __attribute__((vector_size(NATIVE_BYTES)));
typedef int32_t lanes32 __attribute__((vector_size(NATIVE_BYTES)));
typedef float float_lanes __attribute__((vector_size(NATIVE_BYTES)));
typedef int64_t lanes64 __attribute__((vector_size(NATIVE_BYTES)));

/* The body of a function whose result has `expression` as its part i. */
#define RETURN_PARTS(expression)                                                                   \
    vec result;                                                                                    \
    UNROLL                                                                                         \
    for (int i = 0; i < PARTS; i++)                                                                \
        result.parts[i] = (native)(expression);                                                    \
    return result

#define BY_WIDTH(a, operator, b)                                                                   \
    (width == NARROW ? (native)((lanes16)(a) operator(lanes16)(b))                                 \
     : width == WIDE ? (native)((lanes32)(a) operator(lanes32)(b))                                 \
                     : (native)((lanes64)(a) operator(lanes64)(b)))

INLINE vec vec_splat(uint64_t value, int width) {
    RETURN_PARTS(width == NARROW ? (native)((lanes16){0} + (uint16_t)value)
                 : width == WIDE ? (native)((lanes32){0} + (int32_t)value)
                                 : (native)((lanes64){0} + (int64_t)value));
}

INLINE vec vec_zero(void) {
    RETURN_PARTS((lanes64){0});
}

INLINE vec vec_and(vec a, vec b) {
    RETURN_PARTS(a.parts[i] & b.parts[i]);
}

INLINE vec vec_and_not(vec a, vec b) {
    RETURN_PARTS(a.parts[i] & ~b.parts[i]);
}

INLINE vec vec_or(vec a, vec b) {
    RETURN_PARTS(a.parts[i] | b.parts[i]);
}

INLINE vec vec_xor(vec a, vec b) {
    RETURN_PARTS(a.parts[i] ^ b.parts[i]);
}

INLINE vec vec_not(vec a) {
    RETURN_PARTS(~a.parts[i]);
}

INLINE vec vec_add(vec a, vec b, int width) {
    RETURN_PARTS(width == NARROW ? native_add_saturating(a.parts[i], b.parts[i])
                                 : BY_WIDTH(a.parts[i], +, b.parts[i]));
}

INLINE vec vec_sub(vec a, vec b, int width) {
    RETURN_PARTS(width == NARROW ? native_sub_saturating(a.parts[i], b.parts[i])
                                 : BY_WIDTH(a.parts[i], -, b.parts[i]));
}

/* These two wrap round in narrow lanes. */
INLINE vec vec_add_wrapping(vec a, vec b, int width) {
    RETURN_PARTS(BY_WIDTH(a.parts[i], +, b.parts[i]));
}

INLINE vec vec_times(vec a, vec b, int width) {
    RETURN_PARTS(BY_WIDTH(a.parts[i], *, b.parts[i]));
}

/* All ones in the lanes that are equal. */
INLINE vec vec_equal(vec a, vec b, int width) {
    RETURN_PARTS(BY_WIDTH(a.parts[i], ==, b.parts[i]));
}

INLINE vec vec_max(vec a, vec b, int width) {
    RETURN_PARTS(native_max(a.parts[i], b.parts[i], width));
}

INLINE vec vec_min_narrow(vec a, vec b) {
    RETURN_PARTS(native_min_narrow(a.parts[i], b.parts[i]));
}

/* Each wide lane gets the low or the high of its two narrow ones, times a factor. All are below 2
 * ^ 15. */
INLINE vec vec_widen_times(vec a, int which, unsigned factor) {
    RETURN_PARTS(native_times_narrow(a.parts[i], vec_splat(factor << 16 * which, WIDE).parts[i]));
}

INLINE vec vec_shift_left(vec a, int bits, int width) {
    RETURN_PARTS(width == NARROW ? (native)((lanes16)a.parts[i] << bits)
                 : width == WIDE ? (native)((lanes32)a.parts[i] << bits)
                                 : (native)((lanes64)a.parts[i] << bits));
}

INLINE vec vec_shift_right(vec a, int bits, int width) {
    RETURN_PARTS(width == NARROW ? (native)((lanes16)a.parts[i] >> bits)
                 : width == WIDE ? (native)((lanes32)a.parts[i] >> bits)
                                 : (native)((lanes64)a.parts[i] >> bits));
}

/* The whole parts of floats, as wide lanes. */
INLINE vec vec_truncate(vec numbers) {
    RETURN_PARTS(__builtin_convertvector((float_lanes)numbers.parts[i], lanes32));
}

/* Each of the widest lanes by its own count. */
INLINE vec vec_shift_left_by(vec a, vec bits) {
    RETURN_PARTS((lanes64)a.parts[i] << (lanes64)bits.parts[i]);
}

INLINE vec vec_zip_low(vec a, vec b, int width) {
    RETURN_PARTS(native_zip_low(a.parts[i], b.parts[i], width));
}

INLINE vec vec_zip_high(vec a, vec b, int width) {
    RETURN_PARTS(native_zip_high(a.parts[i], b.parts[i], width));
}

INLINE vec vec_up(vec a, int width) {
    RETURN_PARTS(native_up(a.parts[i], width));
}

INLINE vec vec_down(vec a, int width) {
    RETURN_PARTS(native_down(a.parts[i], width));
}

INLINE bool vec_any(vec a) {
    return native_any(a.parts[0] | a.parts[PARTS - 1]);
}

/* Returns the least of a vector's narrow lanes. */
INLINE unsigned vec_least(vec a) {
    return native_least(PARTS == 1 ? a.parts[0]
                                   : ~native_max(~a.parts[0], ~a.parts[PARTS - 1], NARROW));
}

/* The least of one half's narrow lanes, and above its 16 bits which lane that is. */
INLINE unsigned vec_least_and_lane(vec a, int half) {
    return native_least_and_lane(a.parts[half % PARTS], half);
}

/* Returns the greatest lane. No lane may be negative. */
INLINE uint64_t vec_greatest(vec a, int width) {
    if (width == NARROW)
        return UINT16_MAX - vec_least(vec_not(a));
    native both = native_max(a.parts[0], a.parts[PARTS - 1], width);
    both = native_max(both, native_down(both, WIDEST), width);
    if (width == WIDEST)
        return (uint64_t)MAX(((lanes64)both)[0], ((lanes64)both)[NATIVE_BYTES / 8 - 2]);
    both = native_max(both, native_down(both, WIDE), width);
    return (uint64_t)MAX(((lanes32)both)[0], ((lanes32)both)[NATIVE_BYTES / 4 - 4]);
}

/* The given half of a, and then that of b. */
INLINE vec vec_pick(vec a, int half_of_a, vec b, int half_of_b) {
#if NATIVE_BYTES == 32
    return (vec){{native_pick(a.parts[0], half_of_a, b.parts[0], half_of_b)}};
#else
    return (vec){{a.parts[half_of_a], b.parts[half_of_b]}};
#endif
}

INLINE vec vec_swap(vec a) {
    return vec_pick(a, 1, a, 0);
}

/* These two load and store each half at an address of its own, which need not be aligned. */
INLINE vec vec_join(const void *low, const void *high) {
#if NATIVE_BYTES == 32
    return (vec){{native_join(low, high)}};
#else
    native halves[2];
    memcpy(&halves[0], low, HALF_BYTES);
    memcpy(&halves[1], high, HALF_BYTES);
    return (vec){{halves[0], halves[1]}};
#endif
}

INLINE void vec_split(vec a, void *low, void *high) {
#if NATIVE_BYTES == 32
    native_split(a.parts[0], low, high);
#else
    memcpy(low, &a.parts[0], HALF_BYTES);
    memcpy(high, &a.parts[1], HALF_BYTES);
#endif
}

/* Zips `count` vectors as in a perfect shuffle of cards, `rounds` times. */
INLINE void vec_shuffle(vec *cards, int count, int rounds, int width) {
    UNROLL
    for (int round = 0; round < rounds; round++) {
        vec dealt[FOLDS];
        UNROLL
        for (int i = 0; i < count / 2; i++) {
            dealt[2 * i] = vec_zip_low(cards[i], cards[i + count / 2], width);
            dealt[2 * i + 1] = vec_zip_high(cards[i], cards[i + count / 2], width);
        }
        UNROLL
        for (int i = 0; i < count; i++)
            cards[i] = dealt[i];
    }
}

#endif
