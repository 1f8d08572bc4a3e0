/* String pulling. A line may replace a stretch of the path if it keeps the promises of every line,
 * enters only the stretch's layers, is no dearer, and strays from the stretch only over ground as
 * cheap as the stretch's cheapest. It is judged as it will be written. */
#include "lines/smooth.h"

#include "lines/slopes.h"
#include "steps/line.h"

/* Over blurred ground a longer line often passes where a shorter one failed. The look ahead grows
 * by 1 / GROWTH at a time, and gives up after PATIENCE failures in a row. */
enum { GROWTH = 8, PATIENCE = 12 };

#define FARTHEST_STRAY 1.0 /* in cells */
#define MOST_SLOWER 1.005  /* How many times as long a line may take for its slope. */
#define ROUNDING 1e-9      /* lets a straight stretch equal its own line */

/* A cell of the path, with the sums of the steps up to it. */
typedef struct path_vertex {
    bp_point position;
    double weight;       /* the sum of length x line_weight, or on slopes of line_cost */
    double least_weight; /* of the cells that the step to it passes */
    double own_weight;
    size_t layer; /* an index into the smoother's layers */
} path_vertex;

typedef struct {
    const bp_grid *grid;
    const route_stretch *route;
    const path_vertex *vertices;
    const uint8_t *layers;
    bool is_even;    /* Whether all open cells of the grid have one weight. */
    size_t *trouble; /* The vertex abreast of which a line last failed. */
    size_t last;     /* The stop that the present leg ends at. */
} measured_path;

static cell cell_at(const measured_path *path, size_t index) {
    return path->route->vertices[index].at;
}

static double cost_on_slopes(const measured_path *path, size_t first, size_t last) {
    cell from = cell_at(path, first), to = cell_at(path, last);
    return same_cell(from, to) ? 0 : line_cost(path->grid, from, to, NULL);
}

/* A line's true length over its length in cells, where those may be oblong. */
static double stretch_factor(const bp_grid *grid, segment line, double in_cells) {
    if (!grid->profile->metric.oblong || in_cells == 0)
        return 1;
    cell_shape shape = metric_shape(&grid->profile->metric, (int)((line.from.y + line.to.y) / 2));
    bp_point way = {(line.to.x - line.from.x) * shape.across,
                    (line.to.y - line.from.y) * shape.down};
    return segment_length((segment){{0, 0}, way}) / in_cells;
}

/* Of a finished trace, from the sum of its ticks x line_weight. */
static double total_weight(const bp_grid *grid, segment line, const line_trace *trace, double sum) {
    return sum / trace->ticks * trace->length * stretch_factor(grid, line, trace->length);
}

/* ---- Measuring the path ---- */

static double step_weight(const measured_path *path, size_t index) {
    const bp_grid *grid = path->grid;
    const path_vertex *to = &path->vertices[index], *from = to - 1;
    cell before = cell_at(path, index - 1), at = cell_at(path, index);
    segment line = {from->position, to->position};
    if (path->route->is_sloped)
        return cost_on_slopes(path, index - 1, index);
    if (same_point(line.from, cell_center(before)) && same_point(line.to, cell_center(at)) &&
        squared_distance(before, at) <= 2 && !same_cell(before, at)) {
        double length = before.x != at.x && before.y != at.y ? sqrt(2) : 1;
        return (from->own_weight + to->own_weight) / 2 * length *
               stretch_factor(grid, line, length);
    }
    line_trace trace = trace_begin(line);
    double sum = 0;
    do
        sum += (trace.leaves - trace.enters) * line_weight(grid, trace.at);
    while (trace_next(&trace));
    return total_weight(grid, line, &trace, sum);
}

static void note_cell(path_smoother *smoother, path_vertex *vertex, const bp_grid *grid, cell at) {
    uint8_t layer = grid_layer(grid, at);
    if (smoother->layers.count == 0 || smoother->layers.items[smoother->layers.count - 1] != layer)
        smoother->layers.items[smoother->layers.count++] = layer;
    vertex->layer = smoother->layers.count - 1;
    vertex->own_weight = line_weight(grid, at);
    vertex->least_weight = MIN(vertex->least_weight, vertex->own_weight);
}

static void measure(path_smoother *smoother, const measured_path *path) {
    smoother->layers.count = 0;
    for (size_t i = 0; i < path->route->count; i++) {
        path_vertex *vertex = &smoother->vertices.items[i];
        *vertex = (path_vertex){path->route->vertices[i].position, .least_weight = INFINITY};
        cell crossed[MOST_CROSSED];
        size_t count = cells_entered(path->route, i, crossed);
        for (size_t k = 0; k < count; k++)
            note_cell(smoother, vertex, path->grid, crossed[k]);
        if (i > 0)
            vertex->weight = vertex[-1].weight + step_weight(path, i);
    }
}

/* ---- Judging a line ---- */

/* What a stretch allows of the line that replaces it. */
typedef struct {
    uint64_t layers[LAYER_SLOTS / 64];
    double least_weight;
    bp_range astray; /* the part of the line, in shares of it, that may be far from the stretch */
} line_limits;

/* How far along a line a position lies, times the line's length. */
static double progress_along(segment line, bp_point at) {
    return (at.x - line.from.x) * (line.to.x - line.from.x) +
           (at.y - line.from.y) * (line.to.y - line.from.y);
}

/* The stretch runs from one end of the line to the other, so every point of the line has a step
 * abreast of it. It is near the stretch if both ends of that step are near the line. */
static line_limits limits_of(const measured_path *path, size_t first, size_t last, segment line) {
    const path_vertex *vertices = path->vertices;
    line_limits limits = {.least_weight = vertices[first].own_weight,
                          .astray = {INFINITY, -INFINITY}};
    for (size_t i = vertices[first].layer; i <= vertices[last].layer; i++)
        limits.layers[path->layers[i] / 64] |= (uint64_t)1 << path->layers[i] % 64;

    if (path->is_even)
        return limits;

    bp_point way = {line.to.x - line.from.x, line.to.y - line.from.y};
    double squared_length = way.x * way.x + way.y * way.y;
    double widest = FARTHEST_STRAY * sqrt(squared_length);
    bool was_far = false;
    for (size_t i = first + 1; i <= last; i++) {
        bp_point at = vertices[i].position;
        bool is_far = fabs((at.x - line.from.x) * way.y - (at.y - line.from.y) * way.x) > widest;
        limits.least_weight = MIN(limits.least_weight, vertices[i].least_weight);
        if (is_far || was_far) {
            double before = progress_along(line, vertices[i - 1].position);
            double after = progress_along(line, at);
            limits.astray.low = MIN(limits.astray.low, MIN(before, after));
            limits.astray.high = MAX(limits.astray.high, MAX(before, after));
        }
        was_far = is_far;
    }
    limits.astray.low /= squared_length;
    limits.astray.high /= squared_length;
    return limits;
}

/* The line's weight, or infinity if it is not clear or does not keep to the limits. Most lines that
 * fail do so near their far end, so it starts there, unless the grid has barred moves.
 */
static double weigh_line(const bp_grid *grid, segment line, const line_limits *limits) {
    line_trace trace = trace_begin(grid->bars ? line : (segment){line.to, line.from});
    bp_range astray = {limits->astray.low * trace.ticks, limits->astray.high * trace.ticks};
    if (!grid->bars)
        astray = (bp_range){trace.ticks - astray.high, trace.ticks - astray.low};
    double sum = 0;
    do {
        uint8_t layer = grid_layer(grid, trace.at);
        if (!trace_is_clear(grid, &trace) || !(limits->layers[layer / 64] >> layer % 64 & 1))
            return INFINITY;
        double weight = line_weight(grid, trace.at);
        if (weight > limits->least_weight && trace.leaves > astray.low &&
            trace.enters < astray.high)
            return INFINITY;
        sum += (trace.leaves - trace.enters) * weight;
    } while (trace_next(&trace));
    return total_weight(grid, line, &trace, sum);
}

/* Whether a line is blocked abreast of one vertex, or strays over dearer ground there. */
INLINE bool fails_abreast_of(const measured_path *path, segment line, double least_weight,
                             size_t index) {
    bp_point at = path->vertices[index].position,
             way = {line.to.x - line.from.x, line.to.y - line.from.y};
    double squared_length = way.x * way.x + way.y * way.y, progress = progress_along(line, at);
    double aside = (at.x - line.from.x) * way.y - (at.y - line.from.y) * way.x;
    if (progress <= 0 || progress >= squared_length)
        return false;
    bp_point abreast = point_between(line.from, line.to, progress / squared_length);
    cell crossed = {(int)abreast.x, (int)abreast.y};
    if (!grid_is_open(path->grid, crossed))
        return true;
    bool is_far = aside * aside > FARTHEST_STRAY * FARTHEST_STRAY * squared_length;
    if (!is_far ||
        line_weight(path->grid, crossed) <= MIN(least_weight, path->vertices[index].own_weight))
        return false;
    /* A line through a corner may only touch the cell. */
    return fabs(abreast.x - crossed.x - 0.5) < 0.5 - TOUCHING;
}

/* Most lines that fail do so where the last one did, or abreast of one of a few vertices that are
 * spread along their stretch. */
static bool fails_at_a_glance(const measured_path *path, size_t first, size_t last) {
    static const uint8_t EIGHTHS[] = {4, 6, 2, 7, 5, 3, 1};
    const path_vertex *from = &path->vertices[first], *to = &path->vertices[last];
    segment line = {from->position, to->position};
    double least_weight = MIN(from->own_weight, to->own_weight);
    if (*path->trouble > first && *path->trouble < last &&
        fails_abreast_of(path, line, least_weight, *path->trouble))
        return true;
    size_t steps = last - first, count = steps >= 16 ? COUNT_OF(EIGHTHS) : steps >= 4 ? 3 : 0;
    for (size_t i = 0; i < count; i++) {
        size_t index = first + steps * EIGHTHS[i] / 8;
        if (fails_abreast_of(path, line, least_weight, index)) {
            *path->trouble = index;
            return true;
        }
    }
    return false;
}

/* Whether one line may replace the stretch between two cells of the path. */
static bool joins(const measured_path *path, size_t first, size_t last) {
    const bp_grid *grid = path->grid;
    const path_vertex *from = &path->vertices[first], *to = &path->vertices[last];
    segment line = {from->position, to->position};
    if (fails_at_a_glance(path, first, last))
        return false;
    line_limits limits = limits_of(path, first, last, line);
    double weight = weigh_line(grid, line, &limits);
    if (path->route->is_sloped && isfinite(weight))
        weight = cost_on_slopes(path, first, last);
    if (isinf(weight) || !(weight <= (to->weight - from->weight) * (1 + ROUNDING)))
        return false;
    const route_vertex *own = path->route->vertices;
    if (path->route->is_sloped &&
        measure_climb(grid, line).time > (own[last].time - own[first].time) * MOST_SLOWER)
        return false;
    const line_point ends[] = {{.position = line.from, .along = (double)first},
                               {.position = line.to, .along = (double)last}};
    return from->layer == to->layer ? clear_line_keeps_promises(path->route, &ends[0], &ends[1])
                                    : keeps_promises(path->route, &ends[0], &ends[1]);
}

/* ---- Pulling ---- */

/* Of the next few ends to try, the farthest goes first, as its success spares the others. */
static size_t farthest_join(const measured_path *path, size_t first) {
    size_t good = first + 1, bad = SIZE_MAX, failed = good; /* all tries past `good` up to this */
    for (bool has_grown = true; has_grown;) {
        size_t ends[PATIENCE], count = 0;
        for (size_t next = good; count < PATIENCE && next < path->last;) {
            next = MIN(next + 1 + (next - first) / GROWTH, path->last);
            ends[count++] = next;
        }
        bad = count > 0 ? ends[0] : good;
        size_t farthest = count > 0 ? ends[count - 1] : good;
        has_grown = false;
        for (; !has_grown && count > 0 && ends[count - 1] > failed; count--)
            if (joins(path, first, ends[count - 1])) {
                good = ends[count - 1];
                has_grown = true;
            }
        failed = farthest;
    }
    while (bad - good > 1) {
        size_t middle = good + (bad - good) / 2;
        if (joins(path, first, middle))
            good = middle;
        else
            bad = middle;
    }
    return good;
}

bool smooth_route(path_smoother *smoother, const route_stretch *route) {
    assert(route->count > 0 && route->vertices[route->count - 1].is_stop);
    if (!LIST_RESERVE(smoother->kept, route->count) ||
        !LIST_RESERVE(smoother->vertices, route->count) ||
        !LIST_RESERVE(smoother->layers, route->count * MOST_CROSSED))
        return false;
    const bp_grid *grid = route->grid;
    size_t trouble = 0;
    measured_path path = {grid,
                          route,
                          smoother->vertices.items,
                          smoother->layers.items,
                          .is_even = !grid_has_friction(grid) &&
                                     grid->info.penalty_min == grid->info.penalty_max,
                          .trouble = &trouble};
    measure(smoother, &path);

    size_t *kept = smoother->kept.items, count = 1;
    kept[0] = 0;
    for (size_t at = 0; at + 1 < route->count;) {
        while (path.last <= at || !route->vertices[path.last].is_stop)
            path.last++;
        at = farthest_join(&path, at);
        /* The new corner may make earlier ones needless. */
        while (!route->vertices[kept[count - 1]].is_stop && joins(&path, kept[count - 2], at))
            count--;
        kept[count++] = at;
    }
    smoother->kept.count = count;
    return true;
}

void smoother_free(path_smoother *smoother) {
    free(smoother->kept.items);
    free(smoother->vertices.items);
    free(smoother->layers.items);
}
