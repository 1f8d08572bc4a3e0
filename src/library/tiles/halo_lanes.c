/* Disjoint tiles' lanes, one at a time. */
#include "tiles/tiles.h"

#include <string.h>

/* A base is a multiple of the first, so that neighbours' are mostly equal. It leaves at least the
 * second below a tile's first value, which may yet fall. */
enum { BASE_STEP = 1 << 21, LEFT_BELOW = 1 << 22 };

tile_state *halo_add(tile_engine *engine, uint32_t index, cell corner, uint64_t first_value) {
    tile_state *tile = tiles_add(engine, index, corner, 0, 0);
    float *lanes = tiles_take(engine, sizeof(float) * TILE * TILE);
    for (int i = 0; i < TILE * TILE; i++)
        lanes[i] = FAR_FLOAT;
    tile->lanes = lanes;
    tile->width = WIDE;
    tile->base = (first_value - MIN(first_value, LEFT_BELOW)) / BASE_STEP * BASE_STEP;
    return tile;
}

void halo_widen(tile_engine *engine, tile_state *tile) {
    if (tile->width == WIDEST)
        return;
    double *lanes = tiles_take(engine, sizeof(double) * TILE * TILE);
    const float *scaled = tile->lanes;
    for (int i = 0; i < TILE * TILE; i++)
        lanes[i] = MIN((double)(int64_t)tile->base + scaled[i] / HALO_UNIT, HALO_FAR);
    tile->lanes = lanes;
    tile->width = WIDEST;
    tile->base = 0;
}

void halo_write(tile_engine *engine, tile_state *tile, int lane, uint64_t value) {
    if (value < tile->base || (double)(value - tile->base) * HALO_UNIT >= HALO_EXACT)
        halo_widen(engine, tile);
    if (tile->width == WIDE)
        ((float *)tile->lanes)[lane] = (float)(int64_t)(value - tile->base) * (float)HALO_UNIT;
    else
        ((double *)tile->lanes)[lane] = (double)(int64_t)value;
}

void halo_values(const tile_engine *engine, cell at, int count, uint64_t *values) {
    for (int length; count > 0; count -= length, values += length, at.x += length) {
        tile_state *const *home = &engine->tiles[home_index(engine->columns, at, true)];
        const tile_state *tile = *home;
        cell corner = home_corner(at, true);
        int first = (at.y - corner.y) * TILE + at.x - corner.x;
        length = MIN(count, corner.x + TILE - at.x);
        /* A tile's lanes most likely follow it in memory. */
        if (count > AHEAD * TILE && home[AHEAD]) {
            __builtin_prefetch(home[AHEAD]);
            __builtin_prefetch((const float *)(home[AHEAD] + 1) + first);
        }
        if (tile && length == TILE) /* A constant length lets the compiler unroll the loop. */
            halo_read_row(tile, first, TILE, values);
        else if (tile)
            halo_read_row(tile, first, length, values);
        if (!tile)
            for (int i = 0; i < length; i++)
                values[i] = UNREACHED;
    }
}

/* The tight moves from a cell with some value that end in one tile. */
INLINE unsigned tight_moves_into(const tile_engine *engine, const tile_state *tile, cell at,
                                 uint64_t value, int directions) {
    const tile_codes *codes =
        steps_of_tile(engine->steps, tile->index, tile->corner, (code_set)engine->way);
    unsigned moves = 0;
    UNROLL
    for (int move = 0; move < directions; move++) {
        int x = at.x - tile->corner.x + MOVES[move].x, y = at.y - tile->corner.y + MOVES[move].y;
        if ((unsigned)(x | y) >= TILE)
            continue;
        uint64_t next = halo_read(tile, tile->lanes, y * TILE + x);
        if (next >= value)
            continue;
        unsigned code = codes_of_row(codes, y)[opposite_move(move) * TILE + x];
        moves |= (unsigned)(next + cost_of_code(code) == value) << move;
    }
    return moves;
}

unsigned halo_tight_moves(const tile_engine *engine, cell at) {
    const bp_grid *grid = engine->graph->grid;
    cell_box near =
        grid_widen(grid, (cell_box){at, at}, grid->profile->reach, grid->profile->reach);
    cell first = home_corner(near.first, true);
    uint64_t value = tiles_value(engine, at);
    unsigned moves = 0;
    if (value < UNREACHED) {
        for (cell corner = first; corner.y <= near.last.y; corner.y += TILE)
            for (corner.x = first.x; corner.x <= near.last.x; corner.x += TILE) {
                const tile_state *tile = engine->tiles[home_index(engine->columns, corner, true)];
                if (tile && engine->costs->directions > 16)
                    moves |= tight_moves_into(engine, tile, at, value, 32);
                else if (tile)
                    moves |= tight_moves_into(engine, tile, at, value, 16);
            }
    }
    return moves;
}
