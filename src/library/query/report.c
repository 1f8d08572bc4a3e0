#include "query/report.h"

#include "grid/clearance.h"
#include "grid/distance.h"

#include <string.h>

void report_start(const job_query *query, cell start) {
    query_workspace *workspace = query->workspace;
    if (query->job->report_layers) {
        query->result->layer_steps =
            memset(workspace->layer_steps, 0, sizeof workspace->layer_steps);
        query->result->start_layer = grid_layer(query->grid, start);
    }
    if (query->job->report_clearance)
        query->result->clearance = INFINITY;
}

/* The least squared distance to a wall from the cells that were kept, or from all. */
static uint32_t least_from_cells(const job_query *query, bool kept) {
    const index_list *indexes = &query->workspace->kept;
    const cell_list *path = &query->workspace->path;
    uint32_t least = NO_DISTANCE;
    for (size_t i = 0; i < (kept ? indexes->count : path->count); i++) {
        size_t at = map_index(query->grid->map, path->items[kept ? indexes->items[i] : i]);
        least = MIN(least, query->prepared->wall_distances[at]);
    }
    return least;
}

/* The line has a point in each kept cell, which bounds how far to look. */
static double least_from_line(const job_query *query, size_t first_point,
                              uint32_t from_kept_cells) {
    bp_points points = {query->workspace->points.items + first_point,
                        query->workspace->points.count - first_point};
    double bound = sqrt(from_kept_cells) + 1, least = bound * bound;
    for (size_t i = 0; i < points.count; i++) {
        segment line = {frame_position(query->frame, points.items[i - (i > 0)]),
                        frame_position(query->frame, points.items[i])};
        least = line_wall_distance(query->grid, line, least);
    }
    return least;
}

static double clearance(const job_query *query, size_t first_point) {
    bool smooth = query->job->path == BP_PATH_SMOOTH;
    uint32_t least = least_from_cells(query, smooth);
    if (least == NO_DISTANCE)
        return INFINITY;
    return frame_clearance(query->frame,
                           smooth ? least_from_line(query, first_point, least) : least);
}

void report_leg(const job_query *query, size_t first_point) {
    query_workspace *workspace = query->workspace;
    for (size_t i = 1; query->job->report_layers && i < workspace->path.count; i++)
        workspace->layer_steps[grid_layer(query->grid, workspace->path.items[i])]++;
    if (query->job->report_clearance)
        query->result->clearance = fmin(query->result->clearance, clearance(query, first_point));
}
