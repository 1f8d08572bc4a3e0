#include "steps/line.h"
#include "map/friction.h"

#include <math.h>

typedef struct {
    cell cells[2];
    double parts[2], height;
} cut_ground;

static bool read_cut(const bp_grid *grid, cell from, cell way, int index, cut_ground *ground) {
    line_cut cut = cut_of(way, index);
    double share = (double)cut.share / piece_count(way);
    *ground =
        (cut_ground){.cells = {grid_wrap(grid, (cell){from.x + cut.near.x, from.y + cut.near.y}),
                               grid_wrap(grid, (cell){from.x + cut.far.x, from.y + cut.far.y})},
                     .parts = {1 - share, share}};
    if (grid->map->heights.items && grid_has_friction(grid))
        for (int i = 0; i < 2; i++)
            ground->height += map_height(grid->map, ground->cells[i]) * ground->parts[i];
    return grid_is_open(grid, ground->cells[0]) && grid_is_open(grid, ground->cells[1]);
}

/* A line across a wrapped edge is as long as its mirror image. */
static double line_length(const bp_grid *grid, cell from, cell to) {
    const map_frame *frame = &grid->map->frame;
    if (!grid_has_friction(grid))
        return sqrt((double)squared_distance(from, to));
    if (to.x < 0 || to.x >= frame->x.cells)
        to.x = CLAMP(2 * from.x - to.x, 0, frame->x.cells - 1);
    if (to.y < 0 || to.y >= frame->y.cells)
        to.y = CLAMP(2 * from.y - to.y, 0, frame->y.cells - 1);
    return metric_length(&grid->profile->metric, frame_point(frame, from), frame_point(frame, to));
}

static double price_line(const bp_grid *grid, cell from, cell to, bool with_penalties,
                         double *piece_costs) {
    const resolved_profile *profile = grid->profile;
    cell way = {to.x - from.x, to.y - from.y};
    int pieces = piece_count(way);
    double total = 0, length = line_length(grid, from, to);
    cut_ground ends[2];
    read_cut(grid, from, way, 0, &ends[0]);
    for (int i = 1; i <= pieces; i++, ends[0] = ends[1]) {
        if (!read_cut(grid, from, way, i, &ends[1]))
            return INFINITY;
        float slope =
            level_if_missing((float)((ends[1].height - ends[0].height) * pieces / length));
        for (int k = 0; k < 4; k++) {
            cell at = ends[k / 2].cells[k % 2];
            const slope_rule *rule = &profile->slopes[grid_friction_rule(grid, at)->slope];
            double part = ends[k / 2].parts[k % 2] / 2 / pieces;
            double weight = with_penalties ? grid_weight(grid, at) : grid_friction(grid, at);
            double cost = part > 0 ? part * length * weight * slope_factor(rule, slope) : 0;
            total += cost;
            if (piece_costs)
                piece_costs[i - 1] = (k > 0 ? piece_costs[i - 1] : 0) + cost;
        }
    }
    return isnan(total) ? INFINITY : total;
}

double line_cost(const bp_grid *grid, cell from, cell to, double *piece_costs) {
    assert(grid->profile->is_coded);
    return price_line(grid, from, to, true, piece_costs);
}

uint64_t step_time(const bp_grid *grid, double unit, cell from, cell way) {
    double real = price_line(grid, from, (cell){from.x + way.x, from.y + way.y}, false, NULL);
    int exponent;
    double digits = ldexp(frexp(fmin(real / unit, grid->profile->dearest_step), &exponent),
                          STEP_FRACTION_BITS + 1);
    return (uint64_t)ldexp(round(digits), exponent - STEP_FRACTION_BITS - 1);
}
