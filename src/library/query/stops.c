#include "query/stops.h"

#include "grid/sight.h"

static bool snap_among(const job_query *query, const region_choice *cells, stop *located) {
    const bp_grid *grid = query->grid;
    cell_list *nearest = &query->workspace->candidates;
    /* A point that only agent_radius blocks is on one side of every wall, and must stay there. */
    bool beside_wall = located->ground == IN_WALL && !grid_is_wall(grid, located->given);
    cell_shape shape = metric_shape(query->metric, located->given.y);
    uint64_t reach = metric_snap_reach(query->metric, shape, query->snap);
    if (beside_wall
            ? !nearest_visible_cells(grid, cells, located->given, reach, nearest)
            : !regions_nearest_cells(cells, query->frame, located->given, shape, reach, nearest))
        return false;
    if (nearest->count > 0)
        *located = (stop){.given = located->given, .at = nearest->items[0], .moved = true};
    return true;
}

static bool find_reach(const job_query *query, cell from, region_choice *cells) {
    return search_reachable(&query->workspace->search, query->prepared, from, EXACTLY, cells);
}

bool stop_locate(const job_query *query, bp_point point, const cell *origin, stop *located) {
    region_choice reached, all = {.regions = query->grid->regions, .region = ANY_REGION};
    *located = (stop){.ground = OUTSIDE};
    if (frame_locate(query->frame, point, &located->given))
        located->ground = grid_is_open(query->grid, located->given) ? ON_GROUND : IN_WALL;
    located->at = located->given;
    if (located->ground == ON_GROUND || query->snap == 0)
        return true;
    if (origin && (!find_reach(query, *origin, &reached) || !snap_among(query, &reached, located)))
        return false;
    return located->moved || snap_among(query, &all, located);
}

bool stop_of_place(const job_query *query, bp_place place, const cell *origin, stop *located) {
    cell chosen = located->at;
    *located = (stop){.given = chosen};
    bool ok = place.kind == BP_PLACE_SHAPE || stop_locate(query, place.point, origin, located);
    located->at = chosen;
    return ok;
}

bool stops_locate(const job_query *query, const place_list *list, const cell *origin) {
    query_workspace *workspace = query->workspace;
    if (!LIST_RESERVE(workspace->stops, list->count))
        return false;
    for (size_t i = 0; i < list->count; i++)
        if (!stop_locate(query, list_place(list, i).point, origin, &workspace->stops.items[i]))
            return false;
    return true;
}
