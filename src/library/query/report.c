#include "query/report.h"

#include "coordinates/segment.h"
#include "grid/clearance.h"
#include "query/line.h"
#include "query/sets.h"
#include "steps/line.h"

static bool keeps_cells(const bp_job *job) {
    return job->report_cells || job->passes.count > 0;
}

static bool reports_cells(const bp_job *job) {
    return job->report_layers || job->report_clearance || keeps_cells(job);
}

static bool reports_costs(const bp_job *job) {
    return job->report_breakdown || job->report_along;
}

static bool keep_cell(const job_query *query, cell at) {
    return !keeps_cells(query->job) ||
           LIST_PUSH(query->workspace->report.cells, (uint32_t)map_index(query->grid->map, at));
}

bool report_cell(const job_query *query, cell at) {
    query->workspace->report.layer_steps[grid_layer(query->grid, at)]++;
    return keep_cell(query, at);
}

void report_rise(const job_query *query, double rise) {
    if (!query->job->report_clearance || isnan(rise))
        return;
    if (rise > 0)
        query->result->report.ascent += rise;
    else
        query->result->report.descent -= rise;
}

/* Notes the cost so far and the height at one of the path's points, which lies in this cell. */
static bool note_point(const job_query *query, cell at) {
    report_workspace *report = &query->workspace->report;
    const bp_map *map = query->grid->map;
    if (!query->job->report_along || query->job->path == BP_PATH_NONE)
        return true;
    return LIST_PUSH(report->costs_so_far, public_cost(query->costs, report->spent)) &&
           (!map->heights.items || LIST_PUSH(report->heights, map_height(map, at)));
}

bool report_start(const job_query *query, cell start) {
    report_workspace *report = &query->workspace->report;
    bp_report *told = &query->result->report;
    report->spent = report->spent_on_jumps = 0;
    report->chain.count = report->cells.count = report->costs_so_far.count = report->heights.count =
        0;
    if (query->job->report_layers) {
        told->layer_steps = memset(report->layer_steps, 0, sizeof report->layer_steps);
        told->start_layer = grid_layer(query->grid, start);
    }
    if (query->job->report_clearance)
        told->clearance = INFINITY;
    if (query->job->report_breakdown)
        told->shares = memset(report->shares, 0, sizeof report->shares);
    if (reports_costs(query->job) && !steps_open(&report->steps, &query->prepared->graph))
        return false;
    return keep_cell(query, start) && note_point(query, start);
}

/* ---- One step ---- */

/* Shares half of one piece of a step between the two cells beside a cut, by their weights in the
 * interpolation. */
static void share_cut(const job_query *query, cell from, line_cut cut, int pieces, bp_share half) {
    double far = (double)cut.share / pieces;
    for (int side = 0; side < 2; side++) {
        cell offset = side ? cut.far : cut.near;
        cell at = grid_wrap(query->grid, (cell){from.x + offset.x, from.y + offset.y});
        bp_share *share = &query->workspace->report.shares[grid_layer(query->grid, at)];
        share->length += half.length * (side ? far : 1 - far);
        share->cost += half.cost * (side ? far : 1 - far);
    }
}

static void share_step(const job_query *query, cell from, cell way, bp_share step) {
    int pieces = piece_count(way);
    double parts[LONGEST_REACH] = {0};
    double whole = pieces > 1
                       ? line_cost(query->grid, from, (cell){from.x + way.x, from.y + way.y}, parts)
                       : 0;
    for (int i = 0; i < 2 * pieces; i++) {
        double part = whole > 0 && isfinite(whole) ? parts[i / 2] / whole : 1.0 / pieces;
        share_cut(query, from, cut_of(way, (i + 1) / 2), pieces,
                  (bp_share){step.length / pieces / 2, step.cost * part / 2});
    }
}

/* Enters the cells that a step passes through. */
static bool cross_cells(const job_query *query, cell from, cell way) {
    const bp_map *map = query->grid->map;
    cell cells[MOST_CROSSED];
    size_t count = cells_crossed(from, (cell){from.x + way.x, from.y + way.y}, cells);
    for (size_t i = 0; i < count; i++) {
        cells[i] = grid_wrap(query->grid, cells[i]);
        if (!report_cell(query, cells[i]))
            return false;
    }
    if (map->heights.items)
        report_rise(query, map_height(map, cells[count - 1]) - map_height(map, from));
    return true;
}

/* A step that is not written has the length NAN, and adds only to the cost so far. */
static bool take_step(const job_query *query, cell from, cell way, double length) {
    report_workspace *report = &query->workspace->report;
    if (reports_costs(query->job)) {
        uint64_t cost = spread_value(&report->steps, from, move_along(way), FROM_SOURCES);
        report->spent += cost;
        if (query->job->report_breakdown && !isnan(length))
            share_step(query, from, way, (bp_share){length, real_cost(query->costs, cost)});
    }
    return isnan(length) || !reports_cells(query->job) || cross_cells(query, from, way);
}

/* ---- Stretches and jumps ---- */

void report_chain(const job_query *query) {
    report_workspace *report = &query->workspace->report;
    bp_report *told = &query->result->report;
    told->clearance = chain_clearance(
        query->grid, (bp_points){report->chain.items, report->chain.count}, told->clearance);
    report->chain.count = 0;
}

static bool add_clearance(const job_query *query, const written_path *path) {
    report_workspace *report = &query->workspace->report;
    bool has_centers = query->frame->nodes || query->frame->cell_pixels == 1;
    size_t count = MAX(path->count, 2);
    if (!LIST_RESERVE(report->chain, count))
        return false;
    for (size_t i = 1; i + 1 < count; i++)
        report->chain.items[i] = has_centers ? cell_center(path->cells[i])
                                             : frame_position(query->frame, path_point(path, i));
    report->chain.items[0] = frame_position(query->frame, path->first);
    report->chain.items[count - 1] = frame_position(query->frame, path->last);
    report->chain.count = count;
    report_chain(query);
    return true;
}

/* Each point but the last is that of a cell, and they come in the cells' order. */
bool report_stretch(const job_query *query, const written_path *path, size_t first_point) {
    query_workspace *workspace = query->workspace;
    const cell *cells = path->cells;
    const bp_point *next = workspace->points.items + first_point + 1;
    const bp_point *end = workspace->points.items + workspace->points.count;
    bool is_written = !is_drawn_freely(query->job);
    if (!query->job->report_along &&
        !(is_written && (reports_cells(query->job) || reports_costs(query->job))))
        return true;
    if (is_written && query->job->report_clearance && !add_clearance(query, path))
        return false;
    if (is_written && query->job->report_breakdown && path->count == 1)
        workspace->report.shares[grid_layer(query->grid, cells[0])].length +=
            metric_length(query->metric, path->first, path->last);
    for (size_t i = 0; i < path->count; i++) {
        double length = is_written ? 0 : NAN;
        if (i > 0 && is_written && query->job->report_breakdown)
            length = metric_length(query->metric, path_point(path, i - 1), path_point(path, i));
        if (i > 0 &&
            !take_step(query, cells[i - 1],
                       (cell){cells[i].x - cells[i - 1].x, cells[i].y - cells[i - 1].y}, length))
            return false;
        if (!query->job->report_along)
            continue;
        bp_point own = frame_point(query->frame, cells[i]);
        for (; next < end && (i + 1 == path->count || (next + 1 < end && same_point(*next, own)));
             next++)
            if (!note_point(query, cells[i]))
                return false;
    }
    return true;
}

bool report_jump(const job_query *query, const path_jump *jump, double length) {
    query_workspace *workspace = query->workspace;
    const cell *from = &workspace->path.items[jump->at];
    uint64_t before = workspace->report.spent;
    if (!(jump->link ? report_cell(query, from[1]) : take_step(query, *from, jump->way, length)))
        return false;
    if (jump->link) {
        uint64_t cost = link_value(query->grid, query->costs, jump->link, from[1]);
        workspace->jumps.items[workspace->jumps.count - 1].cost = public_cost(query->costs, cost);
        workspace->report.spent += cost;
    }
    workspace->report.spent_on_jumps += workspace->report.spent - before;
    bp_point seam[] = {cell_center(*from),
                       cell_center((cell){from->x + jump->way.x, from->y + jump->way.y})};
    double *clearance = &query->result->report.clearance;
    if (query->job->report_clearance && !jump->link)
        *clearance = chain_clearance(query->grid, (bp_points){seam, 2}, *clearance);
    return note_point(query, from[1]);
}

/* ---- The whole path ---- */

static int by_index(const void *left, const void *right) {
    return COMPARE(*(const uint32_t *)left, *(const uint32_t *)right);
}

/* Finds whether the route enters a place. Its cells are sorted, and the place does not snap. */
static bool enters(const job_query *query, const bp_place *place, const uint32_t *cells,
                   bool *found) {
    query_workspace *workspace = query->workspace;
    size_t count = workspace->report.cells.count;
    if (place->kind == BP_PLACE_LAYER || place->kind == BP_PLACE_MIDDLES) {
        for (size_t i = 0; i < count; i++)
            *found |= query->grid->layers[cells[i]] == place->layer;
        return true;
    }

    cell_set *set = &workspace->table;
    place_list *list = &workspace->lists[PASSES];
    if (!list_places(list, (place_source){{place, 1}, query->prepared, workspace->call}, "passes",
                     &workspace->error))
        /* A wrong place is not passed, and only lack of memory is a failure. */
        return workspace->error.code != BP_ERROR_MEMORY;
    if (!set_update(query, set, list, (place_keys){.keeps_each = true}))
        return false;
    for (size_t i = 0; !*found && i < set->cells.count; i++) {
        uint32_t index = (uint32_t)map_index(query->grid->map, set->cells.items[i]);
        *found = bsearch(&index, cells, count, sizeof *cells, by_index) != NULL;
    }
    return true;
}

static bool report_passes(const job_query *query) {
    query_workspace *workspace = query->workspace;
    bp_places places = query->job->passes;
    size_t count = workspace->report.cells.count;
    uint32_t *cells =
        arena_copy(&workspace->pool, workspace->report.cells.items, count * sizeof *cells);
    bool *passed = arena_allocate(&workspace->pool, places.count, sizeof *passed);
    if (!cells || !passed)
        return false;
    qsort(cells, count, sizeof *cells, by_index);
    query->result->report.passed = passed;
    for (size_t i = 0; i < places.count; i++)
        if (!enters(query, &places.items[i], cells, &passed[i]))
            return false;
    return true;
}

bool report_finish(const job_query *query) {
    report_workspace *report = &query->workspace->report;
    bp_report *told = &query->result->report;
    if (query->job->report_cells) {
        told->cells = report->cells.items;
        told->cell_count = report->cells.count;
    }
    if (report->costs_so_far.count > 0) {
        told->costs_so_far = report->costs_so_far.items;
        told->heights = report->heights.items;
    }
    if (query->job->report_breakdown)
        for (size_t i = 0; i < LAYER_SLOTS; i++)
            report->shares[i].cost = round_real_cost(query->costs, report->shares[i].cost);
    return query->job->passes.count == 0 || report_passes(query);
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
    void *arrays[] = {report->chain.items,   report->cells.items, report->costs_so_far.items,
                      report->heights.items, report->legs.items,  report->reach.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    steps_free(&report->steps);
}
