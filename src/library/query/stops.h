/* Putting a job's points on the grid. */
#ifndef QUERY_STOPS_H
#define QUERY_STOPS_H

#include "query/query.h"

/* Appends the points to the workspace's stops. Each that is outside or blocked moves within `snap`
 * if it can, and if it can to a cell that a path from `origin` reaches. That may be NULL. */
bool stops_add(const job_query *query, bp_points points, double snap, const cell *origin);

/* Makes the points of a matrix or field the only stops, and gives the result their statuses. */
bool stops_place_table(const job_query *query, bp_points first, bp_points second);

/* Whether a path leads to the stop from a walkable cell; where there are cliffs, whether one may.
 */
static inline bool stop_is_reachable(const job_query *query, cell from, const stop *place) {
    return place->footing == ON_GROUND && grid_connects(query->grid, from, place->at);
}

typedef enum { AS_START, AS_VIA, AS_GOAL } stop_role;

static inline bp_status stop_status(const stop *place, stop_role role) {
    static const bp_status STATUSES[][3] = {
        [ON_GROUND] = {BP_OK, BP_OK, BP_OK},
        [OUTSIDE] = {BP_START_OUTSIDE, BP_VIA_OUTSIDE, BP_GOAL_OUTSIDE},
        [IN_WALL] = {BP_START_BLOCKED, BP_VIA_BLOCKED, BP_GOAL_BLOCKED}};
    return STATUSES[place->footing][role];
}

#endif
