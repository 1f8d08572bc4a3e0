/* The reports of a smooth line or a curve, which describe it as it is written. Its jumps are steps,
 * and have been reported as those. */
#include "grid/clearance.h"
#include "lines/trace.h"
#include "query/line.h"
#include "query/report.h"

/* Interpolates the height between the centres of the four cells around a point, leaving out any
 * that has none. */
static double height_at(const bp_grid *grid, bp_point position) {
    bp_point from_first = {MAX(position.x - 0.5, 0), MAX(position.y - 0.5, 0)};
    cell corner = {(int)from_first.x, (int)from_first.y};
    double sum = 0, shares = 0;
    for (int i = 0; i < 4; i++) {
        cell at = {corner.x + i % 2, corner.y + i / 2};
        double share = (1 - fabs(from_first.x - at.x)) * (1 - fabs(from_first.y - at.y));
        if (grid_holds(grid, at) && isfinite(map_height(grid->map, at))) {
            sum += share * map_height(grid->map, at);
            shares += share;
        }
    }
    return shares > 0 ? sum / shares : NAN;
}

/* Adds to the ascent and descent along the part of a line in one cell, and returns its slope's
 * factor. The middle is measured too, as a crest may lie there. */
static double climb(const job_query *query, segment line, const line_trace *trace, double length) {
    const bp_grid *grid = query->grid;
    double heights[3];
    for (int i = 0; i < 3; i++) {
        double share = (trace->enters + (trace->leaves - trace->enters) * i / 2) / trace->ticks;
        heights[i] = height_at(grid, point_between(line.from, line.to, share));
        if (i > 0)
            report_rise(query, heights[i] - heights[i - 1]);
    }
    if (!grid_has_friction(grid) || !grid_is_open(grid, trace->at) || length == 0)
        return 1;
    const slope_rule *rule = &grid->profile->slopes[grid_friction_rule(grid, trace->at)->slope];
    double slope = CLAMP(level_if_missing((float)((heights[2] - heights[0]) / length)),
                         rule->lowest, rule->highest);
    return MIN(slope_factor(rule, (float)slope), rule->bounds.factors.high);
}

static cell cell_of(const line_point *point) {
    return (cell){(int)point->position.x, (int)point->position.y};
}

static bool is_well_inside(const line_point *point) {
    bp_point center = cell_center(cell_of(point));
    return MAX(fabs(point->position.x - center.x), fabs(point->position.y - center.y)) < 0.5 - 1e-6;
}

static bool enter(const job_query *query, cell at, cell *last) {
    if (same_cell(at, *last))
        return true;
    *last = at;
    return report_cell(query, at);
}

/* The costs that it adds to the shares are yet to be scaled. `last` is the cell that the line was
 * last in; one that it only touches is not entered. */
static bool follow(const job_query *query, const line_point *from, cell *last, bp_share *shares) {
    const bp_grid *grid = query->grid;
    segment line = {from[0].position, from[1].position};
    bool is_measured = query->job->report_breakdown || grid->map->heights.items;
    /* Most pieces of a curve end in the same cell or the next, which needs no trace. */
    if (!is_measured && same_cell(cell_of(from), *last) &&
        squared_distance(cell_of(from + 1), *last) <= 1 && is_well_inside(from + 1))
        return enter(query, cell_of(from + 1), last);
    double whole = is_measured ? metric_length(query->metric, from[0].point, from[1].point) : 0;
    line_trace trace = trace_begin(line);
    do {
        if (is_measured) {
            double length = whole * (trace.leaves - trace.enters) / trace.ticks;
            double factor = grid->map->heights.items ? climb(query, line, &trace, length) : 1;
            bp_share *share = &shares[grid_layer(grid, trace.at)];
            share->length += length;
            share->cost += length * line_weight(grid, trace.at) * factor;
        }
        if (trace_is_inside(&trace) && !enter(query, trace.at, last))
            return false;
    } while (trace_next(&trace));
    return true;
}

/* The costs along the line are scaled, so that with its jumps they add up to the route's cost. */
static void add_shares(const job_query *query, const bp_share *of_line, uint64_t cost) {
    report_workspace *report = &query->workspace->report;
    double left = real_cost(query->costs, cost - report->spent_on_jumps);
    double weight = 0, length = 0;
    for (size_t i = 0; i < LAYER_SLOTS; i++) {
        weight += of_line[i].cost;
        length += of_line[i].length;
    }
    if (length > 0)
        for (size_t i = 0; i < LAYER_SLOTS; i++) {
            report->shares[i].length += of_line[i].length;
            report->shares[i].cost +=
                left * (weight > 0 ? of_line[i].cost / weight : of_line[i].length / length);
        }
}

static bool add_clearance(const job_query *query) {
    const query_workspace *workspace = query->workspace;
    for (size_t i = 0, jump = 0; i < workspace->line.count; i++) {
        if (!LIST_PUSH(query->workspace->report.chain, workspace->line.items[i].position))
            return false;
        if (i + 1 == workspace->line.count || jumps_from(workspace, i, &jump))
            report_chain(query);
    }
    return true;
}

static bool list_heights(const job_query *query) {
    query_workspace *workspace = query->workspace;
    if (!LIST_RESERVE(workspace->report.heights, workspace->line.count))
        return false;
    for (size_t i = 0; i < workspace->line.count; i++)
        workspace->report.heights.items[i] =
            height_at(query->grid, workspace->line.items[i].position);
    return true;
}

bool report_line(const job_query *query, uint64_t cost) {
    const query_workspace *workspace = query->workspace;
    bp_share shares[LAYER_SLOTS] = {0};
    const line_point *line = workspace->line.items;
    cell last = cell_of(line);
    for (size_t i = 0, jump = 0; i + 1 < workspace->line.count; i++) {
        if (jumps_from(workspace, i, &jump))
            last = cell_of(&line[i + 1]);
        else if (!follow(query, &line[i], &last, shares))
            return false;
    }
    if (query->job->report_breakdown)
        add_shares(query, shares, cost);
    if (query->job->report_clearance && !add_clearance(query))
        return false;
    return !query->job->report_along || !query->grid->map->heights.items || list_heights(query);
}
