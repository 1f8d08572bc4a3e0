#include "query/line.h"

#include "base/trigonometry.h"
#include "coordinates/segment.h"

/* Returns the end of the piece that leaves a point. `jump` counts the jumps so far, as in
 * jumps_from. */
static bp_point piece_end(const query_workspace *workspace, size_t index, size_t *jump) {
    return jumps_from(workspace, index, jump) ? workspace->jump_ends.items[*jump - 1]
                                              : workspace->points.items[index + 1];
}

/* ---- Smooth lines and curves ---- */

/* Appends the line of one stretch between jumps. Its points then count `along` the route's points.
 */
static bool draw_stretch(const job_query *query, size_t first, size_t end) {
    query_workspace *workspace = query->workspace;
    const line_drawer *drawer = &workspace->drawer;
    const curve_bender *bender = &workspace->bender;
    bool is_curve = query->job->path == BP_PATH_CURVE;
    if (!draw_smooth_line(&workspace->drawer, query->grid, workspace->route_cells.items + first,
                          (bp_points){workspace->points.items + first, end - first}, is_curve) ||
        (is_curve && !bend_line(&workspace->bender, &drawer->route, &drawer->corners, query->job)))
        return false;
    bp_report *report = &query->result->report;
    if (is_curve && bender->radius < report->turn_radius) {
        report->turn_radius = bender->radius;
        report->tightest = bender->tightest;
    }

    const line_point_list *points = is_curve ? &bender->points : &drawer->corners;
    if (!LIST_RESERVE(workspace->line, workspace->line.count + points->count))
        return false;
    for (size_t i = 0; i < points->count; i++) {
        line_point point = points->items[i];
        const route_vertex *before = &drawer->route.vertices[(size_t)point.along];
        double share = point.along - (double)(size_t)point.along;
        point.along = (double)(first + before->source);
        if (share > 0 && before[1].source > before->source)
            point.along += share;
        workspace->line.items[workspace->line.count++] = point;
    }
    return true;
}

/* Gives each point of the line the route's cost abreast of it. */
static bool interpolate_costs(const job_query *query) {
    query_workspace *workspace = query->workspace;
    report_workspace *report = &workspace->report;
    const bp_cost *own = arena_copy(&workspace->pool, report->costs_so_far.items,
                                    report->costs_so_far.count * sizeof *own);
    if (!own || !LIST_RESERVE(report->costs_so_far, workspace->line.count))
        return false;
    for (size_t i = 0; i < workspace->line.count; i++) {
        size_t before = (size_t)workspace->line.items[i].along;
        double share = workspace->line.items[i].along - (double)before;
        bp_cost cost = own[before];
        if (share > 0)
            cost = round_real_cost(query->costs,
                                   (cost + (own[before + 1] - cost) * share) / BP_COST_SCALE);
        report->costs_so_far.items[i] = cost;
    }
    return true;
}

static void measure_legs(const job_query *query) {
    query_workspace *workspace = query->workspace;
    const line_point *line = workspace->line.items;
    size_t at = 0, jump = 0;
    query->result->length = 0;
    for (size_t i = 0; i < workspace->report.legs.count; i++) {
        bp_leg *leg = &workspace->report.legs.items[i];
        for (leg->length = 0; !line[at].is_stop || line[at].along < (double)leg->end; at++)
            leg->length +=
                metric_length(query->metric, line[at].point, piece_end(workspace, at, &jump));
        leg->end = at;
        query->result->length += leg->length;
    }
}

/* Replaces the workspace's path of cells by its smooth line or its curve. */
static bool draw_line(const job_query *query) {
    query_workspace *workspace = query->workspace;
    workspace->line.count = 0;
    query->result->report.turn_radius = INFINITY;
    for (size_t i = 0, first = 0; i <= workspace->jumps.count; i++) {
        bool ends_in_jump = i < workspace->jumps.count;
        size_t end = ends_in_jump ? workspace->jumps.items[i].at + 1 : workspace->points.count;
        if (!draw_stretch(query, first, end))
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
    if (query->result->report.turn_radius < query->job->turn_radius)
        query->result->status = BP_TOO_TIGHT;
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
    if (is_drawn_freely(job) &&
        (!draw_line(query) || (reports_ground(job) && !report_line(query, cost))))
        return false;
    return !job->report_headings || job->path == BP_PATH_NONE || add_headings(query);
}
