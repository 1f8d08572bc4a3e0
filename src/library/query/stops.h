/* Putting a job's points on the grid. */
#ifndef QUERY_STOPS_H
#define QUERY_STOPS_H

#include "query/query.h"

stop stop_at(const job_query *query, bp_point point);

/* Appends the points to the workspace's stops. Each that is outside or blocked moves within `snap`
 * if it can, to `region` if it can. */
bool stops_add(const job_query *query, bp_points points, double snap, uint32_t region);

/* Whether a path leads to the stop from a walkable cell. */
static inline bool stop_is_reachable(const job_query *query, cell from, const stop *place) {
    return place->footing == ON_GROUND && grid_connects(query->grid, from, place->at);
}

/* BP_OK, or the status for the stop's footing, given the one for its being outside. */
static inline bp_status stop_status(const stop *place, bp_status if_outside) {
    return place->footing == ON_GROUND ? BP_OK : if_outside + (place->footing == IN_WALL);
}

#endif
