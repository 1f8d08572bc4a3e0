/* A number for x and one for y, in one vector. Choosing between two pairs by a mask takes no
 * branch, which the processor could not foresee. */
#ifndef COORDINATES_AXIS_PAIR_H
#define COORDINATES_AXIS_PAIR_H

#include <stdint.h>

typedef double axis_pair __attribute__((vector_size(16)));
typedef __typeof__((axis_pair){0} < 0) axis_mask;

static inline axis_pair pair_choose(axis_mask mask, axis_pair if_set, axis_pair otherwise) {
    return (axis_pair)(((axis_mask)if_set & mask) | ((axis_mask)otherwise & ~mask));
}

/* Rounds to whole numbers, with halves away from zero. */
static inline axis_pair pair_round(axis_pair pair) {
    axis_pair past_half = pair_choose(pair < 0, pair - 0.5, pair + 0.5);
    return (axis_pair){(double)(int64_t)past_half[0], (double)(int64_t)past_half[1]};
}

#endif
