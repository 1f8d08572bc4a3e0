/* A border's place in the queue: the least, over its cells, of value plus estimate. Part of
 * kernel.h.
 *
 * Estimates are worked out in narrow lanes, in units of 2 ^ shift. Every rounding and saturation
 * lowers a key, and a key that is too low only costs time. */
#ifndef TILES_KEYS_H
#define TILES_KEYS_H

#include "tiles/vectors.h"

/* One side of a tile. Each vector has two classes of its cells. */
typedef struct {
    vec pairs[WIDEST / 2];
} border;

INLINE uint8_t *border_half(const tile_state *tile, int side, int k, int width) {
    return (uint8_t *)tile->lanes + half_offset(side < LEFT ? 0 : FOLDS, side % 2, k, width);
}

INLINE border load_border(const tile_state *tile, int side, int width) {
    border cells;
    UNROLL
    for (int i = 0; i < width / 2; i++)
        cells.pairs[i] = vec_join(border_half(tile, side, 2 * i, width),
                                  border_half(tile, side, 2 * i + 1, width));
    return cells;
}

INLINE uint64_t border_greatest(const border *cells, int width) {
    vec merged = cells->pairs[0];
    UNROLL
    for (int i = 1; i < width / 2; i++)
        merged = vec_max(merged, cells->pairs[i], width);
    return vec_greatest(merged, width);
}

/* How far each lane is below `most`, in narrow lanes and in units; 65535 for one that holds 0. */
INLINE vec units_below(const border *cells, uint64_t most, int shift, int width) {
    vec packed = vec_zero(), cap = vec_splat(UINT16_MAX, width);
    UNROLL
    for (int i = 0; i < width / 2; i++) {
        vec gap = vec_sub(vec_splat(most, width), cells->pairs[i], width);
        vec empty = vec_equal(cells->pairs[i], vec_zero(), width);
        gap = shift < 8 * width ? vec_shift_right(gap, shift, width) : vec_zero();
        if (width > NARROW) {
            empty = vec_or(empty, vec_not(vec_equal(vec_and_not(gap, cap), vec_zero(), width)));
            packed =
                vec_or(packed, vec_shift_left(vec_and(vec_or(gap, empty), cap), 16 * i, width));
        } else {
            packed = vec_or(gap, empty);
        }
    }
    return packed;
}

/* The octile estimate to the target: that from the border's nearest cell, and the others' excess.
 */
INLINE vec straight_estimates(const tile_guide *guide, cell corner, cell target, int side,
                              uint64_t *nearest) {
    static const _Alignas(32)
        uint16_t POSITIONS[TILE] = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};
    cell offset = {target.x - corner.x, target.y - corner.y};
    int along = side < LEFT ? offset.x : offset.y, position = CLAMP(along, 0, TILE_STRIDE);
    int across = abs((side < LEFT ? offset.y : offset.x) - side % 2 * TILE_STRIDE);
    along = abs(along - position);
    *nearest = guide->straight * (uint64_t)MAX(along, across) +
               guide->slant * (uint64_t)MIN(along, across);
    vec positions = *(const vec *)POSITIONS, here = vec_splat(position, NARROW);
    vec further = vec_or(vec_sub(positions, here, NARROW), vec_sub(here, positions, NARROW));
    vec past_diagonal = vec_sub(further, vec_splat(MAX(across - along, 0), NARROW), NARROW);
    return vec_add(vec_times(further, vec_splat(guide->slant >> guide->shift, NARROW), NARROW),
                   vec_times(past_diagonal,
                             vec_splat((guide->straight - guide->slant) >> guide->shift, NARROW),
                             NARROW),
                   NARROW);
}

INLINE uint32_t border_index(const tile_engine *engine, uint32_t index, int side) {
    return 2 * (index + (side == BOTTOM ? engine->columns : side == RIGHT)) + side / 2;
}

/* The landmarks that a border's estimates use. */
enum { CHOSEN = 2 };

typedef struct {
    const landmark_border *borders[CHOSEN];
    uint16_t at_target[CHOSEN], slots[CHOSEN];
} landmark_choice;

/* In each half of the lanes, it takes the one that says most of the border's sample cell. Those two
 * save nearly as many visits as all of them would. A score's last bits say which vector it is from.
 */
INLINE landmark_choice choose_landmarks(const tile_engine *engine, uint32_t index, int side) {
    enum { VECTORS = MAX_LANDMARKS / TILE };
    const tile_guide *guide = &engine->guide;
    const landmark_set *landmarks = guide->landmarks;
    uint32_t at = border_index(engine, index, side);
    const vec *sample = (const vec *)landmark_sample(landmarks, at);
    vec best = vec_zero();
    for (int i = 0; i * TILE < landmarks->count; i++) {
        vec target = vec_join(&guide->at_target[i * TILE], &guide->at_target[i * TILE + TILE / 2]);
        vec behind = vec_sub(sample[i], target, NARROW);
        vec ahead = guide->only_behind ? vec_zero() : vec_sub(target, sample[i], NARROW);
        vec gap = !engine->costs->directed    ? vec_or(behind, ahead)
                  : engine->way == TO_SOURCES ? vec_pick(ahead, 0, behind, 1)
                                              : vec_pick(behind, 0, ahead, 1);
        best = vec_max(
            best, vec_or(vec_and_not(gap, vec_splat(VECTORS - 1, NARROW)), vec_splat(i, NARROW)),
            NARROW);
    }
    landmark_choice choice;
    UNROLL
    for (int half = 0; half < CHOSEN; half++) {
        unsigned found = vec_least_and_lane(vec_not(best), half);
        unsigned vector = ~found % VECTORS, lane = half * TILE / 2 + (found >> 16);
        unsigned slot = vector * TILE + lane;
        choice.borders[half] = landmarks->by_slot[slot] + at;
        choice.at_target[half] = guide->at_target[slot];
        choice.slots[half] = (uint16_t)slot;
        __builtin_prefetch(choice.borders[half]);
    }
    return choice;
}

/* ALT, by Goldberg and Harrelson. With F a landmark's values and p the penalties that values
 * include, the cost from c to t is at least F(t) - F(c), and F(c) - p(c) - F(t) + p(t). Where
 * steps differ by direction, the first needs a field that spreads the search's way, and the second
 * one that spreads against it. */
INLINE vec landmark_estimates(const tile_engine *engine, const landmark_choice *choice,
                              vec penalties) {
    const tile_guide *guide = &engine->guide;
    vec ahead = vec_zero(), behind = vec_zero();
    UNROLL
    for (int i = 0; i < CHOSEN; i++) {
        vec values = *(const vec *)choice->borders[i];
        vec at_target = vec_splat(choice->at_target[i], NARROW);
        if (!engine->costs->directed || (travel)i == engine->way)
            ahead = vec_max(ahead, vec_sub(at_target, values, NARROW), NARROW);
        if (!engine->costs->directed || (travel)i != engine->way)
            behind = vec_max(behind, vec_sub(values, at_target, NARROW), NARROW);
    }
    ahead = guide->only_behind ? vec_zero() : ahead;
    if (engine->costs->first_penalty) {
        behind = vec_add(behind, vec_splat(guide->target_penalty >> guide->shift, NARROW), NARROW);
        behind = vec_sub(behind, vec_shift_right(penalties, MIN(guide->shift, 15), NARROW), NARROW);
    }
    return vec_sub(vec_max(ahead, behind, NARROW), vec_splat(guide->shift ? ROUNDINGS : 0, NARROW),
                   NARROW);
}

/* Returns the queue's key for a border. Lanes that hold 0 are unreached and do not count. The
 * penalties that it is given may be too high. */
INLINE uint64_t border_key(const tile_engine *engine, const tile_state *tile, int side,
                           const border *cells, const landmark_choice *choice, vec penalties,
                           int width) {
    const tile_guide *guide = &engine->guide;
    uint64_t most = border_greatest(cells, width), nearest;
    if (!guide->aimed)
        return tile->ceiling - most;
    vec estimates =
        straight_estimates(guide, tile->corner, target_for(engine, tile->corner), side, &nearest);
    if (guide->cap < UNREACHED) {
        nearest = MIN(nearest, guide->cap);
        vec headroom = vec_splat(MIN((guide->cap - nearest) >> guide->shift, UINT16_MAX), NARROW);
        estimates = vec_sub(estimates, vec_sub(estimates, headroom, NARROW), NARROW);
    }
    if (guide->landmarks) {
        uint64_t units = MIN(nearest >> guide->shift, UINT16_MAX);
        estimates = vec_max(vec_add(estimates, vec_splat(units, NARROW), NARROW),
                            landmark_estimates(engine, choice, penalties), NARROW);
        nearest = 0;
    }
    vec sums = vec_add(units_below(cells, most, guide->shift, width), estimates, NARROW);
    return tile->ceiling - most + nearest + ((uint64_t)vec_least(sums) << guide->shift);
}

#endif
