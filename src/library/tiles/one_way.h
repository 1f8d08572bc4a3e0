/* Barring the steps of a tile that one-way ground forbids, once they are laid out. Part of
 * kernel.h. */
#ifndef TILES_ONE_WAY_H
#define TILES_ONE_WAY_H

#include "tiles/penalty_steps.h"

/* The bits, as in a grid's `one_ways`, that bar a search from spreading along an axis. */
typedef struct {
    unsigned onward, back;   /* to the next line, and to the last */
    unsigned later, earlier; /* along a line */
} barring_bits;

INLINE barring_bits bits_of_axis(int axis, travel way) {
    int turn = way == TO_SOURCES ? WEST : 0; /* which makes a move its opposite */
    int onward = (axis == 0 ? SOUTH : EAST) ^ turn, later = (axis == 0 ? EAST : SOUTH) ^ turn;
    return (barring_bits){1U << onward, 1U << opposite_move(onward), 1U << later,
                          1U << opposite_move(later)};
}

/* The two sides are those of a diagonal step, as in grid_forbids. A straight step has its own ends.
 */
INLINE void bar_diagonal(vec *step, vec from, vec to, vec left, vec right, vec barring, int width) {
    vec ends = vec_or(from, to), both_sides = vec_and(left, right);
    vec against = vec_and(vec_or(ends, both_sides), barring);
    vec mixed =
        vec_and_not(vec_or(ends, vec_or(left, right)), vec_and(vec_and(from, to), both_sides));
    vec bars = vec_or(against, vec_and(mixed, vec_splat(ISOLATED, width)));
    vec is_free = vec_equal(bars, vec_zero(), width);
    *step = vec_or(*step, vec_and_not(vec_splat(lane_top(width), width), is_free));
}

INLINE void bar_where(vec *step, vec from, vec to, vec barring, int width) {
    bar_diagonal(step, from, to, from, to, barring, width);
}

INLINE void bar_arrivals(vec *steps, const vec *from, const vec *to, vec across, barring_bits bits,
                         int width) {
    UNROLL
    for (int k = 0; k < width; k++) {
        bar_where(&steps[STRAIGHT_ON * width + k], from[k], to[k], across, width);
        bar_diagonal(&steps[FROM_BEFORE * width + k], cells_before(from, k, width), to[k], from[k],
                     cells_before(to, k, width), vec_or(across, vec_splat(bits.later, width)),
                     width);
        bar_diagonal(&steps[FROM_AFTER * width + k], cells_after(from, k, width), to[k], from[k],
                     cells_after(to, k, width), vec_or(across, vec_splat(bits.earlier, width)),
                     width);
    }
}

/* `along` is as for lay_priced_steps. */
INLINE void bar_steps(laid_steps *laid, const vec *one_ways, barring_bits bits, bool along,
                      int width) {
    vec inwards = vec_pick(vec_splat(bits.onward, width), 0, vec_splat(bits.back, width), 1);
    ROLLED
    for (int fold = 0; fold < FOLDS; fold++) {
        bool is_last = fold + 1 == FOLDS;
        const vec *next = &one_ways[2 * (fold + !is_last)];
        vec own[WIDEST], inner[WIDEST];
        UNROLL
        for (int k = 0; k < width; k++) {
            own[k] = widen_class(one_ways[2 * fold], one_ways[2 * fold + 1], k, width);
            inner[k] = is_last ? vec_swap(own[k]) : widen_class(next[0], next[1], k, width);
        }
        bar_arrivals(&laid->across[true][fold * ARRIVALS * width], inner, own, vec_swap(inwards),
                     bits, width);
        if (!is_last)
            bar_arrivals(&laid->across[false][(fold + 1) * ARRIVALS * width], own, inner, inwards,
                         bits, width);
        for (int k = 0; along && k < width; k++) {
            bar_where(&laid->along[0][fold * width + k], cells_before(own, k, width), own[k],
                      vec_splat(bits.later, width), width);
            bar_where(&laid->along[1][fold * width + k], cells_after(own, k, width), own[k],
                      vec_splat(bits.earlier, width), width);
        }
    }
}

static void bar_one_ways(laid_steps *laid, const vec *one_ways, barring_bits bits, bool along,
                         int width) {
    if (width == NARROW)
        bar_steps(laid, one_ways, bits, along, NARROW);
    else if (width == WIDE)
        bar_steps(laid, one_ways, bits, along, WIDE);
    else
        bar_steps(laid, one_ways, bits, along, WIDEST);
}

/* Returns whether the tile has any. */
static bool load_one_ways(const bp_grid *grid, cell corner, vec *restrict rows) {
    vec any = vec_zero();
    fold_rows(grid->one_ways + corner.y * grid->stride + corner.x, grid->stride, rows);
    for (int i = 0; i < FOLDS * NARROW; i++)
        any = vec_or(any, rows[i]);
    return vec_any(any);
}

#endif
