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

/* Unless the two meet, they are nearest at an end of the segment, or at the corner that is nearest
 * to its line. */
double segment_squared_gap(segment line, rectangle box) {
    bp_point way = {line.to.x - line.from.x, line.to.y - line.from.y};
    bp_point low = {box.low.x - line.from.x, box.low.y - line.from.y};
    bp_point high = {box.high.x - line.from.x, box.high.y - line.from.y};
    /* The corners that lie furthest to one side of the line and to the other, and how far. */
    bp_point left = {way.y > 0 ? low.x : high.x, way.x > 0 ? high.y : low.y};
    bp_point right = {way.y > 0 ? high.x : low.x, way.x > 0 ? low.y : high.y};
    double least = left.x * way.y - left.y * way.x, most = right.x * way.y - right.y * way.x;
    double at_start = squared_gap_between((rectangle){line.from, line.from}, box);
    double at_end = squared_gap_between((rectangle){line.to, line.to}, box);
    double at_ends = MIN(at_start, at_end);
    if (least <= 0 && most >= 0)
        return squared_gap_between(segment_bounds(line), box) == 0 ? 0 : at_ends;
    bp_point corner = least > 0 ? left : right;
    double aside = least > 0 ? least : most, along = corner.x * way.x + corner.y * way.y;
    double squared_length = way.x * way.x + way.y * way.y;
    if (along < 0 || along > squared_length)
        return at_ends;
    return MIN(at_ends, aside * aside / squared_length);
}
