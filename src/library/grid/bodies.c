#include "grid/bodies.h"

#include "base/float_bits.h"
#include "grid/passage.h"

#include <math.h>

/* The most cells along one axis that a wall may be away and still block a cell, if it is `aside`
 * cells away along the other; or -1. Cells count from centre to centre. */
static int blocking_reach(const bp_grid *grid, int aside) {
    double room = frame_agent_room(&grid->map->frame, grid->profile->agent_radius);
    double gap = MAX(aside - 0.5, 0);
    return gap >= room ? -1 : (int)ceil(sqrt(room * room - gap * gap) + 0.5) - 1;
}

int radius_reach(const bp_grid *grid) {
    return MAX(blocking_reach(grid, 0), 0);
}

static void spread_to_row(uint16_t *row, const uint16_t *from, size_t width) {
    for (size_t x = 0; x < width; x++)
        row[x] = (uint16_t)MIN(row[x], from[x] + 1);
}

/* Gives each cell the rows from it to the nearest wall in its column, up to `most`. Here and in
 * block_row, a sweep along a wrapped axis goes round twice. */
static void measure_columns(const bp_grid *grid, uint16_t most, uint16_t *rows) {
    size_t width = grid->info.width, count = width * grid->info.height;
    bool edge_is_wall = grid_edge_walls(grid).y;
    for (size_t i = 0; i < count; i++) {
        bool is_at_edge = edge_is_wall && (i < width || i >= count - width);
        rows[i] = grid->walls[i] ? 0 : is_at_edge ? 1 : most;
    }
    int lap = grid->info.height, last = (grid->map->frame.y.wraps ? 2 * lap : lap) - 1;
    for (int y = 1; y <= last; y++)
        spread_to_row(rows + y % lap * width, rows + (y - 1) % lap * width, width);
    for (int y = last; y > 0; y--)
        spread_to_row(rows + (y - 1) % lap * width, rows + y % lap * width, width);
}

/* Each column's nearest wall blocks some cells of the row to either side. */
static void block_row(const bp_grid *grid, const uint16_t *rows, const int *reaches,
                      uint8_t *blocked) {
    int width = grid->info.width, from_edge = grid_edge_walls(grid).x ? reaches[0] : -1;
    int rightwards = from_edge, leftwards = from_edge; /* How many more cells are blocked. */
    for (int lap = 0; lap <= grid->map->frame.x.wraps; lap++) {
        for (int x = 0; x < width; x++) {
            rightwards = MAX(rightwards - 1, reaches[rows[x]]);
            blocked[x] = rightwards >= 0;
        }
        for (int x = width - 1; x >= 0; x--) {
            leftwards = MAX(leftwards - 1, reaches[rows[x]]);
            blocked[x] |= leftwards >= 0;
        }
    }
}

uint8_t *block_for_radius(const bp_grid *grid) {
    size_t width = grid->info.width, height = grid->info.height;
    int most = MIN(radius_reach(grid) + 1, UINT16_MAX);
    uint16_t *rows = allocate_large(width * height, sizeof *rows);
    int *reaches = allocate_zeroed((size_t)most + 1, sizeof *reaches);
    uint8_t *blocked = rows && reaches ? allocate_large(width * height, 1) : NULL;
    if (blocked) {
        for (int i = 0; i <= most; i++)
            reaches[i] = i < most ? blocking_reach(grid, i) : -1;
        measure_columns(grid, (uint16_t)most, rows);
        for (size_t y = 0; y < height; y++)
            block_row(grid, rows + y * width, reaches, blocked + y * width);
    }
    free(rows);
    free(reaches);
    return blocked;
}

/* ---- The square ---- */

typedef enum { PENALTIES, FRICTIONS, MARKS } cell_property;

/* A number for each cell that any square covers, which includes some off the grid. */
typedef struct {
    bp_grid *grid;
    size_t width, height;
    uint32_t *numbers;
} covered_cells;

/* Of a cell that agent_radius has blocked, and so has not been blurred. */
static uint32_t penalty_beside_wall(const bp_grid *grid, cell at) {
    int sum = grid_own_penalty(grid, map_index(grid->map, at)) + grid_zone_add(grid, at);
    return MIN(sum, MOST_PENALTY_WITH_ZONES);
}

/* The greater number is the worse, and floats that are not negative sort as their bits do. */
static uint32_t read_cell(const bp_grid *grid, cell_property property, cell at) {
    if (!grid_holds(grid, at)) {
        cell edges = grid_edge_walls(grid);
        bool is_wall = (edges.x && !grid_holds(grid, (cell){at.x, 0})) ||
                       (edges.y && !grid_holds(grid, (cell){0, at.y}));
        return property == PENALTIES && is_wall ? BLOCKED : 0;
    }
    size_t index = map_index(grid->map, at);
    if (property == MARKS)
        return grid_bars(grid, at);
    if (grid->walls[index])
        return property == PENALTIES ? BLOCKED : 0;
    if (property == PENALTIES)
        return grid_is_open(grid, at) ? grid_penalty(grid, at) : penalty_beside_wall(grid, at);

    float friction = (float)(grid_own_friction(grid, at) * grid_friction_rule(grid, at)->divisor);
    return bits_of_float(friction) & INT32_MAX;
}

static void write_cell(bp_grid *grid, cell_property property, cell at, uint32_t number) {
    if (property == MARKS) {
        grid->bars[at.y * grid->stride + at.x] = (uint16_t)number;
    } else if (property == FRICTIONS) {
        float friction = float_of_bits((int32_t)number);
        grid->frictions[map_index(grid->map, at)] =
            (float)(friction / grid_friction_rule(grid, at)->divisor);
    } else if (grid_is_open(grid, at)) {
        grid_row(grid, at.y)[at.x] = (uint16_t)number;
    }
}

/* Each number becomes the worst of the `size` that start with it and lie `stride` apart. Every pass
 * doubles how many have been joined. */
static void dilate(const covered_cells *cells, cell_property property, size_t size, size_t stride) {
    uint32_t *numbers = cells->numbers;
    for (size_t joined = 1; joined < size; joined *= 2) {
        size_t ahead = MIN(joined, size - joined) * stride;
        for (size_t i = 0; i + ahead < cells->width * cells->height; i++)
            numbers[i] = property == MARKS ? numbers[i] | numbers[i + ahead]
                                           : MAX(numbers[i], numbers[i + ahead]);
    }
}

INLINE void spread_worst(const covered_cells *cells, cell_property property) {
    bp_grid *grid = cells->grid;
    int size = grid->profile->rules.agent_size, before = (size - 1) / 2;
    for (int y = 0; y < (int)cells->height; y++)
        for (int x = 0; x < (int)cells->width; x++)
            cells->numbers[y * cells->width + x] =
                read_cell(grid, property, grid_wrap(grid, (cell){x - before, y - before}));
    dilate(cells, property, size, 1);
    dilate(cells, property, size, cells->width);
    for (cell at = {0, 0}; at.y < grid->info.height; at.y++)
        for (at.x = 0; at.x < grid->info.width; at.x++)
            write_cell(grid, property, at, cells->numbers[at.y * cells->width + at.x]);
}

bool cover_with_square(bp_grid *grid) {
    size_t more = grid->profile->rules.agent_size - 1;
    if (more == 0)
        return true;
    covered_cells cells = {grid, grid->info.width + more, grid->info.height + more};
    cells.numbers = allocate_large(cells.width * cells.height, sizeof *cells.numbers);
    if (!cells.numbers)
        return false;
    spread_worst(&cells, PENALTIES);
    if (grid->frictions)
        spread_worst(&cells, FRICTIONS);
    if (grid->bars)
        spread_worst(&cells, MARKS);
    free(cells.numbers);
    return true;
}
