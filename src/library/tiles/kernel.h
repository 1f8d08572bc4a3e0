/* The tile engine's inner loop, written once. Each kernel_*.c defines the native operations that
 * vectors.h lists and the name KERNELS, then includes this file. */
#ifndef TILES_KERNEL_H
#define TILES_KERNEL_H

#include "tiles/barred_steps.h"
#include "tiles/halo.h"
#include "tiles/relax.h"
#include "tiles/step_codes.h"

/* Calls a function whose last argument, the tile's width, must be a constant. */
#define FOR_WIDTH(tile, function, ...)                                                             \
    ((tile)->width == NARROW ? function(__VA_ARGS__, NARROW)                                       \
     : (tile)->width == WIDE ? function(__VA_ARGS__, WIDE)                                         \
                             : function(__VA_ARGS__, WIDEST))

/* Whether a reached cell has so little left that a step from it may have been lost. */
INLINE bool nears_ceiling(const tile_state *tile, uint64_t step, int width) {
    const vec *rows = tile->lanes;
    vec top = vec_splat(lane_top(width), width), most = vec_zero();
    UNROLL
    for (int i = 0; i < FOLDS * width; i++) /* the negative, which leaves 0 as it is */
        most = vec_max(most,
                       vec_and(vec_add_wrapping(vec_not(rows[i]), vec_splat(1, width), width), top),
                       width);
    return vec_greatest(most, width) > lane_top(width) - step;
}

/* What a tile's steps are made of: codes, or else penalties. */
typedef struct {
    tile_penalties penalties, bars;
    const tile_codes *codes;
    bool has_bars;
    bool has_walls, is_even; /* the latter if all its cells are open, and have one penalty */
} tile_inputs;

INLINE bool is_even(const vec *rows) {
    vec first = vec_splat(*(const uint16_t *)rows, NARROW), others = vec_zero();
    UNROLL
    for (int i = 0; i < FOLDS * NARROW; i++)
        others = vec_or(others, vec_xor(rows[i], first));
    return !vec_any(others);
}

/* Returns a bound on the dearest step. Codes have too many digits for narrow lanes. */
INLINE uint64_t load_tile(const tile_engine *engine, const tile_state *tile, tile_inputs *loaded) {
    vec(*axes)[FOLDS * NARROW] = loaded->penalties.axes;
    loaded->has_walls = load_rows(engine->graph->grid, tile->corner, axes[0]);
    loaded->has_bars = load_bars(engine->graph->grid, tile->corner, loaded->bars.axes[0]);
    if (loaded->has_bars)
        transpose_narrow(loaded->bars.axes[0], loaded->bars.axes[1]);
    loaded->is_even = !loaded->has_walls && !loaded->has_bars && is_even(axes[0]);
    axes[1][0] = axes[1][1] = axes[0][0]; /* which is all that keys need */
    if (!loaded->is_even)
        transpose_narrow(axes[0], axes[1]);
    loaded->codes = NULL;
    if (engine->dearest_step <= NARROW_STEP)
        return engine->dearest_step;
    unsigned highest = highest_penalty(axes[0]);
    return step_value(engine->costs, FIRST_DIAGONAL, highest, highest);
}

INLINE uint64_t load_coded_tile(const tile_engine *engine, const tile_state *tile,
                                tile_inputs *loaded) {
    UNROLL
    for (int i = 0; i < 2 * NARROW; i++) /* its borders' penalties, which count for nothing */
        loaded->penalties.axes[i / NARROW][i % NARROW] = vec_zero();
    loaded->codes = steps_of_tile(engine->steps, tile->index, tile->corner, STEPS_OUT);
    loaded->has_walls = loaded->has_bars = false;
    loaded->is_even = loaded->codes->straight != NO_STEP;
    prefetch_planes(engine, loaded->codes);
    return cost_of_code(loaded->codes->dearest) + NARROW_STEP;
}

/* Relaxes a tile, in wider lanes or under a higher ceiling if its values come to need them. */
static void settle(tile_engine *engine, tile_state *tile, tile_inputs *loaded) {
    const cost_model *costs = engine->costs;
    uint64_t step = costs->kind == CODED ? load_coded_tile(engine, tile, loaded)
                                         : load_tile(engine, tile, loaded);
    tile->step_width = (uint8_t)width_for_step(step);
    if (tile->width < tile->step_width)
        tiles_refit(engine, tile, step);
    for (;;) {
        const tile_routines *routines =
            routines_for(costs, tile->width, loaded->has_walls, loaded->has_bars);
        laid_steps laid[2];
        if (loaded->codes && loaded->is_even && tile->width == WIDE) {
            lay_even(&laid[0], loaded->codes);
        } else if (loaded->codes) {
            lay_coded_rows(&laid[0], loaded->codes, engine, tile->width);
            lay_coded_columns(&laid[1], loaded->codes, engine, tile->width);
        } else {
            routines->lay(&laid[0], loaded->penalties.axes[0], costs, false);
            if (!loaded->is_even)
                routines->lay(&laid[1], loaded->penalties.axes[1], costs, false);
        }
        if (loaded->has_bars)
            for (int axis = 0; axis < 2; axis++)
                bar_steps(&laid[axis], loaded->bars.axes[axis], axis, engine->way, false,
                          tile->width);
        if (loaded->is_even)
            FOR_WIDTH(tile, relax_even, tile, routines, laid);
        else
            FOR_WIDTH(tile, relax, tile, routines, laid, loaded->codes || loaded->has_bars);
        if (!FOR_WIDTH(tile, nears_ceiling, tile, step))
            break;
        tiles_refit(engine, tile, step);
        tile->fed = SEEDED;
    }
    tile->fed = 0;
    tile->moves = NULL;
}

/* A tile's penalties lie on many cache lines, and there is time between its offer and its visit. */
INLINE void prefetch_penalties(const bp_grid *grid, cell corner) {
    const uint16_t *line = grid_row(grid, corner.y) + corner.x;
    UNROLL
    for (int i = 0; i < TILE; i++, line += grid->stride) {
        __builtin_prefetch(line);
        __builtin_prefetch(line + TILE - 1);
    }
}

INLINE void prefetch_samples(const tile_engine *engine, uint32_t index) {
    UNROLL
    for (int side = 0; side < SIDES; side++) {
        const uint16_t *sample =
            landmark_sample(engine->guide.landmarks, border_index(engine, index, side));
        __builtin_prefetch(sample);
        __builtin_prefetch(sample + engine->guide.landmarks->sample_size / 2);
    }
}

INLINE vec border_penalties(const tile_penalties *penalties, int side) {
    const vec *fold = penalties->axes[side / 2];
    return vec_pick(fold[0], side % 2, fold[1], side % 2);
}

/* Leaves in `cells` those that lower the neighbour's copy of the border, and gives it them. */
INLINE bool lower_border(tile_state *to, int side, border *cells, int width) {
    border theirs = load_border(to, side, width);
    vec any = vec_zero();
    UNROLL
    for (int i = 0; i < width / 2; i++) {
        vec best = vec_max(cells->pairs[i], theirs.pairs[i], width);
        cells->pairs[i] = vec_and_not(cells->pairs[i], vec_equal(best, theirs.pairs[i], width));
        any = vec_or(any, cells->pairs[i]);
        vec_split(best, border_half(to, side, 2 * i, width),
                  border_half(to, side, 2 * i + 1, width));
    }
    return vec_any(any);
}

/* Whatever is lower than the neighbour's copy goes to it, whether or not this visit lowered it:
 * that is how a corner reaches the diagonal tile. */
INLINE void offer_border(tile_engine *engine, const tile_state *from, int side,
                         landmark_choice *choice, const tile_penalties *penalties, int width) {
    static const cell TOWARDS[SIDES] = {{0, -1}, {0, 1}, {-1, 0}, {1, 0}};
    uint32_t index = from->index + TOWARDS[side].y * engine->columns + TOWARDS[side].x;
    border cells = load_border(from, side, width);
    vec any = cells.pairs[0];
    UNROLL
    for (int i = 1; i < width / 2; i++)
        any = vec_or(any, cells.pairs[i]);
    if (!vec_any(any))
        return;
    tile_state *to = engine->tiles[index];
    if (!to) {
        cell corner = {from->corner.x + TOWARDS[side].x * TILE_STRIDE,
                       from->corner.y + TOWARDS[side].y * TILE_STRIDE};
        bool alike = width == NARROW || width == from->step_width; /* else it may do with less */
        to = tiles_add(engine, index, corner, alike ? from->ceiling : 0, alike ? width : 0);
        if (engine->costs->kind != CODED)
            prefetch_penalties(engine->graph->grid, corner);
        else if (engine->graph->table)
            __builtin_prefetch(engine->graph->table + index * bytes_of_tile(engine->graph));
        if (engine->guide.landmarks)
            prefetch_samples(engine, index);
    }
    if (to->ceiling != from->ceiling || to->width != width) {
        border lower;
        if (!tiles_lower_border(engine, from, to, side, &lower))
            return;
        cells = lower;
    } else if (!lower_border(to, side ^ 1, &cells, width)) {
        return;
    }
    to->fed |= 1 << (side ^ 1);
    if (engine->guide.landmarks && !choice->borders[0])
        *choice = choose_landmarks(engine, from->index, side);
    uint64_t key =
        border_key(engine, from, side, &cells, choice, border_penalties(penalties, side), width);
    uint64_t value = from->ceiling - border_greatest(&cells, width);
    if (width > NARROW && engine->costs->kind == CODED)
        tiles_enqueue_coarsely(engine, to, key, value, 1);
    else
        tiles_enqueue(engine, to, key, value);
}

INLINE void offer_borders(tile_engine *engine, const tile_state *tile, landmark_choice *choices,
                          const tile_penalties *penalties, int width) {
    UNROLL
    for (int side = 0; side < SIDES; side++)
        offer_border(engine, tile, side, &choices[side], penalties, width);
}

static void visit(tile_engine *engine, tile_state *tile) {
    tile_inputs loaded;
    landmark_choice choices[SIDES] = {0};
    UNROLL
    for (int side = 0; side < SIDES; side++) /* now, so that their tables load meanwhile */
        if (engine->guide.landmarks &&
            !(tile->fed >> side & 1)) /* a side that fed it seldom gains */
            choices[side] = choose_landmarks(engine, tile->index, side);
    settle(engine, tile, &loaded);
    FOR_WIDTH(tile, offer_borders, engine, tile, choices, &loaded.penalties);
}

INLINE uint64_t key_of_fed_sides(const tile_engine *engine, const tile_state *tile, int width) {
    uint64_t least = tile->fed & SEEDED ? 0 : NOT_QUEUED;
    for (int side = 0; side < SIDES; side++) {
        if (!(tile->fed >> side & 1))
            continue;
        border cells = load_border(tile, side, width);
        landmark_choice choice = engine->guide.landmarks
                                     ? choose_landmarks(engine, tile->index, side)
                                     : (landmark_choice){0};
        uint64_t key = border_key(engine, tile, side, &cells, &choice,
                                  vec_splat(engine->graph->grid->info.penalty_max, NARROW), width);
        least = MIN(least, key);
    }
    return least;
}

static uint64_t pending_key(const tile_engine *engine, const tile_state *tile) {
    return FOR_WIDTH(tile, key_of_fed_sides, engine, tile);
}

static void tight_moves(const tile_engine *engine, tile_state *tile) {
    vec penalties[FOLDS * NARROW], bars[FOLDS * NARROW];
    bool has_bars =
        engine->costs->kind != CODED && load_bars(engine->graph->grid, tile->corner, bars);
    bool has_walls =
        engine->costs->kind != CODED && load_rows(engine->graph->grid, tile->corner, penalties);
    const tile_routines *routines = routines_for(engine->costs, tile->width, has_walls, has_bars);
    laid_steps laid;
    if (engine->costs->kind == CODED) {
        const tile_codes *codes =
            steps_of_tile(engine->steps, tile->index, tile->corner, STEPS_OUT);
        lay_coded_rows(&laid, codes, engine, tile->width);
        lay_coded_along(&laid, codes, engine->way, tile->width);
    } else {
        routines->lay(&laid, penalties, engine->costs, true);
    }
    if (has_bars)
        bar_steps(&laid, bars, 0, engine->way, true, tile->width);
    routines->find_moves(tile->lanes, &laid, tile->moves);
}

INLINE vec border_in_units(const tile_state *tile, int side, int shift, int width) {
    border cells = load_border(tile, side, width);
    uint64_t floor = (tile->ceiling - lane_top(width)) >> shift;
    return vec_add(units_below(&cells, lane_top(width), shift, width),
                   vec_splat(MIN(floor, UINT16_MAX), NARROW), NARROW);
}

static void store_borders(const tile_engine *engine, const tile_state *tile, int shift,
                          landmark_border borders[2]) {
    (void)engine;
    *(vec *)&borders[0] = FOR_WIDTH(tile, border_in_units, tile, TOP, shift);
    *(vec *)&borders[1] = FOR_WIDTH(tile, border_in_units, tile, LEFT, shift);
}

/* Every path from a landmark to the target crosses the border of the target's tile. Both parts
 * include the penalty of the cell where they meet, so it is taken off once. */
static void measure_target(tile_engine *engine, tile_state *spread) {
    tile_guide *guide = &engine->guide;
    const landmark_set *landmarks = guide->landmarks;
    tile_inputs loaded;
    vec inside[SIDES];
    uint32_t at[SIDES];
    settle(engine, spread, &loaded);
    UNROLL
    for (int side = 0; side < SIDES; side++) {
        vec units = FOR_WIDTH(spread, border_in_units, spread, side, guide->shift);
        vec own = vec_shift_right(border_penalties(&loaded.penalties, side), MIN(guide->shift, 15),
                                  NARROW);
        vec unreached = vec_equal(units, vec_splat(UINT16_MAX, NARROW), NARROW);
        inside[side] =
            engine->costs->first_penalty ? vec_or(vec_sub(units, own, NARROW), unreached) : units;
        at[side] = border_index(engine, spread->index, side);
    }
    for (int i = 0; i < landmarks->count; i++) {
        if (engine->costs->directed && landmark_way(i) == engine->way)
            continue;
        vec most = vec_zero();
        UNROLL
        for (int side = 0; side < SIDES; side++)
            most = vec_max(most,
                           vec_not(vec_add(*(const vec *)&landmarks->tables[i][at[side]],
                                           inside[side], NARROW)),
                           NARROW);
        guide->at_target[landmark_slot(i)] = (uint16_t)vec_least(vec_not(most));
    }
}

const tile_kernel KERNELS[2] = {{.visit = visit,
                                 .key = pending_key,
                                 .find_moves = tight_moves,
                                 .store_borders = store_borders,
                                 .measure_target = measure_target,
                                 .fill_codes = fill_codes},
                                {.visit = halo_visit,
                                 .key = halo_key,
                                 .find_moves = halo_moves,
                                 .store_borders = halo_store_blocks}};

#endif
