/* With r the radius, ground that is dearer by D at a distance d presses on a cell with
 * D x (r + 1 - d) / (2r + 1), as the box blur would beside a straight edge. A wall presses likewise
 * with obstacle_penalty. A cell's margin is the greatest pressure on it, less the least that it can
 * find within r steps, so that the middle of a strip has none.
 *
 * Both parts are grey-scale morphology on penalties, a dilation and an erosion, and never ask for a
 * layer. So the time is the same for two layers, 255 or a ramp. Pressures are whole numbers, in
 * units of 1 / (2r + 1). */
#include "grid/margins.h"

#include "grid/distance.h"

#include <math.h>
#include <string.h>

enum { MOST_RINGS = 16, ROW_PARTS = 2 };

/* Ground counts as dearer by at most this many steps on the cell's own. That already keeps a path
 * the whole radius away, and more would only scare it off narrow bridges. */
enum { MOST_STEPS_DEARER = 10 };

typedef struct {
    bp_grid *grid; /* holds each cell's own penalty until the end */
    int width, height, radius, rings;
    int32_t *pressures;
    void *scratch[2]; /* each with room for as much */
} margin_pass;

/* The cells of a row that have a neighbour at some offset. */
typedef struct {
    cell first, neighbour;
    int count;
} row_overlap;

/* A row that wraps has a second part, whose neighbours lie across the seam. */
static row_overlap overlap_of(const margin_pass *pass, int y, int move, int stride, int part) {
    const map_frame *frame = &pass->grid->map->frame;
    cell offset = {MOVES[move].x * stride, y + MOVES[move].y * stride};
    cell other = frame_wrap(frame, offset);
    int dx = other.x - part * pass->width;
    if (other.y < 0 || other.y >= pass->height || abs(dx) >= pass->width ||
        (part > 0 && !frame->x.wraps))
        return (row_overlap){{0, 0}, {0, 0}, 0};
    return (row_overlap){{MAX(-dx, 0), y}, {MAX(dx, 0), other.y}, pass->width - abs(dx)};
}

/* Rings are a cell apart. Under a large radius the outer ones widen, which bounds the time; none
 * is wider than all before it, so there are no gaps. */
static int ring_radius(const margin_pass *pass, int ring) {
    int rings = pass->rings;
    return ring + (pass->radius - rings) * ring * ring * ring / (rings * rings * rings);
}

static int ring_width(const margin_pass *pass, int ring) {
    return ring_radius(pass, ring) - ring_radius(pass, ring - 1);
}

static void set_own_penalties(const margin_pass *pass, const uint8_t *blocked, int16_t *dearest) {
    for (int y = 0; y < pass->height; y++) {
        uint16_t *row = grid_row(pass->grid, y);
        for (size_t x = 0, at = (size_t)y * pass->width; x < (size_t)pass->width; x++, at++) {
            dearest[at] = (int16_t)grid_own_penalty(pass->grid, at);
            row[x] = blocked[at] ? BLOCKED : dearest[at];
        }
    }
}

static bool press_from_walls(const margin_pass *pass, const uint8_t *blocked) {
    uint32_t *distances = pass->scratch[1], reach = pass->radius + 1;
    double penalty = pass->grid->profile->rules.obstacle_penalty;
    label_sheet sheet = {blocked, pass->width, pass->height, frame_period(&pass->grid->map->frame),
                         .ignored = 1};
    if (!distance_transform(sheet, distances))
        return false;
    for (size_t i = 0, count = map_cell_count(pass->grid->map); i < count; i++)
        pass->pressures[i] =
            distances[i] < reach * reach ? (int32_t)(penalty * (reach - sqrt(distances[i]))) : 0;
    return true;
}

/* Squares and diamonds in turn add up to an octagon, which is near enough to a disc. */
static void dilate_row(const margin_pass *pass, int ring, int y, const int16_t *from, int16_t *to) {
    const bp_map *map = pass->grid->map;
    memcpy(to + (size_t)y * pass->width, from + (size_t)y * pass->width, pass->width * sizeof *to);
    for (int i = 0; i < ROW_PARTS * (ring % 2 ? MOVE_COUNT : FIRST_DIAGONAL); i++) {
        row_overlap part =
            overlap_of(pass, y, i / ROW_PARTS, ring_width(pass, ring), i % ROW_PARTS);
        const int16_t *restrict beside = from + map_index(map, part.neighbour);
        int16_t *restrict out = to + map_index(map, part.first);
        for (int x = 0; x < part.count; x++)
            out[x] = MAX(out[x], beside[x]);
    }
}

static void press_from_dearer_ground(const margin_pass *pass) {
    int straight = pass->grid->profile->rules.straight_cost;
    for (int ring = 1; ring <= pass->rings; ring++) {
        int16_t *dearest = pass->scratch[ring % 2];
        int weight = pass->radius + 1 - ring_radius(pass, ring);
        for (size_t y = 0, width = pass->width; y < (size_t)pass->height; y++) {
            dilate_row(pass, ring, (int)y, pass->scratch[1 - ring % 2], dearest);
            const uint16_t *own = grid_row(pass->grid, (int)y);
            int32_t *restrict pressures = pass->pressures + y * width;
            for (size_t x = 0; x < width; x++) {
                int32_t dearer_by =
                    MIN(dearest[y * width + x] - own[x], MOST_STEPS_DEARER * (straight + own[x]));
                pressures[x] = MAX(pressures[x], dearer_by * weight);
            }
        }
    }
}

/* A step costs the change of penalty that it makes. That is more than the pressure which the other
 * ground exerts, so the search keeps to the cell's own strip, and never crosses BLOCKED. */
static void erode_row(const margin_pass *pass, int ring, int y, const int32_t *from, int32_t *to) {
    const bp_grid *grid = pass->grid;
    uint16_t units = (uint16_t)(2 * pass->radius + 1);
    memcpy(to + (size_t)y * pass->width, from + (size_t)y * pass->width, pass->width * sizeof *to);
    for (int i = 0; i < ROW_PARTS * MOVE_COUNT; i++) {
        row_overlap part =
            overlap_of(pass, y, i / ROW_PARTS, ring_width(pass, ring), i % ROW_PARTS);
        const uint16_t *own = grid_row(grid, part.first.y) + part.first.x;
        const uint16_t *other = grid_row(grid, part.neighbour.y) + part.neighbour.x;
        const int32_t *restrict beside = from + map_index(grid->map, part.neighbour);
        int32_t *restrict out = to + map_index(grid->map, part.first);
        for (int x = 0; x < part.count; x++) {
            uint16_t change = (uint16_t)(MAX(own[x], other[x]) - MIN(own[x], other[x]));
            out[x] = MIN(out[x], beside[x] + change * units);
        }
    }
}

static int32_t *find_least_pressures(const margin_pass *pass) {
    int32_t *least = pass->pressures;
    for (int ring = 1; ring <= pass->rings; ring++) {
        for (int y = 0; y < pass->height; y++)
            erode_row(pass, ring, y, least, pass->scratch[ring % 2]);
        least = pass->scratch[ring % 2];
    }
    return least;
}

/* If the cells before `end`, along a row or column, cross a narrow strip between dearer ground,
 * only the pressures across that strip count. Otherwise the road further back from a river would
 * leave a margin on the middle of the bridge. */
static void keep_to_strip(const margin_pass *pass, cell end, int back, int32_t *least) {
    const bp_grid *grid = pass->grid;
    cell last = grid_after(grid, end, back), at = last;
    int width = 0;
    int32_t across = INT32_MAX;
    for (; grid_penalty(grid, at) == grid_penalty(grid, last); at = grid_after(grid, at, back)) {
        if (++width > 2 * pass->radius + 1)
            return;
        across = MIN(across, pass->pressures[map_index(grid->map, at)]);
    }
    if (!grid_holds(grid, at) || grid_penalty(grid, at) < grid_penalty(grid, last))
        return;
    for (at = last; width-- > 0; at = grid_after(grid, at, back))
        least[map_index(grid->map, at)] = MAX(least[map_index(grid->map, at)], across);
}

static void keep_to_strips(const margin_pass *pass, int32_t *least) {
    const bp_grid *grid = pass->grid;
    for (int y = 0; y < pass->height; y++) {
        const uint16_t *row = grid_row(grid, y);
        const uint16_t *above = grid_row(grid, axis_wrap(&grid->map->frame.y, y - 1));
        for (int x = 0, left = axis_wrap(&grid->map->frame.x, -1); x < pass->width; left = x++) {
            if (row[x] > row[left])
                keep_to_strip(pass, (cell){x, y}, WEST, least);
            if (row[x] > above[x])
                keep_to_strip(pass, (cell){x, y}, NORTH, least);
        }
    }
}

/* Rounded up, so that only the middle is free, however slight the difference in penalty. */
static void add_to_penalties(const margin_pass *pass, const int32_t *least) {
    int32_t units = 2 * pass->radius + 1;
    for (int y = 0; y < pass->height; y++) {
        uint16_t *row = grid_row(pass->grid, y);
        for (size_t x = 0, at = (size_t)y * pass->width; x < (size_t)pass->width; x++, at++)
            if (pass->pressures[at] > least[at] && row[x] != BLOCKED)
                row[x] += (pass->pressures[at] - least[at] + units - 1) / units;
    }
}

bool add_margins(bp_grid *grid, const uint8_t *blocked) {
    size_t count = map_cell_count(grid->map);
    int radius = grid->profile->rules.blur_radius;
    margin_pass pass = {.grid = grid,
                        .width = grid->info.width,
                        .height = grid->info.height,
                        .radius = radius,
                        .rings = MIN(radius, MOST_RINGS),
                        .pressures = allocate_large(count, sizeof(int32_t)),
                        .scratch = {allocate_large(count, sizeof(int32_t)),
                                    allocate_large(count, sizeof(int32_t))}};
    bool ok =
        pass.pressures && pass.scratch[0] && pass.scratch[1] && press_from_walls(&pass, blocked);
    if (ok) {
        set_own_penalties(&pass, blocked, pass.scratch[0]);
        press_from_dearer_ground(&pass);
        int32_t *least = find_least_pressures(&pass);
        keep_to_strips(&pass, least);
        add_to_penalties(&pass, least);
    }
    free(pass.pressures);
    free(pass.scratch[0]);
    free(pass.scratch[1]);
    return ok;
}
