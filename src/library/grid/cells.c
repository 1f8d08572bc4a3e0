#include "grid/cells.h"

#include "base/parallel.h"

#include <math.h>
#include <string.h>

int grid_zone_add(const bp_grid *grid, cell at) {
    const map_frame *frame = &grid->map->frame;
    int most = 0;
    for (int y = frame->y.spans[at.y].first; y <= frame->y.spans[at.y].last; y++)
        for (int x = frame->x.spans[at.x].first; x <= frame->x.spans[at.x].last; x++)
            most = MAX(most, zones_add(&grid->zones, (size_t)y * frame->x.pixels + x));
    return most;
}

double grid_zone_factor(const bp_grid *grid, cell at) {
    const map_frame *frame = &grid->map->frame;
    double least = INFINITY;
    for (int y = frame->y.spans[at.y].first; y <= frame->y.spans[at.y].last; y++)
        for (int x = frame->x.spans[at.x].first; x <= frame->x.spans[at.x].last; x++)
            least = MIN(least, zones_factor(&grid->zones, (size_t)y * frame->x.pixels + x));
    return least;
}

static bool blocks_gaps(const bp_map *map) {
    return map->heights.items && map->missing_heights != BP_MISSING_LEVEL;
}

static void mark_coarse_walls(const bp_grid *grid, const uint8_t *is_wall, int y,
                              uint8_t *restrict walls) {
    const bp_map *map = grid->map;
    const pixel_span *columns = map->frame.x.spans, rows = map->frame.y.spans[y];
    bool has_gaps = blocks_gaps(map);
    memset(walls, 0, map->width);
    for (int row = rows.first; row <= rows.last; row++) {
        size_t first = (size_t)row * map->frame.x.pixels;
        for (int x = 0; x < map->width; x++)
            for (size_t at = first + columns[x].first; at <= first + columns[x].last; at++)
                walls[x] |=
                    is_wall[grid->pixels[at]] | (has_gaps && !isfinite(band_at(map->heights, at)));
    }
}

/* The usual case, where each cell has the layer of its one pixel, and any heights are floats. */
static void mark_fine_walls(const bp_grid *grid, const uint8_t *is_wall, int y,
                            uint8_t *restrict walls) {
    enum { RUN = 16 };
    size_t width = grid->info.width;
    const uint8_t *pixels = grid->layers + y * width;
    const float *heights = grid->map->heights.items;
    for (size_t x = 0; x < width; x += RUN)
        if (x + RUN < width && memcmp(pixels + x, pixels + x + 1, RUN) == 0)
            memset(walls + x, is_wall[pixels[x]], RUN);
        else
            for (size_t i = x; i < MIN(x + RUN, width); i++)
                walls[i] = is_wall[pixels[i]];
    if (blocks_gaps(grid->map))
        for (size_t x = 0; x < width; x++)
            walls[x] |= !isfinite(heights[y * width + x]);
}

static void mark_standstills(const bp_grid *grid, int y, uint8_t *walls) {
    for (cell at = {0, y}; at.x < grid->info.width; at.x++) {
        size_t pixel = map_center_pixel(grid->map, at);
        walls[at.x] |= !is_walkable_pixel(grid->map, grid->profile, grid->pixels[pixel], pixel);
    }
}

/* Where a zone's speed_factor is 0, in any of a cell's pixels. */
static void mark_stopped(const bp_grid *grid, int y, uint8_t *walls) {
    for (cell at = {0, y}; at.x < grid->info.width; at.x++)
        walls[at.x] |= grid_zone_factor(grid, at) == 0;
}

static bool reads_numbers(const resolved_profile *profile) {
    for (size_t i = 0; i < LAYER_SLOTS; i++)
        if (profile->frictions[i].form != FACTOR_ALONE)
            return true;
    return false;
}

static bool mark_walls(void *context, int first, int end) {
    const bp_grid *grid = context;
    const bp_map *map = grid->map;
    bool is_fine =
        grid->layers && !map->frame.nodes && map->frame.cell_pixels == 1 &&
        (!blocks_gaps(map) || (!map->frame.is_window && map->heights.item_size == sizeof(float)));
    bool has_numbers = reads_numbers(grid->profile);
    uint8_t is_wall[LAYER_SLOTS];
    for (size_t i = 0; i < LAYER_SLOTS; i++)
        is_wall[i] = !grid->profile->grounds[i].walkable;
    for (int y = first; y < end; y++) {
        uint8_t *walls = grid->walls + map_index(map, (cell){0, y});
        if (is_fine)
            mark_fine_walls(grid, is_wall, y, walls);
        else
            mark_coarse_walls(grid, is_wall, y, walls);
        if (has_numbers)
            mark_standstills(grid, y, walls);
        if (grid->zones.has_factors)
            mark_stopped(grid, y, walls);
    }
    return true;
}

/* A pixel of the cell's first barrier, or else its centre pixel. A wall yields only to a barrier
 * that is a wall too. */
static size_t barrier_or_center_pixel(const bp_grid *grid, cell where) {
    const bp_map *map = grid->map;
    pixel_span columns = map->frame.x.spans[where.x], rows = map->frame.y.spans[where.y];
    bool walkable = !grid->walls[map_index(map, where)];
    size_t center = map_center_pixel(map, where), chosen = center;
    int first_layer = LAYER_SLOTS;
    for (int y = rows.first; y <= rows.last; y++)
        for (int x = columns.first; x <= columns.last; x++) {
            size_t at = (size_t)y * map->frame.x.pixels + x;
            const bp_ground *ground = &grid->profile->grounds[grid->pixels[at]];
            if (ground->barrier && ground->walkable == walkable && grid->pixels[at] < first_layer) {
                first_layer = grid->pixels[at];
                chosen = at;
            }
        }
    return first_layer == grid->pixels[center] ? center : chosen;
}

/* Linear between the ends, with halves rounded up. On whole numbers, each step is exact. */
static uint16_t pixel_penalty(const bp_grid *grid, size_t pixel) {
    uint8_t layer = grid->pixels[pixel];
    const bp_ground *ground = &grid->profile->grounds[layer];
    double low = grid->map->ranges[layer].low, high = grid->map->ranges[layer].high;
    if (ground->penalty_at_high == BP_UNSET || low == high)
        return (uint16_t)MAX(ground->penalty, 0);
    double number = band_at(grid->map->numbers, pixel);
    number = CLAMP(number, low, high);
    double sum = ground->penalty * (high - number) + ground->penalty_at_high * (number - low);
    return (uint16_t)((2 * sum + (high - low)) / (2 * (high - low)));
}

double grid_dearness(const bp_grid *grid, cell at) {
    size_t center = map_center_pixel(grid->map, at);
    uint8_t layer = grid_layer(grid, at);
    int penalty = layer == grid->pixels[center] ? pixel_penalty(grid, center)
                                                : MAX(grid->profile->grounds[layer].penalty, 0);
    if (grid->zones.has_adds)
        penalty += grid_zone_add(grid, at);
    double friction = grid_has_friction(grid)
                          ? grid_own_friction(grid, at) * grid_friction_rule(grid, at)->divisor
                          : 1;
    return friction * (grid->profile->rules.straight_cost + penalty);
}

static void take_pixel(bp_grid *grid, size_t index, size_t pixel) {
    grid->own_layers[index] = grid->pixels[pixel];
    if (grid->ramped)
        grid->ramped[index] = pixel_penalty(grid, pixel);
}

static bool sample_pixels(bp_grid *grid, bool barriers) {
    const bp_map *map = grid->map;
    const pixel_span *columns = map->frame.x.spans;
    grid->layers = grid->own_layers = allocate_large(map_cell_count(map), sizeof *grid->layers);
    if (!grid->layers)
        return false;
    for (int y = 0; y < map->height; y++) {
        const uint8_t *row =
            grid->pixels + (size_t)map->frame.y.spans[y].center * map->frame.x.pixels;
        uint8_t *layers = grid->own_layers + map_index(map, (cell){0, y});
        if (barriers || grid->ramped)
            for (cell at = {0, y}; at.x < map->width; at.x++)
                take_pixel(grid, map_index(map, at),
                           barriers ? barrier_or_center_pixel(grid, at)
                                    : map_center_pixel(map, at));
        else
            for (int x = 0, width = map->width; x < width; x++)
                layers[x] = row[columns[x].center];
    }
    return true;
}

/* Closes the corner between a cell and the one diagonally below it, `way` being 1 for right and -1
 * for left. It reads the layers as they were `before`, so the order of corners is no matter. */
static void close_corner(bp_grid *grid, const uint8_t *before, cell from, int way) {
    cell to = grid_wrap(grid, (cell){from.x + way, from.y + 1});
    if (!grid_holds(grid, to))
        return;
    size_t upper = map_index(grid->map, (cell){to.x, from.y});
    size_t lower = map_index(grid->map, (cell){from.x, to.y});
    uint8_t layer = before[map_index(grid->map, from)];
    if (before[map_index(grid->map, to)] != layer || before[upper] == layer ||
        before[lower] == layer)
        return;
    size_t joined = grid->walls[upper] ? lower : upper;
    bool taken = grid->layers[joined] != before[joined] && grid->layers[joined] < layer;
    if (grid->walls[joined] || taken)
        return;
    take_pixel(grid, joined, barrier_or_center_pixel(grid, from));
}

static bool close_corners(bp_grid *grid) {
    const bp_ground *grounds = grid->profile->grounds;
    size_t count = map_cell_count(grid->map);
    uint8_t *before = allocate_large(count, 1);
    if (!before)
        return false;
    memcpy(before, grid->layers, count);
    for (size_t at = 0; at < count; at++)
        if (grounds[before[at]].barrier) {
            close_corner(grid, before, map_cell(grid->map, at), -1);
            close_corner(grid, before, map_cell(grid->map, at), 1);
        }
    for (size_t at = 0; at < count; at++) {
        uint8_t layer = grid->layers[at];
        if (grounds[layer].barrier)
            grid->walls[at] |=
                !is_walkable_pixel(grid->map, grid->profile, layer,
                                   map_center_pixel(grid->map, map_cell(grid->map, at)));
    }
    free(before);
    return true;
}

bool has_barriers(const resolved_profile *profile) {
    for (size_t i = 0; i < LAYER_SLOTS; i++)
        if (profile->grounds[i].barrier)
            return true;
    return false;
}

bool cells_lay(bp_grid *grid) {
    const bp_map *map = grid->map;
    bool barriers = has_barriers(grid->profile);
    grid->walls = allocate_large(map_cell_count(map), 1);
    grid->ramped = map->has_ramps ? allocate_large(map_cell_count(map), sizeof(uint16_t)) : NULL;
    if (!grid->walls || (map->has_ramps && !grid->ramped))
        return false;
    if (frame_cells_are_pixels(&map->frame))
        grid->layers = grid->pixels;
    else if (!barriers && !sample_pixels(grid, false))
        return false;
    parallel_bands(map->threads, map->width, map->height, mark_walls, grid);
    if (barriers) /* Which of a cell's pixels counts depends on whether it is a wall. */
        return sample_pixels(grid, true) && close_corners(grid);
    if (grid->ramped && grid->layers == grid->pixels)
        for (size_t i = 0, count = map_cell_count(map); i < count; i++)
            grid->ramped[i] = pixel_penalty(grid, i);
    return true;
}
