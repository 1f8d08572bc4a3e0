#include "grid/grid.h"

#include "grid/blur.h"
#include "grid/centering.h"
#include "grid/distance.h"

#include <string.h>

static void mark_coarse_walls(const bp_map *map, const uint8_t *is_wall, uint8_t *walls) {
    const frame_axis *across = &map->frame.x, *down = &map->frame.y;
    memset(walls, 0, map_cell_count(map));
    for (int y = 0; y < map->height; y++, walls += map->width)
        for (int row = down->spans[y].first; row <= down->spans[y].last; row++) {
            const uint8_t *layers = map->pixel_layers + (size_t)row * across->pixels;
            for (int x = 0; x < map->width; x++)
                for (int column = across->spans[x].first; column <= across->spans[x].last; column++)
                    walls[x] |= is_wall[layers[column]];
        }
}

static void mark_walls(const bp_map *map, const resolved_profile *profile,
                       uint8_t *restrict walls) {
    uint8_t is_wall[LAYER_SLOTS];
    for (size_t i = 0; i < LAYER_SLOTS; i++)
        is_wall[i] = !profile->grounds[i].walkable;
    if (!frame_cells_are_pixels(&map->frame)) {
        mark_coarse_walls(map, is_wall, walls);
        return;
    }
    for (size_t i = 0, count = map_cell_count(map); i < count; i++)
        walls[i] = is_wall[map->layers[i]];
}

uint32_t *grid_wall_distances(const bp_grid *grid) {
    uint32_t *distances = allocate_large(map_cell_count(grid->map), sizeof *distances);
    if (distances &&
        distance_transform(grid->walls, 1, grid->info.width, grid->info.height, distances))
        return distances;
    free(distances);
    return NULL;
}

/* The walls grown by the agent's size: a new array, or the walls themselves for a small agent. */
static uint8_t *block_for_agent(const bp_grid *grid) {
    uint64_t reach = frame_agent_reach(&grid->map->frame, grid->profile->rules.agent_radius);
    if (reach == 0)
        return grid->walls;
    size_t count = map_cell_count(grid->map);
    uint32_t *distances = grid_wall_distances(grid), limit = (uint32_t)MIN(reach, NO_DISTANCE - 1);
    uint8_t *blocked = distances ? allocate_large(count, 1) : NULL;
    for (size_t i = 0; blocked && i < count; i++)
        blocked[i] = distances[i] <= limit;
    free(distances);
    return blocked;
}

static bool allocate_penalties(bp_grid *grid) {
    int width = grid->info.width, height = grid->info.height;
    grid->stride = 1 + width + GRID_MARGIN;
    grid->storage =
        allocate_large((size_t)grid->stride * (1 + height + GRID_MARGIN), sizeof(uint16_t));
    if (!grid->storage)
        return false;
    grid->penalties = grid->storage + grid->stride + 1;
    for (int y = -1; y < height + GRID_MARGIN; y++) {
        uint16_t *row = grid_row(grid, y);
        row[-1] = BLOCKED;
        for (int x = y >= 0 && y < height ? width : 0; x < width + GRID_MARGIN; x++)
            row[x] = BLOCKED;
    }
    return true;
}

static void measure_penalties(bp_grid *grid) {
    uint16_t least = BLOCKED, most_plus_one = 0; /* BLOCKED + 1 wraps to 0 */
    for (int y = 0; y < grid->info.height; y++) {
        const uint16_t *row = grid_row(grid, y);
        for (int x = 0; x < grid->info.width; x++) {
            least = MIN(least, row[x]);
            most_plus_one = MAX(most_plus_one, (uint16_t)(row[x] + 1));
        }
    }
    grid->info.penalty_min = least == BLOCKED ? 0 : least;
    grid->info.penalty_max = least == BLOCKED ? 0 : most_plus_one - 1;
}

static bool fill(bp_grid *grid) {
    grid->walls = allocate_large(map_cell_count(grid->map), 1);
    if (!grid->walls)
        return false;
    mark_walls(grid->map, grid->profile, grid->walls);
    uint8_t *blocked = block_for_agent(grid);
    bool corners_connect = grid->profile->rules.diagonals == BP_DIAGONALS_ALWAYS;
    bool ok = blocked && allocate_penalties(grid) && blur_penalties(grid, blocked) &&
              center_penalties(grid) &&
              regions_label(&grid->regions, blocked, grid->info.width, grid->info.height,
                            corners_connect);
    if (blocked != grid->walls)
        free(blocked);
    return ok;
}

bp_grid *grid_build(const bp_map *map, int profile_index) {
    bp_grid *grid = allocate_zeroed(1, sizeof *grid);
    if (!grid)
        return NULL;
    *grid = (bp_grid){.info = {map->width, map->height},
                      .map = map,
                      .profile = &map->profiles[profile_index + 1]};
    if (!fill(grid)) {
        grid_free(grid);
        return NULL;
    }
    measure_penalties(grid);
    grid->info.region_count = grid->regions.count;
    return grid;
}

void grid_free(bp_grid *grid) {
    if (!grid)
        return;
    free(grid->storage);
    free(grid->walls);
    regions_free(&grid->regions);
    free(grid);
}

const bp_grid_info *bp_grid_describe(const bp_grid *grid) {
    return &grid->info;
}

size_t bp_grid_largest_regions(const bp_grid *grid, bp_region *top, size_t capacity) {
    size_t count = 0;
    for (size_t i = 0; i < grid->regions.count; i++) {
        const region_summary *region = &grid->regions.summaries[i];
        size_t at = count;
        for (; at > 0 && top[at - 1].cells < region->cells; at--)
            if (at < capacity)
                top[at] = top[at - 1];
        if (at < capacity)
            top[at] = (bp_region){region->cells, frame_point(&grid->map->frame, region->first),
                                  frame_point(&grid->map->frame, region->last)};
        count = MIN(count + 1, capacity);
    }
    return count;
}
