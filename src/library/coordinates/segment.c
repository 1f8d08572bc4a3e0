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
