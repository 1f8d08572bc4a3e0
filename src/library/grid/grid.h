/* A grid: one profile's penalties, walls and regions. It is immutable once built. */
#ifndef GRID_GRID_H
#define GRID_GRID_H

#include "grid/regions.h"
#include "map/map.h"

enum { BLOCKED = UINT16_MAX };

/* Blocked cells surround the penalties, one deep above and to the left and this deep below and to
 * the right, so that neither a step nor a tile needs a bounds check. */
enum { GRID_MARGIN = 16 };

struct bp_grid {
    bp_grid_info info;
    const bp_map *map;
    const resolved_profile *profile;
    uint16_t *penalties; /* of cell (0, 0), inside `storage` */
    ptrdiff_t stride;
    uint16_t *storage;
    uint8_t *walls; /* 1 for a cell that is blocked in its own right, not by the agent's size */
    region_set regions;
};

/* Returns NULL if memory runs out. */
bp_grid *grid_build(const bp_map *map, int profile_index);
void grid_free(bp_grid *grid);

static inline uint16_t *grid_row(const bp_grid *grid, int y) {
    return grid->penalties + y * grid->stride;
}

static inline uint16_t grid_penalty(const bp_grid *grid, cell place) {
    return grid_row(grid, place.y)[place.x];
}

static inline bool grid_is_open(const bp_grid *grid, cell place) {
    return grid_penalty(grid, place) != BLOCKED;
}

/* Whether a path joins two walkable cells. */
static inline bool grid_connects(const bp_grid *grid, cell a, cell b) {
    return region_at(&grid->regions, a) == region_at(&grid->regions, b);
}

/* A new array of each cell's squared distance to the nearest wall, or NULL. */
uint32_t *grid_wall_distances(const bp_grid *grid);

#endif
