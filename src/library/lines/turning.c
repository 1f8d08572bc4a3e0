#include "lines/turning.h"

#include "base/trigonometry.h"

/* Rounding can move a point this many cells off a straight line. */
#define ROUNDING 0.003

typedef struct {
    const line_point_list *line;
    const point_turn *turns;
    cell_shape side;
    size_t index; /* The point that ends the piece which was last asked for. */
} line_follower;

static bp_point follow(line_follower *follower, double distance) {
    const point_turn *turns = follower->turns;
    size_t last = follower->line->count - 1, *index = &follower->index;
    if (distance < 0 || distance > turns[last].distance) /* A loop goes on past its ends. */
        distance += distance < 0 ? turns[last].distance : -turns[last].distance;
    if (distance < turns[*index - 1].distance)
        *index = 1;
    while (*index < last && turns[*index].distance < distance)
        ++*index;
    double before = turns[*index - 1].distance, length = turns[*index].distance - before;
    const line_point *end = &follower->line->items[*index];
    bp_point at = point_between(end[-1].position, end->position,
                                length > 0 ? (distance - before) / length : 0);
    return (bp_point){at.x * follower->side.across, at.y * follower->side.down};
}

bool measure_turns(const line_point_list *line, cell_shape side, double stretch, turn_list *turns,
                   size_t *tightest) {
    assert(line->count > 0 && stretch > 0);
    if (!LIST_RESERVE(*turns, line->count))
        return false;
    const line_point *points = line->items;
    double length = 0;
    for (size_t i = 0; i < line->count; i++) {
        bp_point from = points[i - (i > 0)].position, to = points[i].position;
        length += segment_length(
            (segment){{0, 0}, {(to.x - from.x) * side.across, (to.y - from.y) * side.down}});
        turns->items[i] = (point_turn){length, INFINITY};
    }
    *tightest = 0;
    if (line->count < 3 || length == 0)
        return true;

    bool is_loop = same_point(points->position, points[line->count - 1].position);
    double margin = is_loop ? 0 : MIN(stretch, length / 2);
    stretch = MIN(stretch, length / (is_loop ? 4 : 2));
    line_follower start = {line, turns->items, side, 1}, followers[] = {start, start, start};
    for (size_t i = 0; i < line->count; i++) {
        double middle = CLAMP(turns->items[i].distance, margin, length - margin);
        bp_point a = follow(&followers[0], is_loop ? middle - stretch : MAX(middle - stretch, 0));
        bp_point b = follow(&followers[1], middle);
        bp_point c =
            follow(&followers[2], is_loop ? middle + stretch : MIN(middle + stretch, length));
        double cross = fabs((b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x));
        double dot = (b.x - a.x) * (c.x - b.x) + (b.y - a.y) * (c.y - b.y);
        if (dot <= 0 || cross > ROUNDING * side.across * stretch)
            turns->items[i].radius =
                stretch / (cross == 0 && dot == 0 ? PI : arctangent(cross, dot));
        if (turns->items[i].radius < turns->items[*tightest].radius)
            *tightest = i;
    }
    return true;
}
