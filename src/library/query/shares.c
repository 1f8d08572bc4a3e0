#include "query/shares.h"

#include "coordinates/segment.h"
#include "query/line.h"
#include "steps/line.h"

enum { MOST_PIECES = 3 };

static bool is_wanted(const job_query *query) {
    return query->job->report_breakdown || query->job->report_along;
}

static bool note_point(const job_query *query, cell at) {
    report_workspace *report = &query->workspace->report;
    const bp_map *map = query->grid->map;
    if (!query->job->report_along || query->job->path == BP_PATH_NONE)
        return true;
    bool ok = LIST_PUSH(report->costs_so_far, public_cost(query->costs, report->spent)) &&
              (!map->heights.items || LIST_PUSH(report->heights, map_height(map, at)));
    query->result->report.costs_so_far = report->costs_so_far.items;
    query->result->report.heights = report->heights.items;
    return ok;
}

bool shares_start(const job_query *query, cell start) {
    report_workspace *report = &query->workspace->report;
    report->spent = report->spent_on_jumps = report->costs_so_far.count = report->heights.count = 0;
    if (query->job->report_breakdown)
        query->result->report.shares = memset(report->shares, 0, sizeof report->shares);
    if (!is_wanted(query))
        return true;
    return steps_open(&report->steps, &query->prepared->graph) && note_point(query, start);
}

/* The cells beside a cut share half a piece as they are interpolated. */
static void share_cut(const job_query *query, cell from, cell way, int index, bp_share half) {
    line_cut cut = cut_of(way, index);
    double far = (double)cut.share / piece_count(way);
    for (int side = 0; side < 2; side++) {
        cell offset = side ? cut.far : cut.near;
        bp_share *share = &query->workspace->report.shares[grid_layer(
            query->grid, grid_wrap(query->grid, (cell){from.x + offset.x, from.y + offset.y}))];
        share->length += half.length * (side ? far : 1 - far);
        share->cost += half.cost * (side ? far : 1 - far);
    }
}

/* With a length of NAN, it gets no share. */
static void take_step(const job_query *query, cell from, cell way, double length) {
    report_workspace *report = &query->workspace->report;
    int move = move_along(way), pieces = piece_count(way);
    uint64_t cost = spread_value(&report->steps, from, move, FROM_SOURCES);
    report->spent += cost;
    if (!query->job->report_breakdown || isnan(length))
        return;
    double parts[MOST_PIECES] = {0};
    double whole = pieces > 1 ? line_cost(query->grid, from, cell_after(from, move), parts) : 0;
    for (int i = 0; i < 2 * pieces; i++) {
        double part = whole > 0 && isfinite(whole) ? parts[i / 2] / whole : 1.0 / pieces;
        share_cut(query, from, way, (i + 1) / 2,
                  (bp_share){length / pieces / 2, (double)cost * query->costs->unit * part / 2});
    }
}

/* A stretch's ends are its own points, and those between are their cells'. */
static double written_length(const job_query *query, const written_path *path, size_t step) {
    return metric_length(query->metric, path_point(path, step - 1), path_point(path, step));
}

/* Each point but the last is that of a cell, and they come in the cells' order. The shares of a
 * line at any angle are left to line.h. */
bool shares_stretch(const job_query *query, const cell *cells, size_t count, stretch_start start) {
    query_workspace *workspace = query->workspace;
    const bp_point *next = workspace->points.items + start.first_point + 1;
    const bp_point *end = workspace->points.items + workspace->points.count;
    written_path path = {query->grid, cells, count, start.first, end[-1]};
    bool has_shares = query->job->report_breakdown && !is_drawn_freely(query->job);
    if (!has_shares && !query->job->report_along)
        return true;
    if (has_shares && count == 1)
        workspace->report.shares[grid_layer(query->grid, cells[0])].length +=
            metric_length(query->metric, path.first, path.last);
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            take_step(query, cells[i - 1],
                      (cell){cells[i].x - cells[i - 1].x, cells[i].y - cells[i - 1].y},
                      has_shares ? written_length(query, &path, i) : NAN);
        bp_point own = frame_point(query->frame, cells[i]);
        for (; next < end && (i + 1 == count || (next + 1 < end && same_point(*next, own))); next++)
            if (!note_point(query, cells[i]))
                return false;
    }
    return true;
}

bool shares_jump(const job_query *query, const path_jump *jump, double length) {
    query_workspace *workspace = query->workspace;
    const cell *from = &workspace->path.items[jump->at];
    if (!is_wanted(query))
        return true;
    uint64_t before = workspace->report.spent;
    if (jump->link) {
        uint64_t cost = link_value(query->grid, query->costs, jump->link, jump->link->to);
        workspace->jumps.items[workspace->jumps.count - 1].cost = public_cost(query->costs, cost);
        workspace->report.spent += cost;
    } else {
        take_step(query, *from, jump->way, length);
    }
    workspace->report.spent_on_jumps += workspace->report.spent - before;
    return note_point(query, from[1]);
}

void shares_finish(const job_query *query) {
    bp_share *shares = query->workspace->report.shares;
    for (size_t i = 0; query->job->report_breakdown && i < LAYER_SLOTS; i++)
        shares[i].cost = round_real_cost(query->costs, shares[i].cost);
}
