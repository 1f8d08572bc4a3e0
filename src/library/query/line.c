#include "query/line.h"

#include "query/smooth.h"

#include <math.h>

static bool is_turn(const cell *at) {
    return at[0].x - at[-1].x != at[1].x - at[0].x || at[0].y - at[-1].y != at[1].y - at[0].y;
}

static void keep_turns(workspace *work, size_t first, size_t last) {
    for (size_t i = first + 1; i <= last; i++)
        if (i == last || is_turn(&work->path.items[i]))
            work->kept.items[work->kept.count++] = i;
}

static bool thin_out(const query *ask) {
    workspace *work = ask->work;
    if (!LIST_RESERVE(work->kept, work->path.count))
        return false;
    work->kept.items[0] = 0;
    work->kept.count = 1;
    for (size_t leg = 0, first = 0; leg < work->leg_ends.count;
         first = work->leg_ends.items[leg++]) {
        size_t last = work->leg_ends.items[leg];
        if (ask->job->path == BP_PATH_TURNS)
            keep_turns(work, first, last);
        else
            work->kept.count += smooth_leg(ask->grid, work->path.items, first, last,
                                           work->kept.items + work->kept.count);
    }
    return true;
}

/* The points of the `kept` cells, or of all if that is NULL. */
static bp_points to_points(const query *ask, const size_t *kept, size_t count, bp_point first,
                           bp_point last) {
    bp_point *points = ask->work->points.items;
    for (size_t i = 1; i + 1 < count; i++)
        points[i] = frame_point(ask->lattice, ask->work->path.items[kept ? kept[i] : i]);
    if (first.x != last.x || first.y != last.y)
        count = MAX(count, 2);
    points[count - 1] = last;
    points[0] = first;
    return (bp_points){points, count};
}

static double length_of(bp_points line) {
    double length = 0;
    for (size_t i = 1; i < line.count; i++) {
        double dx = line.items[i].x - line.items[i - 1].x,
               dy = line.items[i].y - line.items[i - 1].y;
        length += sqrt(dx * dx + dy * dy);
    }
    return length;
}

bool line_draw(const query *ask, bp_point first, bp_point last) {
    workspace *work = ask->work;
    bp_result *result = ask->result;
    bp_path_form form = ask->job->path;
    if (!LIST_RESERVE(work->points, work->path.count + 1))
        return false;
    result->path = to_points(ask, NULL, work->path.count, first, last);
    result->length = length_of(result->path);
    if (form == BP_PATH_TURNS || form == BP_PATH_SMOOTH) {
        if (!thin_out(ask))
            return false;
        result->path = to_points(ask, work->kept.items, work->kept.count, first, last);
    }
    if (form == BP_PATH_SMOOTH)
        result->length = length_of(result->path);
    if (form == BP_PATH_NONE)
        result->path = (bp_points){0};
    return true;
}
