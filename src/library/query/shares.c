#include "query/shares.h"

#include "coordinates/segment.h"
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
    report->spent = report->costs_so_far.count = report->heights.count = 0;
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

static void take_step(const job_query *query, cell from, cell way, double length) {
    report_workspace *report = &query->workspace->report;
    int move = 0, pieces = piece_count(way);
    while (!same_cell(MOVES[move], way))
        move++;
    uint64_t cost = spread_value(&report->steps, from, move, FROM_SOURCES);
    double parts[MOST_PIECES] = {0};
    double whole = pieces > 1 ? line_cost(query->grid, from, cell_after(from, move), parts) : 0;
    report->spent += cost;
    for (int i = 0; query->job->report_breakdown && i < 2 * pieces; i++) {
        double part = whole > 0 && isfinite(whole) ? parts[i / 2] / whole : 1.0 / pieces;
        share_cut(query, from, way, (i + 1) / 2,
                  (bp_share){length / pieces / 2, (double)cost * query->costs->unit * part / 2});
    }
}

/* A stretch's ends are its own points, and those between are their cells'. */
static double written_length(const job_query *query, const written_path *path, size_t step) {
    return metric_length(query->metric, path_point(path, step - 1), path_point(path, step));
}

/* A smooth line is shorter than its steps, which all shrink alike. Each point but the last is that
 * of a cell, and they come in the cells' order. */
bool shares_stretch(const job_query *query, const cell *cells, size_t count, stretch_start start,
                    double length) {
    const query_workspace *workspace = query->workspace;
    const bp_point *next = workspace->points.items + start.first_point + 1;
    const bp_point *end = workspace->points.items + workspace->points.count;
    written_path path = {query->grid, cells, count, start.first, end[-1]};
    double steps = 0;
    if (!is_wanted(query))
        return true;
    for (size_t i = 1; i < count; i++)
        steps += written_length(query, &path, i);
    if (steps == 0 && query->job->report_breakdown)
        query->workspace->report.shares[grid_layer(query->grid, cells[0])].length += length;
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            take_step(query, cells[i - 1],
                      (cell){cells[i].x - cells[i - 1].x, cells[i].y - cells[i - 1].y},
                      steps > 0 ? written_length(query, &path, i) * (length / steps) : 0);
        for (; next < end &&
               (i + 1 == count ||
                (next + 1 < end && same_point(*next, frame_point(query->frame, cells[i]))));
             next++)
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
    if (jump->link) {
        uint64_t cost = link_value(query->grid, query->costs, jump->link, jump->link->to);
        workspace->jumps.items[workspace->jumps.count - 1].cost = public_cost(query->costs, cost);
        workspace->report.spent += cost;
    } else {
        take_step(query, *from, jump->way, length);
    }
    return note_point(query, from[1]);
}

void shares_finish(const job_query *query) {
    bp_share *shares = query->workspace->report.shares;
    for (size_t i = 0; query->job->report_breakdown && i < LAYER_SLOTS; i++) {
        double real = shares[i].cost;
        /* The millionth lifts a decimal half that the double falls just short of. */
        shares[i].cost = query->costs->keeps_digits && real < 1
                             ? small_public_cost(query->costs, real)
                             : floor(real * BP_COST_SCALE + 0.500001);
    }
}
