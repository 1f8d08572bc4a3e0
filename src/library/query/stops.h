/* Putting a job's points on the grid. A point that is outside or blocked moves within the job's
 * `snap` if it can, and if it can to a cell that a path from `origin` reaches. That may be NULL.
 * After a move, the workspace's candidates are all the cells that were as near. */
#ifndef QUERY_STOPS_H
#define QUERY_STOPS_H

#include "query/query.h"

bool stop_locate(const job_query *query, bp_point point, const cell *origin, stop *place);

/* Appends to the workspace's stops. */
bool stops_add(const job_query *query, bp_points points, const cell *origin);

/* Completes a stop whose `at` is a cell of one of some places. */
bool stop_of_place(const job_query *query, place_list places, size_t index, const cell *origin,
                   stop *place);

/* Returns whether it has moved, and if so gives the point. */
static inline bool stop_note_move(const job_query *query, const stop *place, bp_point *point) {
    if (place->moved)
        *point = frame_point(query->frame, place->at);
    return place->moved;
}

static inline bool stop_is_among(const stop *place, const region_choice *cells) {
    return place->ground == ON_GROUND && choice_holds(cells, place->at);
}

/* A start's status, as that of a via point or a goal. */
static inline bp_status status_as(bp_status of_start, bp_status outside) {
    return of_start == BP_OK ? BP_OK : (bp_status)(outside + (of_start == BP_START_BLOCKED));
}

static inline bp_status start_status(stop_ground ground) {
    return ground == ON_GROUND ? BP_OK : ground == OUTSIDE ? BP_START_OUTSIDE : BP_START_BLOCKED;
}

#endif
