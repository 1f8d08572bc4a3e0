/* A cell's depth is its distance to the edge of its layer. From each cell, climb to deeper cells
 * until the way levels off: that crest is the middle line, and its depth is the road's half-width
 * there. The term grows with the share of that depth which the cell lacks.
 *
 * A bump in a ragged edge has a small crest of its own. Climbing confines its effect to the bump,
 * where the distance to the nearest crest would cheapen the whole verge.
 *
 * Depths are whole numbers from a correctly rounded square root, so every machine gets the same. */
#include "grid/centering.h"

#include "grid/blur.h"
#include "grid/distance.h"
#include "grid/junctions.h"

#include <math.h>
#include <string.h>

/* In depths. A road that crosses the border at 24 degrees touches it for this long. */
enum { ALONGSIDE_LENGTH = 5 };

static bool cost_the_same(const bp_ground *a, const bp_ground *b) {
    bool states_friction =
        a->friction_source == BP_FRICTION_STATED || a->friction_source == BP_SPEED_STATED;
    return MAX(a->penalty, 0) == MAX(b->penalty, 0) && a->penalty_at_high == b->penalty_at_high &&
           a->friction_source == b->friction_source &&
           (!states_friction || a->friction == b->friction);
}

/* Ground that costs what a centred layer does, such as a painted marker, is no edge of it. */
static uint8_t label_of_layer(const bp_grid *grid, size_t layer) {
    const bp_ground *grounds = grid->profile->grounds;
    if (grounds[layer].centering > 0)
        return (uint8_t)layer;
    for (size_t road = 0; road < grid->map->layer_count; road++)
        if (grounds[road].centering > 0 && grounds[road].walkable &&
            cost_the_same(&grounds[road], &grounds[layer]))
            return (uint8_t)road;
    return PLAIN;
}

static void label_cells(const depth_relief *relief, const bp_grid *grid) {
    uint8_t labels[LAYER_SLOTS];
    for (size_t i = 0; i < LAYER_SLOTS; i++)
        labels[i] = label_of_layer(grid, i);
    for (int y = 0; y < relief->height; y++) {
        size_t first = map_index(grid->map, (cell){0, axis_nearest(&relief->frame->y, y - 1)});
        const uint8_t *walls = grid->walls + first, *layers = grid->layers + first;
        uint8_t *row = relief->labels + y * relief->width + 1;
        int width = grid->info.width;
        for (int x = 0; x < width; x++)
            row[x] = walls[x] ? PLAIN : labels[layers[x]];
        row[-1] = row[axis_nearest(&relief->frame->x, -1)];
        row[width] = row[axis_nearest(&relief->frame->x, width)];
    }
}

/* A road that runs off the map goes on, but one that runs along the border has its edge there. The
 * second kind touches the border for far longer than it is deep. Returns whether there was one. */
static bool close_side(const depth_relief *relief, ptrdiff_t corner, ptrdiff_t step,
                       const frame_axis *axis) {
    uint8_t *labels = relief->labels + corner + step;
    const uint32_t *depths = relief->depths + corner + step;
    int start = 0; /* Along a wrapped axis, runs are taken from the start of one. */
    while (axis->wraps && start < axis->cells && labels[start * step] == labels[(start - 1) * step])
        start++;
    bool closed = false, is_endless = start == axis->cells;
    for (int first = start, end = start; first < start + axis->cells; first = end) {
        uint8_t label = labels[axis_wrap(axis, first) * step];
        int64_t deepest = 0; /* squared */
        for (; end < start + axis->cells && labels[axis_wrap(axis, end) * step] == label; end++)
            deepest = MAX(deepest, depths[axis_wrap(axis, end) * step]);
        int64_t length = is_endless ? ALONGSIDE_LENGTH * BP_MAX_SIDE : end - first;
        if (label == PLAIN || length * length <= deepest * ALONGSIDE_LENGTH * ALONGSIDE_LENGTH)
            continue;
        for (int i = first; i < end; i++)
            labels[axis_wrap(axis, i) * step] = PLAIN;
        closed = true;
    }
    if (axis->wraps) {
        labels[-step] = labels[(axis->cells - 1) * step];
        labels[axis->cells * step] = labels[0];
    }
    return closed;
}

/* With the ring around the cells. */
static int depth_within(const depth_relief *relief, cell_box cells) {
    uint32_t deepest = 0;
    for (ptrdiff_t y = cells.first.y; y <= cells.last.y + 2; y++)
        for (ptrdiff_t x = cells.first.x; x <= cells.last.x + 2; x++)
            deepest = MAX(deepest, relief->depths[y * relief->width + x]);
    return (int)fmin(ceil(sqrt(deepest)), BP_MAX_SIDE);
}

static bool measure_depths(const depth_relief *relief, bp_grid *grid) {
    ptrdiff_t width = relief->width, height = relief->height;
    const map_frame *frame = relief->frame;
    label_sheet sheet = {relief->labels, (int)width, (int)height, frame_period(frame), PLAIN};
    if (!distance_transform(sheet, relief->depths))
        return false;
    grid->depth.open = depth_within(relief, grid->focus);
    bool closed = false;
    for (int last = 0; last <= 1 && !frame->y.wraps; last++)
        closed |= close_side(relief, last * (height - 1) * width, 1, &frame->x);
    for (int last = 0; last <= 1 && !frame->x.wraps; last++)
        closed |= close_side(relief, last * (width - 1), width, &frame->y);
    if (closed && !distance_transform(sheet, relief->depths))
        return false;
    grid->depth.inland = closed ? depth_within(relief, grid->focus) : grid->depth.open;
    for (ptrdiff_t i = 0; i < width * height; i++)
        if (relief->depths[i] > 0) /* the edge lies half a cell short of the other cell's centre */
            relief->depths[i] = (uint32_t)(sqrt((double)relief->depths[i]) * CELL) - CELL / 2;
    return true;
}

/* ---- Crests ---- */

/* The steepest way up from a cell inside the ring, or the cell itself if no way rises by more than
 * half its length. */
static ptrdiff_t climb(const depth_relief *relief, ptrdiff_t at) {
    ptrdiff_t row = relief->width, best = at;
    const ptrdiff_t steps[] = {1, row, -1, -row, row + 1, row - 1, -row - 1, -row + 1};
    int64_t steepest = 99 * CELL / 2;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        ptrdiff_t next = at + steps[i];
        int64_t rise = ((int64_t)relief->depths[next] - relief->depths[at]) *
                       (i < 4 ? 99 : 70); /* 99/70 is root 2 */
        if (rise > steepest && relief->labels[next] == relief->labels[at]) {
            steepest = rise;
            best = next;
        }
    }
    if (!relief->wraps)
        return best;
    cell to = cell_of(relief, best);
    to = frame_wrap(relief->frame, (cell){to.x - 1, to.y - 1});
    return (to.y + 1) * row + to.x + 1;
}

static uint32_t crest_above(const depth_relief *relief, junction_finder *junctions,
                            ptrdiff_t start) {
    ptrdiff_t top = start;
    while (relief->crests[top] == 0) {
        ptrdiff_t next = climb(relief, top);
        if (next == top)
            relief->crests[top] = crest_of_top(junctions, top);
        top = next;
    }
    for (ptrdiff_t at = start; relief->crests[at] == 0; at = climb(relief, at))
        relief->crests[at] = relief->crests[top];
    return relief->crests[top];
}

/* Climbs end at the ring, unless they cross a seam. */
static void start_crests(const depth_relief *relief) {
    size_t row_bytes = relief->width * sizeof *relief->crests;
    ptrdiff_t last_row = (relief->height - 1) * relief->width;
    memcpy(relief->crests, relief->depths, row_bytes);
    memcpy(relief->crests + last_row, relief->depths + last_row, row_bytes);
    for (ptrdiff_t row = relief->width; row < last_row; row += relief->width) {
        memset(relief->crests + row, 0, row_bytes);
        relief->crests[row] = relief->depths[row];
        relief->crests[row + relief->width - 1] = relief->depths[row + relief->width - 1];
    }
}

/* A cell's depth, blended with those of the eight around it. The ring repeats what is inside it. */
static uint64_t blended_depth(const depth_relief *relief, int x, int y, uint8_t label) {
    uint64_t sum = 0;
    cell own = own_cell(relief, (cell){x, y});
    UNROLL
    for (int i = 0; i < 9; i++) {
        ptrdiff_t at = (own.y + i / 3 - 1) * relief->width + own.x + i % 3 - 1;
        if (relief->labels[at] == label)
            sum += (uint64_t)relief->depths[at] << ((i / 3 == 1) + (i % 3 == 1));
    }
    return sum;
}

/* Depths step by whole cells, so a crest is often two cells wide. Blending shows which of the two
 * is nearer the true middle, because the steps of a slanted road's edges fall at different places.
 */
static bool is_beside_middle(const depth_relief *relief, int x, int y) {
    uint8_t label = relief->labels[y * relief->width + x];
    uint64_t left = blended_depth(relief, x - 1, y, label);
    uint64_t right = blended_depth(relief, x + 1, y, label);
    uint64_t above = blended_depth(relief, x, y - 1, label);
    uint64_t below = blended_depth(relief, x, y + 1, label);
    uint64_t across = above + below < left + right ? MAX(above, below) : MAX(left, right);
    return across > blended_depth(relief, x, y, label);
}

/* `beside_walls` holds what obstacle_penalty adds to each cell. */
static void apply_terms(const depth_relief *relief, junction_finder *junctions, bp_grid *grid,
                        const bp_grid *beside_walls) {
    int covered = grid->profile->rules.agent_size / 2; /* by the squares of the focus */
    cell period = frame_period(relief->frame);
    cell_box box = grid_widen(grid, grid->focus, covered + period.x, covered + period.y);
    for (int y = box.first.y; y <= box.last.y; y++)
        for (int x = box.first.x; x <= box.last.x; x++) {
            ptrdiff_t at = (y + 1) * relief->width + x + 1;
            uint16_t *penalty = &grid_row(grid, y)[x];
            uint64_t centering = grid->profile->grounds[grid_layer(grid, (cell){x, y})].centering;
            if (centering == 0 || *penalty == BLOCKED)
                continue;
            uint64_t crest = crest_above(relief, junctions, at);
            uint64_t lack = crest - MIN(relief->depths[at], crest);
            lack += crest == relief->depths[at] && is_beside_middle(relief, x + 1, y + 1);
            int own = grid_own_penalty(grid, map_index(grid->map, (cell){x, y}));
            /* Rounded up, so that only the middle line is free, however wide the road. */
            uint64_t sum =
                own + (centering * lack + crest - 1) / crest + grid_row(beside_walls, y)[x];
            *penalty = (uint16_t)MIN(sum, MOST_PENALTY_WITH_ZONES);
        }
}

bool wants_centering(const resolved_profile *profile) {
    for (size_t i = 0; i < LAYER_SLOTS; i++)
        if (profile->grounds[i].centering > 0)
            return true;
    return false;
}

/* A climb rises by over half its length, and two more depths may be gone from its end. Roads are
 * sought two depths from there, and their own depths look one further. Whether the border is an
 * edge depends on the length of a run along it, and on a depth that a cut through the grid may
 * double. */
cell_box centering_reach(const bp_grid *grid, cell_box cells, ground_depth depth) {
    const map_frame *frame = &grid->map->frame;
    int width = grid->info.width, height = grid->info.height;
    int inland = 7 * depth.inland + 4 * RIDGE_REACH + 4,
        alongside = (2 * ALONGSIDE_LENGTH + 1) * depth.open;
    cells = grid_extend(grid, cells, inland, inland);
    bool meets_top_or_bottom =
        !frame->y.wraps && (cells.first.y == 0 || cells.last.y == height - 1);
    bool meets_side = !frame->x.wraps && (cells.first.x == 0 || cells.last.x == width - 1);
    return grid_extend(grid, cells, meets_top_or_bottom ? alongside : 0,
                       meets_side ? alongside : 0);
}

bool center_penalties(bp_grid *grid, const uint8_t *blocked) {
    if (!wants_centering(grid->profile))
        return true;
    depth_relief relief = {.frame = &grid->map->frame,
                           .wraps = frame_wraps(&grid->map->frame),
                           .width = grid->info.width + 2,
                           .height = grid->info.height + 2};
    size_t count = relief.width * relief.height;
    relief.labels = allocate_large(count, sizeof *relief.labels);
    relief.depths = allocate_large(count, sizeof *relief.depths);
    relief.crests = allocate_large(count, sizeof *relief.crests);
    bp_grid beside_walls = *grid;
    beside_walls.ramped = NULL;
    beside_walls.penalties =
        allocate_large((size_t)grid->stride * grid->info.height, sizeof(uint16_t));
    junction_finder junctions;
    bool ok = junctions_open(&junctions, &relief) && relief.labels && relief.depths &&
              relief.crests && beside_walls.penalties && blur_walls(&beside_walls, blocked);
    if (ok) {
        label_cells(&relief, grid);
        ok = measure_depths(&relief, grid);
    }
    if (ok) {
        start_crests(&relief);
        apply_terms(&relief, &junctions, grid, &beside_walls);
    }
    free(beside_walls.penalties);
    free(relief.labels);
    free(relief.depths);
    free(relief.crests);
    junctions_free(&junctions);
    return ok;
}
