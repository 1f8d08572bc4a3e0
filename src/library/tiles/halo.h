/* The kernel for steps of any length, over disjoint tiles. Part of kernel.h.
 *
 * A tile has the codes of the steps by which a search spreads from its cells. A visit relaxes it
 * row by row, downwards and upwards in turn, and passes over the rows that have not changed. Then
 * the same steps fill a *halo* of cells around it, which is offered to its eight neighbours. */
#ifndef TILES_HALO_H
#define TILES_HALO_H

#include "coordinates/segment.h"
#include "tiles/keys.h"

#include <math.h>

typedef double reals __attribute__((vector_size(NATIVE_BYTES)));

enum {
    LANES = NATIVE_BYTES / sizeof(double),
    HALO = BLOCK_SIDE, /* cells, as whole vectors */
    PITCH = TILE + 2 * HALO
};

/* A tile's rows, with room for a halo between and around them. */
typedef struct {
    _Alignas(32) double cells[(TILE + 2 * HALO) * PITCH];
} halo_window;

INLINE double *window_row(halo_window *window, int y) {
    return window->cells + (y + HALO) * PITCH + HALO;
}

INLINE reals load_reals(const double *at) {
    reals lanes;
    memcpy(&lanes, at, sizeof lanes);
    return lanes;
}

INLINE void store_reals(double *at, reals lanes) {
    memcpy(at, &lanes, sizeof lanes);
}

INLINE reals greater(reals a, reals b) {
    return (reals)native_max_of_doubles((native)a, (native)b);
}

/* A code needs only moving into place to be a double. NO_STEP comes out above the ceiling. */
INLINE reals load_costs(const uint16_t *codes) {
    return (reals)(((lanes64)native_widen(codes) << (52 - STEP_FRACTION_BITS)) +
                   ((int64_t)1023 << 52));
}

/* The most that is left on arriving at some cells of the row `down` below one that is padded with
 * zeros. Only the moves that go towards `side` count, unless that is 0. */
INLINE reals arrive_from(const double *row, const tile_codes *tile, int y, int x, int down,
                         int side, int directions) {
    reals best = {0};
    UNROLL
    for (int move = 0; move < directions; move++) {
        int from = x - MOVES[move].x;
        if (MOVES[move].y == down && (side == 0 || MOVES[move].x * side > 0))
            best =
                greater(best, load_reals(row + from) - load_costs((const uint16_t *)tile->codes +
                                                                  (move * TILE + y) * TILE + from));
    }
    return best;
}

/* Each step along a row waits for the last, so they are taken one by one, if any gains. */
static void relax_along(double *row, const tile_codes *tile, int y) {
    UNROLL
    for (int move = EAST; move <= WEST; move += WEST - EAST) {
        int way = MOVES[move].x;
        lanes64 gains = {0};
        UNROLL
        for (int x = 0; x < TILE; x += LANES)
            gains |= arrive_from(row, tile, y, x, 0, way, MOVE_COUNT) > load_reals(row + x);
        if (!native_any((native)gains))
            continue;
        double costs[TILE], left = row[way > 0 ? 0 : TILE - 1];
        UNROLL
        for (int x = 0; x < TILE; x += LANES)
            store_reals(costs + x, load_costs(&tile->codes[move][y * TILE + x]));
        UNROLL
        for (int i = 1; i < TILE; i++) {
            int x = way > 0 ? i : TILE - 1 - i;
            row[x] = left = MAX(left - costs[x - way], row[x]);
        }
    }
}

/* Takes a row's steps to the rows beyond it, and gives a bit for each of those that gains. */
INLINE unsigned spread_row(halo_window *own, const tile_codes *tile, int y, int way,
                           int directions) {
    const int reach = directions > 16 ? 3 : 2;
    unsigned changed = 0;
    UNROLL
    for (int distance = 1; distance <= reach; distance++) {
        int to = y + way * distance;
        lanes64 gains = {0};
        if ((unsigned)to >= TILE)
            continue;
        ROLLED
        for (int x = 0; x < TILE; x += LANES) {
            reals held = load_reals(window_row(own, to) + x),
                  best = arrive_from(window_row(own, y), tile, y, x, way * distance, 0, directions);
            gains |= best > held;
            store_reals(window_row(own, to) + x, greater(held, best));
        }
        changed |= (unsigned)native_any((native)gains) << to;
    }
    return changed;
}

/* Starts from the rows that have changed, and gives all that have by the end. */
INLINE unsigned relax_rows(halo_window *own, const tile_codes *tile, unsigned changed,
                           int directions) {
    unsigned pending[] = {changed, changed}, uneven = changed;
    for (bool up = !(changed & 0xff); pending[0] | pending[1]; up = !up)
        while (pending[up]) {
            int y = up ? 31 - __builtin_clz(pending[up]) : __builtin_ctz(pending[up]);
            if (uneven >> y & 1)
                relax_along(window_row(own, y), tile, y);
            unsigned gained = up ? spread_row(own, tile, y, -1, directions)
                                 : spread_row(own, tile, y, 1, directions);
            pending[up] = (pending[up] & ~(1U << y)) | gained;
            pending[!up] |= gained;
            uneven = (uneven & ~(1U << y)) | gained;
            changed |= gained;
        }
    return changed;
}

INLINE void spread_to_halo(halo_window *halo, const double *row, const tile_codes *tile, int y,
                           int directions) {
    UNROLL
    for (int down = -LONGEST_REACH; down <= LONGEST_REACH; down++) {
        double *to = window_row(halo, y + down);
        if (abs(down) == 3 && directions <= 16)
            continue;
        ROLLED
        for (int x = 0; x < HALO; x += LANES) {
            store_reals(to + x - HALO,
                        greater(load_reals(to + x - HALO),
                                arrive_from(row, tile, y, x - HALO, down, -1, directions)));
            store_reals(to + x + TILE,
                        greater(load_reals(to + x + TILE),
                                arrive_from(row, tile, y, x + TILE, down, 1, directions)));
        }
        ROLLED
        for (int x = (unsigned)(y + down) < TILE ? TILE : 0; x < TILE; x += LANES)
            store_reals(to + x, greater(load_reals(to + x),
                                        arrive_from(row, tile, y, x, down, 0, directions)));
    }
}

INLINE void relax_and_spread(halo_window *halo, tile_state *tile, const tile_codes *codes,
                             int directions) {
    halo_window own;
    halo_row *lanes = tile->lanes;
    for (int y = -1; y < TILE; y++) {
        memset(window_row(&own, y) + TILE, 0, sizeof(double) * 2 * HALO);
        if (y >= 0)
            memcpy(window_row(&own, y), lanes[y], sizeof *lanes);
    }
    for (unsigned rows = relax_rows(&own, codes, tile->fed, directions); rows; rows &= rows - 1) {
        int y = __builtin_ctz(rows);
        memcpy(lanes[y], window_row(&own, y), sizeof *lanes);
        spread_to_halo(halo, window_row(&own, y), codes, y, directions);
    }
}

/* ---- Keys ---- */

/* ALT, as in keys.h, from the ranges of a landmark's values in a tile's blocks and in the target's.
 */
static void estimate_blocks(const tile_engine *engine, uint32_t index, landmark_border *estimates) {
    const tile_guide *guide = &engine->guide;
    vec best = vec_zero();
    if (guide->landmarks) {
        landmark_choice choice = choose_landmarks(engine, index, TOP);
        for (int i = 0; i < CHOSEN; i++) {
            const vec *ranges = (const vec *)choice.borders[i];
            if (!engine->costs->directed || (travel)i == engine->way)
                best = vec_max(best,
                               vec_sub(vec_splat(choice.at_target[i], NARROW), ranges[1], NARROW),
                               NARROW);
            if (!engine->costs->directed || (travel)i != engine->way)
                best = vec_max(best,
                               vec_sub(ranges[0],
                                       vec_splat(guide->above_target[choice.slots[i]], NARROW),
                                       NARROW),
                               NARROW);
        }
    }
    *(vec *)estimates = best;
}

/* What some cells of a tile have left, less their estimates. */
INLINE reals less_estimates(const tile_engine *engine, const tile_state *tile,
                            const landmark_border *blocks, int x, int y, reals left) {
    static const double POSITIONS[] = {0, 1, 2, 3};
    const tile_guide *guide = &engine->guide;
    if (!guide->aimed)
        return left;
    cell target = target_for(engine, tile->corner);
    double down = (tile->corner.y + y - target.y) * engine->costs->down;
    reals across =
        (load_reals(POSITIONS) + (double)(tile->corner.x + x - target.x)) * engine->costs->across;
    reals straight = across * across + down * down;
    for (int i = 0; i < LANES; i++)
        straight[i] = sqrt(straight[i]);
    straight = -greater(-straight, (reals){0} - (double)(int64_t)guide->cap);
    return left - greater(straight, (reals){0} + (double)((int64_t)blocks->lanes[block_of(x, y)]
                                                          << guide->shift));
}

INLINE uint64_t key_of_most(reals most) {
    double best = 0;
    for (int i = 0; i < LANES; i++)
        best = MAX(best, most[i]);
    return (uint64_t)(int64_t)(HALO_CEILING - best);
}

static uint64_t halo_key(const tile_engine *engine, const tile_state *tile) {
    landmark_border blocks;
    reals most = {0};
    estimate_blocks(engine, tile->index, &blocks);
    for (unsigned rows = tile->fed; rows; rows &= rows - 1)
        for (int y = __builtin_ctz(rows), x = 0; x < TILE; x += LANES)
            most = greater(most, less_estimates(engine, tile, &blocks, x, y,
                                                load_reals(&((halo_row *)tile->lanes)[y][x])));
    return key_of_most(most);
}

/* ---- Visits ---- */

static index_range part_of_halo(int side) {
    return side < 0   ? (index_range){-HALO, -1}
           : side > 0 ? (index_range){TILE, TILE + HALO - 1}
                      : (index_range){0, TILE - 1};
}

static void offer_halo(tile_engine *engine, const tile_state *from, halo_window *halo, cell side) {
    index_range rows = part_of_halo(side.y), columns = part_of_halo(side.x);
    uint32_t index = from->index + side.y * engine->columns + side.x;
    tile_state *to = NULL;
    landmark_border blocks;
    reals most = {0};
    unsigned fed = 0;
    for (int y = rows.first; y <= rows.last; y++)
        for (int x = columns.first; x <= columns.last; x += LANES) {
            reals offered = load_reals(window_row(halo, y) + x);
            if (!to && !native_any((native)offered))
                continue;
            if (!to)
                to = engine->tiles[index];
            if (!to)
                to = halo_add(
                    engine, index,
                    (cell){from->corner.x + side.x * TILE, from->corner.y + side.y * TILE});
            cell lane = {x & (TILE - 1), y & (TILE - 1)};
            double *held = &((halo_row *)to->lanes)[lane.y][lane.x];
            lanes64 gains = offered > load_reals(held);
            if (!native_any((native)gains))
                continue;
            if (!fed)
                estimate_blocks(engine, index, &blocks);
            store_reals(held, greater(offered, load_reals(held)));
            most = greater(most, (reals)((lanes64)less_estimates(engine, to, &blocks, lane.x,
                                                                 lane.y, offered) &
                                         gains));
            fed |= 1U << lane.y;
        }
    if (fed) {
        to->fed |= (uint16_t)fed;
        tiles_enqueue(engine, to, key_of_most(most), 0);
    }
}

static void halo_visit(tile_engine *engine, tile_state *tile) {
    const tile_codes *codes =
        steps_of_tile(engine->steps, tile->index, tile->corner, (code_set)engine->way);
    halo_window halo = {0};
    if (engine->costs->directions > 16)
        relax_and_spread(&halo, tile, codes, 32);
    else
        relax_and_spread(&halo, tile, codes, 16);
    tile->fed = 0;
    tile->moves = NULL;
    tile->step_width = WIDEST;
    for (int side = 0; side < MOVE_COUNT; side++)
        offer_halo(engine, tile, &halo, MOVES[side]);
}

/* A tile's lanes, with those of its neighbours as its halo. */
static void gather_window(const tile_engine *engine, const tile_state *tile, halo_window *window) {
    for (int y = -HALO; y < TILE + HALO; y++)
        for (int x = -HALO; x < TILE + HALO; x += LANES) {
            cell at = {tile->corner.x + x + LANES - 1, tile->corner.y + y};
            const tile_state *home = at.x >= 0 && at.y >= 0 &&
                                             tile->corner.x + x < engine->graph->grid->info.width &&
                                             at.y < engine->graph->grid->info.height
                                         ? engine->tiles[home_index(engine->columns, at, true)]
                                         : NULL;
            store_reals(window_row(window, y) + x,
                        home
                            ? load_reals(&((halo_row *)home->lanes)[y & (TILE - 1)][x & (TILE - 1)])
                            : (reals){0});
        }
}

/* The moves are tried from the last to the first, which therefore wins. */
static void halo_moves(const tile_engine *engine, tile_state *tile) {
    const tile_codes *codes = steps_of_tile(engine->steps, tile->index, tile->corner,
                                            engine->way == TO_SOURCES ? STEPS_OUT : STEPS_BACK);
    halo_window window;
    gather_window(engine, tile, &window);
    for (int y = 0; y < TILE; y++)
        for (int x = 0; x < TILE; x += LANES) {
            reals held = load_reals(window_row(&window, y) + x);
            lanes64 first = (lanes64){0} + NO_MOVE;
            for (int move = engine->costs->directions; move-- > 0;) {
                lanes64 tight =
                    load_reals(window_row(&window, y + MOVES[move].y) + x + MOVES[move].x) -
                        load_costs(&codes->codes[move][y * TILE + x]) ==
                    held;
                first ^= (first ^ move) & tight;
            }
            for (int i = 0; i < LANES; i++)
                tile->moves->rows[y][x + i] = (uint8_t)first[i];
        }
}

#endif
