/* A tile's codes, laid out for the sweeps. Part of kernel.h. */
#ifndef TILES_CODED_STEPS_H
#define TILES_CODED_STEPS_H

#include "steps/graph.h"
#include "tiles/penalty_steps.h"

/* Along one axis: the codes of the steps to the next line and to the last, each of them straight
 * on, to the cell before and to the cell after. */
typedef struct {
    const vec *onward[ARRIVALS], *back[ARRIVALS];
} step_planes;

/* NO_STEP comes out as more than any lane holds. In wide lanes a code needs only moving into place
 * to be a float. */
INLINE void decode(vec even, vec odd, vec *restrict steps, int width) {
    vec over_top = vec_splat((width == WIDE ? 30 : 50) * STEP_ONE, NARROW);
    even = vec_min_narrow(even, over_top);
    odd = vec_min_narrow(odd, over_top);
    UNROLL
    for (int k = 0; k < width; k++) {
        if (width == WIDE) {
            vec in_place =
                vec_widen_times(k % 2 ? odd : even, k / 2, 1 << (23 - STEP_FRACTION_BITS));
            steps[k] = vec_truncate(vec_add(in_place, vec_splat(127 << 23, WIDE), WIDE));
            continue;
        }
        vec code = widen_class(even, odd, k, width);
        vec digits =
            vec_or(vec_and(code, vec_splat(STEP_ONE - 1, width)), vec_splat(STEP_ONE, width));
        vec cost = vec_shift_left_by(digits, vec_shift_right(code, STEP_FRACTION_BITS, width));
        vec none = vec_equal(code, vec_splat(50 * STEP_ONE, width), width);
        steps[k] = vec_or(vec_shift_right(cost, STEP_FRACTION_BITS, width),
                          vec_and(none, vec_splat(lane_top(width), width)));
    }
}

/* A fold's codes for one kind of step, towards the tile's middle or away from it. */
INLINE void load_steps(const step_planes *planes, int kind, int fold, bool inwards, vec *line) {
    const vec *low = (inwards ? planes->onward : planes->back)[kind] + 2 * fold;
    const vec *high = (inwards ? planes->back : planes->onward)[kind] + 2 * fold;
    line[0] = vec_pick(low[0], 0, high[0], 1);
    line[1] = vec_pick(low[1], 0, high[1], 1);
}

/* A search to its sources arrives at a cell by that cell's own step back. One from a source arrives
 * by the step of the cell that it comes from. */
INLINE void lay_arrivals(vec *restrict steps, const step_planes *planes, int fold, bool from_inner,
                         travel way, int width) {
    bool middle = from_inner && fold == FOLDS - 1;
    UNROLL
    for (int kind = 0; kind < ARRIVALS; kind++) {
        vec line[NARROW], moved[NARROW];
        if (way == TO_SOURCES) {
            load_steps(planes, kind, fold, from_inner, moved);
        } else {
            load_steps(planes, kind == STRAIGHT_ON ? kind : FROM_BEFORE + FROM_AFTER - kind,
                       middle       ? fold
                       : from_inner ? fold + 1
                                    : fold - 1,
                       middle || !from_inner, line);
            UNROLL
            for (int k = 0; k < NARROW; k++) {
                moved[k] = kind == FROM_BEFORE  ? cells_before(line, k, NARROW)
                           : kind == FROM_AFTER ? cells_after(line, k, NARROW)
                                                : line[k];
                moved[k] = middle ? vec_swap(moved[k]) : moved[k];
            }
        }
        decode(moved[0], moved[1], &steps[(fold * ARRIVALS + kind) * width], width);
    }
}

INLINE void lay_coded(laid_steps *restrict laid, const step_planes *planes, travel way, int width) {
    lay_arrivals(laid->across[true], planes, FOLDS - 1, true, way, width);
    ROLLED
    for (int fold = 1; fold < FOLDS; fold++) {
        lay_arrivals(laid->across[false], planes, fold, false, way, width);
        lay_arrivals(laid->across[true], planes, fold - 1, true, way, width);
    }
}

/* Where steps cost the same both ways, those that arrive at a fold from the outer line are those
 * that left it for that. So only the steps inwards are read. */
static void lay_two_way(laid_steps *restrict laid, const step_planes *planes) {
    ROLLED
    for (int fold = 0; fold < FOLDS; fold++) {
        vec *inwards = &laid->across[true][fold * ARRIVALS * WIDE];
        vec *outwards = &laid->across[false][(fold + 1) * ARRIVALS * WIDE];
        lay_arrivals(laid->across[true], planes, fold, true, TO_SOURCES, WIDE);
        UNROLL
        for (int k = 0; k < WIDE; k++) {
            outwards[STRAIGHT_ON * WIDE + k] = inwards[STRAIGHT_ON * WIDE + k];
            outwards[FROM_BEFORE * WIDE + k] = cells_before(inwards + FROM_AFTER * WIDE, k, WIDE);
            outwards[FROM_AFTER * WIDE + k] = cells_after(inwards + FROM_BEFORE * WIDE, k, WIDE);
        }
    }
}

static bool is_two_way(const tile_engine *engine, int width) {
    return width == WIDE && !engine->costs->directed;
}

static void lay_planes(laid_steps *laid, const step_planes *planes, const tile_engine *engine,
                       int width) {
    if (is_two_way(engine, width))
        lay_two_way(laid, planes);
    else if (width == WIDE && engine->way == TO_SOURCES)
        lay_coded(laid, planes, TO_SOURCES, WIDE);
    else if (width == WIDE)
        lay_coded(laid, planes, FROM_SOURCES, WIDE);
    else
        lay_coded(laid, planes, engine->way, WIDEST);
}

/* For either axis, in wide lanes. */
static void lay_even(laid_steps *laid, const tile_codes *tile) {
    vec straight = vec_splat(cost_of_code(tile->straight), WIDE),
        diagonal = vec_splat(cost_of_code(tile->diagonal), WIDE);
    ROLLED
    for (int line = 0; line < 2 * FOLDS; line++) {
        vec *steps = &laid->across[line / FOLDS][line % FOLDS * ARRIVALS * WIDE];
        UNROLL
        for (int i = 0; i < ARRIVALS * WIDE; i++)
            steps[i] = i / WIDE == STRAIGHT_ON ? straight : diagonal;
    }
}

static void lay_coded_rows(laid_steps *laid, const tile_codes *tile, const tile_engine *engine,
                           int width) {
    const vec *first = (const vec *)tile->codes;
    enum { PLANE = FOLDS * NARROW };
    step_planes planes = {
        {first + PLANE * SOUTH, first + PLANE * SOUTH_WEST, first + PLANE * SOUTH_EAST},
        {first + PLANE * NORTH, first + PLANE * NORTH_WEST, first + PLANE * NORTH_EAST}};
    lay_planes(laid, &planes, engine, width);
}

/* Transposes the steps of one move from the left half of a tile, and of another from the right. */
static void transpose_inwards(const vec *left, const vec *right, vec *turned) {
    static const _Alignas(32) uint64_t IS_LEFT[] = {UINT64_MAX, 0, UINT64_MAX, 0};
    vec is_left = *(const vec *)IS_LEFT, merged[FOLDS * NARROW];
    UNROLL
    for (int i = 0; i < FOLDS * NARROW; i++)
        merged[i] = vec_or(vec_and(left[i], is_left), vec_and_not(right[i], is_left));
    transpose(merged, turned, NARROW);
}

static void lay_coded_columns(laid_steps *laid, const tile_codes *tile, const tile_engine *engine,
                              int width) {
    static const int ONWARD[] = {EAST, NORTH_EAST, SOUTH_EAST},
                     BACK[] = {WEST, NORTH_WEST, SOUTH_WEST};
    vec turned[2][ARRIVALS][FOLDS * NARROW];
    step_planes planes;
    for (int kind = 0; kind < ARRIVALS; kind++) {
        const vec *onward = (const vec *)tile->codes[ONWARD[kind]],
                  *back = (const vec *)tile->codes[BACK[kind]];
        planes.onward[kind] = planes.back[kind] = turned[0][kind];
        if (is_two_way(engine, width)) {
            transpose_inwards(onward, back, turned[0][kind]);
        } else {
            transpose_narrow(onward, turned[0][kind]);
            transpose_narrow(back, turned[1][kind]);
            planes.back[kind] = turned[1][kind];
        }
    }
    lay_planes(laid, &planes, engine, width);
}

static void lay_coded_along(laid_steps *laid, const tile_codes *tile, travel way, int width) {
    for (int i = 0; i < 2 * FOLDS; i++) {
        int after = i / FOLDS, fold = i % FOLDS;
        const vec *line =
            (const vec *)tile->codes[after == (way == TO_SOURCES) ? EAST : WEST] + 2 * fold;
        vec moved[NARROW];
        for (int k = 0; k < NARROW; k++)
            moved[k] = way == TO_SOURCES ? line[k]
                       : after           ? cells_after(line, k, NARROW)
                                         : cells_before(line, k, NARROW);
        if (width == WIDE)
            decode(moved[0], moved[1], &laid->along[after][fold * WIDE], WIDE);
        else
            decode(moved[0], moved[1], &laid->along[after][fold * WIDEST], WIDEST);
    }
}

#endif
