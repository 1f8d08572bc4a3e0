#include "grid/junctions.h"

#include "base/memory.h"

enum {
    STRIDE = 2, /* The way into a junction is followed this many cells at a time. */
    BLOCK_SIDE = 8,
    SECTORS = 8
};

static ptrdiff_t blocks_across(ptrdiff_t cells) {
    return (cells - 1) / BLOCK_SIDE + 1;
}

bool junctions_open(junction_finder *finder, const depth_relief *relief) {
    size_t blocks = blocks_across(relief->width) * blocks_across(relief->height);
    *finder = (junction_finder){.relief = relief};
    finder->is_ridge = allocate_zeroed(relief->width * relief->height, 1);
    finder->least_ridges = allocate_zeroed(blocks, sizeof *finder->least_ridges);
    return finder->is_ridge && finder->least_ridges;
}

void junctions_free(junction_finder *finder) {
    free(finder->is_ridge);
    free(finder->least_ridges);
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
static uint32_t least_ridge(const junction_finder *finder, cell block) {
    const depth_relief *relief = finder->relief;
    uint32_t *least = &finder->least_ridges[block.y * blocks_across(relief->width) + block.x];
    if (*least != 0)
        return *least;
    *least = UINT32_MAX;
    cell_box cells = cells_of_block(relief, block);
    for (cell at = cells.first; at.y <= cells.last.y; at.y++)
        for (at.x = cells.first.x; at.x <= cells.last.x; at.x++) {
            if (!is_ridge(relief, at))
                continue;
            *least = MIN(*least, relief->depths[index_of(relief, at)]);
            finder->is_ridge[index_of(relief, at)] = true;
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
static void find_roads_in(const junction_finder *finder, cell top, int reach, cell_box box,
                          uint32_t *roads) {
    const depth_relief *relief = finder->relief;
    for (cell at = box.first; at.y <= box.last.y; at.y++)
        for (at.x = box.first.x; at.x <= box.last.x; at.x++) {
            ptrdiff_t index = index_of(relief, at);
            if (!finder->is_ridge[index] || squared_distance(at, top) > (uint64_t)reach * reach)
                continue;
            uint32_t *road = &roads[sector_of(top, at)];
            if (relief->depths[index] < *road && leads_to(relief, at, top))
                *road = relief->depths[index];
        }
}

static void find_roads(const junction_finder *finder, cell top, int reach, uint32_t deepest_road,
                       uint32_t *roads) {
    const depth_relief *relief = finder->relief;
    cell_box near = square_around(relief, top, reach);
    for (int y = near.first.y / BLOCK_SIDE; y <= near.last.y / BLOCK_SIDE; y++)
        for (int x = near.first.x / BLOCK_SIDE; x <= near.last.x / BLOCK_SIDE; x++)
            if (least_ridge(finder, (cell){x, y}) < deepest_road)
                find_roads_in(finder, top, reach, cells_of_block(relief, (cell){x, y}), roads);
}

/* The depth of a road that runs through a cell, or UINT32_MAX. Such a road is over a cell
 * shallower, and comes from two sectors that are not neighbours. */
static uint32_t road_through(const junction_finder *finder, cell top) {
    const depth_relief *relief = finder->relief;
    uint32_t depth = relief->depths[index_of(relief, top)];
    uint32_t roads[SECTORS], deepest_road = depth - MIN(depth, CELL);
    for (int i = 0; i < SECTORS; i++)
        roads[i] = deepest_road;

    int reach = 2 * (int)(depth / CELL) + 2 * RIDGE_REACH;
    cell period = frame_period(relief->frame);
    cell laps = {period.x ? reach / period.x + 1 : 0, period.y ? reach / period.y + 1 : 0};
    for (int y = -laps.y; y <= laps.y; y++) /* A wrapped map has a copy of the top on every lap. */
        for (int x = -laps.x; x <= laps.x; x++)
            find_roads(finder, (cell){top.x + x * period.x, top.y + y * period.y}, reach,
                       deepest_road, roads);

    uint32_t through = deepest_road;
    for (int i = 0; i < SECTORS; i++)
        for (int apart = 2; apart <= SECTORS / 2; apart++)
            through = MIN(through, MAX(roads[i], roads[(i + apart) % SECTORS]));
    return through < deepest_road ? through : UINT32_MAX;
}

/* In the mouth of a junction the way rises too gently to climb, so roads are sought further in. */
uint32_t crest_of_top(junction_finder *finder, ptrdiff_t index) {
    const depth_relief *relief = finder->relief;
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
    if (!same_cell(summit, finder->last_summit))
        finder->last_road = road_through(finder, summit);
    finder->last_summit = summit;
    return MIN(own, finder->last_road - 1);
}
