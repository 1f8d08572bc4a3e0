/* How tiles lie over the grid. With eight directions they share their border rows and columns, so
 * every step lies inside one. With more they are *disjoint*. The first starts a cell outside the
 * grid, so the outermost borders are blocked. */
#ifndef STEPS_LATTICE_H
#define STEPS_LATTICE_H

#include "map/map.h"

enum { TILE = 16, TILE_STRIDE = TILE - 1, FOLDS = TILE / 2 };

static inline int tile_count_along(int cells) {
    return (cells + 1) / TILE_STRIDE + 1;
}

/* Tiles are numbered row by row, with a spare row above and below. */
static inline size_t tile_index_count(const bp_map *map) {
    return (size_t)tile_count_along(map->width) * (tile_count_along(map->height) + 2);
}

/* A cell's home is the tile that has it above the last row and left of the last column. */
static inline int tile_along(int coordinate) {
    return (int)((unsigned)(coordinate + 1) / TILE_STRIDE);
}

static inline int lane_along(int coordinate) {
    return (int)((unsigned)(coordinate + 1) % TILE_STRIDE);
}

static inline uint32_t tile_index(int columns, cell at) {
    return (uint32_t)((tile_along(at.y) + 1) * columns + tile_along(at.x));
}

static inline cell tile_corner(cell at) {
    return (cell){at.x - lane_along(at.x), at.y - lane_along(at.y)};
}

/* Disjoint tiles are fewer, and are numbered in rows of the same length. */
static inline uint32_t home_index(int columns, cell at, bool disjoint) {
    return disjoint ? ((unsigned)(at.y + 1) / TILE + 1) * columns + (unsigned)(at.x + 1) / TILE
                    : tile_index(columns, at);
}

static inline cell home_corner(cell at, bool disjoint) {
    return disjoint ? (cell){((at.x + 1) & -TILE) - 1, ((at.y + 1) & -TILE) - 1} : tile_corner(at);
}

/* Line i and line 15 - i make *fold* i. */
static inline int fold_of(int line) {
    return line < FOLDS ? line : TILE - 1 - line;
}

#endif
