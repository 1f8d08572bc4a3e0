#include "query/stops.h"

#include "grid/sight.h"

static stop stop_at(const job_query *query, bp_point point) {
    stop place = {.footing = OUTSIDE};
    if (frame_locate(query->frame, point, &place.given))
        place.footing = grid_is_open(query->grid, place.given) ? ON_GROUND : IN_WALL;
    place.at = place.given;
    return place;
}

/* `grid` may be a copy of the query's with other regions. */
static bool snap_within(const job_query *query, const bp_grid *grid, uint32_t region, double snap,
                        stop *place) {
    cell_list *nearest = &query->workspace->candidates;
    /* A point that only agent_radius blocks is on one side of every wall, and must stay there. */
    bool beside_wall =
        place->footing == IN_WALL && !grid->walls[map_index(grid->map, place->given)];
    cell_shape shape = metric_shape(query->metric, place->given.y);
    uint64_t reach = metric_snap_reach(query->metric, shape, snap);
    if (beside_wall
            ? !nearest_visible_cell(grid, region, place->given, reach, nearest)
            : !regions_nearest_cells(&grid->regions, region, place->given, shape, reach, nearest))
        return false;
    if (nearest->count > 0)
        *place = (stop){place->given, nearest->items[0], ON_GROUND, true};
    return true;
}

/* The search has spread as far as it can, and the cells that it reached stand in for the regions.
 */
static bool snap_to_reached(const job_query *query, double snap, stop *place) {
    query_workspace *workspace = query->workspace;
    bp_grid reached = *query->grid;
    int width = reached.info.width, height = reached.info.height;
    uint8_t *unreached = allocate_large(map_cell_count(reached.map), 1);
    bool ok = unreached && LIST_RESERVE(workspace->cost_rows, (size_t)width);
    for (int y = 0; ok && y < height; y++) {
        search_costs(&workspace->search, (cell){0, y}, width, NO_LIMIT, workspace->cost_rows.items);
        for (int x = 0; x < width; x++)
            unreached[(size_t)y * width + x] = workspace->cost_rows.items[x] == UNREACHED;
    }
    reached.regions = (region_set){0};
    ok = ok && regions_label(&reached.regions, unreached, width, height, true) &&
         snap_within(query, &reached, ANY_REGION, snap, place);
    regions_free(&reached.regions);
    free(unreached);
    return ok;
}

/* Where there are cliffs, only a search can tell whether a cell of the origin's region will do. */
static bool snap_to_reachable(const job_query *query, cell origin, double snap, stop *place) {
    const search_space *space = &query->prepared->space;
    searcher *search = &query->workspace->search;
    stop given = *place;
    uint64_t cost = 0;
    if (!snap_within(query, query->grid, region_at(&query->grid->regions, origin), snap, place))
        return false;
    if (place->moved && space->rules.has_cliffs &&
        !(search_begin(search, space, &origin, 1, FROM_SOURCE) &&
          search_reach(search, place->at, space->rules.most_cost, &cost)))
        return false;
    if (cost != UNREACHED)
        return true;
    *place = given;
    return search_flood(search, space->rules.most_cost) && snap_to_reached(query, snap, place);
}

static bool needs_snap(const stop *place, double snap) {
    return place->footing != ON_GROUND && snap > 0;
}

bool stops_add(const job_query *query, bp_points points, double snap, const cell *origin) {
    for (size_t i = 0; i < points.count; i++) {
        stop place = stop_at(query, points.items[i]);
        if ((origin && needs_snap(&place, snap) &&
             !snap_to_reachable(query, *origin, snap, &place)) ||
            (needs_snap(&place, snap) &&
             !snap_within(query, query->grid, ANY_REGION, snap, &place)) ||
            !LIST_PUSH(query->workspace->stops, place))
            return false;
    }
    return true;
}

bool stops_place_table(const job_query *query, bp_points first, bp_points second) {
    query_workspace *workspace = query->workspace;
    size_t count = first.count + second.count;
    workspace->stops.count = 0;
    if (!stops_add(query, first, job_snap(query->job), NULL) ||
        !stops_add(query, second, job_snap(query->job), NULL) ||
        !LIST_RESERVE(workspace->point_statuses, count))
        return false;
    for (size_t i = 0; i < count; i++)
        workspace->point_statuses.items[i] = stop_status(&workspace->stops.items[i], AS_START);
    query->result->point_statuses = workspace->point_statuses.items;
    query->result->point_count = count;
    return true;
}
