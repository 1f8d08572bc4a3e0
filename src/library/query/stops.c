#include "query/stops.h"

stop stop_at(const query *ask, bp_point point) {
    stop place = {.footing = OUTSIDE};
    if (frame_locate(ask->lattice, point, &place.given))
        place.footing = grid_is_open(ask->grid, place.given) ? ON_GROUND : IN_WALL;
    place.at = place.given;
    return place;
}

static bool snap_to(const query *ask, stop *place, double snap, uint32_t region) {
    cell_list *nearest = &ask->work->candidates;
    if (place->footing == ON_GROUND || snap == 0)
        return true;
    if (!regions_nearest_cells(&ask->grid->regions, region, place->given,
                               frame_snap_reach(ask->lattice, snap), nearest))
        return false;
    if (nearest->count > 0)
        *place = (stop){place->given, nearest->items[0], ON_GROUND, true};
    return true;
}

bool stops_add(const query *ask, bp_points points, double snap, uint32_t region) {
    for (size_t i = 0; i < points.count; i++) {
        stop place = stop_at(ask, points.items[i]);
        if (!snap_to(ask, &place, snap, region) || !snap_to(ask, &place, snap, ANY_REGION) ||
            !LIST_PUSH(ask->work->stops, place))
            return false;
    }
    return true;
}
