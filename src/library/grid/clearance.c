#include "grid/clearance.h"

enum { SHORTEST_STRETCH = 8 }; /* of a path, in cells, whose walls are sought together */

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

/* The rows that may have walls within a distance of some others. */
static index_range rows_near(const bp_grid *grid, double top, double bottom, double reach) {
    int edge = walls_beyond(&grid->map->frame.y, grid_edge_walls(grid).y);
    return (index_range){(int)fmax(floor(top - reach), -edge),
                         (int)fmin(bottom + reach, grid->info.height - 1 + edge)};
}

/* Along a row, the distance falls to where the line is nearest and then rises. So of a run of
 * walls, only the two cells around that place can be the nearest. */
static double distance_to_run(segment line, int y, index_range walls) {
    int left = (int)floor(segment_x_at(line, y + 0.5) - 0.5);
    cell before = {CLAMP(left, walls.first, walls.last), y};
    cell after = {CLAMP(left + 1, walls.first, walls.last), y};
    return fmin(segment_squared_distance(line, cell_center(before)),
                segment_squared_distance(line, cell_center(after)));
}

double line_wall_distance(const bp_grid *grid, segment line, double bound) {
    index_range rows =
        rows_near(grid, MIN(line.from.y, line.to.y), MAX(line.from.y, line.to.y), sqrt(bound));
    for (int y = rows.first; y <= rows.last; y++) {
        double reach = fmin(sqrt(bound), 2 * BP_MAX_SIDE);
        double a = segment_x_at(line, y - reach), b = segment_x_at(line, y + 1 + reach);
        for (index_range walls = {0, (int)floor(MIN(a, b) - reach) - 1};
             next_walls(grid, y, (int)(MAX(a, b) + reach), &walls);)
            bound = fmin(bound, distance_to_run(line, y, walls));
    }
    return bound;
}

/* The sides of cells, and half the shorter, which a wall takes up. */
typedef struct {
    double across, down, half;
} cell_size;

static cell_size size_in_row(const bp_grid *grid, int y) {
    cell_shape shape = metric_shape(&grid->profile->metric, y);
    return shape.down == 0
               ? (cell_size){1, 1, 0.5}
               : (cell_size){shape.across, shape.down, fmin(shape.across, shape.down) / 2};
}

static double clearance_between(cell_size size, cell_box cells, int y, index_range walls) {
    double dx = MAX(MAX(walls.first - cells.last.x, cells.first.x - walls.last), 0) * size.across;
    double dy = MAX(MAX(y - cells.last.y, cells.first.y - y), 0) * size.down;
    return sqrt(dx * dx + dy * dy) - size.half;
}

/* Cells have one size along a stretch. Rows are tried from its middle outwards. */
static double clearance_beside(const bp_grid *grid, const cell *cells, size_t count, cell_size size,
                               double least) {
    cell_box box = {cells[0], cells[0]};
    for (size_t i = 1; i < count; i++)
        box = box_around(box, (cell_box){cells[i], cells[i]});
    for (int i = 0, middle = (box.first.y + box.last.y) / 2;; i++) {
        index_range rows =
            rows_near(grid, box.first.y, box.last.y, (least + size.half) / size.down);
        int y = middle + (i % 2 ? (i + 1) / 2 : -i / 2);
        int reach = (int)fmin((least + size.half) / size.across, BP_MAX_SIDE);
        if (i / 2 > MAX(middle - rows.first, rows.last - middle))
            return least;
        for (index_range walls = {0, box.first.x - reach - 1};
             y >= rows.first && y <= rows.last && next_walls(grid, y, box.last.x + reach, &walls);)
            for (size_t k = clearance_between(size, box, y, walls) < least ? 0 : count; k < count;
                 k++) {
                double clearance =
                    clearance_between(size, (cell_box){cells[k], cells[k]}, y, walls);
                least = MIN(least, clearance); /* fmin here crashes GCC 12 for aarch64 */
            }
    }
}

double path_clearance(const bp_grid *grid, const cell *cells, size_t count, double bound) {
    const map_metric *metric = &grid->profile->metric;
    double least = INFINITY; /* in cells, unless they are oblong */
    for (size_t first = 0, end; first < count; first = end) {
        cell_size size = size_in_row(grid, cells[first].y);
        double longest = first == 0 ? 1 : SHORTEST_STRETCH + least / size.down;
        bool by_rows = metric->oblong && metric_goes_by_rows(metric);
        for (end = first + 1; end < count && (double)(end - first) < longest &&
                              (!by_rows || cells[end].y == cells[first].y);)
            end++;
        least = clearance_beside(grid, cells + first, end - first, size, least);
        if (isinf(least))
            break; /* there is no wall */
    }
    return fmin(bound, metric->oblong ? least
                                      : least * metric->frame->cell_pixels *
                                            metric->frame->resolution * metric->scale);
}
