/* The kernel for steps of any length, over disjoint tiles. Part of kernel.h.
 *
 * A tile has the codes of the steps by which a search spreads from its cells. A visit relaxes it,
 * and the same steps fill a *halo* of cells around it, which is offered to its eight neighbours.
 *
 * The including file defines `floats`, a vector of any width, with these. No lane is ever negative,
 * so integer instructions may compare them, which wait less.
 *
 *   least_of_floats(a, b)   which gives b where a is no number
 *   greatest_of_floats, any_below_of_floats, roots_of_floats
 *   load_costs_of_floats    codes as lanes count them; NO_STEP is FAR_FLOAT or more, or no number
 *
 * It also defines `doubles` and `longs`, of the same size with lanes of 64 bits, and
 * least_of_doubles, any_below_of_doubles and widen_codes.
 */
#ifndef TILES_HALO_H
#define TILES_HALO_H

#include "tiles/keys.h"

#include <math.h>

enum {
    WINDOW_ROWS = TILE + 2 * LONGEST_REACH,
    ROWS_OF_TILE = ((1 << TILE) - 1) << LONGEST_REACH /* as bits, among those of a window */
};

/* The rows of a window that steps from some of a tile's rows arrive in. */
INLINE unsigned rows_ahead(unsigned rows, int way, int reach) {
    unsigned ahead = 0;
    UNROLL
    for (int distance = 1; distance <= reach; distance++)
        ahead |= way > 0 ? rows << distance : rows >> distance;
    return ahead;
}

INLINE void prefetch_codes(const tile_codes *codes, int directions, int y) {
    UNROLL
    for (int move = 0; move < directions; move += 2)
        __builtin_prefetch(codes_of_row(codes, y) + move * TILE);
}

#define real float
#define reals floats
#define UNREACHED_LANE FAR_FLOAT
#define NAMED(name) name##_of_floats
#include "tiles/halo_sweeps.h"

/* A code needs only moving into place to be a double. */
INLINE doubles load_costs_of_doubles(const uint16_t *codes) {
    return (doubles)((widen_codes(codes) << (52 - STEP_FRACTION_BITS)) + ((int64_t)1023 << 52));
}

#define real double
#define reals doubles
#define UNREACHED_LANE HALO_FAR
#define NAMED(name) name##_of_doubles
#include "tiles/halo_sweeps.h"

enum { FLOAT_LANES = LANES_of_floats, FLOAT_PARTS = PARTS_of_floats };
typedef __typeof__((floats){0} < 0) float_mask;

#define FAR_FLOATS ((floats){0} + FAR_FLOAT)

INLINE floats choose_floats(float_mask which, floats chosen, floats other) {
    return (floats)((which & (float_mask)chosen) | (~which & (float_mask)other));
}

/* The least or the greatest of lanes that are not negative, which sort as their bits do. */
INLINE float extreme_lane(floats lanes, bool is_greatest) {
    int32_t bits[FLOAT_LANES], found = is_greatest ? 0 : INT32_MAX;
    memcpy(bits, &lanes, sizeof lanes);
    ROLLED
    for (int i = 0; i < FLOAT_LANES; i++)
        found = is_greatest ? MAX(found, bits[i]) : MIN(found, bits[i]);
    return float_of_bits(found);
}

#include "tiles/halo_keys.h"

/* ---- Offers ---- */

/* The rows of a window, as bits, that lie in the neighbour on one side, or in those of its own row.
 */
INLINE unsigned rows_towards(int side) {
    unsigned halo = (1 << LONGEST_REACH) - 1;
    if (side == 0)
        return ROWS_OF_TILE;
    return side < 0 ? halo : halo << (TILE + LONGEST_REACH);
}

INLINE int row_in_neighbour(int y) {
    return (y - LONGEST_REACH) & (TILE - 1);
}

INLINE bool has_neighbour(const tile_engine *engine, const tile_state *tile, cell side) {
    cell corner = {tile->corner.x + side.x * TILE, tile->corner.y + side.y * TILE};
    const bp_grid_info *grid = &engine->graph->grid->info;
    return corner.x >= -1 && corner.y >= -1 && corner.x < grid->width && corner.y < grid->height;
}

INLINE tile_state *neighbour(const tile_engine *engine, const tile_state *tile, cell side) {
    return engine->tiles[tile->index + side.y * engine->columns + side.x];
}

static tile_state *add_neighbour(tile_engine *engine, const tile_state *tile, cell side,
                                 uint64_t first_value) {
    cell corner = {tile->corner.x + side.x * TILE, tile->corner.y + side.y * TILE};
    uint32_t index = tile->index + side.y * engine->columns + side.x;
    if (engine->guide.landmarks)
        __builtin_prefetch(landmark_sample(engine->guide.landmarks, 2 * (size_t)index));
    return halo_add(engine, index, corner, first_value);
}

/* A window of either type, to be read a cell at a time. */
typedef struct {
    const void *first_cell; /* of the tile's own columns, in the window's first row */
    size_t row_bytes;
    unsigned touched;
} any_window;

/* A cell at a time, for tiles whose lanes do not suit each other. */
static void offer_slowly(const halo_visitor *visitor, any_window window, cell side) {
    tile_engine *engine = visitor->engine;
    const tile_state *from = visitor->tile;
    _Alignas(doubles) double values[TILE][TILE];
    int first = side.x < 0 ? -LONGEST_REACH : side.x * TILE,
        count = side.x == 0 ? TILE : LONGEST_REACH;
    tile_state *to = neighbour(engine, from, side);
    unsigned fed = 0;
    for (unsigned rows = window.touched & rows_towards(side.y); rows; rows &= rows - 1) {
        int y = row_in_neighbour(__builtin_ctz(rows));
        const char *row = (const char *)window.first_cell + __builtin_ctz(rows) * window.row_bytes;
        for (int x = 0; x < TILE; x++)
            values[y][x] = HALO_FAR;
        for (int x = first; x < first + count; x++) {
            uint64_t value = halo_read(from, row, x);
            if (value >= (to ? halo_read(to, to->lanes, y * TILE + (x & (TILE - 1))) : UNREACHED))
                continue;
            if (!to)
                to = add_neighbour(engine, from, side, value);
            halo_write(engine, to, y * TILE + (x & (TILE - 1)), value);
            values[y][x & (TILE - 1)] = (double)(int64_t)value;
            fed |= 1U << y;
        }
    }
    if (!fed)
        return;
    to->fed |= (uint16_t)fed;
    enqueue(engine, to, priority_of_values(visitor, to, values, fed));
}

/* `range` is that of the window's reached cells, in lanes. */
INLINE void offer_floats(const halo_visitor *visitor, const window_of_floats *window,
                         bp_range range, cell side) {
    tile_engine *engine = visitor->engine;
    const tile_state *from = visitor->tile;
    const int first = side.x < 0 ? FLOAT_PARTS - 1 : 0, last = side.x > 0 ? 0 : FLOAT_PARTS - 1;
    const int offset = PAD_of_floats + side.x * FLOAT_PARTS; /* from its parts to the window's */
    unsigned touched = window->touched & rows_towards(side.y);
    tile_state *to = neighbour(engine, from, side);
    if (!touched)
        return;
    if (!to) {
        floats least = FAR_FLOATS;
        for (unsigned rows = touched; rows; rows &= rows - 1)
            for (int part = first; part <= last; part++)
                least = least_of_floats(window->rows[__builtin_ctz(rows)][offset + part], least);
        if (!any_below_of_floats(least, FAR_FLOATS))
            return;
        to = add_neighbour(engine, from, side,
                           from->base + (uint64_t)(int64_t)(range.low / HALO_UNIT));
    }
    double shift = (double)(int64_t)(from->base - to->base) * HALO_UNIT;
    if (to->width != WIDE || range.low + shift < 0 || range.high + shift >= HALO_EXACT) {
        any_window cells = {&window->rows[0][PAD_of_floats], sizeof *window->rows, touched};
        offer_slowly(visitor, cells, side);
        return;
    }
    fallen_cells cells;
    unsigned fed = 0;
    for (unsigned rows = touched; rows; rows &= rows - 1) {
        int y = row_in_neighbour(__builtin_ctz(rows));
        floats *held = (floats *)to->lanes + y * FLOAT_PARTS;
        UNROLL
        for (int part = first; part <= last; part++) {
            floats offered = window->rows[__builtin_ctz(rows)][offset + part] + (float)shift;
            cells.rows[y][part] = choose_floats(offered < held[part], offered, FAR_FLOATS);
            fed |= (unsigned)any_below_of_floats(offered, held[part]) << y;
            held[part] = least_of_floats(offered, held[part]);
        }
    }
    if (!fed)
        return;
    cells.fed = fed;
    cells.first_part = first;
    cells.last_part = last;
    cells.base = to->base;
    to->fed |= (uint16_t)fed;
    enqueue(engine, to, priority_of_cells(visitor, to, &cells));
}

/* ---- Visits ---- */

/* Returns the range of the values of a window's reached cells. */
static bp_range range_of(const window_of_floats *window) {
    floats least = FAR_FLOATS, most = {0};
    for (unsigned rows = window->touched; rows; rows &= rows - 1) {
        UNROLL
        for (int i = 0; i < FLOAT_PARTS + 2 * PAD_of_floats; i++) {
            floats lanes = window->rows[__builtin_ctz(rows)][i];
            least = least_of_floats(lanes, least);
            most = greatest_of_floats((floats)((lanes < FAR_FLOATS) & (float_mask)lanes), most);
        }
    }
    return (bp_range){extreme_lane(least, false), extreme_lane(most, true)};
}

/* Returns false, with nothing changed, if floats do not hold all the values exactly. */
static bool visit_in_floats(const halo_visitor *visitor, tile_state *tile,
                            const tile_codes *codes) {
    tile_engine *engine = visitor->engine;
    window_of_floats window;
    relax_of_floats(&window, tile, codes, engine->costs->directions);
    bp_range range = range_of(&window);
    if (range.high >= HALO_EXACT)
        return false;
    store_of_floats(&window, tile);
    UNROLL
    for (int side = 0; side < MOVE_COUNT; side++)
        if (has_neighbour(engine, tile, MOVES[side]))
            offer_floats(visitor, &window, range, MOVES[side]);
    return true;
}

static void offer_doubles(const halo_visitor *visitor, const window_of_doubles *window, cell side) {
    tile_state *to = neighbour(visitor->engine, visitor->tile, side);
    unsigned touched = window->touched & rows_towards(side.y), fed = 0;
    if (!to || to->width != WIDEST) {
        any_window cells = {&window->rows[0][PAD_of_doubles], sizeof *window->rows, touched};
        offer_slowly(visitor, cells, side);
        return;
    }
    int first = side.x < 0 ? PARTS_of_doubles - PAD_of_doubles : 0;
    int end = side.x > 0 ? PAD_of_doubles : PARTS_of_doubles;
    doubles fallen[TILE][PARTS_of_doubles], far = (doubles){0} + HALO_FAR;
    for (unsigned rows = touched; rows; rows &= rows - 1) {
        int y = row_in_neighbour(__builtin_ctz(rows));
        const doubles *offered =
            window->rows[__builtin_ctz(rows)] + PAD_of_doubles + side.x * PARTS_of_doubles;
        doubles *held = (doubles *)to->lanes + y * PARTS_of_doubles;
        for (int part = 0; part < PARTS_of_doubles; part++)
            fallen[y][part] = far;
        for (int part = first; part < end; part++) {
            longs is_lower = offered[part] < held[part];
            fallen[y][part] =
                (doubles)((is_lower & (longs)offered[part]) | (~is_lower & (longs)far));
            fed |= (unsigned)any_below_of_doubles(offered[part], held[part]) << y;
            held[part] = least_of_doubles(offered[part], held[part]);
        }
    }
    if (!fed)
        return;
    to->fed |= (uint16_t)fed;
    enqueue(visitor->engine, to, priority_of_values(visitor, to, (void *)fallen, fed));
}

static void visit_in_doubles(const halo_visitor *visitor, tile_state *tile,
                             const tile_codes *codes) {
    tile_engine *engine = visitor->engine;
    window_of_doubles window;
    halo_widen(engine, tile);
    relax_of_doubles(&window, tile, codes, engine->costs->directions);
    store_of_doubles(&window, tile);
    for (int side = 0; side < MOVE_COUNT; side++)
        if (has_neighbour(engine, tile, MOVES[side]))
            offer_doubles(visitor, &window, MOVES[side]);
}

static void halo_visit(tile_engine *engine, tile_state *tile) {
    const tile_codes *codes =
        steps_of_tile(engine->steps, tile->index, tile->corner, (code_set)engine->way);
    halo_visitor visitor = {engine, tile, choose_for_neighbours(engine, tile)};
    if (tile->width != WIDE || !codes->are_halves || !visit_in_floats(&visitor, tile, codes))
        visit_in_doubles(&visitor, tile, codes);
    tile->fed = 0;
    tile->moves = NULL;
    tile->step_width = tile->width;
}

/* A tile's values with those around it. */
static void gather_values(const tile_engine *engine, const tile_state *tile,
                          double (*window)[WINDOW_ROWS]) {
    const bp_grid *grid = engine->graph->grid;
    cell_box own = {tile->corner, {tile->corner.x + TILE - 1, tile->corner.y + TILE - 1}};
    cell_box near = grid_widen(grid, own, grid->profile->reach, grid->profile->reach);
    for (int y = 0; y < WINDOW_ROWS; y++)
        for (int x = 0; x < WINDOW_ROWS; x++)
            window[y][x] = HALO_FAR;
    for (cell at = near.first; at.y <= near.last.y; at.y++) {
        uint64_t values[WINDOW_ROWS];
        int count = near.last.x - at.x + 1;
        halo_values(engine, at, count, values);
        double *row =
            &window[at.y - own.first.y + LONGEST_REACH][at.x - own.first.x + LONGEST_REACH];
        for (int i = 0; i < count; i++)
            row[i] = (double)(int64_t)values[i];
    }
}

/* The moves are tried from the last to the first, which therefore wins. */
static void halo_moves(const tile_engine *engine, tile_state *tile) {
    const tile_codes *codes = steps_of_tile(engine->steps, tile->index, tile->corner,
                                            engine->way == TO_SOURCES ? STEPS_OUT : STEPS_BACK);
    double window[WINDOW_ROWS][WINDOW_ROWS];
    gather_values(engine, tile, window);
    for (cell at = {0, 0}; at.y < TILE; at.y++)
        for (at.x = 0; at.x < TILE; at.x += LANES_of_doubles) {
            const uint16_t *of_row = codes_of_row(codes, at.y);
            cell own = {at.x + LONGEST_REACH, at.y + LONGEST_REACH};
            doubles held, next;
            longs first = (longs){0} + NO_MOVE;
            memcpy(&held, &window[own.y][own.x], sizeof held);
            for (int move = engine->costs->directions; move-- > 0;) {
                memcpy(&next, &window[own.y + MOVES[move].y][own.x + MOVES[move].x], sizeof next);
                longs is_tight = next + load_costs_of_doubles(of_row + move * TILE + at.x) == held;
                first ^= (first ^ move) & is_tight;
            }
            for (int i = 0; i < LANES_of_doubles; i++)
                tile->moves->rows[at.y][at.x + i] = (uint8_t)first[i];
        }
}

/* The ranges of a tile's values in its blocks, as a landmark keeps them. */
static void halo_store_blocks(const tile_engine *engine, const tile_state *tile, int shift,
                              landmark_border ranges[2]) {
    uint16_t units[TILE][TILE], more[TILE][TILE];
    for (int y = 0; y < TILE; y++) {
        const uint16_t *penalties =
            grid_row(engine->graph->grid, tile->corner.y + y) + tile->corner.x;
        uint64_t values[TILE];
        halo_read_row(tile, y * TILE, TILE, values);
        for (int x = 0; x < TILE; x++) {
            units[y][x] = (uint16_t)MIN((int64_t)(values[x] >> shift), UINT16_MAX);
            more[y][x] = penalties[x] == BLOCKED ? 0 : units[y][x] + (units[y][x] < UINT16_MAX);
        }
    }
    for (int top = 0; top < TILE; top += BLOCK_SIDE) {
        for (int y = top + 1; y < top + BLOCK_SIDE; y++)
            for (int x = 0; x < TILE; x++) {
                units[top][x] = MIN(units[top][x], units[y][x]);
                more[top][x] = MAX(more[top][x], more[y][x]);
            }
        for (int x = 0; x < TILE; x += BLOCK_SIDE) {
            const uint16_t *low = &units[top][x], *high = &more[top][x];
            ranges[0].lanes[block_of(x, top)] = MIN(MIN(low[0], low[1]), MIN(low[2], low[3]));
            ranges[1].lanes[block_of(x, top)] = MAX(MAX(high[0], high[1]), MAX(high[2], high[3]));
        }
    }
}

#endif
