#include "query/points.h"

#include "query/smooth.h"

#include <math.h>

static bool is_turn(const cell *at) {
    return at[0].x - at[-1].x != at[1].x - at[0].x || at[0].y - at[-1].y != at[1].y - at[0].y;
}

static void keep_turns(query_workspace *workspace, size_t first, size_t last) {
    for (size_t i = first + 1; i <= last; i++)
        if (i == last || is_turn(&workspace->path.items[i]))
            workspace->kept.items[workspace->kept.count++] = i;
}

static bool thin_out(const job_query *query) {
    query_workspace *workspace = query->workspace;
    if (!LIST_RESERVE(workspace->kept, workspace->path.count))
        return false;
    workspace->kept.items[0] = 0;
    workspace->kept.count = 1;
    for (size_t leg = 0, first = 0; leg < workspace->leg_ends.count;
         first = workspace->leg_ends.items[leg++]) {
        size_t last = workspace->leg_ends.items[leg];
        if (query->job->path == BP_PATH_TURNS)
            keep_turns(workspace, first, last);
        else
            workspace->kept.count += smooth_leg(query->grid, workspace->path.items, first, last,
                                                workspace->kept.items + workspace->kept.count);
    }
    return true;
}

/* The points of the `kept` cells, or of all if that is NULL. */
static bp_points to_points(const job_query *query, const size_t *kept, size_t count, bp_point first,
                           bp_point last) {
    bp_point *points = query->workspace->points.items;
    for (size_t i = 1; i + 1 < count; i++)
        points[i] = frame_point(query->frame, query->workspace->path.items[kept ? kept[i] : i]);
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

bool path_to_points(const job_query *query, bp_point first, bp_point last) {
    query_workspace *workspace = query->workspace;
    bp_result *result = query->result;
    bp_path_form form = query->job->path;
    if (!LIST_RESERVE(workspace->points, workspace->path.count + 1))
        return false;
    result->path = to_points(query, NULL, workspace->path.count, first, last);
    result->length = length_of(result->path);
    if (form == BP_PATH_TURNS || form == BP_PATH_SMOOTH) {
        if (!thin_out(query))
            return false;
        result->path = to_points(query, workspace->kept.items, workspace->kept.count, first, last);
    }
    if (form == BP_PATH_SMOOTH)
        result->length = length_of(result->path);
    if (form == BP_PATH_NONE)
        result->path = (bp_points){0};
    return true;
}
