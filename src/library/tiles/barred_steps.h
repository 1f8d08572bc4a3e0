/* Taking the barred moves out of a tile's steps, once those are laid out. Part of kernel.h. */
#ifndef TILES_BARRED_STEPS_H
#define TILES_BARRED_STEPS_H

#include "tiles/penalty_steps.h"

/* Makes a step dearer than any lane can pay. A search to its sources arrives at a cell by that
 * cell's own move to its neighbour, and a search from them by the neighbour's move back. `moves`
 * has the cell's move for each half of the vector. */
INLINE void bar_step(vec *step, vec own, vec neighbour, const int moves[2], travel way, int width) {
    int low = way == TO_SOURCES ? moves[0] : opposite_move(moves[0]);
    int high = way == TO_SOURCES ? moves[1] : opposite_move(moves[1]);
    vec bits = vec_pick(vec_splat(1U << low, width), 0, vec_splat(1U << high, width), 1);
    vec is_barred = vec_equal(vec_and(way == TO_SOURCES ? own : neighbour, bits), bits, width);
    *step = vec_or(*step, vec_and(is_barred, vec_splat(lane_top(width), width)));
}

/* Bars the steps that arrive at a fold from the next one, inside it or outside. */
INLINE void bar_arrivals(vec *steps, const vec *own, const vec *next, bool from_inner, int axis,
                         travel way, int width) {
    UNROLL
    for (int kind = 0; kind < ARRIVALS; kind++) {
        const int moves[] = {MOVES_OF_AXIS[axis][!from_inner][kind],
                             MOVES_OF_AXIS[axis][from_inner][kind]};
        UNROLL
        for (int k = 0; k < width; k++)
            bar_step(&steps[kind * width + k], own[k], at_end_of_step(next, k, kind, width), moves,
                     way, width);
    }
}

INLINE void bar_steps_in_lanes(laid_steps *laid, const vec *bars, int axis, travel way, bool along,
                               int width) {
    ROLLED
    for (int fold = 0; fold < FOLDS; fold++) {
        bool is_last = fold + 1 == FOLDS;
        const vec *next = &bars[2 * (fold + !is_last)];
        vec own[WIDEST], inner[WIDEST];
        UNROLL
        for (int k = 0; k < width; k++) {
            own[k] = widen_class(bars[2 * fold], bars[2 * fold + 1], k, width);
            inner[k] = is_last ? vec_swap(own[k]) : widen_class(next[0], next[1], k, width);
        }
        bar_arrivals(&laid->across[true][fold * ARRIVALS * width], own, inner, true, axis, way,
                     width);
        if (!is_last)
            bar_arrivals(&laid->across[false][(fold + 1) * ARRIVALS * width], inner, own, false,
                         axis, way, width);
        if (!along)
            continue;
        for (int k = 0; k < width; k++) {
            bar_step(&laid->along[0][fold * width + k], own[k], cells_before(own, k, width),
                     (int[]){WEST, WEST}, way, width);
            bar_step(&laid->along[1][fold * width + k], own[k], cells_after(own, k, width),
                     (int[]){EAST, EAST}, way, width);
        }
    }
}

/* `along` is as for lay_priced_steps, and only the rows need it. */
static void bar_steps(laid_steps *laid, const vec *bars, int axis, travel way, bool along,
                      int width) {
    if (width == NARROW)
        bar_steps_in_lanes(laid, bars, axis, way, along, NARROW);
    else if (width == WIDE)
        bar_steps_in_lanes(laid, bars, axis, way, along, WIDE);
    else
        bar_steps_in_lanes(laid, bars, axis, way, along, WIDEST);
}

/* Returns whether the tile has any bars. */
static bool load_bars(const bp_grid *grid, cell corner, vec *restrict rows) {
    if (!grid->bars)
        return false;
    vec any = vec_zero();
    fold_rows(grid->bars + corner.y * grid->stride + corner.x, grid->stride, rows);
    for (int i = 0; i < FOLDS * NARROW; i++)
        any = vec_or(any, rows[i]);
    return vec_any(any);
}

#endif
