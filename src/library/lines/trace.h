/* Following a straight line over the grid. Lines run between positions, as coordinates/segment.h
 * counts them. All arithmetic is correctly rounded, so every machine agrees. */
#ifndef LINES_TRACE_H
#define LINES_TRACE_H

#include "coordinates/segment.h"
#include "grid/passage.h"

/* Where a line next crosses a side along one axis. */
typedef struct {
    double next, period;
} side_crossing;

/* It goes cell by cell, after Amanatides and Woo. Progress is counted in *ticks*, |dx| x |dy| for
 * the whole line. One between two centres then crosses every side at a whole or half tick, and so
 * meets corners exactly. */
typedef struct {
    cell before, at, end;
    cell way;              /* the signs of dx and dy */
    double enters, leaves; /* the ticks at which the line does so in this cell */
    double ticks, length;  /* of the whole line, the latter in cells */
    double grazing;        /* crossings within this many ticks are one corner */
    side_crossing x, y;
} line_trace;

static inline side_crossing first_crossing(double from, double to, double period) {
    double past_side = from - (int)from;
    return (side_crossing){(to > from ? 1 - past_side : past_side) * period, period};
}

INLINE void trace_find_exit(line_trace *trace) {
    double across = trace->at.x != trace->end.x ? trace->x.next : trace->ticks;
    double down = trace->at.y != trace->end.y ? trace->y.next : trace->ticks;
    trace->leaves = MIN(across, down);
}

/* Both ends are on the grid. */
INLINE line_trace trace_begin(segment line) {
    double dx = fabs(line.to.x - line.from.x), dy = fabs(line.to.y - line.from.y);
    cell first = {(int)line.from.x, (int)line.from.y};
    line_trace trace = {.before = first,
                        .at = first,
                        .end = {(int)line.to.x, (int)line.to.y},
                        .way = {COMPARE(line.to.x, line.from.x), COMPARE(line.to.y, line.from.y)},
                        .length = segment_length(line),
                        .x = first_crossing(line.from.x, line.to.x, dy > 0 ? dy : 1),
                        .y = first_crossing(line.from.y, line.to.y, dx > 0 ? dx : 1)};
    trace.ticks = trace.x.period * trace.y.period;
    trace.grazing = TOUCHING * trace.ticks / MAX(trace.length, TOUCHING);
    trace_find_exit(&trace);
    return trace;
}

/* Goes on to the next cell, and says whether there was one. */
INLINE bool trace_next(line_trace *trace) {
    double limit = trace->leaves + trace->grazing;
    bool across = (trace->at.x != trace->end.x) & (trace->x.next <= limit);
    bool down = (trace->at.y != trace->end.y) & (trace->y.next <= limit);
    if (!(across | down))
        return false;
    trace->before = trace->at;
    trace->enters = trace->leaves;
    /* Without branches, which the processor could not foresee. */
    trace->at.x += trace->way.x & -(int)across;
    trace->at.y += trace->way.y & -(int)down;
    trace->x.next += trace->x.period * across;
    trace->y.next += trace->y.period * down;
    trace_find_exit(trace);
    return true;
}

/* Whether the line passes through its present cell, and does not only touch it. */
INLINE bool trace_is_inside(const line_trace *trace) {
    return trace->leaves - trace->enters > trace->grazing;
}

/* Whether the line was free to come into its present cell. */
INLINE bool trace_is_clear(const bp_grid *grid, const line_trace *trace) {
    return may_cross(grid, trace->before, trace->at, trace->way);
}

/* What a unit of length costs in a cell, apart from slope; 0 if it is blocked. */
INLINE double line_weight(const bp_grid *grid, cell at) {
    if (!grid_is_open(grid, at))
        return 0;
    if (grid_has_friction(grid))
        return grid_weight(grid, at);
    return grid->profile->rules.straight_cost + grid_penalty(grid, at);
}

#endif
