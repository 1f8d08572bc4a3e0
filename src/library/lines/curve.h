/* Bending a smooth line into a curve. */
#ifndef LINES_CURVE_H
#define LINES_CURVE_H

#include "lines/spline.h"
#include "lines/turning.h"

/* One thread's memory. Zero it to start. */
typedef struct {
    line_point_list points; /* The answer: the curve, with both ends. */
    /* Its tightest turn, if the job has a turn_radius or reports it; or else INFINITY. */
    double radius;
    bp_point tightest;

    spline spline;
    line_point_list trial, spare;
    turn_list turns;
} curve_bender;

/* Bends a route's smooth line as a job's keys ask. Fails for lack of memory. */
bool bend_line(curve_bender *bender, const route_stretch *route, const line_point_list *corners,
               const bp_job *job);

void bender_free(curve_bender *bender);

#endif
