#include "grid/patch.h"

#include "grid/passage.h"
#include "map/edits.h"
#include "map/friction.h"

#include <math.h>

/* Adds the parts of the grid that a box covers, which may go on past a seam but not all the way
 * round. */
static bool add_box(bp_grid *grid, cell_box box) {
    int width = grid->info.width, height = grid->info.height;
    for (int down = -height; down <= height; down += height)
        for (int across = -width; across <= width; across += width) {
            cell_box copy = {{box.first.x + across, box.first.y + down},
                             {box.last.x + across, box.last.y + down}};
            if (boxes_meet(copy, grid->focus) &&
                !LIST_PUSH(grid->patch.boxes, grid_widen(grid, copy, 0, 0)))
                return false;
        }
    return true;
}

/* Steps to the next cells whose pixels have changed. Start from 0. */
static bool next_changed_cells(const bp_grid *grid, size_t *at, cell_box *cells) {
    cell_box pixels;
    if (!next_changed_pixels(&grid->map->frame, grid->patch.changed, at, &pixels))
        return false;
    *cells = frame_cells_over(&grid->map->frame, box_within(pixels, grid->patch.bounds));
    return true;
}

/* If the small grids would be more work together than the whole, there is one box of everything. */
static bool find_boxes(bp_grid *grid, ground_depth depth) {
    patch_state *patch = &grid->patch;
    size_t work = 0;
    cell_box changed;
    patch->boxes.count = 0;
    for (size_t at = 0; next_changed_cells(grid, &at, &changed);) {
        cell_box box = grid_surroundings(grid, changed, depth);
        cell_box window = grid_surroundings(grid, box, depth);
        work += (size_t)(window.last.x - window.first.x + 1) * (window.last.y - window.first.y + 1);
        if (work >= map_cell_count(grid->map)) {
            patch->boxes.count = 0;
            return LIST_PUSH(patch->boxes, grid->focus);
        }
        if (!add_box(grid, box))
            return false;
    }
    return true;
}

static void restore(bp_grid *grid) {
    patch_state *patch = &grid->patch;
    const bp_grid *base = patch->base;
    copy_changed_pixels(&grid->map->frame, patch->changed, patch->pixels, base->pixels,
                        PACK_NEITHER);
    for (size_t i = 0; i < patch->boxes.count; i++)
        grid_copy_cells(grid, base, (cell){0, 0}, patch->boxes.items[i]);
    cell_box pixels;
    for (size_t at = 0; next_changed_pixels(&grid->map->frame, patch->changed, &at, &pixels);)
        zone_sheet_wipe(&patch->zones, &grid->map->frame, pixels);
    patch->zones = (zone_sheet){patch->zones.adds, patch->zones.factors};
    memset(patch->changed, 0, block_count(&grid->map->frame));
    memset(patch->changed_rows, 0, base->info.height);
    regions_free(&grid->own_regions);
    grid->regions = base->regions;
    grid->info = base->info;
    grid->least_friction = base->least_friction;
    patch->bounds = NO_CELLS;
    patch->is_cheaper = false;
    memset(patch->changed_layers, false, sizeof patch->changed_layers);
}

/* Whether a step that touches a cell may cost less than in the base, or be new. */
static bool has_become_cheaper(const bp_grid *grid, const bp_grid *base, cell at) {
    if (grid_penalty(grid, at) < grid_penalty(base, at) ||
        grid_bars(base, at) & ~grid_bars(grid, at))
        return true;
    if (!grid_is_open(grid, at) || !grid_has_friction(grid))
        return false;
    return grid_weight(grid, at) < grid_weight(base, at) ||
           grid_friction_rule(grid, at)->slope != grid_friction_rule(base, at)->slope;
}

/* The least and greatest costs only ever widen, which is all that estimates need. */
static void note_changes(bp_grid *grid, cell_box box) {
    const bp_grid *base = grid->patch.base;
    bool follows_layers = !grid->frictions && !grid->bars && !grid->patch.zones.has_factors;
    for (cell at = box.first; at.y <= box.last.y; at.y++)
        for (at.x = box.first.x; at.x <= box.last.x; at.x++) {
            int now = grid_penalty(grid, at), before = grid_penalty(base, at);
            if (follows_layers && now == before && grid_layer(grid, at) == grid_layer(base, at))
                continue;
            grid->patch.is_cheaper |= has_become_cheaper(grid, base, at);
            bool has_turned = (now == BLOCKED) != (before == BLOCKED);
            grid->patch.changed_rows[at.y] |= has_turned;
            if (has_turned || grid_layer(grid, at) != grid_layer(base, at)) {
                grid->patch.changed_layers[grid_layer(grid, at)] = true;
                grid->patch.changed_layers[grid_layer(base, at)] = true;
            }
            grid->info.penalty_min = MIN(grid->info.penalty_min, now);
            grid->info.penalty_max = MAX(grid->info.penalty_max, now == BLOCKED ? 0 : now);
        }
}

/* Edits that deepen centred ground reach further than was thought, and are then worked out again.
 */
static bool rework_all(bp_grid *grid) {
    ground_depth assumed = grid->patch.base->depth, depth = {0};
    for (;;) {
        bool ok = find_boxes(grid, assumed);
        for (size_t i = 0; ok && i < grid->patch.boxes.count; i++)
            ok = grid_rework(grid, grid->patch.boxes.items[i], assumed, &depth);
        if (!ok || (depth.inland <= assumed.inland && depth.open <= assumed.open))
            return ok;
        int twice = MIN(2 * depth.open, BP_MAX_SIDE);
        assumed = deeper_of(assumed, (ground_depth){twice, twice});
    }
}

/* Zones add to the finished penalties, so a job that only adds needs no blur and no centring. */
static bool only_adds(const bp_grid *grid, bp_edits edits) {
    for (size_t i = 0; i < edits.count; i++)
        if (edits.items[i].kind != BP_EDIT_ADD)
            return false;
    return grid->profile->rules.agent_size == 1;
}

static bool add_own_zones(bp_grid *grid) {
    cell_box changed;
    grid->patch.boxes.count = 0;
    for (size_t at = 0; next_changed_cells(grid, &at, &changed);) {
        if (!LIST_PUSH(grid->patch.boxes, changed))
            return false;
        /* Boxes may share cells, which must not take a zone twice. */
        grid_copy_cells(grid, grid->patch.base, (cell){0, 0}, changed);
        grid_add_zones(grid, changed);
    }
    return true;
}

/* Edits may have painted over the last penalty, which leaves a route no `time` beside its cost. */
static bool has_any_penalty(const bp_grid *grid) {
    for (int y = 0; grid->info.penalty_max > 0 && y < grid->info.height; y++)
        if (grid_row_range(grid, y).last > 0)
            return true;
    return false;
}

bool grid_patch(bp_grid *copy, bp_edits edits) {
    assert(copy->patch.base);
    patch_state *patch = &copy->patch;
    restore(copy);
    patch->records.count = edits.count;
    if (!LIST_RESERVE(patch->records, edits.count))
        return false;
    edit_canvas canvas = {patch->pixels,        &patch->zones,      patch->changed,
                          patch->records.items, patch->base->zones, &patch->bounds};
    if (!edits_paint(edits, copy->map, copy->profile, canvas))
        return false;
    copy->zones = zones_with(patch->base->zones, &patch->zones);
    /* The base's landmarks are in its own unit. */
    patch->is_cheaper = unit_with_zones(copy->profile, &copy->zones) !=
                        unit_with_zones(copy->profile, &patch->base->zones);
    if (!(only_adds(copy, edits) ? add_own_zones(copy) : rework_all(copy)))
        return false;
    for (size_t i = 0; i < patch->boxes.count; i++)
        note_changes(copy, patch->boxes.items[i]);
    if (copy->info.costs_are_times && !has_any_penalty(copy))
        copy->info.penalty_max = 0;
    grid_describe_times(copy);
    return !memchr(patch->changed_rows, 1, copy->info.height) || grid_label_regions(copy);
}
