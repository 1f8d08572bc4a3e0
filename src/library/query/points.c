#include "query/points.h"

#include "grid/segment.h"

static bool is_turn(const cell *at) {
    return at[0].x - at[-1].x != at[1].x - at[0].x || at[0].y - at[-1].y != at[1].y - at[0].y;
}

static void keep_turns(const written_path *path, size_t last, index_list *kept) {
    for (size_t i = kept->items[kept->count - 1] + 1; i <= last; i++)
        if (i == last || is_turn(&path->cells[i]))
            kept->items[kept->count++] = i;
}

static bool thin_out(query_workspace *workspace, const written_path *path, bp_path_form form) {
    index_list *kept = &workspace->kept;
    if (!LIST_RESERVE(*kept, 2 * path->count))
        return false;
    kept->items[0] = 0;
    kept->count = 1;
    for (size_t leg = 0; leg < workspace->leg_ends.count; leg++)
        (form == BP_PATH_TURNS ? keep_turns : smooth_leg)(path, workspace->leg_ends.items[leg],
                                                          kept);
    return true;
}

/* The points of the `kept` cells, or of all if that is NULL. Returns how many there are. */
static size_t list_points(const written_path *path, const index_list *kept, bp_point *points) {
    const map_frame *frame = &path->grid->map->frame;
    size_t count = kept ? kept->count : path->count;
    for (size_t i = 1; i + 1 < count; i++)
        points[i] = frame_point(frame, path->cells[kept ? kept->items[i] : i]);
    if (!same_point(path->first, path->last))
        count = MAX(count, 2);
    points[count - 1] = path->last;
    points[0] = path->first;
    return count;
}

/* A diagonal step may graze a blocked corner, and from a job's own point it would cut through. The
 * line then goes by the point of that end's cell. There is room for a point on either side. */
static bp_points pass_by_end_cells(const written_path *path, bp_point *points, size_t count) {
    const map_frame *frame = &path->grid->map->frame;
    bp_point first = frame_point(frame, path->cells[0]);
    bp_point last = frame_point(frame, path->cells[path->count - 1]);
    if (count > 1 && !same_point(points[0], first) &&
        cuts_blocked_cell(path->grid, points[0], points[1])) {
        *points-- = first;
        points[0] = path->first;
        count++;
    }
    if (count > 1 && !same_point(points[count - 1], last) &&
        cuts_blocked_cell(path->grid, points[count - 2], points[count - 1])) {
        points[count - 1] = last;
        points[count++] = path->last;
    }
    return (bp_points){points, count};
}

static double length_of(bp_points line) {
    double length = 0;
    for (size_t i = 1; i < line.count; i++)
        length += segment_length((segment){line.items[i - 1], line.items[i]});
    return length;
}

bool path_to_points(const job_query *query, bp_point first, bp_point last) {
    query_workspace *workspace = query->workspace;
    written_path path = {query->grid, workspace->path.items, workspace->path.count, first, last};
    bp_result *result = query->result;
    bp_path_form form = query->job->path;
    bool thinned = form == BP_PATH_TURNS || form == BP_PATH_SMOOTH;
    if (!LIST_RESERVE(workspace->points, path.count + 3) ||
        (thinned && !thin_out(workspace, &path, form)))
        return false;
    bp_point *points = workspace->points.items + 1;
    result->path =
        form == BP_PATH_SMOOTH
            ? pass_by_end_cells(&path, points, list_points(&path, &workspace->kept, points))
            : (bp_points){points, list_points(&path, NULL, points)};
    result->length = length_of(result->path);
    if (form == BP_PATH_TURNS)
        result->path.count = list_points(&path, &workspace->kept, points);
    if (form == BP_PATH_NONE)
        result->path = (bp_points){0};
    return true;
}
