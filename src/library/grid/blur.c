/* A window slides along each row, and its sums slide down each column. Sums are linear, so the row
 * that enters the square and the row that leaves it slide together, as their difference. That needs
 * no store of row sums, and over flat ground the difference is 0 and the mean stands as it was. */
#include "grid/blur.h"

#include "base/parallel.h"

/* Three signed sums in one word, each with room for a row of the widest window. */
typedef uint64_t packed_sums;
enum { HIDDEN_SHIFT = 32, BLOCKED_SHIFT = 48 };

enum { STRETCH = 16 }; /* cells of a row, which are passed over together where nothing changes */

typedef struct {
    int64_t penalty;
    int32_t hidden, blocked; /* cells */
} square_sums;

typedef struct {
    const bp_grid *grid;
    const uint8_t *blocked;
    int width, radius;
    /* A radius no more than the width, with which a row's window gains and loses the same cells. */
    int reach;
    bool has_penalties;
    packed_sums of_layer[LAYER_SLOTS];
    packed_sums *change; /* of each column's cell, with the edges repeated for `reach` */
    bool *changes;       /* for each stretch; a spare one at each end is set if the row wraps */
    square_sums *squares;
    uint16_t *means;
} box_blur;

INLINE packed_sums cell_sums(const box_blur *blur, size_t index, bool ramps) {
    packed_sums sums = blur->of_layer[blur->grid->layers[index]] +
                       ((packed_sums)blur->blocked[index] << BLOCKED_SHIFT);
    return ramps ? sums + (packed_sums)grid_own_penalty(blur->grid, index) : sums;
}

INLINE void subtract_rows(const box_blur *blur, int entering, int leaving, bool ramps) {
    packed_sums *restrict change = blur->change;
    size_t width = blur->width;
    const uint8_t *layers = blur->grid->layers, *blocked = blur->blocked;
    for (size_t first = 0; first < width; first += STRETCH) {
        size_t in = entering * width + first;
        size_t out = leaving * width + first;
        size_t count = MIN(width - first, STRETCH);
        bool *changes = &blur->changes[first / STRETCH + 1], changed = *changes;
        *changes = ramps || leaving < 0 || count < STRETCH ||
                   memcmp(layers + in, layers + out, STRETCH) != 0 ||
                   memcmp(blocked + in, blocked + out, STRETCH) != 0;
        if (changed && !*changes)
            memset(change + first, 0, STRETCH * sizeof *change);
        if (*changes)
            for (size_t x = 0; x < count; x++)
                change[first + x] = cell_sums(blur, in + x, ramps) -
                                    (leaving < 0 ? 0 : cell_sums(blur, out + x, ramps));
    }
}

static uint16_t mean_of(const square_sums *square, const bp_rules *rules) {
    uint64_t side = 2 * (uint64_t)rules->blur_radius + 1, area = side * side;
    uint64_t counted = area - square->hidden;
    uint64_t walls = (uint64_t)rules->obstacle_penalty * square->blocked;
    bool nearest = rules->blur_rounding == BP_ROUND_NEAREST;
    if (counted == 0) /* the cell itself is blocked */
        return 0;
    if (counted == area && area * 2 * BP_MAX_PENALTY < INT32_MAX) /* the same, but quicker */
        return (uint16_t)((uint32_t)(square->penalty + walls + nearest * area / 2) /
                          (uint32_t)counted);
    return (uint16_t)((square->penalty * area + walls * counted + nearest * counted * area / 2) /
                      (counted * area));
}

static void add_packed(square_sums *square, packed_sums sums, int times) {
    int64_t penalty = (int32_t)sums;
    int64_t counts = (int64_t)(sums - (uint64_t)penalty) >> HIDDEN_SHIFT;
    int32_t hidden = (int16_t)counts;
    square->penalty += penalty * times;
    square->hidden += hidden * times;
    square->blocked += (int32_t)((counts - hidden) >> (BLOCKED_SHIFT - HIDDEN_SHIFT)) * times;
}

/* The columns or rows in the window around `middle`, each once. They may go on past a seam. */
static index_range window_around(const frame_axis *axis, int middle, int radius) {
    if (axis->wraps)
        return (index_range){middle - radius, middle - radius + MIN(2 * radius, axis->cells - 1)};
    return (index_range){MAX(middle - radius, 0), MIN(middle + radius, axis->cells - 1)};
}

/* How often that window holds one of them. An edge that does not wrap is repeated. */
static int repeats(const frame_axis *axis, int position, int middle, int radius) {
    if (axis->wraps)
        return 1 + (middle + radius - position) / axis->cells;
    return 1 + (position == 0 ? radius - middle : 0) +
           (position == axis->cells - 1 ? middle + radius - position : 0);
}

static void slide_along_row(const box_blur *blur, int times) {
    const bp_rules rules = blur->grid->profile->rules;
    packed_sums *change = blur->change, window = 0;
    ptrdiff_t width = blur->width, reach = blur->reach;
    const frame_axis *axis = &blur->grid->map->frame.x;
    for (int i = 0; i <= reach; i++) {
        change[-i] = change[axis_nearest(axis, -i)];
        change[width + i] = change[axis_nearest(axis, blur->width + i)];
    }
    index_range columns = window_around(axis, 0, blur->radius);
    for (int x = columns.first; x <= columns.last; x++)
        window += change[axis_wrap(axis, x)] * repeats(axis, x, 0, blur->radius);
    for (ptrdiff_t first = 0; first < width; first += STRETCH) {
        const bool *near = &blur->changes[first / STRETCH];
        if (reach < STRETCH && !(near[0] | near[1] | near[2]))
            continue;
        for (ptrdiff_t x = first, end = MIN(first + STRETCH, width); x < end; x++) {
            if (window != 0) {
                add_packed(&blur->squares[x], window, times);
                blur->means[x] = mean_of(&blur->squares[x], &rules);
            }
            window += change[x + reach + 1] - change[x - reach];
        }
    }
}

/* Adds one row to the squares and takes another away, or none if `leaving` is negative. */
static void exchange_rows(const box_blur *blur, int entering, int leaving, int times) {
    if (blur->grid->ramped)
        subtract_rows(blur, entering, leaving, true);
    else
        subtract_rows(blur, entering, leaving, false);
    slide_along_row(blur, times);
}

static void slide_down_columns(const box_blur *blur, int first, int end) {
    const frame_axis *axis = &blur->grid->map->frame.y;
    int width = blur->width, radius = blur->radius;
    index_range rows = window_around(axis, first, radius);
    for (int y = rows.first; y <= rows.last; y++)
        exchange_rows(blur, axis_wrap(axis, y), -1, repeats(axis, y, first, radius));
    for (int y = first; y < end; y++) {
        uint16_t *row = grid_row(blur->grid, y);
        const uint8_t *blocked = blur->blocked + (size_t)y * width;
        for (int x = 0; x < width; x++)
            row[x] = (uint16_t)(blur->means[x] | blocked[x] * BLOCKED);
        exchange_rows(blur, axis_nearest(axis, y + radius + 1), axis_nearest(axis, y - radius), 1);
    }
}

static bool copy_rows(void *context, int first, int end) {
    const box_blur *blur = context;
    size_t width = blur->width;
    for (size_t y = first; y < (size_t)end; y++) {
        uint16_t *restrict row = grid_row(blur->grid, (int)y);
        const uint8_t *layers = blur->grid->layers + y * width;
        const uint8_t *blocked = blur->blocked + y * width;
        if (blur->grid->ramped)
            memcpy(row, blur->grid->ramped + y * width, width * sizeof *row);
        else if (!blur->has_penalties)
            memset(row, 0, width * sizeof *row);
        if (!blur->grid->ramped && blur->has_penalties)
            for (size_t x = 0; x < width; x++)
                row[x] = (uint16_t)blur->of_layer[layers[x]];
        for (size_t x = 0; x < width; x++)
            row[x] |= (uint16_t)(blocked[x] * BLOCKED);
    }
    return true;
}

static bool blur_rows(void *context, int first, int end) {
    box_blur blur = *(const box_blur *)context;
    packed_sums *padded =
        allocate_zeroed((size_t)blur.width + 2 * (size_t)blur.reach + 1, sizeof *padded);
    blur.change = padded ? padded + blur.reach : NULL;
    blur.squares = allocate_zeroed(blur.width, sizeof *blur.squares);
    blur.means = allocate_zeroed(blur.width, sizeof *blur.means);
    blur.changes = allocate_zeroed(blur.width / STRETCH + 3, sizeof *blur.changes);
    bool ok = blur.change && blur.changes && blur.squares && blur.means;
    if (ok) {
        bool wraps = blur.grid->map->frame.x.wraps;
        blur.changes[0] = blur.changes[(blur.width - 1) / STRETCH + 2] = wraps;
        slide_down_columns(&blur, first, end);
    }
    free(padded);
    free(blur.changes);
    free(blur.squares);
    free(blur.means);
    return ok;
}

/* A band starts by summing a square's rows, so under a wide blur it must count as narrower. */
static bool blur_layers(bp_grid *grid, const uint8_t *blocked, size_t layer_count) {
    int width = grid->info.width, radius = grid->profile->rules.blur_radius;
    box_blur blur = {.grid = grid,
                     .blocked = blocked,
                     .width = width,
                     .radius = radius,
                     .reach = grid->map->frame.x.wraps ? radius % width : MIN(radius, width)};
    for (size_t i = 0; i < layer_count; i++) {
        const bp_ground *ground = &grid->profile->grounds[i];
        blur.has_penalties |= ground->penalty > 0;
        if (ground->penalty == BP_UNSET)
            blur.of_layer[i] = (packed_sums)!ground->walkable << HIDDEN_SHIFT;
        else if (!grid->ramped) /* with ramps, each cell is asked for its own */
            blur.of_layer[i] = ground->penalty;
    }
    return parallel_bands(grid->map->threads, width / (1 + radius / 2) + 1, grid->info.height,
                          radius > 0 ? blur_rows : copy_rows, &blur);
}

bool blur_penalties(bp_grid *grid, const uint8_t *blocked) {
    return blur_layers(grid, blocked, LAYER_SLOTS);
}

bool blur_walls(bp_grid *grid, const uint8_t *blocked) {
    assert(!grid->ramped);
    return blur_layers(grid, blocked, 0);
}
