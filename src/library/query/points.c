#include "query/points.h"

#include "coordinates/segment.h"
#include "lines/trace.h"
#include "query/line.h"

static bp_path_form form_of_points(const bp_job *job) {
    return job->path == BP_PATH_NONE && job->report_line ? BP_PATH_CELLS : job->path;
}

static bool is_turn(const cell *at) {
    return at[0].x - at[-1].x != at[1].x - at[0].x || at[0].y - at[-1].y != at[1].y - at[0].y;
}

/* These write the points after the first, and return where they end. */
static bp_point *list_cells(const written_path *path, bool only_turns, bp_point *restrict out) {
    const map_frame frame = path->grid->map->frame;
    for (size_t i = 1; i + 1 < path->count; i++) {
        *out = frame_point(&frame, path->cells[i]);
        out += !only_turns || is_turn(&path->cells[i]);
    }
    if (path->count > 1 || !same_point(path->first, path->last))
        *out++ = path->last;
    return out;
}

static bool cuts_blocked_cell(const bp_grid *grid, bp_point from, bp_point to) {
    const map_frame *frame = &grid->map->frame;
    return enters_blocked_cell(grid,
                               (segment){frame_position(frame, from), frame_position(frame, to)});
}

/* A diagonal step may graze a blocked corner, and from a job's own point it would cut through. The
 * line then goes by the point of that end's cell. */
static bp_point *list_smooth(const written_path *path, const path_smoother *smoother,
                             bp_point *out) {
    const map_frame *frame = &path->grid->map->frame;
    const size_t *kept = smoother->kept.items;
    bp_point first = frame_point(frame, path->cells[0]);
    bp_point last = frame_point(frame, path->cells[path->count - 1]);
    if (!same_point(path->first, first) &&
        cuts_blocked_cell(path->grid, path->first, path_point(path, kept[1])))
        *out++ = first;
    for (size_t i = 1; i + 1 < smoother->kept.count; i++)
        *out++ = path_point(path, kept[i]);
    if (!same_point(path->last, last) && cuts_blocked_cell(path->grid, out[-1], path->last))
        *out++ = last;
    *out++ = path->last;
    return out;
}

static double add_lengths(const map_metric *metric, double length, const bp_point *from,
                          const bp_point *end) {
    bool as_they_are = !metric_goes_by_rows(metric) && metric->crs.unit == 1;
    if (!as_they_are)
        for (; from + 1 < end; from++)
            length += metric_length(metric, from[0], from[1]);
    for (; from + 1 < end; from++)
        length += segment_length((segment){from[0], from[1]});
    return length;
}

bool path_to_points(const job_query *query, const written_path *path) {
    query_workspace *workspace = query->workspace;
    bp_path_form form = form_of_points(query->job);
    bool is_smoothed = is_drawn_freely(query->job) && path->count > 1;
    if (!LIST_RESERVE(workspace->points, workspace->points.count + path->count + 2))
        return false;
    bp_point *out = workspace->points.items + workspace->points.count;
    if (is_smoothed && !smooth_path(&workspace->smoother, path))
        return false;
    bp_point *end =
        is_smoothed ? list_smooth(path, &workspace->smoother, out) : list_cells(path, false, out);
    query->result->length = add_lengths(query->metric, query->result->length, out - 1, end);
    if (form == BP_PATH_TURNS)
        end = list_cells(path, true, out);
    if (form == BP_PATH_NONE)
        out[-1] = path->last;
    else
        workspace->points.count += (size_t)(end - out);
    return true;
}

/* How far a point has been brought back along an axis by wrapping. */
static double wrapped_by(const frame_axis *axis, int index) {
    int turns = (index - axis_wrap(axis, index)) / axis->cells;
    return turns * axis->pixels * (axis->upwards ? -axis->resolution : axis->resolution);
}

bool jump_to_point(const job_query *query, const path_jump *jump, bp_point last) {
    query_workspace *workspace = query->workspace;
    bool keeps_points = form_of_points(query->job) != BP_PATH_NONE;
    cell from = workspace->path.items[jump->at];
    bp_point beyond = {last.x + wrapped_by(&query->frame->x, from.x + jump->way.x),
                       last.y + wrapped_by(&query->frame->y, from.y + jump->way.y)};
    bp_jump told = {.at = workspace->points.count - 1,
                    .steps = query->result->steps + jump->at,
                    .link = jump->link ? (int)jump->link->link : BP_UNSET};
    bp_point leaves = workspace->points.items[workspace->points.count - 1];
    if (!jump->link)
        query->result->length += metric_length(query->metric, leaves, beyond);
    workspace->points.count -= !keeps_points;
    return LIST_PUSH(workspace->jumps, told) &&
           LIST_PUSH(workspace->jump_ends, jump->link ? leaves : beyond) &&
           LIST_PUSH(workspace->points, last);
}
