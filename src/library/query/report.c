#include "query/report.h"

#include "grid/clearance.h"
#include "grid/distance.h"

#include <string.h>

static void count_layers(const job_query *query) {
    query_workspace *workspace = query->workspace;
    memset(workspace->layer_steps, 0, sizeof workspace->layer_steps);
    for (size_t i = 1; i < workspace->path.count; i++)
        workspace->layer_steps[grid_layer(query->grid, workspace->path.items[i])]++;
    query->result->layer_steps = workspace->layer_steps;
    query->result->start_layer = grid_layer(query->grid, workspace->path.items[0]);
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
static double least_from_line(const job_query *query, uint32_t from_kept_cells) {
    bp_points points = query->result->path;
    double bound = sqrt(from_kept_cells) + 1, least = bound * bound;
    for (size_t i = 0; i < points.count; i++) {
        segment line = {frame_position(query->frame, points.items[i - (i > 0)]),
                        frame_position(query->frame, points.items[i])};
        least = line_wall_distance(query->grid, line, least);
    }
    return least;
}

static double clearance(const job_query *query) {
    bool smooth = query->job->path == BP_PATH_SMOOTH;
    uint32_t least = least_from_cells(query, smooth);
    if (least == NO_DISTANCE)
        return INFINITY;
    return frame_clearance(query->frame, smooth ? least_from_line(query, least) : least);
}

void report_route(const job_query *query) {
    if (query->job->report_layers)
        count_layers(query);
    if (query->job->report_clearance)
        query->result->clearance = clearance(query);
}
