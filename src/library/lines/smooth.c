/* String pulling. A line may replace a stretch if it touches no blocked cell, enters only the
 * stretch's layers, is no dearer, and leaves the agent its room.
 *
 * The path is first pulled taut between its cells' centres, where every sum is a whole number until
 * one comparison. Each line is then judged as it will be written, and one that fails is pulled
 * again that way. All arithmetic is correctly rounded, so every machine keeps the same cells. */
#include "lines/smooth.h"

#include "grid/clearance.h"
#include "steps/line.h"

#include <float.h>

/* Over blurred ground a longer line often passes where a shorter one failed. The look ahead grows
 * by 1 / GROWTH at a time, and gives up after PATIENCE failures in a row. */
enum { GROWTH = 8, PATIENCE = 12 };

typedef struct {
    bool has[LAYER_SLOTS];
} layer_set;

/* A line's weight is the sum of its length inside each cell x (straight_cost + the penalty), or
 * under "friction" x the cell's weight. */
typedef struct {
    double weight;
    bool enters_blocked;
} line_verdict;

static double weight_of(const bp_grid *grid, cell at) {
    bool open = grid_is_open(grid, at);
    if (grid_has_friction(grid))
        return open ? grid_weight(grid, at) : 0;
    return grid->profile->rules.straight_cost + (open ? grid_penalty(grid, at) : 0);
}

/* The true length of a line that is `in_cells` long, on cells that may be oblong. */
static double ground_length(const bp_grid *grid, segment line, double in_cells) {
    if (!grid->profile->metric.oblong)
        return in_cells;
    cell_shape shape = metric_shape(&grid->profile->metric, (int)((line.from.y + line.to.y) / 2));
    return segment_length((segment){
        {0, 0},
        {(line.to.x - line.from.x) * shape.across, (line.to.y - line.from.y) * shape.down}});
}

/* Where a line next crosses a side along one axis. Progress is counted in ticks, |dx| x |dy| for
 * the whole line. One between two centres then crosses every side at a whole or half tick, and its
 * sums are exact. */
typedef struct {
    int way;
    double next, period;
} crossing;

static crossing first_crossing(double from, double to, double period) {
    double ahead = to > from ? floor(from) + 1 - from : from - floor(from);
    return (crossing){COMPARE(to, from), ahead * period, period};
}

/* Follows a line cell by cell, after Amanatides and Woo. With `layers`, it returns false as soon as
 * the line meets a blocked cell or enters a layer that is not listed. */
INLINE bool trace(const bp_grid *grid, segment line, const layer_set *layers,
                  line_verdict *verdict) {
    double dx = fabs(line.to.x - line.from.x), dy = fabs(line.to.y - line.from.y);
    crossing x = first_crossing(line.from.x, line.to.x, dy > 0 ? dy : 1);
    crossing y = first_crossing(line.from.y, line.to.y, dx > 0 ? dx : 1);
    double ticks = x.period * y.period, length = segment_length(line);
    double grazing = TOUCHING * ticks / length, now = 0, sum = 0;
    cell end = {(int)line.to.x, (int)line.to.y};
    *verdict = (line_verdict){0};
    for (cell at = {(int)line.from.x, (int)line.from.y};;) {
        bool more_x = at.x != end.x, more_y = at.y != end.y;
        double leaves = MIN(more_x ? x.next : INFINITY, more_y ? y.next : INFINITY);
        if (layers && (!grid_is_open(grid, at) || !layers->has[grid_layer(grid, at)]))
            return false;
        verdict->enters_blocked |= !grid_is_open(grid, at);
        sum += (MIN(leaves, ticks) - now) * weight_of(grid, at);
        if (!more_x && !more_y)
            break;
        now = leaves;
        bool across = more_x && x.next <= now + grazing, down = more_y && y.next <= now + grazing;
        cell next = {at.x + across * x.way, at.y + down * y.way};
        if (layers &&
            !(grid_is_open(grid, (cell){next.x, at.y}) && grid_is_open(grid, (cell){at.x, next.y})))
            return false;
        x.next += across * x.period;
        y.next += down * y.period;
        at = next;
    }
    verdict->weight = sum / ticks * ground_length(grid, line, length);
    return true;
}

/* A line may also touch a cell that it never gets to: at an end, or by running along a side. */
static bool touches_blocked_cell(const bp_grid *grid, segment line) {
    index_range rows = segment_rows(line, TOUCHING, grid->info.height);
    for (int y = rows.first; y <= rows.last; y++) {
        index_range columns = segment_columns(line, y, TOUCHING, grid->info.width);
        for (int x = columns.first; x <= columns.last; x++)
            if (!grid_is_open(grid, (cell){x, y}))
                return true;
    }
    return false;
}

static line_verdict trace_step(const bp_grid *grid, segment line) {
    line_verdict verdict;
    trace(grid, line, NULL, &verdict);
    return verdict;
}

static segment between_points(const bp_grid *grid, bp_point from, bp_point to) {
    return (segment){frame_position(&grid->map->frame, from),
                     frame_position(&grid->map->frame, to)};
}

bool cuts_blocked_cell(const bp_grid *grid, bp_point from, bp_point to) {
    return trace_step(grid, between_points(grid, from, to)).enters_blocked;
}

static segment between_centers(const written_path *path, size_t first, size_t last) {
    return (segment){cell_center(path->cells[first]), cell_center(path->cells[last])};
}

static segment as_written(const written_path *path, size_t first, size_t last) {
    return between_points(path->grid, path_point(path, first), path_point(path, last));
}

static bool is_sloped(const bp_grid *grid) {
    return grid->map->heights.items && grid_has_friction(grid);
}

/* On slopes, the weight is no measure of a line. */
static bool is_valid(const written_path *path, size_t first, size_t last, segment line,
                     double most_weight) {
    layer_set layers = {0};
    cell crossed[MOST_CROSSED];
    layers.has[grid_layer(path->grid, path->cells[first])] = true;
    for (size_t i = first; i < last; i++)
        for (size_t k = cells_crossed(path->cells[i], path->cells[i + 1], crossed); k-- > 0;)
            layers.has[grid_layer(path->grid, crossed[k])] = true;
    line_verdict verdict;
    return trace(path->grid, line, &layers, &verdict) &&
           line_goes_the_right_way(path->grid, path->cells[first], path->cells[last]) &&
           (verdict.weight <= most_weight || is_sloped(path->grid));
}

/* Whether one line may replace the stretch between two cells of the path. In each, the small factor
 * lets a straight stretch equal its own line. */
typedef bool join_test(const written_path *path, size_t first, size_t last);

static bool joins_on_slopes(const written_path *path, size_t first, size_t last) {
    double stretch = 0;
    for (size_t i = first; i < last; i++)
        stretch += line_cost(path->grid, path->cells[i], path->cells[i + 1], NULL);
    return is_valid(path, first, last, between_centers(path, first, last), 0) &&
           line_cost(path->grid, path->cells[first], path->cells[last], NULL) <=
               fmin(stretch * (1 + 1e-6), DBL_MAX);
}

static bool joins_by_weight(const written_path *path, size_t first, size_t last) {
    double stretch = 0;
    for (size_t i = first; i < last; i++)
        stretch += trace_step(path->grid, between_centers(path, i, i + 1)).weight;
    return is_valid(path, first, last, between_centers(path, first, last), stretch * (1 + 1e-9));
}

static bool joins_centers(const written_path *path, size_t first, size_t last) {
    double halves[2] = {0, 0}; /* of straight steps and of diagonal ones */
    for (size_t i = first; i < last; i++) {
        cell from = path->cells[i], to = path->cells[i + 1];
        halves[from.x != to.x && from.y != to.y] +=
            weight_of(path->grid, from) + weight_of(path->grid, to);
    }
    double stretch = (halves[0] + sqrt(2) * halves[1]) / 2;
    return is_valid(path, first, last, between_centers(path, first, last), stretch * (1 + 1e-14));
}

static bool keeps_clearance(const bp_grid *grid, segment line) {
    double reach = frame_agent_reach(&grid->map->frame, grid->profile->agent_radius);
    return line_wall_distance(grid, line, reach + 1) > reach;
}

static bool joins_as_written(const written_path *path, size_t first, size_t last) {
    double stretch = 0;
    if ((is_sloped(path->grid) && !joins_on_slopes(path, first, last)) ||
        touches_blocked_cell(path->grid, as_written(path, first, last)) ||
        !keeps_clearance(path->grid, between_centers(path, first, last)))
        return false;
    for (size_t i = first; i < last; i++)
        stretch += trace_step(path->grid, as_written(path, i, i + 1)).weight;
    return is_valid(path, first, last, as_written(path, first, last), stretch * (1 + 1e-9));
}

/* For a line that joins its centres. Most are written just so, and need not be traced again. */
static bool holds_as_written(const written_path *path, size_t first, size_t last) {
    segment centers = between_centers(path, first, last), written = as_written(path, first, last);
    const map_frame *frame = &path->grid->map->frame;
    bool same = (frame->nodes || frame->cell_pixels == 1) &&
                same_point(centers.from, written.from) && same_point(centers.to, written.to);
    return same ? keeps_clearance(path->grid, centers) : joins_as_written(path, first, last);
}

static size_t farthest_join(const written_path *path, join_test *joins, size_t first, size_t last) {
    size_t good = first + 1, bad = good;
    for (size_t next = good, failures = 0; next < last && failures < PATIENCE;) {
        next = MIN(next + 1 + (next - first) / GROWTH, last);
        if (joins(path, first, next)) {
            good = bad = next;
            failures = 0;
        } else if (failures++ == 0) {
            bad = next;
        }
    }
    while (bad - good > 1) {
        size_t middle = good + (bad - good) / 2;
        *(joins(path, first, middle) ? &good : &bad) = middle;
    }
    return good;
}

/* Writes the indexes to keep after `first`, up to `last`, and returns how many there are. */
static size_t pull(const written_path *path, join_test *joins, size_t first, size_t last,
                   size_t *kept) {
    size_t count = 0;
    for (size_t at = first; at < last;) {
        at = farthest_join(path, joins, at, last);
        /* The new end may make earlier ones needless. */
        while (count > 0 && joins(path, count > 1 ? kept[count - 2] : first, at))
            count--;
        kept[count++] = at;
    }
    return count;
}

void smooth_leg(const written_path *path, index_list *kept) {
    size_t from = 0, last = path->count - 1, *taut = kept->items + kept->count + last;
    size_t lines = pull(path,
                        is_sloped(path->grid)           ? joins_on_slopes
                        : path->grid->profile->is_coded ? joins_by_weight
                                                        : joins_centers,
                        from, last, taut);
    for (size_t i = 0; i < lines; from = taut[i++]) {
        if (taut[i] == from + 1 || holds_as_written(path, from, taut[i]))
            kept->items[kept->count++] = taut[i];
        else
            kept->count += pull(path, joins_as_written, from, taut[i], kept->items + kept->count);
    }
}
