#include "query/report.h"

#include "grid/clearance.h"
#include "query/sets.h"

#include <string.h>

static bool keeps_cells(const job_query *query) {
    return query->job->report_cells || query->job->passes.count > 0;
}

static bool add_cell(const job_query *query, cell at) {
    query_workspace *workspace = query->workspace;
    if (keeps_cells(query) &&
        !LIST_PUSH(workspace->report.cells, (uint32_t)map_index(query->grid->map, at)))
        return false;
    query->result->report.cells = query->job->report_cells ? workspace->report.cells.items : NULL;
    query->result->report.cell_count = workspace->report.cells.count;
    return true;
}

static bool needs_cells(const job_query *query) {
    return query->job->report_layers || query->job->report_clearance || keeps_cells(query);
}

bool report_start(const job_query *query, cell start) {
    query_workspace *workspace = query->workspace;
    workspace->report.cells.count = 0;
    if (query->job->report_layers) {
        query->result->report.layer_steps =
            memset(workspace->report.layer_steps, 0, sizeof workspace->report.layer_steps);
        query->result->report.start_layer = grid_layer(query->grid, start);
    }
    if (query->job->report_clearance)
        query->result->report.clearance = INFINITY;
    return add_cell(query, start);
}

bool report_cell(const job_query *query, cell at) {
    query->workspace->report.layer_steps[grid_layer(query->grid, at)]++;
    return add_cell(query, at);
}

void report_rise(const job_query *query, double rise) {
    if (!query->job->report_clearance)
        return;
    if (rise > 0)
        query->result->report.ascent += rise;
    else
        query->result->report.descent -= rise;
}

/* The step goes on past any wrapped edge. It appends the cells that it passes through to `crossed`.
 */
static bool add_step(const job_query *query, cell from, cell to, bool is_link) {
    const bp_map *map = query->grid->map;
    cell_list *crossed = &query->workspace->report.crossed;
    if (!LIST_RESERVE(*crossed, crossed->count + MOST_CROSSED))
        return false;
    cell *fresh = crossed->items + crossed->count;
    *fresh = to;
    crossed->count += is_link || !has_long_steps(query->costs) ? 1 : cells_crossed(from, to, fresh);
    for (; fresh < crossed->items + crossed->count; fresh++) {
        *fresh = grid_wrap(query->grid, *fresh);
        if (!report_cell(query, *fresh))
            return false;
    }
    if (map->heights.items && !is_link)
        report_rise(query, map_height(map, fresh[-1]) - map_height(map, from));
    return true;
}

bool report_stretch(const job_query *query, const cell *cells, size_t count) {
    cell_list *crossed = &query->workspace->report.crossed;
    if (!needs_cells(query))
        return true;
    crossed->count = 0;
    bool ok = LIST_PUSH(*crossed, cells[0]);
    for (size_t i = 1; ok && i < count; i++)
        ok = add_step(query, cells[i - 1], cells[i], false);
    if (ok && query->job->report_clearance)
        query->result->report.clearance = path_clearance(
            query->grid, crossed->items, crossed->count, query->result->report.clearance);
    return ok;
}

bool report_jump(const job_query *query, const path_jump *jump) {
    cell_list *crossed = &query->workspace->report.crossed;
    cell from = query->workspace->path.items[jump->at];
    if (!needs_cells(query))
        return true;
    crossed->count = 0;
    if (!add_step(query, from,
                  jump->link ? jump->link->to : (cell){from.x + jump->way.x, from.y + jump->way.y},
                  jump->link))
        return false;
    for (size_t i = 0; query->job->report_clearance && i + 1 < crossed->count; i++)
        query->result->report.clearance =
            path_clearance(query->grid, &crossed->items[i], 1, query->result->report.clearance);
    return true;
}

static int by_index(const void *left, const void *right) {
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* The route's cells are sorted. A place does not snap to them. */
static bool enters(const job_query *query, const bp_place *place, const uint32_t *cells,
                   bool *found) {
    query_workspace *workspace = query->workspace;
    size_t count = workspace->report.cells.count;
    if (place->kind == BP_PLACE_LAYER || place->kind == BP_PLACE_MIDDLES) {
        for (size_t i = 0; !*found && i < count; i++)
            *found = query->grid->layers[cells[i]] == place->layer;
        return true;
    }

    cell_set *set = &workspace->table;
    job_query unsnapped = *query;
    unsnapped.snap = 0;
    set_clear(set);
    if (!list_places(&workspace->lists.passed, (bp_places){place, 1}, query->prepared,
                     workspace->call, "passes", &workspace->error))
        return workspace->error.code != BP_ERROR_MEMORY; /* no route passes what is no place */
    if (!set_add(&unsnapped, set, &workspace->lists.passed))
        return false;
    for (size_t i = 0; !*found && i < set->cells.count; i++) {
        uint32_t index = (uint32_t)map_index(query->grid->map, set->cells.items[i]);
        *found = bsearch(&index, cells, count, sizeof *cells, by_index) != NULL;
    }
    return true;
}

bool report_passes(const job_query *query) {
    query_workspace *workspace = query->workspace;
    bp_places places = query->job->passes;
    size_t count = workspace->report.cells.count;
    if (places.count == 0)
        return true;
    uint32_t *cells =
        arena_copy(&workspace->pool, workspace->report.cells.items, count * sizeof *cells);
    bool *passed = arena_allocate(&workspace->pool, places.count, sizeof *passed);
    bool ok = cells && passed;
    if (ok)
        qsort(cells, count, sizeof *cells, by_index);
    for (size_t i = 0; ok && i < places.count; i++)
        ok = enters(query, &places.items[i], cells, &passed[i]);
    query->result->report.passed = passed;
    return ok;
}

bool report_reach(const job_query *query, cell from) {
    report_workspace *report = &query->workspace->report;
    region_choice cells;
    if (!query->job->report_reach)
        return true;
    bool ok = search_reachable(&query->workspace->search, query->prepared, from, EXACTLY, &cells);
    report->reach.count = 0;
    for (int y = 0; ok && y < cells.regions->height; y++)
        for (uint32_t i = cells.regions->row_starts[y]; ok && i < cells.regions->row_starts[y + 1];
             i++) {
            const open_run *run = &cells.regions->runs.items[i];
            ok = !is_chosen(&cells, run->region) ||
                 LIST_PUSH(report->reach, ((bp_run){(uint16_t)y, run->first, run->last}));
        }
    query->result->report.reach = report->reach.items;
    query->result->report.reach_count = report->reach.count;
    return ok;
}

void report_free(report_workspace *report) {
    void *arrays[] = {report->crossed.items, report->cells.items, report->costs_so_far.items,
                      report->heights.items, report->legs.items,  report->reach.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    steps_free(&report->steps);
}
