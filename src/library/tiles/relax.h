/* Relaxing one tile until no step inside it lowers a value, and finding the steps that are then
 * tight. Part of kernel.h. */
#ifndef TILES_RELAX_H
#define TILES_RELAX_H

#include "tiles/coded_steps.h"

/* Takes `line` from one fold to the next, and notes the lanes that gain. */
INLINE void relax_fold(vec *line, vec *lanes, vec *gains, const laid_steps *laid, int from, int to,
                       variant kind) {
    const int width = kind.width;
    departures leaving;
    depart(&leaving, line, laid, from, kind);
    UNROLL
    for (int k = 0; k < width; k++) {
        arrivals left = arrive(&leaving, laid, from, to, k, kind);
        vec old = lanes[to * width + k], best = vec_max(old, left.straight, width);
        if (kind.corners != BP_DIAGONALS_NEVER) { /* the one that waits for a shift comes last */
            best = vec_max(best, k == 0 ? left.from_after : left.from_before, width);
            best = vec_max(best, k == 0 ? left.from_before : left.from_after, width);
        }
        *gains = vec_or(*gains, vec_xor(old, best));
        lanes[to * width + k] = line[k] = best;
    }
}

/* Sweeps from the first line to the last and from the last to the first, one in each half of the
 * vectors: inwards, across the middle, and out again. Returns whether any value fell. */
INLINE bool sweep(vec *restrict lanes, const laid_steps *restrict laid, variant kind) {
    vec line[WIDEST], gains = vec_zero();
    UNROLL
    for (int k = 0; k < kind.width; k++)
        line[k] = lanes[k];
    ROLLED
    for (int fold = 1; fold < FOLDS; fold++)
        relax_fold(line, lanes, &gains, laid, fold - 1, fold, kind);
    UNROLL
    for (int k = 0; k < kind.width; k++)
        line[k] = vec_swap(line[k]);
    ROLLED
    for (int fold = FOLDS - 1; fold >= 0; fold--)
        relax_fold(line, lanes, &gains, laid, fold + 1, fold, kind);
    return vec_any(gains);
}

/* Marks the lanes that a step reaches with just what they hold. The step back is a cheapest move:
 * `low` in the vector's first half, and `high` in its second. */
INLINE vec mark_tight(vec left, vec held, int low, int high, int k, int width) {
    vec bits = vec_pick(vec_splat((uint64_t)1 << (8 * k + low), width), 0,
                        vec_splat((uint64_t)1 << (8 * k + high), width), 1);
    return vec_and(vec_equal(left, held, width), bits);
}

/* The moves from a fold to the one outside it, if `outwards`, or inside it. */
INLINE vec moves_across(const vec *line, const vec *held, const laid_steps *laid, int from, int to,
                        bool outwards, variant kind) {
    enum {
        S = SOUTH,
        N = NORTH,
        SE = SOUTH_EAST,
        SW = SOUTH_WEST,
        NW = NORTH_WEST,
        NE = NORTH_EAST
    };
    departures leaving;
    vec moves = vec_zero();
    depart(&leaving, line, laid, from, kind);
    UNROLL
    for (int k = 0; k < kind.width; k++) {
        arrivals left = arrive(&leaving, laid, from, to, k, kind);
        moves = vec_or(moves, mark_tight(left.straight, held[k], outwards ? N : S, outwards ? S : N,
                                         k, kind.width));
        if (kind.corners == BP_DIAGONALS_NEVER)
            continue;
        moves = vec_or(moves, mark_tight(left.from_before, held[k], outwards ? NW : SW,
                                         outwards ? SW : NW, k, kind.width));
        moves = vec_or(moves, mark_tight(left.from_after, held[k], outwards ? NE : SE,
                                         outwards ? SE : NE, k, kind.width));
    }
    return moves;
}

INLINE vec moves_along(const vec *held, const laid_steps *laid, int fold, variant kind) {
    const int width = kind.width;
    departures leaving;
    vec moves = vec_zero();
    depart(&leaving, held, laid, fold, kind);
    UNROLL
    for (int k = 0; k < width; k++) {
        vec west = (kind.by_step ? laid->along[0] : laid->straight)[fold * width + k];
        vec east = (kind.by_step ? laid->along[1] : laid->straight)[fold * width + k];
        vec from_before = vec_sub(cells_before(leaving.straight, k, width), west, width);
        vec from_after = vec_sub(cells_after(leaving.straight, k, width), east, width);
        moves = vec_or(moves, vec_or(mark_tight(from_before, held[k], WEST, WEST, k, width),
                                     mark_tight(from_after, held[k], EAST, EAST, k, width)));
    }
    return moves;
}

/* The cells of class k get byte k of each lane, which puts a row's bytes in their natural order. */
INLINE void find_moves(const vec *rows, const laid_steps *laid, tile_moves *out, variant kind) {
    const int width = kind.width;
    vec inner[WIDEST];
    UNROLL
    for (int k = 0; k < width; k++)
        inner[k] = vec_swap(rows[(FOLDS - 1) * width + k]);
    ROLLED
    for (int fold = FOLDS - 1; fold >= 0; fold--) {
        const vec *held = &rows[fold * width];
        vec moves = vec_or(moves_along(held, laid, fold, kind),
                           moves_across(inner, held, laid, fold + 1, fold, false, kind));
        if (fold > 0)
            moves =
                vec_or(moves, moves_across(held - width, held, laid, fold - 1, fold, true, kind));
        vec_split(moves, out->rows[fold], out->rows[TILE - 1 - fold]);
        UNROLL
        for (int k = 0; k < width; k++)
            inner[k] = held[k];
    }
}

/* The code for one variant. */
typedef struct {
    void (*lay)(laid_steps *laid, const vec *penalties, const cost_model *costs, bool along);
    bool (*sweep)(vec *lanes, const laid_steps *laid);
    void (*find_moves)(const vec *rows, const laid_steps *laid, tile_moves *out);
} tile_routines;

#define DEFINE_ROUTINES(name, ...)                                                                 \
    static void lay_##name(laid_steps *laid, const vec *penalties, const cost_model *costs,        \
                           bool along) {                                                           \
        const variant kind = {__VA_ARGS__};                                                        \
        if (kind.by_step)                                                                          \
            lay_priced_steps(laid, penalties, costs, along, kind.width);                           \
        else                                                                                       \
            lay_shares(laid, penalties, costs, kind);                                              \
    }                                                                                              \
    static bool sweep_##name(vec *lanes, const laid_steps *laid) {                                 \
        return sweep(lanes, laid, (variant){__VA_ARGS__});                                         \
    }                                                                                              \
    static void moves_##name(const vec *rows, const laid_steps *laid, tile_moves *out) {           \
        find_moves(rows, laid, out, (variant){__VA_ARGS__});                                       \
    }
#define LIST_ROUTINES(name, ...) {lay_##name, sweep_##name, moves_##name},

#define BY_SHARES(X, model, rule) X(model##_##rule, NARROW, false, model, BP_DIAGONALS_##rule)
#define EACH_RULE(X, model)                                                                        \
    BY_SHARES(X, model, BOTH_OPEN)                                                                 \
    BY_SHARES(X, model, ONE_OPEN) BY_SHARES(X, model, ALWAYS) BY_SHARES(X, model, NEVER)
#define BY_STEP(X, width) X(width, width, true, false, BP_DIAGONALS_ALWAYS)

EACH_RULE(DEFINE_ROUTINES, 0)
EACH_RULE(DEFINE_ROUTINES, 1)
BY_STEP(DEFINE_ROUTINES, NARROW)
BY_STEP(DEFINE_ROUTINES, WIDE)
BY_STEP(DEFINE_ROUTINES, WIDEST)

static const tile_routines SHARE_ROUTINES[2][4] = {{EACH_RULE(LIST_ROUTINES, 0)},
                                                   {EACH_RULE(LIST_ROUTINES, 1)}};
static const tile_routines STEP_ROUTINES[] = {
    BY_STEP(LIST_ROUTINES, NARROW) BY_STEP(LIST_ROUTINES, WIDE) BY_STEP(LIST_ROUTINES, WIDEST)};

INLINE const tile_routines *routines_for(const cost_model *costs, int width, bool has_walls,
                                         bool has_bars) {
    bool any_corner = !has_walls && costs->corners != BP_DIAGONALS_NEVER;
    return width > NARROW || has_bars
               ? &STEP_ROUTINES[width / WIDE]
               : &SHARE_ROUTINES[costs->kind][any_corner ? BP_DIAGONALS_ALWAYS : costs->corners];
}

INLINE void transpose_lanes(const vec *from, vec *to, int width) {
    if (width == NARROW)
        transpose_narrow(from, to);
    else if (width == WIDE)
        transpose_wide(from, to);
    else
        transpose_widest(from, to);
}

/* On even ground a cheapest path needs only the steps of one axis, so each is swept once. */
INLINE void relax_even(tile_state *tile, const tile_routines *routines, const laid_steps *laid,
                       int width) {
    vec *rows = tile->lanes, *sides = rows + FOLDS * width, columns[FOLDS * WIDEST];
    bool sides_fed = tile->fed & (1 << LEFT | 1 << RIGHT);
    if (!sides_fed)
        routines->sweep(rows, laid);
    transpose_lanes(rows, columns, width);
    UNROLL
    for (int k = 0; k < width; k++)
        columns[k] = vec_max(columns[k], sides[k], width);
    if (routines->sweep(columns, laid) || sides_fed)
        transpose_lanes(columns, rows, width);
    if (sides_fed && routines->sweep(rows, laid))
        transpose_lanes(rows, columns, width);
    UNROLL
    for (int k = 0; k < width; k++)
        sides[k] = columns[k];
}

/* Sweeps the axes in turn. A sweep that follows one along the other axis and changes nothing
 * proves all steps relaxed: a straight step that the earlier sweep left open begins at a cell that
 * it lowered by a diagonal, and the straight step across the corner is at least as good. Coded
 * steps and barred moves promise no such thing, so there both axes must be quiet. */
INLINE void relax(tile_state *tile, const tile_routines *routines, const laid_steps laid[2],
                  bool needs_both, int width) {
    vec *rows = tile->lanes, *sides = rows + FOLDS * width, columns[FOLDS * WIDEST];
    bool sides_fed = tile->fed & (1 << LEFT | 1 << RIGHT);
    bool rows_fed = tile->fed & ~(1 << LEFT | 1 << RIGHT);
    bool rows_changed = rows_fed && routines->sweep(rows, &laid[0]);
    for (bool first = true;; first = false) {
        if (first || rows_changed)
            transpose_lanes(rows, columns, width);
        UNROLL
        for (int k = 0; k < width; k++)
            columns[k] = vec_max(columns[k], sides[k], width);
        bool columns_changed = routines->sweep(columns, &laid[1]) || (first && sides_fed);
        UNROLL
        for (int k = 0; k < width; k++)
            sides[k] = columns[k];
        if (!columns_changed && !(needs_both && rows_changed))
            return;
        if (columns_changed)
            transpose_lanes(columns, rows, width);
        rows_changed = routines->sweep(rows, &laid[0]);
        if (!rows_changed && !(needs_both && columns_changed))
            return;
    }
}

#endif
