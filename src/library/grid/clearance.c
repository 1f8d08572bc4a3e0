#include "grid/clearance.h"

#include "grid/distance.h"

#include <string.h>

static bool has_edge_walls(const bp_grid *grid) {
    return grid->profile->rules.map_edge == BP_EDGE_WALL;
}

static void count_edge_walls(uint32_t *distances, uint32_t width, uint32_t height) {
    for (uint32_t y = 0; y < height; y++, distances += width)
        for (uint32_t x = 0; x < width; x++) {
            uint32_t to_edge = MIN(MIN(x + 1, width - x), MIN(y + 1, height - y));
            distances[x] = MIN(distances[x], to_edge * to_edge);
        }
}

uint32_t *grid_wall_distances(const bp_grid *grid) {
    int width = grid->info.width, height = grid->info.height;
    uint32_t *distances = allocate_large(map_cell_count(grid->map), sizeof *distances);
    if (!distances || !distance_transform(grid->walls, 1, width, height, distances)) {
        free(distances);
        return NULL;
    }
    if (has_edge_walls(grid))
        count_edge_walls(distances, width, height);
    return distances;
}

/* Along a row, the distance falls to where the line is nearest and then rises. So of a run of
 * walls, only the two cells around that place can be the nearest. */
static double distance_to_run(segment line, int y, int first, int last) {
    int left = (int)floor(segment_x_at(line, y + 0.5) - 0.5);
    return fmin(
        segment_squared_distance(line, cell_center((cell){CLAMP(left, first, last), y})),
        segment_squared_distance(line, cell_center((cell){CLAMP(left + 1, first, last), y})));
}

static double distance_to_row(const bp_grid *grid, segment line, int y, double least) {
    const uint8_t *row = grid->walls + map_index(grid->map, (cell){0, y});
    index_range columns = segment_columns(line, y, sqrt(least), grid->info.width);
    const uint8_t *end = row + columns.last + 1;
    for (const uint8_t *at = row + columns.first; at < end && (at = memchr(at, 1, end - at));) {
        const uint8_t *open = memchr(at, 0, end - at), *stop = open ? open : end;
        least = fmin(least, distance_to_run(line, y, (int)(at - row), (int)(stop - row - 1)));
        at = stop;
    }
    return least;
}

static double distance_to_edge_walls(const bp_grid *grid, segment line, double least) {
    int width = grid->info.width, height = grid->info.height;
    least = fmin(least, distance_to_run(line, -1, 0, width - 1));
    least = fmin(least, distance_to_run(line, height, 0, width - 1));
    segment turned = {{line.from.y, line.from.x}, {line.to.y, line.to.x}};
    least = fmin(least, distance_to_run(turned, -1, 0, height - 1));
    return fmin(least, distance_to_run(turned, width, 0, height - 1));
}

double line_wall_distance(const bp_grid *grid, segment line, double bound) {
    double least = has_edge_walls(grid) ? distance_to_edge_walls(grid, line, bound) : bound;
    index_range rows = segment_rows(line, sqrt(least), grid->info.height);
    for (int y = rows.first; y <= rows.last; y++)
        least = distance_to_row(grid, line, y, least);
    return least;
}
