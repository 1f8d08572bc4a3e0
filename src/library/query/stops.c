#include "query/stops.h"

#include "grid/sight.h"

static stop stop_at(const job_query *query, bp_point point) {
    stop place = {.footing = OUTSIDE};
    if (frame_locate(query->frame, point, &place.given))
        place.footing = grid_is_open(query->grid, place.given) ? ON_GROUND : IN_WALL;
    place.at = place.given;
    return place;
}

static bool snap_to(const job_query *query, stop *place, double snap, uint32_t region) {
    const bp_grid *grid = query->grid;
    cell_list *nearest = &query->workspace->candidates;
    if (place->footing == ON_GROUND || snap == 0)
        return true;
    /* A point that only agent_radius blocks is on one side of every wall, and must stay there. */
    bool beside_wall =
        place->footing == IN_WALL && !grid->walls[map_index(grid->map, place->given)];
    uint64_t reach = frame_snap_reach(query->frame, snap);
    if (beside_wall ? !nearest_visible_cell(grid, region, place->given, reach, nearest)
                    : !regions_nearest_cells(&grid->regions, region, place->given, reach, nearest))
        return false;
    if (nearest->count > 0)
        *place = (stop){place->given, nearest->items[0], ON_GROUND, true};
    return true;
}

bool stops_add(const job_query *query, bp_points points, double snap, uint32_t region) {
    for (size_t i = 0; i < points.count; i++) {
        stop place = stop_at(query, points.items[i]);
        if (!snap_to(query, &place, snap, region) || !snap_to(query, &place, snap, ANY_REGION) ||
            !LIST_PUSH(query->workspace->stops, place))
            return false;
    }
    return true;
}

bool stops_place_table(const job_query *query, bp_points first, bp_points second) {
    query_workspace *workspace = query->workspace;
    size_t count = first.count + second.count;
    workspace->stops.count = 0;
    if (!stops_add(query, first, job_snap(query->job), ANY_REGION) ||
        !stops_add(query, second, job_snap(query->job), ANY_REGION) ||
        !LIST_RESERVE(workspace->point_statuses, count))
        return false;
    for (size_t i = 0; i < count; i++)
        workspace->point_statuses.items[i] = stop_status(&workspace->stops.items[i], AS_START);
    query->result->point_statuses = workspace->point_statuses.items;
    query->result->point_count = count;
    return true;
}
