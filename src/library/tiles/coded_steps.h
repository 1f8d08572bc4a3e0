/* A tile's codes, laid out for the sweeps. Part of kernel.h. */
#ifndef TILES_CODED_STEPS_H
#define TILES_CODED_STEPS_H

#include "steps/graph.h"
#include "tiles/penalty_steps.h"

/* Along one axis: the codes of the steps to the next line and to the last, each of them straight
 * on, to the cell before and to the cell after. */
typedef struct {
    const vec *of[2][ARRIVALS];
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
    const vec *low = planes->of[!inwards][kind] + 2 * fold;
    const vec *high = planes->of[inwards][kind] + 2 * fold;
    line[0] = vec_pick(low[0], 0, high[0], 1);
    line[1] = vec_pick(low[1], 0, high[1], 1);
}

INLINE int opposite_kind(int kind) {
    return kind == STRAIGHT_ON ? kind : FROM_BEFORE + FROM_AFTER - kind;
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
            load_steps(planes, opposite_kind(kind),
                       middle       ? fold
                       : from_inner ? fold + 1
                                    : fold - 1,
                       middle || !from_inner, line);
            UNROLL
            for (int k = 0; k < NARROW; k++) {
                moved[k] = at_end_of_step(line, k, kind, NARROW);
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
        for (int i = 0; i < ARRIVALS * WIDE; i++) {
            int kind = i / WIDE;
            outwards[i] =
                at_end_of_step(inwards + opposite_kind(kind) * WIDE, i % WIDE, kind, WIDE);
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

/* Lays out a tile whose steps all cost the same. The result is in wide lanes, and serves either
 * axis. */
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

/* The plane of a kind of step, out of that of the opposite move, if the two cost the same. It is
 * right only in the half of the tile where the step leads inwards. */
INLINE const vec *reverse_plane(const vec *opposite, int kind, vec *reversed) {
    UNROLL
    for (int fold = 0; fold < FOLDS; fold++) {
        vec inner[NARROW];
        UNROLL
        for (int k = 0; k < NARROW; k++)
            inner[k] = fold < FOLDS - 1 ? opposite[(fold + 1) * NARROW + k]
                                        : vec_swap(opposite[fold * NARROW + k]);
        UNROLL
        for (int k = 0; k < NARROW; k++)
            reversed[fold * NARROW + k] = at_end_of_step(inner, k, kind, NARROW);
    }
    return reversed;
}

/* Reading codes takes longer than all else here, so of two-way steps only these are read. */
INLINE bool is_read(const tile_engine *engine, int width, int move) {
    return !is_two_way(engine, width) || move == EAST || move == SOUTH || move == SOUTH_WEST ||
           move == SOUTH_EAST;
}

INLINE void prefetch_planes(const tile_engine *engine, const tile_codes *tile) {
    enum { CODES_IN_LINE = 32 };
    if (tile->straight != NO_STEP)
        return;
    UNROLL
    for (int move = 0; move < MOVE_COUNT; move++) {
        if (!is_read(engine, WIDE, move))
            continue;
        UNROLL
        for (int i = 0; i < TILE * TILE; i += CODES_IN_LINE)
            __builtin_prefetch(tile->codes[move] + i);
    }
}

INLINE void lay_coded_axis(laid_steps *laid, const tile_codes *tile, const tile_engine *engine,
                           int width, bool by_columns) {
    vec made[2][ARRIVALS][FOLDS * NARROW];
    step_planes planes;
    UNROLL
    for (int i = 0; i < 2 * ARRIVALS; i++) {
        int is_back = i / ARRIVALS, kind = i % ARRIVALS;
        int move = MOVES_OF_AXIS[by_columns][is_back][kind];
        const vec *codes = (const vec *)tile->codes[move];
        if (by_columns && is_read(engine, width, move))
            transpose_narrow(codes, made[is_back][kind]);
        planes.of[is_back][kind] = by_columns ? made[is_back][kind] : codes;
    }
    UNROLL
    for (int i = 0; i < 2 * ARRIVALS; i++) {
        int is_back = i / ARRIVALS, kind = i % ARRIVALS;
        if (!is_read(engine, width, MOVES_OF_AXIS[by_columns][is_back][kind]))
            planes.of[is_back][kind] =
                reverse_plane(planes.of[!is_back][opposite_kind(kind)], kind, made[is_back][kind]);
    }
    lay_planes(laid, &planes, engine, width);
}

static void lay_coded_rows(laid_steps *laid, const tile_codes *tile, const tile_engine *engine,
                           int width) {
    lay_coded_axis(laid, tile, engine, width, false);
}

static void lay_coded_columns(laid_steps *laid, const tile_codes *tile, const tile_engine *engine,
                              int width) {
    lay_coded_axis(laid, tile, engine, width, true);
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
