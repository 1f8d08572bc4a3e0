/* A cell's depth is its distance to the edge of its layer. From each cell, climb to deeper cells
 * until the way levels off: that crest is the middle line, and its depth is the road's half-width
 * there. The term grows with the share of that depth which the cell lacks.
 *
 * A bump in a ragged edge has a small crest of its own. Climbing confines its effect to the bump,
 * where the distance to the nearest crest would cheapen the whole verge.
 *
 * A junction or a square is deeper than the road that runs through it, and would draw paths aside.
 * So its crest counts as no deeper than that road's.
 *
 * Depths are whole numbers from a correctly rounded square root, so every machine gets the same. */
#include "grid/centering.h"

#include "grid/blur.h"
#include "grid/distance.h"

#include <math.h>
#include <string.h>

enum {
    CELL = 256,               /* a cell's side, in the unit of depths */
    PLAIN = BP_UNKNOWN_LAYER, /* the label of cells with no centering */
    ALONGSIDE_LENGTH = 5,     /* in depths; a road that crosses the border at 24 degrees has that */
    RIDGE_REACH = 6, /* in cells: a *ridge* cell is as deep as any this near, so a bump has none */
    STRIDE = 2,      /* in cells, by which the way into a junction is followed */
    BLOCK_SIDE = 8,
    SECTORS = 8
};

/* The grid with a ring of cells around it. The ring says whether the map's border is an edge, or
 * where the map wraps, it repeats the cells across the seam. */
typedef struct {
    const map_frame *frame;
    bool wraps;
    ptrdiff_t width, height;
    uint8_t *labels;
    uint32_t *depths;
    uint32_t *crests; /* the depth where a cell's climb ends; 0 until known */
    uint8_t *is_ridge;
    uint32_t *least_ridges; /* of each square block; 0 until known */
    cell last_summit;       /* Many climbs end at one summit, so the road through it is kept. */
    uint32_t last_road;
} depth_relief;

/* The cell inside the ring that any other one stands for. */
static inline cell own_cell(const depth_relief *relief, cell at) {
    return (cell){1 + axis_nearest(&relief->frame->x, at.x - 1),
                  1 + axis_nearest(&relief->frame->y, at.y - 1)};
}

/* The cell lies inside the ring, or across a seam. */
static inline ptrdiff_t index_of(const depth_relief *relief, cell at) {
    if (relief->wraps)
        at = own_cell(relief, at);
    return at.y * relief->width + at.x;
}

static cell cell_of(const depth_relief *relief, ptrdiff_t index) {
    return (cell){(int)(index % relief->width), (int)(index / relief->width)};
}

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

/* ---- Junctions ---- */

static ptrdiff_t blocks_across(ptrdiff_t cells) {
    return (cells - 1) / BLOCK_SIDE + 1;
}

static cell_box inside_ring(const depth_relief *relief, cell_box cells) {
    return box_within(cells, (cell_box){{1, 1}, {(int)relief->width - 2, (int)relief->height - 2}});
}

/* The cells within some distance along both axes. */
static cell_box square_around(const depth_relief *relief, cell at, int reach) {
    return inside_ring(relief,
                       (cell_box){{at.x - reach, at.y - reach}, {at.x + reach, at.y + reach}});
}

static cell_box cells_of_block(const depth_relief *relief, cell block) {
    cell first = {block.x * BLOCK_SIDE, block.y * BLOCK_SIDE};
    return inside_ring(relief,
                       (cell_box){first, {first.x + BLOCK_SIDE - 1, first.y + BLOCK_SIDE - 1}});
}

/* The first of the deepest cells of its layer within some distance, or the cell itself on a tie.
 * Both may lie across a seam. */
static cell deepest_near(const depth_relief *relief, cell at, int reach) {
    uint8_t label = relief->labels[index_of(relief, at)];
    uint32_t deepest = relief->depths[index_of(relief, at)];
    cell_box near = square_around(relief, at, reach);
    if (relief->frame->x.wraps) {
        near.first.x = at.x - reach;
        near.last.x = at.x + reach;
    }
    if (relief->frame->y.wraps) {
        near.first.y = at.y - reach;
        near.last.y = at.y + reach;
    }
    for (cell other = near.first; other.y <= near.last.y; other.y++)
        for (other.x = near.first.x; other.x <= near.last.x; other.x++) {
            ptrdiff_t index = index_of(relief, other);
            if (relief->depths[index] > deepest && relief->labels[index] == label) {
                deepest = relief->depths[index];
                at = other;
            }
        }
    return at;
}

static bool is_ridge(const depth_relief *relief, cell at) {
    ptrdiff_t index = index_of(relief, at), row = relief->width;
    const ptrdiff_t sides[] = {1, -1, row, -row};
    if (relief->labels[index] == PLAIN || relief->depths[index] >= BP_MAX_SIDE * CELL)
        return false;
    for (size_t i = 0; i < COUNT_OF(sides); i++) /* which rules out most cells quickly */
        if (relief->depths[index + sides[i]] > relief->depths[index] &&
            relief->labels[index + sides[i]] == relief->labels[index])
            return false;
    return same_cell(deepest_near(relief, at, STRIDE), at) &&
           same_cell(deepest_near(relief, at, RIDGE_REACH), at);
}

/* The depth of a block's shallowest ridge cell, or UINT32_MAX. Its ridge cells are marked when it
 * is first asked for, since an edit needs few of them. */
static uint32_t least_ridge(const depth_relief *relief, cell block) {
    uint32_t *least = &relief->least_ridges[block.y * blocks_across(relief->width) + block.x];
    if (*least != 0)
        return *least;
    *least = UINT32_MAX;
    cell_box cells = cells_of_block(relief, block);
    for (cell at = cells.first; at.y <= cells.last.y; at.y++)
        for (at.x = cells.first.x; at.x <= cells.last.x; at.x++) {
            if (!is_ridge(relief, at))
                continue;
            *least = MIN(*least, relief->depths[index_of(relief, at)]);
            relief->is_ridge[index_of(relief, at)] = true;
        }
    return *least;
}

/* Whether one can get from a cell to another on their own layer, never stepping away from it. That
 * tells a road which joins from one which runs alongside. */
static bool leads_to(const depth_relief *relief, cell from, cell to) {
    uint8_t label = relief->labels[index_of(relief, to)];
    while (!same_cell(from, to) && relief->labels[index_of(relief, from)] == label) {
        cell way = {COMPARE(to.x, from.x), COMPARE(to.y, from.y)};
        cell across = {from.x + way.x, from.y}, down = {from.x, from.y + way.y};
        if (relief->labels[index_of(relief, (cell){across.x, down.y})] == label)
            from = (cell){across.x, down.y};
        else if (way.y == 0 || (way.x != 0 && relief->labels[index_of(relief, across)] == label))
            from = across;
        else
            from = down;
    }
    return same_cell(from, to);
}

/* Eighths of a turn, in order round it. */
static int sector_of(cell from, cell to) {
    static const int SECTOR[] = {0, 1, 3, 2, 7, 6, 4, 5};
    int dx = to.x - from.x, dy = to.y - from.y;
    return SECTOR[4 * (dy < 0) + 2 * (dx < 0) + (abs(dy) > abs(dx))];
}

/* Lowers the depth of each sector to that of the shallowest road which leads to the top from there,
 * within a box. */
static void find_roads_in(const depth_relief *relief, cell top, int reach, cell_box box,
                          uint32_t *roads) {
    for (cell at = box.first; at.y <= box.last.y; at.y++)
        for (at.x = box.first.x; at.x <= box.last.x; at.x++) {
            ptrdiff_t index = index_of(relief, at);
            if (!relief->is_ridge[index] || squared_distance(at, top) > (uint64_t)reach * reach)
                continue;
            uint32_t *road = &roads[sector_of(top, at)];
            if (relief->depths[index] < *road && leads_to(relief, at, top))
                *road = relief->depths[index];
        }
}

static void find_roads(const depth_relief *relief, cell top, int reach, uint32_t deepest_road,
                       uint32_t *roads) {
    cell_box near = square_around(relief, top, reach);
    for (int y = near.first.y / BLOCK_SIDE; y <= near.last.y / BLOCK_SIDE; y++)
        for (int x = near.first.x / BLOCK_SIDE; x <= near.last.x / BLOCK_SIDE; x++)
            if (least_ridge(relief, (cell){x, y}) < deepest_road)
                find_roads_in(relief, top, reach, cells_of_block(relief, (cell){x, y}), roads);
}

/* The depth of a road that runs through a cell, or UINT32_MAX. Such a road is over a cell
 * shallower, and comes from two sectors that are not neighbours. */
static uint32_t road_through(const depth_relief *relief, cell top) {
    uint32_t depth = relief->depths[index_of(relief, top)];
    uint32_t roads[SECTORS], deepest_road = depth - MIN(depth, CELL);
    for (int i = 0; i < SECTORS; i++)
        roads[i] = deepest_road;

    int reach = 2 * (int)(depth / CELL) + 2 * RIDGE_REACH;
    cell period = frame_period(relief->frame);
    cell laps = {period.x ? reach / period.x + 1 : 0, period.y ? reach / period.y + 1 : 0};
    for (int y = -laps.y; y <= laps.y; y++) /* A wrapped map has a copy of the top on every lap. */
        for (int x = -laps.x; x <= laps.x; x++)
            find_roads(relief, (cell){top.x + x * period.x, top.y + y * period.y}, reach,
                       deepest_road, roads);

    uint32_t through = deepest_road;
    for (int i = 0; i < SECTORS; i++)
        for (int apart = 2; apart <= SECTORS / 2; apart++)
            through = MIN(through, MAX(roads[i], roads[(i + apart) % SECTORS]));
    return through < deepest_road ? through : UINT32_MAX;
}

/* The crest at the top of a climb: its own depth, or just under that of a road which runs through.
 * In the mouth of a junction the way rises too gently to climb, so roads are sought from further
 * in. */
static uint32_t crest_of_top(depth_relief *relief, ptrdiff_t index) {
    uint32_t own = relief->depths[index];
    if (own >= BP_MAX_SIDE * CELL)
        return own;
    cell summit = cell_of(relief, index);
    for (uint32_t gone = 0; gone < 2 * own; gone += STRIDE * CELL) {
        cell deeper = deepest_near(relief, summit, STRIDE);
        if (same_cell(deeper, summit))
            break;
        summit = deeper;
    }
    summit = own_cell(relief, summit);
    if (!same_cell(summit, relief->last_summit))
        relief->last_road = road_through(relief, summit);
    relief->last_summit = summit;
    return MIN(own, relief->last_road - 1);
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

static uint32_t crest_above(depth_relief *relief, ptrdiff_t start) {
    ptrdiff_t top = start;
    while (relief->crests[top] == 0) {
        ptrdiff_t next = climb(relief, top);
        if (next == top)
            relief->crests[top] = crest_of_top(relief, top);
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
static void apply_terms(depth_relief *relief, bp_grid *grid, const bp_grid *beside_walls) {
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
            uint64_t crest = crest_above(relief, at), lack = crest - MIN(relief->depths[at], crest);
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
    relief.is_ridge = allocate_zeroed(count, 1);
    relief.least_ridges = allocate_zeroed(
        blocks_across(relief.width) * blocks_across(relief.height), sizeof(uint32_t));
    bp_grid beside_walls = *grid;
    beside_walls.ramped = NULL;
    beside_walls.penalties =
        allocate_large((size_t)grid->stride * grid->info.height, sizeof(uint16_t));
    bool ok = relief.labels && relief.depths && relief.crests && relief.is_ridge &&
              relief.least_ridges && beside_walls.penalties && blur_walls(&beside_walls, blocked);
    if (ok) {
        label_cells(&relief, grid);
        ok = measure_depths(&relief, grid);
    }
    if (ok) {
        start_crests(&relief);
        apply_terms(&relief, grid, &beside_walls);
    }
    free(beside_walls.penalties);
    free(relief.labels);
    free(relief.depths);
    free(relief.crests);
    free(relief.is_ridge);
    free(relief.least_ridges);
    return ok;
}
