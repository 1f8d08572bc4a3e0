/* The one test of whether a piece of a smooth line or of a curve keeps what its route kept: room
 * for the body, ground that is not much dearer, one-way ground and the limit of slope. The route's
 * own steps are not tested, and are the last resort of every line. */
#ifndef LINES_PROMISES_H
#define LINES_PROMISES_H

#include "lines/trace.h"

/* A cell of a route, or one of the job's own points. */
typedef struct {
    bp_point position;
    cell at;
    size_t source; /* The index of the route's point that it comes from. */
    bool is_stop;  /* Whether every line must pass through it. */
    bool is_own;   /* Whether it is written as that point, and not by its position. */

    /* These are filled in by measure_stretch. */
    uint32_t changes; /* How often the ground has changed up to here. */
    double dearness;
    double time;   /* The sum of length times the factor for slope up to here. */
    double excess; /* How far the step to here exceeds the limit of slope, or 0. */
} route_vertex;

typedef struct {
    bp_point point;    /* The point as it is written. */
    bp_point position; /* Where that point lies, in cells. */
    double along;      /* The index of the vertex abreast of it, with a fraction. */
    bool is_stop;
} line_point;

typedef LIST(line_point) line_point_list;

/* A part of a route that has no link or seam in it. */
typedef struct {
    const bp_grid *grid;
    route_vertex *vertices;
    size_t count;
    double room;    /* How many cells a line keeps from walls. */
    bool is_sloped; /* Whether slope changes what steps cost. */
    bool is_plain;  /* Whether all cells of one layer are equally dear. */
    double least_dearness;
} route_stretch;

/* Fills in what follows from a stretch's grid and its vertices' places. */
void measure_stretch(route_stretch *route);

bool keeps_promises(const route_stretch *route, const line_point *from, const line_point *to);

static inline const route_vertex *vertex_abreast(const route_stretch *route, double along) {
    return &route->vertices[(ptrdiff_t)(along + 0.5)];
}

/* Lists the cells that the step to a vertex enters, the last of which is its own. */
static inline size_t cells_entered(const route_stretch *route, size_t index,
                                   cell cells[MOST_CROSSED]) {
    const route_vertex *to = &route->vertices[index];
    cells[0] = to->at;
    return index > 0 && squared_distance(to[-1].at, to->at) > 2
               ? cells_crossed(to[-1].at, to->at, cells)
               : 1;
}

static inline line_point line_point_between(const line_point *a, const line_point *b,
                                            double share) {
    return (line_point){point_between(a->point, b->point, share),
                        point_between(a->position, b->position, share),
                        a->along + (b->along - a->along) * share};
}

/* The same test, but quicker, for a line that is known to be clear and to lie on one layer. */
bool clear_line_keeps_promises(const route_stretch *route, const line_point *from,
                               const line_point *to);

#endif
