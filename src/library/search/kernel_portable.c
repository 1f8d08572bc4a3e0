/* The kernel for any processor: a row is four of the compiler's generic vectors, which become SSE2
 * or NEON instructions where there are those and plain arithmetic elsewhere. */
#include "base/common.h"

#include <string.h>

enum { LANES = 4 };
typedef uint32_t vec __attribute__((vector_size(4 * LANES)));
typedef int32_t signed_vec __attribute__((vector_size(4 * LANES)));
typedef uint16_t half_vec __attribute__((vector_size(2 * LANES)));
typedef uint16_t narrow __attribute__((vector_size(4 * LANES)));

/* Lanes 0 to 3 are a's, and 4 to 7 are b's. */
#ifdef __clang__
#define SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (vec){__VA_ARGS__})
#endif

INLINE vec vec_widen(const uint16_t *numbers) {
    half_vec loaded;
    memcpy(&loaded, numbers, sizeof loaded);
    return __builtin_convertvector(loaded, vec);
}

INLINE vec choose(vec mask, vec a, vec b) {
    return b ^ ((a ^ b) & mask);
}

INLINE vec vec_min(vec a, vec b) {
    return choose((vec)(a < b), a, b);
}

INLINE vec vec_max(vec a, vec b) {
    return choose((vec)(a < b), b, a);
}

INLINE uint32_t vec_least(vec a) {
    a = vec_min(a, SHUFFLE(a, a, 2, 3, 0, 1));
    return MIN(a[0], a[1]);
}

INLINE unsigned vec_less_mask(vec a, vec b) {
    vec bits = (vec)((signed_vec)a < (signed_vec)b) & (vec){1, 2, 4, 8};
    bits |= SHUFFLE(bits, bits, 2, 3, 0, 1);
    return (bits | SHUFFLE(bits, bits, 1, 0, 3, 2))[0];
}

INLINE vec vec_keep(vec a, unsigned bits, vec other) {
    return choose((vec)((bits & (vec){1, 2, 4, 8}) == 0), other, a);
}

INLINE vec vec_after(vec before, vec a) {
    return SHUFFLE(SHUFFLE(before, a, 2, 3, 4, 5), a, 1, 2, 5, 6);
}

INLINE vec vec_before(vec a, vec after) {
    return SHUFFLE(a, SHUFFLE(a, after, 2, 3, 4, 5), 1, 2, 5, 6);
}

INLINE void vec_transpose(vec square[LANES]) {
    vec upper_left = SHUFFLE(square[0], square[1], 0, 4, 1, 5);
    vec upper_right = SHUFFLE(square[0], square[1], 2, 6, 3, 7);
    vec lower_left = SHUFFLE(square[2], square[3], 0, 4, 1, 5);
    vec lower_right = SHUFFLE(square[2], square[3], 2, 6, 3, 7);
    square[0] = SHUFFLE(upper_left, lower_left, 0, 1, 4, 5);
    square[1] = SHUFFLE(upper_left, lower_left, 2, 3, 6, 7);
    square[2] = SHUFFLE(upper_right, lower_right, 0, 1, 4, 5);
    square[3] = SHUFFLE(upper_right, lower_right, 2, 3, 6, 7);
}

INLINE narrow narrow_sub_saturating(narrow a, narrow b) {
    return (a - b) & (narrow)(a >= b);
}

INLINE narrow narrow_max(narrow a, narrow b) {
    return b + narrow_sub_saturating(a, b);
}

#define UNROLL_LINES _Pragma("GCC unroll 1") /* unrolled, it would overflow the code cache */
#define KERNEL portable_kernel
#include "search/kernel.h"
