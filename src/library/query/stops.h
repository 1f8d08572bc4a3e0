/* Putting a job's points on the grid. A point that is outside or blocked moves within the job's
 * `snap` if it can, and if it can to a cell that a path from `origin` reaches. That may be NULL.
 * After a move, the workspace's candidates are all the cells that were as near. */
#ifndef QUERY_STOPS_H
#define QUERY_STOPS_H

#include "query/query.h"

bool stop_locate(const job_query *query, bp_point point, const cell *origin, stop *located);

/* Makes the workspace's stops those of a list of points. */
bool stops_locate(const job_query *query, const place_list *list, const cell *origin);

/* Completes a stop whose `at` is a cell of a place. */
bool stop_of_place(const job_query *query, bp_place place, const cell *origin, stop *located);

static inline void stop_note_move(const job_query *query, const stop *located, bp_end *end) {
    end->moved = located->moved;
    if (located->moved)
        end->point = frame_point(query->frame, located->at);
}

static inline bool stop_is_among(const stop *located, const region_choice *cells) {
    return located->ground == ON_GROUND && choice_holds(cells, located->at);
}

/* A start's status, as that of a via point or a goal. */
static inline bp_status status_as(bp_status of_start, bp_status outside) {
    return of_start == BP_OK ? BP_OK : (bp_status)(outside + (of_start == BP_START_BLOCKED));
}

static inline bp_status start_status(stop_ground ground) {
    return ground == ON_GROUND ? BP_OK : ground == OUTSIDE ? BP_START_OUTSIDE : BP_START_BLOCKED;
}

#endif
