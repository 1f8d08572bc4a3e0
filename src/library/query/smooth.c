/* A line may replace a stretch if it touches no blocked cell, enters only the stretch's layers, and
 * is no dearer. Sums are whole numbers until one comparison of correctly rounded doubles, so every
 * machine keeps the same cells. */
#include "query/smooth.h"

#include <math.h>

/* Over blurred ground a longer line often passes where a shorter one failed. The look ahead grows
 * by 1 / GROWTH at a time, and gives up after PATIENCE failures in a row. */
enum { GROWTH = 8, PATIENCE = 12 };

typedef struct {
    const bp_grid *grid;
    const cell *path;
} smoother;

typedef struct {
    bool layers[LAYER_SLOTS];
    double weight; /* the sum of length inside a cell x (straight_cost + its penalty) */
} stretch;

static uint64_t weight_of(const bp_grid *grid, cell place) {
    return (uint64_t)grid->profile->rules.straight_cost + grid_penalty(grid, place);
}

static uint8_t layer_of(const bp_grid *grid, cell place) {
    return grid->map->layers[map_index(grid->map, place)];
}

static void measure_stretch(const smoother *workspace, size_t first, size_t last, stretch *out) {
    uint64_t halves[2] = {0, 0}; /* of straight steps and of diagonal ones */
    *out = (stretch){0};
    out->layers[layer_of(workspace->grid, workspace->path[first])] = true;
    for (size_t i = first; i < last; i++) {
        cell from = workspace->path[i], to = workspace->path[i + 1];
        halves[from.x != to.x && from.y != to.y] +=
            weight_of(workspace->grid, from) + weight_of(workspace->grid, to);
        out->layers[layer_of(workspace->grid, to)] = true;
    }
    out->weight = ((double)halves[0] + sqrt(2) * (double)halves[1]) / 2;
}

/* Follows the line cell by cell, and gives its weight, or INFINITY if it may not go that way. Its
 * whole length is `whole` ticks, which puts every crossing of a cell's side on a tick. */
static double weigh_line(const bp_grid *grid, cell at, cell to, const bool *layers) {
    int64_t dx = abs(to.x - at.x), dy = abs(to.y - at.y), per_x = MAX(dy, 1), per_y = MAX(dx, 1);
    int64_t whole = 2 * per_x * per_y, next_x = dx ? per_x : whole, next_y = dy ? per_y : whole;
    cell way = {COMPARE(to.x, at.x), COMPARE(to.y, at.y)};
    uint64_t sum = 0;
    for (int64_t now = 0;;) {
        if (!grid_is_open(grid, at) || !layers[layer_of(grid, at)])
            return INFINITY;
        int64_t leaves = MIN(MIN(next_x, next_y), whole);
        sum += (uint64_t)(leaves - now) * weight_of(grid, at);
        if ((now = leaves) == whole)
            return (double)sum / (double)whole * sqrt((double)(dx * dx + dy * dy));
        cell next = {at.x + (next_x == now) * way.x, at.y + (next_y == now) * way.y};
        if (!grid_is_open(grid, (cell){next.x, at.y}) || !grid_is_open(grid, (cell){at.x, next.y}))
            return INFINITY;
        next_x += next_x == now ? 2 * per_x : 0;
        next_y += next_y == now ? 2 * per_y : 0;
        at = next;
    }
}

static bool can_join(const smoother *workspace, size_t first, size_t last) {
    stretch replaced;
    measure_stretch(workspace, first, last, &replaced);
    double weight =
        weigh_line(workspace->grid, workspace->path[first], workspace->path[last], replaced.layers);
    return weight <= replaced.weight * (1 + 1e-14); /* a straight stretch must equal its own line */
}

static size_t farthest_join(const smoother *workspace, size_t first, size_t last) {
    size_t good = first + 1, bad = good;
    for (size_t next = good, failures = 0; next < last && failures < PATIENCE;) {
        next = MIN(next + 1 + (next - first) / GROWTH, last);
        if (can_join(workspace, first, next)) {
            good = bad = next;
            failures = 0;
        } else if (failures++ == 0) {
            bad = next;
        }
    }
    while (bad - good > 1) {
        size_t middle = good + (bad - good) / 2;
        *(can_join(workspace, first, middle) ? &good : &bad) = middle;
    }
    return good;
}

size_t smooth_leg(const bp_grid *grid, const cell *path, size_t first, size_t last, size_t *kept) {
    smoother workspace = {grid, path};
    size_t count = 0;
    for (size_t at = first; at < last;) {
        at = farthest_join(&workspace, at, last);
        /* The new end may make earlier ones needless. */
        while (count > 0 && can_join(&workspace, count > 1 ? kept[count - 2] : first, at))
            count--;
        kept[count++] = at;
    }
    return count;
}
