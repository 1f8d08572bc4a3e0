/* A smoothing spline that keeps its route's promises. */
#ifndef LINES_SPLINE_H
#define LINES_SPLINE_H

#include "lines/promises.h"
#include "lines/rounding.h"

typedef struct {
    line_point anchor; /* Where the knot lies on the smooth line. */
    line_point bent;   /* Where it lies on the curve. */
    double bending;    /* How stiff the curve is here. It starts as 1. */
    double pull;       /* How strongly cheap ground draws the knot to `rest`. */
    bp_point rest;     /* This and `hold` are shifts from the anchor. */

    /* The rest is the solver's own. */
    enum { KNOT_FREE, KNOT_HELD, KNOT_PINNED } state;
    bp_point hold;
    bp_point urge;  /* The way that a held knot was going. */
    bool is_faulty; /* Whether the piece that ends here breaks a promise. */
    bool has_moved; /* Whether this round has moved the knot. */
    double bands[3];
    bp_point force;
} curve_knot;

/* One thread's memory. Zero it to start. */
typedef struct {
    LIST(curve_knot) knots;
    LIST(struct spline_row) rows;
    const route_stretch *route;
    double leeway;    /* In cells. */
    double spring;    /* How strongly each knot is tied to its anchor. */
    bp_point closing; /* The direction in which a loop closes, or zero. */
    bool is_thorough; /* Whether to spend more time on the widest turns. */
    rectangle bounds; /* Knots stay inside this. */
    point_rounding rounding;
} spline;

/* Lays knots at most `step` cells apart along a smooth line. Set the spline's route, leeway and
 * is_thorough first. Fails for lack of memory. */
bool spline_lay(spline *curve, const line_point *corners, size_t count, double step);

/* Bends the curve as its knots' stiffnesses and springs ask. It can be called again. */
void spline_bend(spline *curve);

/* Makes the curve the smooth line itself. */
void spline_straighten(spline *curve);

void spline_free(spline *curve);

#endif
