#include "coordinates/segment.h"

void segment_cover(segment line, int width, int height, bp_span_callback *callback, void *context) {
    const double half = 0.5 - 1e-6;
    double top = MIN(line.from.y, line.to.y), bottom = MAX(line.from.y, line.to.y);
    int last_row = (int)CLAMP(floor(bottom + half), -1, height - 1);
    for (int y = (int)CLAMP(ceil(top - half), 0, height); y <= last_row; y++) {
        double enters = top < bottom ? segment_x_at(line, MAX(y - half, top)) : line.from.x;
        double leaves = top < bottom ? segment_x_at(line, MIN(y + half, bottom)) : line.to.x;
        double first = fmax(ceil(MIN(enters, leaves) - half), 0);
        double last = fmin(floor(MAX(enters, leaves) + half), width - 1);
        if (first <= last)
            callback(context, y, (int)first, (int)last);
    }
}

/* Unless the two meet, they are nearest at an end of the segment or at a corner of the rectangle.
 */
double segment_squared_gap(segment line, rectangle box) {
    bp_point way = {line.to.x - line.from.x, line.to.y - line.from.y};
    bp_point apart = rectangle_gap(segment_bounds(line), box);
    bool has_left = false, has_right = false;
    double least = INFINITY;
    for (int i = 0; i < 4; i++) {
        bp_point corner = {i % 2 ? box.high.x : box.low.x, i / 2 ? box.high.y : box.low.y};
        double side = (corner.x - line.from.x) * way.y - (corner.y - line.from.y) * way.x;
        double distance = segment_squared_distance(line, corner);
        has_left |= side <= 0;
        has_right |= side >= 0;
        least = MIN(least, distance);
    }
    if (has_left && has_right && apart.x == 0 && apart.y == 0)
        return 0;
    for (int i = 0; i < 2; i++) {
        bp_point end = i ? line.to : line.from, gap = rectangle_gap((rectangle){end, end}, box);
        least = MIN(least, gap.x * gap.x + gap.y * gap.y);
    }
    return least;
}
