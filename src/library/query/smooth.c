/* String pulling. A line may replace a stretch if it touches no blocked cell, enters only the
 * stretch's layers, is no dearer, and leaves the agent its room.
 *
 * The path is first pulled taut between its cells' centres, where every sum is a whole number until
 * one comparison. Each line is then judged as it will be written, and one that fails is pulled
 * again that way. All arithmetic is correctly rounded, so every machine keeps the same cells. */
#include "query/smooth.h"

#include "grid/clearance.h"

/* Over blurred ground a longer line often passes where a shorter one failed. The look ahead grows
 * by 1 / GROWTH at a time, and gives up after PATIENCE failures in a row. */
enum { GROWTH = 8, PATIENCE = 12 };

/* A line that is inside a cell for less than this, in cells, only grazes it. */
#define GRAZING 1e-7

typedef struct {
    bool has[LAYER_SLOTS];
} layer_set;

/* A line's weight is the sum of its length inside each cell x (straight_cost + the penalty). */
typedef struct {
    double weight;
    bool touches_blocked, enters_blocked, leaves_layers;
} line_verdict;

static double weight_of(const bp_grid *grid, cell place) {
    return grid->profile->rules.straight_cost +
           (grid_is_open(grid, place) ? grid_penalty(grid, place) : 0);
}

/* Progress along a line is counted in ticks, |dx| x |dy| for the whole of it. A line between two
 * centres then crosses every side at a whole or half tick, and its sums are exact. */
typedef struct {
    double start, rate; /* the coordinate at tick 0, and ticks to a cell; 0 if it stays the same */
} line_axis;

typedef struct {
    double enters, leaves;
} tick_range;

static tick_range ticks_within(line_axis axis, int index, tick_range whole) {
    if (axis.rate == 0)
        return (int)axis.start == index ? whole : (tick_range){0, 0};
    double a = (index - axis.start) * axis.rate, b = (index + 1 - axis.start) * axis.rate;
    return (tick_range){MAX(MIN(a, b), whole.enters), MIN(MAX(a, b), whole.leaves)};
}

/* With `layers`, it stops at the first fault. */
static line_verdict trace(const bp_grid *grid, segment line, const layer_set *layers) {
    double dx = line.to.x - line.from.x, dy = line.to.y - line.from.y, sum = 0;
    double across = dx != 0 ? fabs(dx) : 1, down = dy != 0 ? fabs(dy) : 1, ticks = across * down;
    double length = segment_length(line), grazing = GRAZING * ticks / length;
    line_axis x_axis = {line.from.x, COMPARE(dx, 0) * down};
    line_axis y_axis = {line.from.y, COMPARE(dy, 0) * across};
    line_verdict verdict = {0};
    index_range rows = segment_rows(line, TOUCHING, grid->info.height);
    for (int y = rows.first; y <= rows.last; y++) {
        tick_range in_row = ticks_within(y_axis, y, (tick_range){0, ticks});
        index_range columns = segment_columns(line, y, TOUCHING, grid->info.width);
        for (cell at = {columns.first, y}; at.x <= columns.last; at.x++) {
            tick_range inside = ticks_within(x_axis, at.x, in_row);
            bool enters = inside.leaves - inside.enters > grazing, open = grid_is_open(grid, at);
            sum += enters ? (inside.leaves - inside.enters) * weight_of(grid, at) : 0;
            verdict.touches_blocked |= !open;
            verdict.enters_blocked |= !open && enters;
            verdict.leaves_layers |= layers && enters && !layers->has[grid_layer(grid, at)];
            if (layers && (verdict.touches_blocked || verdict.leaves_layers))
                return verdict;
        }
    }
    verdict.weight = sum / ticks * length;
    return verdict;
}

static segment between_points(const bp_grid *grid, bp_point from, bp_point to) {
    return (segment){frame_position(&grid->map->frame, from),
                     frame_position(&grid->map->frame, to)};
}

bool cuts_blocked_cell(const bp_grid *grid, bp_point from, bp_point to) {
    return trace(grid, between_points(grid, from, to), NULL).enters_blocked;
}

static segment between_centers(const written_path *path, size_t first, size_t last) {
    return (segment){cell_center(path->cells[first]), cell_center(path->cells[last])};
}

static segment as_written(const written_path *path, size_t first, size_t last) {
    return between_points(path->grid, path_point(path, first), path_point(path, last));
}

static bool is_sound(const written_path *path, size_t first, size_t last, segment line,
                     double most_weight) {
    layer_set layers = {0};
    for (size_t i = first; i <= last; i++)
        layers.has[grid_layer(path->grid, path->cells[i])] = true;
    line_verdict verdict = trace(path->grid, line, &layers);
    return !verdict.touches_blocked && !verdict.leaves_layers && verdict.weight <= most_weight;
}

/* Whether one line may replace the stretch between two cells of the path. In both, the small factor
 * lets a straight stretch equal its own line. */
typedef bool join_test(const written_path *path, size_t first, size_t last);

static bool joins_centers(const written_path *path, size_t first, size_t last) {
    double halves[2] = {0, 0}; /* of straight steps and of diagonal ones */
    for (size_t i = first; i < last; i++) {
        cell from = path->cells[i], to = path->cells[i + 1];
        halves[from.x != to.x && from.y != to.y] +=
            weight_of(path->grid, from) + weight_of(path->grid, to);
    }
    double stretch = (halves[0] + sqrt(2) * halves[1]) / 2;
    return is_sound(path, first, last, between_centers(path, first, last), stretch * (1 + 1e-14));
}

static bool leaves_room(const bp_grid *grid, segment line) {
    double radius = grid->profile->rules.agent_radius;
    double reach = frame_agent_reach(&grid->map->frame, radius);
    return radius == 0 || line_wall_distance(grid, line, reach + 1) > reach;
}

static bool joins_as_written(const written_path *path, size_t first, size_t last) {
    double stretch = 0;
    if (!leaves_room(path->grid, between_centers(path, first, last)))
        return false;
    for (size_t i = first; i < last; i++)
        stretch += trace(path->grid, as_written(path, i, i + 1), NULL).weight;
    return is_sound(path, first, last, as_written(path, first, last), stretch * (1 + 1e-9));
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

void smooth_leg(const written_path *path, size_t last, index_list *kept) {
    size_t from = kept->items[kept->count - 1], *taut = kept->items + kept->count + (last - from);
    size_t lines = pull(path, joins_centers, from, last, taut);
    for (size_t i = 0; i < lines; from = taut[i++]) {
        if (taut[i] == from + 1 || joins_as_written(path, from, taut[i]))
            kept->items[kept->count++] = taut[i];
        else
            kept->count += pull(path, joins_as_written, from, taut[i], kept->items + kept->count);
    }
}
