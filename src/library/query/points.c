#include "query/points.h"

#include "coordinates/segment.h"
#include "query/line.h"

static bp_path_form form_of_points(const bp_job *job) {
    return job->path == BP_PATH_NONE && job->report_line ? BP_PATH_CELLS : job->path;
}

static bool is_turn(const cell *at) {
    return at[0].x - at[-1].x != at[1].x - at[0].x || at[0].y - at[-1].y != at[1].y - at[0].y;
}

/* Writes the points after the first, and returns where they end. */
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

/* Notes the cells of a path's last `count` points. */
static bool note_cells(query_workspace *workspace, const written_path *path, size_t count) {
    if (!LIST_RESERVE(workspace->route_cells, workspace->points.count + count))
        return false;
    route_cell *cells = workspace->route_cells.items + workspace->points.count - 1;
    cells[0] = (route_cell){path->cells[0], .is_stop = true};
    for (size_t i = 1; i <= count; i++)
        cells[i] = (route_cell){path->cells[MIN(i, path->count - 1)]};
    return true;
}

bool path_to_points(const job_query *query, const written_path *path) {
    query_workspace *workspace = query->workspace;
    bp_path_form form = form_of_points(query->job);
    if (!LIST_RESERVE(workspace->points, workspace->points.count + path->count + 2))
        return false;
    bp_point *out = workspace->points.items + workspace->points.count;
    bp_point *end = list_cells(path, false, out);
    if (is_drawn_freely(query->job)) {
        bool ok = note_cells(workspace, path, (size_t)(end - out));
        workspace->points.count += (size_t)(end - out);
        return ok;
    }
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
