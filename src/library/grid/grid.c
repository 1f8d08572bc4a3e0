#include "grid/grid.h"

#include "base/error.h"
#include "grid/blur.h"
#include "grid/bodies.h"
#include "grid/cells.h"
#include "grid/centering.h"
#include "grid/margins.h"
#include "grid/passage.h"
#include "map/edits.h"
#include "map/friction.h"
#include "map/settings.h"

static bool allocate_penalties(bp_grid *grid) {
    int width = grid->info.width, height = grid->info.height;
    grid->stride = 1 + width + GRID_MARGIN;
    size_t count = (size_t)grid->stride * (1 + height + GRID_MARGIN);
    grid->storage = allocate_large(count << grid->profile->has_bars, sizeof(uint16_t));
    if (!grid->storage)
        return false;
    grid->penalties = grid->storage + grid->stride + 1;
    if (grid->profile->has_bars) {
        memset(grid->storage + count, 0, count * sizeof *grid->storage);
        grid->bars = grid->penalties + count;
    }
    if (grid->profile->rules.agent_size > 1 && grid_has_friction(grid)) {
        grid->frictions = allocate_large(map_cell_count(grid->map), sizeof *grid->frictions);
        if (!grid->frictions)
            return false;
    }
    for (int y = -1; y < height + GRID_MARGIN; y++) {
        uint16_t *row = grid_row(grid, y);
        row[-1] = BLOCKED;
        for (int x = y >= 0 && y < height ? width : 0; x < width + GRID_MARGIN; x++)
            row[x] = BLOCKED;
    }
    return true;
}

void grid_describe_times(bp_grid *grid) {
    grid->info.costs_are_times = costs_are_times(grid->map, grid->profile);
    grid->info.has_times = grid->info.costs_are_times && grid->info.penalty_max > 0;
}

index_range grid_row_range(const bp_grid *grid, int y) {
    uint16_t least = BLOCKED, most_plus_one = 0; /* BLOCKED + 1 wraps to 0. */
    const uint16_t *row = grid_row(grid, y);
    for (int x = 0; x < grid->info.width; x++) {
        least = MIN(least, row[x]);
        most_plus_one = MAX(most_plus_one, (uint16_t)(row[x] + 1));
    }
    return (index_range){least, most_plus_one - 1};
}

static void measure_penalties(bp_grid *grid) {
    index_range all = {BLOCKED, 0};
    for (int y = 0; y < grid->info.height; y++) {
        index_range row = grid_row_range(grid, y);
        all = (index_range){MIN(all.first, row.first), MAX(all.last, row.last)};
    }
    grid->info.penalty_min = MIN(all.first, all.last);
    grid->info.penalty_max = all.last;
    grid_describe_times(grid);
}

static bool spread_penalties(bp_grid *grid, const uint8_t *blocked) {
    const bp_rules *rules = &grid->profile->rules;
    return rules->blur_mode == BP_BLUR_MARGINS && rules->blur_radius > 0
               ? add_margins(grid, blocked)
               : blur_penalties(grid, blocked);
}

void grid_add_zones(bp_grid *grid, cell_box box) {
    const bp_grid *base = grid->patch.base;
    for (cell at = box.first; at.y <= box.last.y; at.y++)
        for (at.x = box.first.x; at.x <= box.last.x; at.x++) {
            uint16_t *penalty = &grid_row(grid, at.y)[at.x];
            int sum = *penalty + grid_zone_add(grid, at) - (base ? grid_zone_add(base, at) : 0);
            if (*penalty != BLOCKED)
                *penalty = (uint16_t)MIN(sum, MOST_PENALTY_WITH_ZONES);
        }
}

static double least_friction_of(const bp_grid *grid) {
    double least = INFINITY;
    if (grid->profile->is_coded)
        for (int i = 0; i < LAYER_SLOTS; i++) {
            const layer_friction *layer = &grid->profile->frictions[i];
            double friction =
                layer->form == FACTOR_ALONE ? layer->factor : grid->profile->least_friction;
            if (friction < least && grid->profile->grounds[i].walkable &&
                (i < (int)grid->map->layer_count || i == BP_UNKNOWN_LAYER) &&
                memchr(grid->layers, i, map_cell_count(grid->map)))
                least = friction;
        }
    return MIN(least, MOST_FRICTION) / grid->zones.fastest;
}

static bool fill(bp_grid *grid) {
    if (!cells_lay(grid) || !allocate_penalties(grid))
        return false;
    if (grid->bars)
        passage_mark(grid);
    uint8_t *near_walls = NULL;
    if (radius_reach(grid) > 0) {
        near_walls = block_for_radius(grid);
        if (!near_walls)
            return false;
    }
    const uint8_t *blocked = near_walls ? near_walls : grid->walls;
    bool ok = spread_penalties(grid, blocked) && center_penalties(grid, blocked);
    free(near_walls);
    if (!ok)
        return false;
    if (grid->zones.has_adds)
        grid_add_zones(grid, (cell_box){{0, 0}, {grid->info.width - 1, grid->info.height - 1}});
    if (!cover_with_square(grid) || (grid->bars && !passage_bar(grid)))
        return false;
    free(grid->ramped);
    grid->ramped = NULL;
    grid->least_friction = least_friction_of(grid);
    return true;
}

static bp_grid *create_blank(const bp_map *map, const resolved_profile *profile,
                             const uint8_t *pixels) {
    bp_grid *grid = pixels ? allocate_zeroed(1, sizeof *grid) : NULL;
    if (!grid)
        return NULL;
    *grid = (bp_grid){.info = {.width = map->width, .height = map->height},
                      .map = map,
                      .profile = profile,
                      .pixels = pixels,
                      .zones = zones_of(map, profile),
                      .least_friction = MOST_FRICTION,
                      .focus = {{0, 0}, {map->width - 1, map->height - 1}}};
    frame_describe_cells(&map->frame, &grid->info);
    return grid;
}

static bool allocate_own_arrays(bp_grid *grid) {
    grid->layers = grid->own_layers = allocate_large(map_cell_count(grid->map), 1);
    if (has_body(grid)) {
        grid->walls = allocate_large(map_cell_count(grid->map), 1);
        if (!grid->walls)
            return false;
    }
    return grid->layers && allocate_penalties(grid);
}

cell_box grid_surroundings(const bp_grid *grid, cell_box cells, ground_depth depth) {
    const bp_rules *rules = &grid->profile->rules;
    int blur = rules->blur_mode == BP_BLUR_MARGINS && rules->blur_radius > 0
                   ? margins_reach(rules->blur_radius)
                   : rules->blur_radius;
    int radius = MIN(radius_reach(grid), BP_MAX_SIDE);
    /* A barrier's closed corners and a cell's bars each depend on the cells next to it. */
    int near = rules->agent_size / 2 + has_barriers(grid->profile) + grid->profile->has_bars;
    cells = grid_extend(grid, cells, near, near);
    cell_box centered =
        wants_centering(grid->profile) ? centering_reach(grid, cells, depth) : cells;
    cells = grid_extend(grid, cells, blur + radius, blur + radius);
    cells = box_around(cells, centered);
    if (cells.last.x - cells.first.x >= grid->info.width - 1) {
        cells.first.x = 0;
        cells.last.x = grid->info.width - 1;
    }
    if (cells.last.y - cells.first.y >= grid->info.height - 1) {
        cells.first.y = 0;
        cells.last.y = grid->info.height - 1;
    }
    return cells;
}

void grid_copy_cells(bp_grid *to, const bp_grid *from, cell origin, cell_box box) {
    size_t count = (size_t)box.last.x - box.first.x + 1;
    for (cell at = box.first; at.y <= box.last.y; at.y++) {
        cell source = {at.x - origin.x, at.y - origin.y};
        size_t here = map_index(to->map, at), there = map_index(from->map, source);
        memcpy(grid_row(to, at.y) + at.x, grid_row(from, source.y) + source.x,
               count * sizeof(uint16_t));
        memcpy(to->own_layers + here, from->layers + there, count);
        if (to->walls)
            memcpy(to->walls + here, from->walls + there, count);
        if (to->frictions)
            memcpy(to->frictions + here, from->frictions + there, count * sizeof(float));
        if (to->bars)
            memcpy(to->bars + at.y * to->stride + at.x,
                   from->bars + source.y * from->stride + source.x, count * sizeof(uint16_t));
    }
}

/* The small grid is wrong only near where it was cut out. */
bool grid_rework(bp_grid *grid, cell_box box, ground_depth assumed, ground_depth *depth) {
    cell_box window = grid_surroundings(grid, box, assumed);
    bp_map part;
    bp_grid *small = NULL;
    if (map_window(&part, grid->map, window))
        small = create_blank(&part, grid->profile, grid->pixels);
    if (grid->patch.base)
        part.threads = 1; /* the others have jobs of their own */
    if (small) {
        small->zones = grid->zones;
        small->focus = (cell_box){{box.first.x - window.first.x, box.first.y - window.first.y},
                                  {box.last.x - window.first.x, box.last.y - window.first.y}};
    }
    bool ok = small && fill(small);
    if (ok) {
        grid_copy_cells(grid, small, window.first, box);
        *depth = deeper_of(*depth, small->depth);
        grid->least_friction = MIN(grid->least_friction, small->least_friction);
    }
    grid_free(small);
    frame_free(&part.frame);
    return ok;
}

/* Frees a grid that has failed. */
static bp_grid *or_null(bp_grid *grid, bool ok) {
    if (!ok)
        grid_free(grid);
    return ok ? grid : NULL;
}

bp_grid *grid_build_penalties(const bp_map *map, const resolved_profile *profile,
                              const uint8_t *pixels) {
    bp_grid *grid = create_blank(map, profile, pixels);
    if (!grid)
        return NULL;
    bool ok = fill(grid);
    if (ok)
        measure_penalties(grid);
    if (!has_body(grid)) {
        free(grid->walls);
        grid->walls = NULL;
    }
    return or_null(grid, ok);
}

bp_grid *grid_build(const bp_map *map, int profile_index) {
    assert(profile_index >= BP_UNSET && profile_index < (int)map->profile_count);
    bp_grid *grid = grid_build_penalties(map, &map->profiles[profile_index + 1],
                                         bp_map_pixel_layers(map, profile_index));
    return or_null(grid, grid && grid_label_regions(grid));
}

bp_grid *grid_copy(const bp_grid *grid) {
    bp_grid *copy = create_blank(grid->map, grid->profile, grid->pixels);
    if (!copy)
        return NULL;
    patch_state *patch = &copy->patch;
    patch->base = grid;
    patch->pixels = duplicate(grid->pixels, map_pixel_count(grid->map));
    patch->changed = allocate_zeroed(block_count(&grid->map->frame), 1);
    patch->changed_rows = allocate_zeroed(grid->info.height, 1);
    copy->pixels = patch->pixels;
    bool ok = patch->pixels && patch->changed && patch->changed_rows && allocate_own_arrays(copy);
    if (ok)
        grid_copy_cells(copy, grid, (cell){0, 0}, copy->focus);
    return or_null(copy, ok);
}

void grid_free(bp_grid *grid) {
    if (!grid)
        return;
    void *arrays[] = {grid->storage,
                      grid->own_layers,
                      grid->walls,
                      grid->patch.pixels,
                      grid->patch.changed,
                      grid->patch.changed_rows,
                      grid->patch.boxes.items,
                      grid->patch.records.items,
                      grid->frictions,
                      grid->ramped};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    zone_sheet_free(&grid->patch.zones);
    regions_free(&grid->own_regions);
    free(grid);
}

/* `blocked` has room for a row. */
static bool add_runs(bp_grid *grid, int y, uint8_t *restrict blocked) {
    const region_set *before = grid->patch.base ? grid->patch.base->regions : NULL;
    const uint16_t *penalties = grid_row(grid, y);
    const uint8_t *end = blocked + grid->info.width, *at = blocked;
    bool ok = true, is_unchanged = before && !grid->patch.changed_rows[y];
    if (is_unchanged)
        for (uint32_t i = is_unchanged ? before->row_starts[y] : 0;
             ok && i < before->row_starts[y + 1]; i++)
            ok = regions_add_run(&grid->own_regions, before->runs.items[i].first,
                                 before->runs.items[i].last);
    if (is_unchanged)
        return ok;
    for (int x = 0, width = grid->info.width; x < width; x++)
        blocked[x] = penalties[x] == BLOCKED;
    while (ok && at < end) {
        at = memchr(at, 0, end - at);
        if (!at)
            break;
        const uint8_t *wall = memchr(at, 1, end - at), *stop = wall ? wall : end;
        ok = regions_add_run(&grid->own_regions, (int)(at - blocked), (int)(stop - blocked) - 1);
        at = stop;
    }
    return ok;
}

bool grid_label_regions(bp_grid *grid) {
    region_set *regions = &grid->own_regions;
    uint8_t *row = allocate_bytes(grid->info.width);
    bool ok = regions_begin(regions, grid->info.height) && row;
    for (int y = 0; ok && y < grid->info.height; y++) {
        ok = add_runs(grid, y, row);
        regions->row_starts[y + 1] = (uint32_t)regions->runs.count;
        if (y > 0)
            regions_join_to_row_above(regions, y,
                                      grid->profile->rules.diagonals == BP_DIAGONALS_ALWAYS);
    }
    free(row);
    ok = ok && regions_number(regions);
    grid->regions = regions;
    grid->info.region_count = regions->count;
    return ok;
}

const bp_grid_info *bp_grid_describe(const bp_grid *grid) {
    return &grid->info;
}

bool bp_grid_is_open(const bp_grid *grid, int x, int y) {
    return grid_is_open(grid, (cell){x, y});
}

bool bp_grid_is_zoned(const bp_grid *grid, int x, int y) {
    return grid_zone_add(grid, (cell){x, y}) > 0 || grid_zone_factor(grid, (cell){x, y}) != 1;
}

const uint8_t *bp_grid_layers(const bp_grid *grid) {
    return grid->layers;
}
