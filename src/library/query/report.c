#include "query/report.h"

#include "grid/clearance.h"
#include "grid/distance.h"

#include <string.h>

void report_start(const job_query *query, cell start) {
    query_workspace *workspace = query->workspace;
    workspace->cells.count = 0;
    if (query->job->report_layers) {
        query->result->layer_steps =
            memset(workspace->layer_steps, 0, sizeof workspace->layer_steps);
        query->result->start_layer = grid_layer(query->grid, start);
    }
    if (query->job->report_clearance)
        query->result->clearance = INFINITY;
}

static cell cells_to_edge(const bp_grid *grid, cell at) {
    return (cell){MIN(at.x + 1, grid->info.width - at.x), MIN(at.y + 1, grid->info.height - at.y)};
}

/* Lowers a squared distance to that from a cell to the nearest wall. */
static bool approach_wall(const job_query *query, cell at, uint32_t *least) {
    const prepared_grid *prepared = query->prepared;
    cell_list *nearest = &query->workspace->candidates;
    if (prepared->wall_distances) {
        *least = MIN(*least, prepared->wall_distances[map_index(query->grid->map, at)]);
        return true;
    }
    cell edge = cells_to_edge(query->grid, at);
    if (query->grid->profile->rules.map_edge == BP_EDGE_WALL)
        *least = MIN(*least, (uint32_t)(MIN(edge.x, edge.y) * MIN(edge.x, edge.y)));
    if (!regions_nearest_cells(&prepared->wall_runs, ANY_REGION, at, (cell_shape){0, 0}, *least,
                               nearest))
        return false;
    *least = nearest->count > 0 ? (uint32_t)squared_distance(at, nearest->items[0]) : *least;
    return true;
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

static bool add_clearance(const job_query *query, size_t first_point) {
    const index_list *kept = &query->workspace->kept;
    const cell_list *path = &query->workspace->path;
    bool smooth = query->job->path == BP_PATH_SMOOTH;
    uint32_t least = NO_DISTANCE;
    for (size_t i = 0; i < (smooth ? kept->count : path->count); i++)
        if (!approach_wall(query, path->items[smooth ? kept->items[i] : i], &least))
            return false;
    if (least == NO_DISTANCE)
        return true;
    double room =
        frame_clearance(query->frame, smooth ? least_from_line(query, first_point, least) : least);
    query->result->clearance = fmin(query->result->clearance, room * query->metric->scale);
    return true;
}

/* Each cell looks only as far as the nearest wall so far. Half a cell is half its shorter side. */
static bool add_oblong_clearance(const job_query *query) {
    const cell_list *path = &query->workspace->path;
    cell_list *nearest = &query->workspace->candidates;
    double *least = &query->result->clearance;
    for (const cell *at = path->items; at < path->items + path->count; at++) {
        cell_shape shape = metric_shape(query->metric, at->y);
        double half = fmin(shape.across, shape.down) / 2, reach = *least + half;
        if (!regions_nearest_cells(&query->prepared->wall_runs, ANY_REGION, *at, shape,
                                   rank_of_double(reach * reach), nearest))
            return false;
        if (nearest->count > 0)
            reach = sqrt(shaped_squared_distance(shape, *at, nearest->items[0]));
        cell edge = cells_to_edge(query->grid, *at);
        if (query->grid->profile->rules.map_edge == BP_EDGE_WALL)
            reach = fmin(reach, fmin(edge.x * shape.across, edge.y * shape.down));
        *least = fmin(*least, reach - half);
    }
    return true;
}

static void add_climbs(const job_query *query) {
    const cell_list *path = &query->workspace->path;
    const bp_map *map = query->grid->map;
    for (size_t i = 1; map->heights.items && i < path->count; i++) {
        double rise = map_height(map, path->items[i]) - map_height(map, path->items[i - 1]);
        *(rise > 0 ? &query->result->ascent : &query->result->descent) += fabs(rise);
    }
}

static bool add_cells(const job_query *query) {
    query_workspace *workspace = query->workspace;
    const cell_list *path = &workspace->path;
    if (!LIST_RESERVE(workspace->cells, workspace->cells.count + path->count))
        return false;
    for (size_t i = workspace->cells.count > 0; i < path->count; i++)
        workspace->cells.items[workspace->cells.count++] =
            (uint32_t)map_index(query->grid->map, path->items[i]);
    query->result->cells = workspace->cells.items;
    return true;
}

bool report_leg(const job_query *query, size_t first_point) {
    query_workspace *workspace = query->workspace;
    for (size_t i = 1; query->job->report_layers && i < workspace->path.count; i++)
        workspace->layer_steps[grid_layer(query->grid, workspace->path.items[i])]++;
    if (query->job->report_cells && !add_cells(query))
        return false;
    if (!query->job->report_clearance)
        return true;
    add_climbs(query);
    return query->metric->oblong ? add_oblong_clearance(query) : add_clearance(query, first_point);
}

static bool find_wall_runs(const bp_grid *grid, region_set *runs) {
    size_t count = map_cell_count(grid->map);
    uint8_t *open = allocate_large(count, 1);
    for (size_t i = 0; open && i < count; i++)
        open[i] = !grid->walls[i];
    region_set found = {0};
    bool ok = open && regions_label(&found, open, grid->info.width, grid->info.height, true);
    if (ok)
        *runs = found;
    else
        regions_free(&found);
    free(open);
    return ok;
}

bool prepare_clearance(prepared_grid *prepared, bool for_few) {
    const bp_grid *grid = prepared->space.grid;
    if (grid->profile->metric.oblong || for_few)
        return prepared->wall_runs.row_starts || find_wall_runs(grid, &prepared->wall_runs);
    return prepared->wall_distances || (prepared->wall_distances = grid_wall_distances(grid));
}

void forget_clearance(prepared_grid *prepared) {
    free(prepared->wall_distances);
    regions_free(&prepared->wall_runs);
    prepared->wall_distances = NULL;
    prepared->wall_runs = (region_set){0};
}
