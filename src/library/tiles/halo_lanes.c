/* Disjoint tiles' lanes, one at a time. */
#include "tiles/tiles.h"

#include <string.h>

tile_state *halo_add(tile_engine *engine, uint32_t index, cell corner) {
    tile_state *tile = tiles_add(engine, index, corner, 0, 0);
    tile->lanes = memset(tiles_take(engine, TILE * sizeof(halo_row)), 0, TILE * sizeof(halo_row));
    return tile;
}

void halo_values(const tile_engine *engine, cell at, int count, uint64_t *values) {
    for (int length; count > 0; count -= length, values += length, at.x += length) {
        static const halo_row NONE = {0};
        const tile_state *tile = engine->tiles[home_index(engine->columns, at, true)];
        cell corner = home_corner(at, true);
        const double *left =
            (tile ? ((const halo_row *)tile->lanes)[at.y - corner.y] : NONE) + at.x - corner.x;
        const tile_state *later = count > AHEAD * TILE
                                      ? engine->tiles[home_index(engine->columns, at, true) + AHEAD]
                                      : NULL;
        length = MIN(count, corner.x + TILE - at.x);
        for (int i = 0; later && i < 3; i++) /* its lanes follow it */
            __builtin_prefetch(
                i == 0 ? (const void *)later
                       : &((const halo_row *)(later + 1))[at.y - corner.y][(i - 1) * TILE / 2]);
        for (int i = 0; i < length; i++)
            values[i] = left[i] > 0 ? (uint64_t)(int64_t)(HALO_CEILING - left[i]) : UNREACHED;
    }
}

void halo_store_blocks(const tile_engine *engine, const tile_state *tile, int shift,
                       landmark_border ranges[2]) {
    memset(&ranges[0], 0xff, sizeof *ranges);
    memset(&ranges[1], 0, sizeof *ranges);
    for (int y = 0; y < TILE; y++) {
        const uint16_t *penalties =
            grid_row(engine->graph->grid, tile->corner.y + y) + tile->corner.x;
        uint64_t values[TILE] = {0};
        halo_values(engine, (cell){tile->corner.x, tile->corner.y + y}, TILE, values);
        for (int x = 0; x < TILE; x++) {
            uint16_t *least = &ranges[0].lanes[block_of(x, y)];
            uint16_t *above = &ranges[1].lanes[block_of(x, y)];
            *least = (uint16_t)MIN(*least, values[x] >> shift);
            if (penalties[x] != BLOCKED)
                *above = (uint16_t)CLAMP((values[x] >> shift) + 1, *above, UINT16_MAX);
        }
    }
}
