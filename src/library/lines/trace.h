/* Following a straight line over the grid. Lines run between positions, as coordinates/segment.h
 * counts them. All arithmetic is correctly rounded, so every machine agrees. */
#ifndef LINES_TRACE_H
#define LINES_TRACE_H

#include "coordinates/axis_pair.h"
#include "coordinates/segment.h"
#include "grid/passage.h"

/* It goes cell by cell, after Amanatides and Woo. Progress is counted in *ticks*, |dx| x |dy| for
 * the whole line. One between two centres then crosses every side at a whole or half tick, and so
 * meets corners exactly. */
typedef struct {
    cell before, at;
    cell way;              /* the signs of dx and dy */
    double enters, leaves; /* the ticks at which the line does so in this cell */
    double ticks, length;  /* of the whole line, the latter in cells */
    double grazing;        /* crossings within this many ticks are one corner */
    /* For each axis: the tick at which it next crosses a side, and the ticks between sides. */
    axis_pair next, period;
    axis_pair last; /* A crossing from this tick on would lie past the line's end. */
} line_trace;

/* Each axis's next crossing, or the line's end if it has none left. */
INLINE axis_pair trace_exits(const line_trace *trace) {
    return pair_choose(trace->next < trace->last, trace->next,
                       (axis_pair){trace->ticks, trace->ticks});
}

/* Both ends are on the grid. */
INLINE line_trace trace_begin(segment line) {
    double dx = fabs(line.to.x - line.from.x), dy = fabs(line.to.y - line.from.y);
    cell first = {(int)line.from.x, (int)line.from.y};
    line_trace trace = {.before = first,
                        .at = first,
                        .way = {COMPARE(line.to.x, line.from.x), COMPARE(line.to.y, line.from.y)},
                        .length = segment_length(line),
                        .period = {dy > 0 ? dy : 1, dx > 0 ? dx : 1}};
    bp_point past_side = {line.from.x - first.x, line.from.y - first.y};
    axis_pair sides = {abs((int)line.to.x - first.x), abs((int)line.to.y - first.y)};
    trace.next = trace.period * (axis_pair){trace.way.x > 0 ? 1 - past_side.x : past_side.x,
                                            trace.way.y > 0 ? 1 - past_side.y : past_side.y};
    trace.last = trace.next + (sides - 0.5) * trace.period;
    trace.ticks = trace.period[0] * trace.period[1];
    trace.grazing = TOUCHING * trace.ticks / MAX(trace.length, TOUCHING);
    axis_pair exits = trace_exits(&trace);
    trace.leaves = MIN(exits[0], exits[1]);
    return trace;
}

/* Goes on to the next cell, and says whether there was one. */
INLINE bool trace_next(line_trace *trace) {
    axis_pair exits = trace_exits(trace), others = {exits[1], exits[0]};
    axis_mask crosses = (trace->next < trace->last) & (trace->next <= others + trace->grazing);
    if (!(crosses[0] | crosses[1]))
        return false;
    trace->before = trace->at;
    trace->enters = trace->leaves;
    trace->at.x += trace->way.x & (int)crosses[0];
    trace->at.y += trace->way.y & (int)crosses[1];
    trace->next += (axis_pair)((axis_mask)trace->period & crosses);
    exits = trace_exits(trace);
    trace->leaves = MIN(exits[0], exits[1]);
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
