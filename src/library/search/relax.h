/* Relaxing one tile until no step inside it lowers a value. Part of kernel.h. */
#ifndef SEARCH_RELAX_H
#define SEARCH_RELAX_H

#include "search/rows.h"

/* A bit for each lane of each line. */
typedef uint16_t line_bits __attribute__((vector_size(2 * TILE)));

/* A tile's ground as lines along one axis: rows, or columns. */
typedef struct {
    row straight[TILE], diagonal[TILE]; /* a cell's share of a step's value; FAR if blocked */
    /* Diagonal steps between lines i and i + 1 that the corner rule allows, by the lane that they
     * reach: [0] going on to line i + 1, [1] going back to line i. */
    uint16_t from_left[2][TILE], from_right[2][TILE];
    bool has_diagonals; /* mazes have none, and sweep twice as fast without them */
} tile_ground;

/* The constants that specialise the code. */
typedef struct {
    bool by_distance;
    bool restricted; /* whether any cell is blocked, or any diagonal forbidden */
    bool straight_only;
} variant;

/* Keeps the diagonal steps whose two sides are open enough. */
INLINE void keep_allowed(line_bits *steps, const line_bits *side, const line_bits *other_side,
                         int open_sides) {
    uint16_t none = open_sides == 0 ? UINT16_MAX : 0, one = open_sides == 1 ? UINT16_MAX : 0;
    uint16_t both = open_sides == NO_DIAGONALS ? 0 : UINT16_MAX;
    *steps &= none | ((*side | *other_side) & one) | (*side & *other_side & both);
}

INLINE void mark_corners(tile_ground *out, const row penalties[TILE], int open_sides) {
    uint16_t open[TILE + 1] = {0};
    UNROLL_LINES
    for (int i = 0; i < TILE; i++)
        open[i] = (uint16_t)row_less_mask(penalties[i], row_splat(BLOCKED));
    /* Bit x of each is a corner of the square of four cells whose first is lane x of line i. */
    line_bits near, far;
    memcpy(&near, open, sizeof near);
    memcpy(&far, open + 1, sizeof far);
    line_bits near_right = near >> 1, far_right = far >> 1;
    line_bits falling = near & far_right, rising = far & near_right;
    keep_allowed(&falling, &near_right, &far, open_sides);
    keep_allowed(&rising, &near, &far_right, open_sides);
    const line_bits from_left[2] = {falling << 1, rising << 1}, from_right[2] = {rising, falling};
    const line_bits any = falling | rising;
    uint64_t words[4];
    memcpy(out->from_left, from_left, sizeof from_left);
    memcpy(out->from_right, from_right, sizeof from_right);
    memcpy(words, &any, sizeof words);
    out->has_diagonals = words[0] | words[1] | words[2] | words[3];
}

INLINE row share_of_step(row penalties, uint32_t base, const move_rules *rules, variant kind) {
    row share = kind.by_distance ? row_times(row_add(penalties, row_splat(rules->straight)), base)
                                 : row_add(penalties, row_splat(base));
    return kind.restricted ? row_keep_or(share, row_less_mask(penalties, row_splat(BLOCKED)), FAR)
                           : share;
}

INLINE void lay_ground(tile_ground *restrict out, const row penalties[TILE],
                       const move_rules *rules, variant kind) {
    UNROLL_LINES
    for (int i = 0; i < TILE; i++) {
        out->straight[i] = share_of_step(penalties[i], rules->straight, rules, kind);
        out->diagonal[i] = share_of_step(penalties[i], rules->diagonal, rules, kind);
    }
    if (kind.restricted)
        mark_corners(out, penalties, rules->open_sides);
}

/* Line `to` after the three steps that reach each of its cells from the line next to it. */
INLINE row relax_line(const row values[TILE], const tile_ground *ground, int from, int to,
                      variant kind) {
    row straight = kind.by_distance ? row_add(values[from], ground->straight[from]) : values[from];
    row lowered = row_min(values[to], row_add(straight, ground->straight[to]));
    if (kind.straight_only)
        return lowered;
    row slanted = kind.by_distance ? row_add(values[from], ground->diagonal[from]) : values[from];
    row left = row_from_left(slanted), right = row_from_right(slanted);
    if (kind.restricted) {
        left = row_keep_or(left, ground->from_left[to < from][MIN(from, to)], FAR);
        right = row_keep_or(right, ground->from_right[to < from][MIN(from, to)], FAR);
    }
    return row_min(lowered, row_add(row_min(left, right), ground->diagonal[to]));
}

/* Sweeps on and back at once, so that each way hides the other's latency. Returns whether any
 * value fell. */
INLINE bool sweep(row values[TILE], const tile_ground *ground, variant kind) {
    row changes = row_splat(0);
    UNROLL_LINES
    for (int on = 1; on < TILE; on++) {
        int back = TILE - 1 - on;
        row lowered = relax_line(values, ground, on - 1, on, kind);
        changes = row_mark_changes(changes, values[on], lowered);
        values[on] = lowered;
        lowered = relax_line(values, ground, back + 1, back, kind);
        changes = row_mark_changes(changes, values[back], lowered);
        values[back] = lowered;
    }
    return row_less_mask(row_splat(0), changes) != 0;
}

INLINE bool sweep_ground(row values[TILE], const tile_ground *ground, variant kind) {
    if (kind.restricted && !ground->has_diagonals)
        return sweep(values, ground, (variant){kind.by_distance, true, true});
    return sweep(values, ground, kind);
}

typedef struct {
    const tile_values *before;
    tile_values *after;
    tile_line *borders;
    bool fed[2]; /* for each axis, whether its borders or a source bring anything new */
    row edge_penalties[SIDES];
} tile_relaxation;

/* Sweeps the axes in turn. A sweep that follows one along the other axis and changes nothing
 * proves all steps relaxed: a straight step that the earlier sweep left open begins at a cell that
 * it lowered by a diagonal, and the straight step across the corner is at least as good. */
INLINE void relax_variant(tile_relaxation *relaxation, const row penalties[TILE],
                          const move_rules *rules, variant kind) {
    tile_ground ground[2];
    row values[TILE], turned[TILE];
    rows_transpose(penalties, turned);
    lay_ground(&ground[0], penalties, rules, kind);
    lay_ground(&ground[1], turned, rules, kind);
    relaxation->edge_penalties[TOP] = penalties[0];
    relaxation->edge_penalties[BOTTOM] = penalties[TILE - 1];
    relaxation->edge_penalties[LEFT] = turned[0];
    relaxation->edge_penalties[RIGHT] = turned[TILE - 1];
    UNROLL_LINES
    for (int i = 0; i < TILE; i++)
        values[i] = row_load(&relaxation->before->rows[i]);
    for (size_t pass = 0;; pass++) {
        size_t axis = pass % 2;
        tile_line *first = &relaxation->borders[2 * axis], *last = first + 1;
        values[0] = row_min(values[0], row_load(first));
        values[TILE - 1] = row_min(values[TILE - 1], row_load(last));
        bool changed =
            (pass > 0 || relaxation->fed[0]) && sweep_ground(values, &ground[axis], kind);
        row_store(first, values[0]);
        row_store(last, values[TILE - 1]);
        if (axis == 0) {
            UNROLL_LINES
            for (int i = 0; i < TILE; i++)
                row_store(&relaxation->after->rows[i], values[i]);
        }
        if (!changed && pass > (size_t)relaxation->fed[1])
            return;
        rows_transpose(values, turned);
        UNROLL_LINES
        for (int i = 0; i < TILE; i++)
            values[i] = turned[i];
    }
}

static void relax_tile(const tile_engine *engine, cell corner, tile_relaxation *relaxation) {
    const move_rules rules = *engine->rules;
    row penalties[TILE], highest = row_splat(0);
    UNROLL_LINES
    for (int i = 0; i < TILE; i++) {
        penalties[i] = row_widen(grid_row(engine->grid, corner.y + i) + corner.x);
        highest = row_max(highest, penalties[i]);
    }
    bool restricted =
        row_less_mask(row_splat(BLOCKED - 1), highest) || rules.open_sides == NO_DIAGONALS;
    if (rules.by_distance && restricted)
        relax_variant(relaxation, penalties, &rules, (variant){true, true});
    else if (rules.by_distance)
        relax_variant(relaxation, penalties, &rules, (variant){true, false});
    else if (restricted)
        relax_variant(relaxation, penalties, &rules, (variant){false, true});
    else
        relax_variant(relaxation, penalties, &rules, (variant){false, false});
}

#endif
