/* The tile engine's inner loop, written once. Each kernel_*.c defines the vector operations that
 * rows.h lists and the name KERNEL, then includes this file. */
#ifndef SEARCH_KERNEL_H
#define SEARCH_KERNEL_H

#include "search/relax.h"

static const cell TOWARDS[SIDES] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};

INLINE const uint16_t *landmark_border(const tile_engine *engine, const landmark_tile *own,
                                       int side) {
    return own[side == BOTTOM ? engine->columns : side == RIGHT].borders[side / 2];
}

/* The octile estimate from each cell of a border to the target. */
INLINE row straight_estimates(const tile_guide *guide, cell corner, int side) {
    static const tile_line LANE_NUMBERS = {{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}};
    cell offset = {corner.x - guide->target.x, corner.y - guide->target.y};
    int fixed = (side < LEFT ? offset.y : offset.x) + side % 2 * TILE_STRIDE;
    row along = row_add(row_load(&LANE_NUMBERS), row_splat(side < LEFT ? offset.x : offset.y));
    /* Of a number and its negative, both unsigned, the lesser is the magnitude. */
    along = row_min(row_min(along, row_sub(row_splat(0), along)), row_splat(guide->reach));
    row across = row_splat(MIN((uint32_t)abs(fixed), guide->reach));
    return row_add(row_times(row_max(along, across), guide->straight),
                   row_times(row_min(along, across), guide->slant));
}

/* The triangle inequality, both ways round: with F a landmark's values and p the penalties that
 * values include, the cost from c to t is at least F(t) - F(c) and F(c) - p(c) - F(t) + p(t).
 * Rounding may add a unit less one to each F, so that is taken off. */
INLINE row landmark_estimates(const tile_engine *engine, uint32_t index, int side, row penalties) {
    const tile_guide *guide = &engine->guide;
    uint16_t falls[TILE], rises[TILE];
    for (int lane = 0; lane < TILE; lane += (int)(sizeof(narrow) / sizeof(uint16_t))) {
        narrow fall = {0}, rise = {0}, values;
        for (int i = 0; i < guide->landmark_count; i++) {
            memcpy(&values, landmark_border(engine, guide->landmarks[i] + index, side) + lane,
                   sizeof values);
            narrow at_target = (narrow){0} + guide->at_target[i];
            fall = narrow_max(fall, narrow_sub_saturating(at_target, values));
            rise = narrow_max(rise, narrow_sub_saturating(values, at_target));
        }
        memcpy(falls + lane, &fall, sizeof fall);
        memcpy(rises + lane, &rise, sizeof rise);
    }
    row ahead = row_times(row_widen(falls), guide->landmark_unit);
    row behind = row_times(row_widen(rises), guide->landmark_unit);
    if (!engine->rules->by_distance)
        behind = row_sub_saturating(
            row_add(behind, row_splat(grid_penalty(engine->grid, guide->target))), penalties);
    return row_sub_saturating(row_max(ahead, behind), row_splat(2 * (guide->landmark_unit - 1)));
}

/* The least of value plus estimate over some lanes of a border. The penalties may be too high. */
INLINE uint32_t border_key(const tile_engine *engine, const tile_state *state, int side,
                           unsigned lanes, row penalties) {
    row keys = row_load(&state->borders[side]);
    if (engine->guide.aimed) {
        row estimates = straight_estimates(&engine->guide, state->corner, side);
        if (engine->guide.landmark_count > 0)
            estimates =
                row_max(estimates, landmark_estimates(engine, state->index, side, penalties));
        keys = row_add(keys, estimates);
    }
    return row_least(row_keep_or(keys, lanes, NOT_QUEUED));
}

static uint32_t pending_key(const tile_engine *engine, const tile_state *state) {
    uint32_t least = NOT_QUEUED;
    for (int side = 0; side < SIDES; side++) {
        if (!state->pending[side])
            continue;
        uint32_t key = border_key(engine, state, side, state->pending[side],
                                  row_splat(engine->grid->info.penalty_max));
        least = MIN(least, key);
    }
    return least;
}

/* A tile's penalties lie on many cache lines, and there is time between its offer and its visit. */
INLINE void prefetch_ground(const tile_engine *engine, cell corner) {
    const uint16_t *line = grid_row(engine->grid, corner.y) + corner.x;
    UNROLL
    for (int i = 0; i < TILE; i++, line += engine->grid->stride) {
        __builtin_prefetch(line);
        __builtin_prefetch(line + TILE - 1);
    }
}

/* Whatever is lower than the neighbour's copy goes to it, whether or not this visit lowered it:
 * that is how a corner reaches the diagonal tile. */
INLINE void offer_border(tile_engine *engine, const tile_state *from, int side, row penalties) {
    uint32_t index = from->index + TOWARDS[side].y * engine->columns + TOWARDS[side].x;
    row mine = row_load(&from->borders[side]);
    row theirs = row_load(&engine->states[engine->slots[index].state].borders[side ^ 1]);
    unsigned lower = row_less_mask(mine, theirs);
    if (!lower)
        return;
    cell corner = {from->corner.x + TOWARDS[side].x * TILE_STRIDE,
                   from->corner.y + TOWARDS[side].y * TILE_STRIDE};
    if (!engine->slots[index].state)
        prefetch_ground(engine, corner);
    tile_state *to = tiles_touch(engine, index, corner);
    row_store(&to->borders[side ^ 1], row_min(mine, theirs));
    to->pending[side ^ 1] |= (uint16_t)lower;
    tiles_enqueue(engine, to, border_key(engine, from, side, lower, penalties));
}

INLINE void prefetch_landmarks(const tile_engine *engine, uint32_t index) {
    for (int i = 0; i < engine->guide.landmark_count; i++) {
        UNROLL
        for (int side = BOTTOM; side < SIDES; side++) /* the top shares the left's cache line */
            __builtin_prefetch(landmark_border(engine, engine->guide.landmarks[i] + index, side));
    }
}

INLINE void visit(tile_engine *engine, tile_state *state) {
    tile_slots *slots = &engine->slots[state->index];
    tile_relaxation relaxation;
    relaxation.before = &engine->values[slots->values];
    if (slots->values == 0)
        slots->values = engine->value_count++;
    relaxation.after = &engine->values[slots->values];
    relaxation.borders = state->borders;
    relaxation.fed[0] = state->pending[TOP] | state->pending[BOTTOM] | state->seeded;
    relaxation.fed[1] = state->pending[LEFT] | state->pending[RIGHT];
    memset(state->pending, 0, sizeof state->pending);
    state->seeded = false;
    state->key = NOT_QUEUED;
    prefetch_landmarks(engine, state->index);
    relax_tile(engine, state->corner, &relaxation);
    UNROLL
    for (int side = 0; side < SIDES; side++)
        offer_border(engine, state, side, relaxation.edge_penalties[side]);
    engine->visits++;
}

static bool advance(tile_engine *engine, const uint32_t *target, uint32_t limit) {
    while (queue_has_key_up_to(&engine->open, MIN(limit, *target))) {
        if (!queue_reserve(&engine->open, SIDES))
            return false;
        queue_entry next = queue_pop(&engine->open);
        if (engine->states[next.item].key == next.key)
            visit(engine, &engine->states[next.item]);
    }
    return true;
}

/* A landmark's values include each border cell's penalty too, so here it is taken off. */
static void spread(const tile_engine *engine, cell place, tile_line borders[SIDES]) {
    tile_values values = engine->values[0];
    values.rows[lane_along(place.y)].lanes[lane_along(place.x)] =
        (uint32_t)start_value(engine->rules, grid_penalty(engine->grid, place));
    memcpy(borders, engine->states[0].borders, sizeof engine->states[0].borders);
    tile_relaxation relaxation = {
        .before = &values, .after = &values, .borders = borders, .fed = {true}};
    relax_tile(engine, tile_corner(place), &relaxation);
    for (int side = 0; side < SIDES && !engine->rules->by_distance; side++)
        row_store(&borders[side],
                  row_sub(row_load(&borders[side]), relaxation.edge_penalties[side]));
}

static uint32_t meet(const tile_engine *engine, const landmark_tile *landmark,
                     const tile_line borders[SIDES]) {
    uint32_t unit = engine->guide.landmark_unit;
    row least = row_splat(FAR);
    UNROLL
    for (int side = 0; side < SIDES; side++) {
        row values = row_times(row_widen(landmark_border(engine, landmark, side)), unit);
        least = row_min(least, row_add(row_load(&borders[side]), values));
    }
    return row_least(least);
}

const tile_kernel KERNEL = {advance, pending_key, spread, meet};

#endif
