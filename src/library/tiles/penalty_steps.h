/* A tile's penalties as the costs of steps, and the steps that reach a line of cells. Part of
 * kernel.h. Arrays of vectors are laid out as tiles.h describes. */
#ifndef TILES_PENALTY_STEPS_H
#define TILES_PENALTY_STEPS_H

#include "tiles/vectors.h"

/* The constants that specialise the code. The usual tile has narrow lanes, and its steps are worked
 * out from its cells' shares as it is swept. Any other has each step's whole cost laid out first.
 */
typedef struct {
    int width;
    bool by_step;
    bool by_distance;
    /* In a tile with no wall, every rule that allows diagonals is the same as ALWAYS. */
    bp_diagonals corners;
} variant;

/* Transposing is one square of lanes after another, each a perfect shuffle. */
INLINE void transpose(const vec *restrict from, vec *restrict to, int width) {
    const int lanes = TILE / width;
    UNROLL
    for (int row_class = 0; row_class < width; row_class++) {
        vec pairs[TILE / 2]; /* each has an even column and the next */
        UNROLL
        for (int pair = 0; pair < width / 2; pair++) {
            vec square[FOLDS];
            UNROLL
            for (int i = 0; i < lanes; i++) {
                int row = i * width + row_class, at = fold_of(row) * width + 2 * pair;
                square[i] = vec_pick(from[at], row >= FOLDS, from[at + 1], row >= FOLDS);
            }
            vec_shuffle(square, lanes, __builtin_ctz(lanes), width);
            UNROLL
            for (int i = 0; i < lanes; i++)
                pairs[i * width / 2 + pair] = square[i];
        }
        UNROLL
        for (int fold = 0; fold < FOLDS; fold++)
            to[fold * width + row_class] =
                vec_pick(pairs[fold / 2], fold % 2, pairs[(TILE - 1 - fold) / 2], !(fold % 2));
    }
}

static void transpose_narrow(const vec *restrict from, vec *restrict to) {
    transpose(from, to, NARROW);
}

static void transpose_wide(const vec *restrict from, vec *restrict to) {
    transpose(from, to, WIDE);
}

static void transpose_widest(const vec *restrict from, vec *restrict to) {
    transpose(from, to, WIDEST);
}

/* Narrow lanes, along both axes. */
typedef struct {
    vec axes[2][FOLDS * NARROW];
} tile_penalties;

/* From 16 rows of numbers to narrow lanes. Returns whether any is BLOCKED. */
INLINE bool fold_rows(const uint16_t *upper, ptrdiff_t stride, vec *restrict rows) {
    const uint16_t *lower = upper + TILE_STRIDE * stride;
    vec highest = vec_zero();
    UNROLL
    for (int fold = 0; fold < FOLDS; fold++, upper += stride, lower -= stride) {
        vec line[] = {vec_join(upper, lower), vec_join(upper + TILE / 2, lower + TILE / 2)};
        highest = vec_max(highest, vec_max(line[0], line[1], NARROW), NARROW);
        vec_shuffle(line, 2, 3, NARROW);
        rows[2 * fold] = line[0];
        rows[2 * fold + 1] = line[1];
    }
    return vec_any(vec_equal(highest, vec_splat(BLOCKED, NARROW), NARROW));
}

static bool load_rows(const bp_grid *grid, cell corner, vec *restrict rows) {
    return fold_rows(grid_row(grid, corner.y) + corner.x, grid->stride, rows);
}

INLINE unsigned highest_penalty(const vec *rows) {
    vec highest = vec_zero(); /* The highest penalty plus one, in which BLOCKED wraps to 0. */
    UNROLL
    for (int i = 0; i < FOLDS * NARROW; i++)
        highest = vec_max(highest, vec_add_wrapping(rows[i], vec_splat(1, NARROW), NARROW), NARROW);
    return (unsigned)MAX(vec_greatest(highest, NARROW), 1) - 1;
}

enum { STRAIGHT_ON, FROM_BEFORE, FROM_AFTER, ARRIVALS };

/* The move of each kind, for rows and for columns, to the next line and to the one before. */
static const int MOVES_OF_AXIS[2][2][ARRIVALS] = {
    {{SOUTH, SOUTH_WEST, SOUTH_EAST}, {NORTH, NORTH_WEST, NORTH_EAST}},
    {{EAST, NORTH_EAST, SOUTH_EAST}, {WEST, NORTH_WEST, SOUTH_WEST}}};

/* A tile's steps along one axis, laid out for the sweeps. */
typedef union {
    /* A last fold repeats the one before with its halves swapped, for the step across the middle.
     */
    struct {
        vec straight[(FOLDS + 1) * NARROW], diagonal[(FOLDS + 1) * NARROW]; /* a cell's share */
        vec walls[(FOLDS + 1) * NARROW];                                    /* all ones, or 0 */
    };
    /* By step: those that arrive at each fold from the outer line and from the inner, and
     * for finding moves those from the cells before and after. */
    struct {
        vec across[2][FOLDS * ARRIVALS * WIDEST], along[2][FOLDS * WIDEST];
    };
} laid_steps;

/* The cells of class k, out of a fold's two vectors of narrow lanes. Class k + 2 is in the 16 bits
 * above class k. */
INLINE vec widen_class(vec even, vec odd, int k, int width) {
    vec narrow = k % 2 ? odd : even;
    return width == NARROW
               ? narrow
               : vec_and(vec_shift_right(narrow, k / 2 * 16, width), vec_splat(UINT16_MAX, width));
}

INLINE void lay_shares_of_fold(laid_steps *restrict laid, int fold, const vec *penalties,
                               const step_price prices[2], variant kind) {
    UNROLL
    for (int k = 0; k < NARROW; k++) {
        vec wall = vec_equal(penalties[k], vec_splat(BLOCKED, NARROW), NARROW), shares[2];
        UNROLL
        for (int i = 0; i < 2; i++) /* under "entry", BLOCKED saturates */
            shares[i] =
                !kind.by_distance
                    ? vec_add(penalties[k], vec_splat(prices[i].base, NARROW), NARROW)
                    : vec_or(wall, vec_add(vec_times(penalties[k],
                                                     vec_splat(prices[i].entering, NARROW), NARROW),
                                           vec_splat(prices[i].base / 2, NARROW), NARROW));
        laid->straight[fold * NARROW + k] = shares[0];
        if (kind.corners != BP_DIAGONALS_NEVER)
            laid->diagonal[fold * NARROW + k] = shares[1];
        if (kind.corners != BP_DIAGONALS_NEVER && kind.corners != BP_DIAGONALS_ALWAYS)
            laid->walls[fold * NARROW + k] = wall;
    }
}

INLINE void lay_shares(laid_steps *restrict laid, const vec *restrict penalties,
                       const cost_model *costs, variant kind) {
    const step_price prices[] = {costs->prices[0], costs->prices[1]};
    ROLLED
    for (int fold = 0; fold < FOLDS; fold++)
        lay_shares_of_fold(laid, fold, &penalties[2 * fold], prices, kind);
    lay_shares_of_fold(laid, FOLDS,
                       (vec[]){vec_swap(penalties[TILE - 2]), vec_swap(penalties[TILE - 1])},
                       prices, kind);
}

/* For the cells of class k in a line, those before and after them. */
INLINE vec cells_before(const vec *line, int k, int width) {
    return k > 0 ? line[MAX(k - 1, 0)] : vec_up(line[width - 1], width);
}

INLINE vec cells_after(const vec *line, int k, int width) {
    return k < width - 1 ? line[MIN(k + 1, width - 1)] : vec_down(line[0], width);
}

/* What a line holds at the cell to which each cell's step of some kind leads. */
INLINE vec at_end_of_step(const vec *line, int k, int kind, int width) {
    return kind == FROM_BEFORE  ? cells_before(line, k, width)
           : kind == FROM_AFTER ? cells_after(line, k, width)
                                : line[k];
}

/* A fold's cells: what each adds to a straight and to a diagonal step that leaves or enters it. */
typedef struct {
    vec leaving[2][WIDEST], entering[2][WIDEST], walls[WIDEST];
} priced_line;

INLINE void price_line(priced_line *restrict line, vec even, vec odd, const cost_model *costs,
                       int width) {
    vec top = vec_splat(lane_top(width), width);
    UNROLL
    for (int k = 0; k < width; k++) {
        vec penalty = widen_class(even, odd, k, width);
        vec wall = vec_equal(penalty, vec_splat(BLOCKED, width), width);
        line->walls[k] = vec_and(wall, top);
        UNROLL
        for (int i = 0; i < 2; i++) {
            vec part = vec_times(vec_and_not(penalty, wall),
                                 vec_splat(costs->prices[i].entering, width), width);
            line->leaving[i][k] =
                vec_and(part, vec_splat(costs->prices[i].leaving ? UINT64_MAX : 0, width));
            line->entering[i][k] = vec_add(part, vec_splat(costs->prices[i].base, width), width);
        }
    }
}

INLINE void lay_arrivals_by_price(vec *restrict steps, const priced_line *from,
                                  const priced_line *to, bp_diagonals corners, int width) {
    int needed = open_sides_needed(corners);
    vec top = vec_splat(lane_top(width), width), none = vec_zero();
    vec both = needed >= 1 ? top : none;
    vec either = needed >= 2 ? top : none;
    vec never = needed >= 3 ? top : none;
    UNROLL
    for (int k = 0; k < width; k++) {
        vec barred = vec_or(vec_or(to->walls[k], never), vec_and(from->walls[k], either));
        vec bars_beside = vec_or(either, vec_and(from->walls[k], both));
        steps[STRAIGHT_ON * width + k] =
            vec_or(vec_add(from->leaving[0][k], to->entering[0][k], width), to->walls[k]);
        steps[FROM_BEFORE * width + k] =
            vec_or(vec_add(cells_before(from->leaving[1], k, width), to->entering[1][k], width),
                   vec_or(barred, vec_and(cells_before(to->walls, k, width), bars_beside)));
        steps[FROM_AFTER * width + k] =
            vec_or(vec_add(cells_after(from->leaving[1], k, width), to->entering[1][k], width),
                   vec_or(barred, vec_and(cells_after(to->walls, k, width), bars_beside)));
    }
}

/* With `along`, it also lays out the steps along each line, which finding the moves needs. */
INLINE void lay_priced_steps(laid_steps *restrict laid, const vec *restrict penalties,
                             const cost_model *costs, bool along, int width) {
    priced_line lines[2];
    price_line(&lines[0], penalties[0], penalties[1], costs, width);
    ROLLED
    for (int fold = 0; fold < FOLDS; fold++) {
        const priced_line *own = &lines[fold % 2];
        priced_line *inner = &lines[1 - fold % 2];
        bool is_last = fold + 1 == FOLDS;
        const vec *next = &penalties[2 * (fold + !is_last)];
        price_line(inner, is_last ? vec_swap(next[0]) : next[0],
                   is_last ? vec_swap(next[1]) : next[1], costs, width);
        ROLLED
        for (int outwards = is_last; outwards < 2; outwards++)
            lay_arrivals_by_price(&laid->across[outwards][(fold + !outwards) * ARRIVALS * width],
                                  outwards ? inner : own, outwards ? own : inner, costs->corners,
                                  width);
        if (along)
            for (int k = 0; k < width; k++) {
                vec entering = own->entering[0][k];
                laid->along[0][fold * width + k] =
                    vec_or(vec_add(cells_before(own->leaving[0], k, width), entering, width),
                           own->walls[k]);
                laid->along[1][fold * width + k] =
                    vec_or(vec_add(cells_after(own->leaving[0], k, width), entering, width),
                           own->walls[k]);
            }
    }
}

/* What a line's cells have left for steps away from it. Under "distance" both ends pay a share. */
typedef struct {
    vec straight[WIDEST], diagonal[WIDEST];
} departures;

INLINE void depart(departures *out, const vec *line, const laid_steps *laid, int fold,
                   variant kind) {
    UNROLL
    for (int k = 0; k < kind.width; k++) {
        int at = fold * kind.width + k;
        bool diagonals = kind.by_distance && kind.corners != BP_DIAGONALS_NEVER;
        out->straight[k] =
            kind.by_distance ? vec_sub(line[k], laid->straight[at], kind.width) : line[k];
        out->diagonal[k] = diagonals ? vec_sub(line[k], laid->diagonal[at], kind.width) : line[k];
    }
}

/* What is left on arriving at a cell by each of the three steps from the next line. */
typedef struct {
    vec straight, from_before, from_after;
} arrivals;

INLINE arrivals arrive(const departures *line, const laid_steps *laid, int from, int to, int k,
                       variant kind) {
    const int width = kind.width;
    if (kind.by_step) {
        const vec *steps = &laid->across[from > to][to * ARRIVALS * width + k];
        return (arrivals){
            vec_sub(line->straight[k], steps[STRAIGHT_ON * width], width),
            vec_sub(cells_before(line->diagonal, k, width), steps[FROM_BEFORE * width], width),
            vec_sub(cells_after(line->diagonal, k, width), steps[FROM_AFTER * width], width)};
    }
    arrivals left = {vec_sub(line->straight[k], laid->straight[to * width + k], width), vec_zero(),
                     vec_zero()};
    if (kind.corners == BP_DIAGONALS_NEVER)
        return left;
    vec before = laid->diagonal[to * width + k], after = before;
    if (kind.corners != BP_DIAGONALS_ALWAYS) {
        vec behind = laid->walls[from * width + k];
        vec wall_before = cells_before(&laid->walls[to * width], k, width);
        vec wall_after = cells_after(&laid->walls[to * width], k, width);
        bool either = kind.corners == BP_DIAGONALS_BOTH_OPEN;
        before = either ? vec_or(vec_or(before, behind), wall_before)
                        : vec_or(before, vec_and(behind, wall_before));
        after = either ? vec_or(vec_or(after, behind), wall_after)
                       : vec_or(after, vec_and(behind, wall_after));
    }
    left.from_before = vec_sub(cells_before(line->diagonal, k, width), before, width);
    left.from_after = vec_sub(cells_after(line->diagonal, k, width), after, width);
    return left;
}

#endif
