#include "query/line.h"

#include "base/trigonometry.h"
#include "coordinates/segment.h"

/* Returns the end of the piece that leaves a point. `jump` counts the jumps so far, as in
 * jumps_from. */
static bp_point piece_end(const query_workspace *workspace, size_t index, size_t *jump) {
    return jumps_from(workspace, index, jump) ? workspace->jump_ends.items[*jump - 1]
                                              : workspace->points.items[index + 1];
}

static bool list_corners(const job_query *query, line_point_list *corners) {
    const query_workspace *workspace = query->workspace;
    if (!LIST_RESERVE(*corners, workspace->points.count))
        return false;
    corners->count = workspace->points.count;
    for (size_t i = 0; i < corners->count; i++) {
        bp_point point = workspace->points.items[i];
        corners->items[i] = (line_point){point, frame_position(query->frame, point)};
    }
    for (size_t i = 0; i < workspace->report.legs.count; i++)
        corners->items[workspace->report.legs.items[i].end].is_fixed = true;
    return true;
}

/* ---- Curves ---- */

/* Spreads the costs so far from the smooth line's corners over the curve's points. It goes
 * backwards, since each cost moves to a later index. */
static bool interpolate_costs(const job_query *query) {
    query_workspace *workspace = query->workspace;
    if (!LIST_RESERVE(workspace->report.costs_so_far, workspace->line.count))
        return false;
    bp_cost *costs = workspace->report.costs_so_far.items;
    for (size_t i = workspace->corners.count - 1; i > 0; i--) {
        size_t first = workspace->corners.items[i - 1].index,
               last = workspace->corners.items[i].index;
        bp_cost before = costs[i - 1], after = costs[i];
        costs[last] = after;
        for (size_t k = first + 1; k < last; k++) {
            bp_cost between =
                before + (after - before) * (double)(k - first) / (double)(last - first);
            costs[k] = round_real_cost(query->costs, between / BP_COST_SCALE);
        }
    }
    return true;
}

static void measure_legs(const job_query *query) {
    query_workspace *workspace = query->workspace;
    size_t at = 0, jump = 0;
    query->result->length = 0;
    for (size_t i = 0; i < workspace->report.legs.count; i++) {
        bp_leg *leg = &workspace->report.legs.items[i];
        leg->end = workspace->corners.items[leg->end].index;
        for (leg->length = 0; at < leg->end; at++)
            leg->length += metric_length(query->metric, workspace->points.items[at],
                                         piece_end(workspace, at, &jump));
        query->result->length += leg->length;
    }
}

/* Each stretch between jumps is bent alone. */
static bool bend(const job_query *query) {
    query_workspace *workspace = query->workspace;
    if (!list_corners(query, &workspace->corners))
        return false;
    workspace->line.count = 0;
    for (size_t i = 0, first = 0; i <= workspace->jumps.count; i++) {
        bool ends_in_jump = i < workspace->jumps.count;
        size_t end = ends_in_jump ? workspace->jumps.items[i].at + 1 : workspace->corners.count;
        if (!bend_line(query->grid, workspace->corners.items + first, end - first,
                       query->job->leeway, &workspace->knots, &workspace->line))
            return false;
        if (ends_in_jump)
            workspace->jumps.items[i].at = workspace->line.count - 1;
        first = end;
    }
    if (!LIST_RESERVE(workspace->points, workspace->line.count))
        return false;
    workspace->points.count = workspace->line.count;
    for (size_t i = 0; i < workspace->line.count; i++)
        workspace->points.items[i] = workspace->line.items[i].point;
    measure_legs(query);
    return !query->job->report_along || interpolate_costs(query);
}

/* ---- Headings ---- */

/* A point that nothing leaves, but for a link, keeps the heading that it was reached with. */
static bool add_headings(const job_query *query) {
    query_workspace *workspace = query->workspace;
    size_t count = workspace->points.count, jump = 0;
    double *headings = arena_allocate(&workspace->pool, count, sizeof *headings), heading = 0;
    if (!headings)
        return false;
    for (size_t i = 0; i < count; i++) {
        bp_point from = workspace->points.items[i];
        bp_point to = i + 1 < count ? piece_end(workspace, i, &jump) : from;
        if (!same_point(from, to))
            heading = arctangent(to.y - from.y, to.x - from.x);
        headings[i] = heading;
    }
    query->result->report.headings = headings;
    return true;
}

static bool reports_ground(const bp_job *job) {
    return job->report_layers || job->report_clearance || job->report_breakdown ||
           job->report_along || job->report_cells || job->passes.count > 0;
}

bool finish_line(const job_query *query, uint64_t cost) {
    const bp_job *job = query->job;
    if (job->path == BP_PATH_CURVE && !bend(query))
        return false;
    if (is_drawn_freely(job) && reports_ground(job)) {
        if (job->path == BP_PATH_SMOOTH && !list_corners(query, &query->workspace->line))
            return false;
        if (!report_line(query, cost))
            return false;
    }
    return !job->report_headings || job->path == BP_PATH_NONE || add_headings(query);
}
