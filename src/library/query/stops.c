#include "query/stops.h"

#include "base/points.h"
#include "grid/sight.h"

static bool snap_among(const job_query *query, const region_choice *cells, stop *place) {
    const bp_grid *grid = query->grid;
    cell_list *nearest = &query->workspace->candidates;
    /* A point that only agent_radius blocks is on one side of every wall, and must stay there. */
    bool beside_wall = place->ground == IN_WALL && !grid->walls[map_index(grid->map, place->given)];
    cell_shape shape = metric_shape(query->metric, place->given.y);
    uint64_t reach = metric_snap_reach(query->metric, shape, job_snap(query->job));
    if (beside_wall
            ? !nearest_visible_cells(grid, cells, place->given, reach, nearest)
            : !regions_nearest_cells(cells, query->frame, place->given, shape, reach, nearest))
        return false;
    if (nearest->count > 0)
        *place = (stop){.given = place->given, .at = nearest->items[0], .moved = true};
    return true;
}

static bool find_reach(const job_query *query, cell from, region_choice *cells) {
    return search_reachable(&query->workspace->search, query->prepared, from, EXACTLY, cells);
}

bool stop_locate(const job_query *query, bp_point point, const cell *origin, stop *place) {
    region_choice reached, all = {.regions = query->grid->regions, .region = ANY_REGION};
    *place = (stop){.ground = OUTSIDE};
    if (frame_locate(query->frame, point, &place->given))
        place->ground = grid_is_open(query->grid, place->given) ? ON_GROUND : IN_WALL;
    place->at = place->given;
    if (place->ground == ON_GROUND || job_snap(query->job) == 0)
        return true;
    return (!origin ||
            (find_reach(query, *origin, &reached) && snap_among(query, &reached, place))) &&
           (place->moved || snap_among(query, &all, place));
}

bool stop_of_place(const job_query *query, place_list places, size_t index, const cell *origin,
                   stop *place) {
    cell chosen = place->at;
    *place = (stop){.given = chosen, .at = chosen};
    if (shape_at(places.shapes, index))
        return true;
    bool ok = stop_locate(query, places.points.items[index], origin, place);
    place->at = chosen;
    return ok;
}

bool stops_add(const job_query *query, bp_points points, const cell *origin) {
    stop place;
    for (size_t i = 0; i < points.count; i++)
        if (!stop_locate(query, points.items[i], origin, &place) ||
            !LIST_PUSH(query->workspace->stops, place))
            return false;
    return true;
}
