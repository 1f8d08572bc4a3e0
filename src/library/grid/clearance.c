#include "grid/clearance.h"

#include "grid/passage.h"

enum { SHORTEST_STRETCH = 4 }; /* The walls beside at least this many cells are sought together. */

enum { FEW_CELLS = 48 }; /* Looking at this many is quicker than finding their open run. */

/* Finds the first run of walls between two columns of a row, all on the grid. Walls lie between the
 * open runs, so wide ground is passed over at once. */
static bool find_walls(const bp_grid *grid, int y, int x, int last, index_range *walls) {
    const uint8_t *row = grid->walls ? grid->walls + map_index(grid->map, (cell){0, y}) : NULL;
    const region_set *regions = grid->regions;
    for (uint32_t i = regions_run_from(regions, (cell){x, y}); x <= last; i++) {
        const open_run *run = i < regions->row_starts[y + 1] ? &regions->runs.items[i] : NULL;
        int stop = run ? MIN(run->first, last + 1) : last + 1;
        if (x < stop && !row) {
            *walls = (index_range){x, stop - 1};
            return true;
        }
        const uint8_t *wall = x < stop ? memchr(row + x, 1, stop - x) : NULL;
        if (wall) {
            const uint8_t *open = memchr(wall, 0, row + stop - wall);
            *walls = (index_range){(int)(wall - row), open ? (int)(open - row) - 1 : stop - 1};
            return true;
        }
        x = run ? run->last + 1 : last + 1;
    }
    return false;
}

/* How far outside the grid a wall may lie along an axis, and be the nearest. */
static int walls_beyond(const frame_axis *axis, bool edge_is_wall) {
    return axis->wraps ? axis->cells : edge_is_wall;
}

/* Steps to the next run of walls in a row of the lattice, up to a column. Start with `last` just
 * before the first column to look at. */
static bool next_walls(const bp_grid *grid, int y, int last, index_range *walls) {
    const map_frame *frame = &grid->map->frame;
    int width = grid->info.width, beyond = walls_beyond(&frame->x, grid_edge_walls(grid).x);
    int x = MAX(walls->last + 1, -beyond);
    last = MIN(last, width - 1 + beyond);
    y = axis_wrap(&frame->y, y);
    while (x <= last) {
        cell own = {axis_wrap(&frame->x, x), y};
        if (!grid_holds(grid, own)) {
            *walls = (index_range){x, grid_holds(grid, (cell){0, y}) ? x : last};
            return true;
        }
        int shift = x - own.x;
        if (find_walls(grid, y, own.x, MIN(last - shift, width - 1), walls)) {
            *walls = (index_range){walls->first + shift, walls->last + shift};
            return true;
        }
        x = shift + width;
    }
    return false;
}

/* Each side is visited with the cell to its west or north, unless that is off the map. */
static bool visit_thin_walls(const bp_grid *grid, int y, int first, int last, wall_visitor *visit,
                             void *context) {
    int beyond = walls_beyond(&grid->map->frame.x, false);
    for (int x = MAX(first, -beyond); x <= MIN(last, grid->info.width - 1 + beyond); x++) {
        cell own = grid_wrap(grid, (cell){x, y});
        unsigned sides = grid_holds(grid, own) ? grid_bars(grid, own) >> FIRST_SIDE : 0;
        sides &= BP_SIDE_EAST | BP_SIDE_SOUTH | (x == 0 ? BP_SIDE_WEST : 0) |
                 (y == 0 ? BP_SIDE_NORTH : 0);
        for (; sides; sides &= sides - 1) {
            cell way = MOVES[__builtin_ctz(sides)];
            rectangle wall = {{x + (way.x > 0), y + (way.y > 0)},
                              {x + (way.x >= 0), y + (way.y >= 0)}};
            if (!visit(context, wall))
                return false;
        }
    }
    return true;
}

bool visit_walls(const bp_grid *grid, int y, int first, int last, wall_visitor *visit,
                 void *context) {
    int beyond = walls_beyond(&grid->map->frame.y, grid_edge_walls(grid).y);
    if (y < -beyond || y >= grid->info.height + beyond)
        return true;
    bool is_open = last - first < FEW_CELLS && grid_holds(grid, (cell){first, y}) &&
                   last < grid->info.width &&
                   grid_is_open_along(grid, (cell){first, y}, last - first + 1);
    for (index_range walls = {0, is_open ? last : first - 1}; next_walls(grid, y, last, &walls);)
        if (!visit(context, (rectangle){{walls.first, y}, {walls.last + 1, y + 1}}))
            return false;
    return !grid->profile->has_thin_walls || visit_thin_walls(grid, y, first, last, visit, context);
}

/* ---- Chains ---- */

/* A part of a chain, along which cells have one size. */
typedef struct {
    bp_points positions;
    rectangle bounds;
    cell_shape side;
    double least; /* The square of the least distance so far. */
} chain_part;

static bp_point scaled(bp_point position, cell_shape side) {
    return (bp_point){position.x * side.across, position.y * side.down};
}

static bool may_be_nearer(const chain_part *part, rectangle bounds, rectangle wall) {
    bp_point gap = scaled(rectangle_gap(bounds, wall), part->side);
    return gap.x * gap.x + gap.y * gap.y < part->least;
}

static bool measure_to_wall(void *context, rectangle wall) {
    chain_part *part = context;
    if (!may_be_nearer(part, part->bounds, wall))
        return true;
    const bp_point *positions = part->positions.items;
    rectangle true_wall = {scaled(wall.low, part->side), scaled(wall.high, part->side)};
    for (size_t i = part->positions.count > 1; i < part->positions.count; i++) {
        segment piece = {positions[i - (i > 0)], positions[i]};
        if (!may_be_nearer(part, segment_bounds(piece), wall))
            continue;
        segment true_piece = {scaled(piece.from, part->side), scaled(piece.to, part->side)};
        double distance = segment_squared_gap(true_piece, true_wall);
        part->least = MIN(part->least, distance);
    }
    return true;
}

/* Rows are tried from the part's middle outwards, so that the reach soon shrinks. */
static void measure_part(const bp_grid *grid, chain_part *part) {
    rectangle bounds = part->bounds;
    int middle = (int)((bounds.low.y + bounds.high.y) / 2), rows = 0, columns = 0;
    double assumed = -1;
    for (int aside = 0; aside <= 2 * grid->info.height + 1; aside++) {
        if (part->least != assumed) {
            assumed = part->least;
            double down = (bounds.high.y - bounds.low.y) / 2 + sqrt(assumed) / part->side.down;
            rows = (int)MIN(down + 1, 4 * BP_MAX_SIDE);
            columns = (int)MIN(sqrt(assumed) / part->side.across + 1, BP_MAX_SIDE);
        }
        if (aside > rows)
            return;
        for (int y = middle - aside; y <= middle + aside; y += MAX(2 * aside, 1))
            visit_walls(grid, y, (int)bounds.low.x - columns, (int)bounds.high.x + columns,
                        measure_to_wall, part);
    }
}

double chain_clearance(const bp_grid *grid, bp_points chain, double bound) {
    const map_metric *metric = &grid->profile->metric;
    bool by_rows = metric->oblong && metric_goes_by_rows(metric);
    chain_part part = {.least = bound * bound};
    assert(chain.count > 0);
    for (size_t first = 0, last = 0; last < chain.count; first = last++) {
        const bp_point *start = &chain.items[first];
        part.side = metric_cell(metric, start->y);
        part.bounds = segment_bounds((segment){*start, chain.items[last]});
        double longest = SHORTEST_STRETCH + sqrt(part.least) / part.side.down;
        while (last > 0 && last + 1 < chain.count && (double)(last - first) < longest &&
               (!by_rows || (int)chain.items[last].y == (int)start->y)) {
            last++;
            part.bounds = rectangle_with(part.bounds, chain.items[last]);
        }
        part.positions = (bp_points){start, last - first + 1};
        measure_part(grid, &part);
        if (isinf(part.least))
            break; /* The map has no wall. */
    }
    return MIN(sqrt(part.least), bound);
}
