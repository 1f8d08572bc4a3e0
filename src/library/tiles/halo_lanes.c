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
        lanes[i] = (float)HALO_FAR;
    tile->lanes = lanes;
    tile->width = WIDE;
    tile->base = (first_value - MIN(first_value, LEFT_BELOW)) / BASE_STEP * BASE_STEP;
    return tile;
}

void halo_widen(tile_engine *engine, tile_state *tile) {
    if (tile->width == WIDEST)
        return;
    const float *floats = tile->lanes;
    double *doubles = tiles_take(engine, sizeof(double) * TILE * TILE);
    for (int i = 0; i < TILE * TILE; i++)
        doubles[i] = floats[i] < HALO_FAR ? floats[i] + (double)tile->base * HALO_UNIT : HALO_FAR;
    tile->lanes = doubles;
    tile->width = WIDEST;
    tile->base = 0;
}

void halo_write(tile_engine *engine, tile_state *tile, int lane, uint64_t value) {
    if (value < tile->base || (double)(value - tile->base) * HALO_UNIT >= HALO_EXACT)
        halo_widen(engine, tile);
    double scaled = (double)(int64_t)(value - tile->base) * HALO_UNIT;
    if (tile->width == WIDE)
        ((float *)tile->lanes)[lane] = (float)scaled;
    else
        ((double *)tile->lanes)[lane] = scaled;
}

/* Its own loop, which compilers turn into vectors. */
static void read_floats(const float *restrict lanes, uint64_t base, int count,
                        uint64_t *restrict values) {
    for (int i = 0; i < count; i++) {
        uint32_t above =
            (uint32_t)(int32_t)(MIN(lanes[i], (float)HALO_EXACT) * (float)(1 / HALO_UNIT));
        values[i] = above < (uint32_t)(HALO_EXACT / HALO_UNIT) ? base + above : UNREACHED;
    }
}

void halo_values(const tile_engine *engine, cell at, int count, uint64_t *values) {
    for (int length; count > 0; count -= length, values += length, at.x += length) {
        tile_state *const *home = &engine->tiles[home_index(engine->columns, at, true)];
        const tile_state *tile = *home;
        cell corner = home_corner(at, true);
        int first = (at.y - corner.y) * TILE + at.x - corner.x;
        length = MIN(count, corner.x + TILE - at.x);
        if (count > AHEAD * TILE && home[AHEAD]) { /* its lanes most likely follow it */
            __builtin_prefetch(home[AHEAD]);
            __builtin_prefetch((const float *)(home[AHEAD] + 1) + first);
        }
        if (tile && tile->width == WIDE)
            read_floats((const float *)tile->lanes + first, tile->base, length, values);
        else
            for (int i = 0; i < length; i++)
                values[i] = tile ? halo_read(tile, tile->lanes, first + i) : UNREACHED;
    }
}

/* The tight moves from a cell with some value that end in one tile. */
INLINE unsigned tight_moves_into(const tile_engine *engine, const tile_state *tile, cell at,
                                 uint64_t value, int directions) {
    const tile_codes *codes =
        steps_of_tile(engine->steps, tile->index, tile->corner, (code_set)engine->way);
    double own = (double)(int64_t)(value - tile->base) * HALO_UNIT;
    unsigned moves = 0;
    UNROLL
    for (int move = 0; move < directions; move++) {
        int x = at.x - tile->corner.x + MOVES[move].x, y = at.y - tile->corner.y + MOVES[move].y;
        if ((unsigned)(x | y) >= TILE)
            continue;
        double next = halo_lane(tile, tile->lanes, y * TILE + x);
        if (next >= own)
            continue;
        uint64_t bits =
            DOUBLE_OF_CODE(long_codes(codes, directions, y)[opposite_move(move) * TILE + x]);
        double cost;
        memcpy(&cost, &bits, sizeof cost);
        moves |= (unsigned)(next + cost == own) << move;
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
    for (cell corner = first; value < UNREACHED && corner.y <= near.last.y; corner.y += TILE)
        for (corner.x = first.x; corner.x <= near.last.x; corner.x += TILE) {
            const tile_state *tile = engine->tiles[home_index(engine->columns, corner, true)];
            if (tile && engine->costs->directions > 16)
                moves |= tight_moves_into(engine, tile, at, value, 32);
            else if (tile)
                moves |= tight_moves_into(engine, tile, at, value, 16);
        }
    return moves;
}

void halo_store_blocks(const tile_engine *engine, const tile_state *tile, int shift,
                       landmark_border ranges[2]) {
    for (int top = 0; top < TILE; top += BLOCK_SIDE) {
        uint16_t least[TILE], above[TILE] = {0};
        memset(least, UINT8_MAX, sizeof least);
        for (int y = top; y < top + BLOCK_SIDE; y++) {
            const uint16_t *penalties =
                grid_row(engine->graph->grid, tile->corner.y + y) + tile->corner.x;
            uint64_t values[TILE] = {0};
            halo_values(engine, (cell){tile->corner.x, tile->corner.y + y}, TILE, values);
            for (int x = 0; x < TILE; x++) {
                uint16_t units = (uint16_t)MIN(values[x] >> shift, UINT16_MAX);
                uint16_t more = penalties[x] == BLOCKED ? 0 : units + (units < UINT16_MAX);
                least[x] = MIN(least[x], units);
                above[x] = MAX(above[x], more);
            }
        }
        for (int x = 0; x < TILE; x++) {
            int block = block_of(x, top);
            bool is_first = x % BLOCK_SIDE == 0;
            ranges[0].lanes[block] = is_first ? least[x] : MIN(ranges[0].lanes[block], least[x]);
            ranges[1].lanes[block] = is_first ? above[x] : MAX(ranges[1].lanes[block], above[x]);
        }
    }
}
