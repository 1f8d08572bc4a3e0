#include "grid/grid.h"

#include "base/error.h"
#include "grid/blur.h"
#include "grid/cells.h"
#include "grid/centering.h"
#include "grid/clearance.h"
#include "grid/distance.h"
#include "grid/margins.h"
#include "map/edits.h"

/* The walls grown by the agent's size: a new array, or the walls themselves for a small agent. */
static uint8_t *block_for_agent(const bp_grid *grid) {
    double reach = frame_agent_reach(&grid->map->frame, grid->profile->rules.agent_radius);
    if (reach < 1)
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

static bool spread_penalties(bp_grid *grid, const uint8_t *blocked) {
    const bp_rules *rules = &grid->profile->rules;
    return rules->blur_mode == BP_BLUR_MARGINS && rules->blur_radius > 0
               ? add_margins(grid, blocked)
               : blur_penalties(grid, blocked);
}

static bool fill(bp_grid *grid, bool with_regions) {
    if (!cells_lay(grid))
        return false;
    uint8_t *blocked = block_for_agent(grid);
    bool ok = blocked && allocate_penalties(grid) && spread_penalties(grid, blocked) &&
              center_penalties(grid) &&
              (!with_regions || regions_label(&grid->regions, blocked, grid->info.width,
                                              grid->info.height, grid_corners_connect(grid)));
    if (blocked != grid->walls)
        free(blocked);
    free(grid->ramped);
    grid->ramped = NULL;
    return ok;
}

static bp_grid empty_grid(const bp_map *map, const resolved_profile *profile,
                          const uint8_t *pixels) {
    bp_grid grid = {{map->width, map->height}, map, profile, pixels};
    frame_place_cells(&map->frame, &grid.info.corner, &grid.info.step);
    return grid;
}

static bp_grid *build(bp_grid empty, bool with_regions) {
    bp_grid *grid = allocate_zeroed(1, sizeof *grid);
    if (!grid)
        return NULL;
    *grid = empty;
    if (!fill(grid, with_regions)) {
        grid_free(grid);
        return NULL;
    }
    measure_penalties(grid);
    grid->info.region_count = grid->regions.count;
    return grid;
}

bp_grid *grid_build(const bp_map *map, int profile_index) {
    const resolved_profile *profile = &map->profiles[profile_index + 1];
    return build(empty_grid(map, profile, profile->pixels), true);
}

bp_grid *grid_build_penalties(const bp_map *map, const resolved_profile *profile,
                              const uint8_t *pixels) {
    return build(empty_grid(map, profile, pixels), false);
}

bp_grid *grid_copy(const bp_grid *grid) {
    bp_grid *copy = allocate_zeroed(1, sizeof *copy);
    size_t cells = map_cell_count(grid->map);
    if (!copy)
        return NULL;
    *copy = (bp_grid){grid->info, grid->map, grid->profile, grid->pixels};
    if (!(copy->layers = duplicate(grid->layers, cells)) ||
        !(copy->walls = duplicate(grid->walls, cells)) || !allocate_penalties(copy)) {
        grid_free(copy);
        return NULL;
    }
    memcpy(copy->penalties, grid->penalties,
           grid->info.height * grid->stride * sizeof *grid->penalties);
    return copy;
}

void grid_free(bp_grid *grid) {
    if (!grid)
        return;
    free(grid->storage);
    cells_free(grid);
    regions_free(&grid->regions);
    free(grid);
}

bool bp_map_layer_points(const bp_map *map, int profile, const bp_edits *edits, int layer,
                         bp_point **points, size_t *count, bp_error *error) {
    if (!map_check_profile(map, profile, error) || !edits_check(edits, map, true, error))
        return false;
    const resolved_profile *rules = &map->profiles[profile + 1];
    uint8_t *painted = has_edits(edits) ? paint_copy(edits, rules) : NULL;
    bp_grid grid = empty_grid(map, rules, has_edits(edits) ? painted : rules->pixels);
    LIST(bp_point) found = {0};
    uint8_t *blocked = grid.pixels && cells_lay(&grid) ? block_for_agent(&grid) : NULL;
    bool ok = blocked != NULL;
    for (size_t i = 0, cells = map_cell_count(map); ok && i < cells; i++)
        if (grid.layers[i] == layer && !blocked[i])
            ok = LIST_PUSH(found, frame_point(&map->frame, map_cell(map, i)));
    if (blocked != grid.walls)
        free(blocked);
    cells_free(&grid);
    free(painted);
    if (!ok)
        free(found.items);
    *points = ok ? found.items : NULL;
    *count = ok ? found.count : 0;
    return ok || FAIL_MEMORY(error);
}

const bp_grid_info *bp_grid_describe(const bp_grid *grid) {
    return &grid->info;
}

const uint8_t *bp_grid_layers(const bp_grid *grid) {
    return grid->layers;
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
