/* Between the centres of four cells, the ground is a bilinear *patch*. The slope along a line
 * changes evenly inside a patch, so it is steepest where the line enters or leaves. */
#include "lines/slopes.h"

#include "lines/trace.h"

/* Patches are numbered by their bottom right cell. A missing height is taken from the `own` cell.
 */
static void read_patch(const bp_grid *grid, cell patch, cell own, double heights[4]) {
    for (int i = 0; i < 4; i++) {
        cell at = {CLAMP(patch.x - 1 + i % 2, 0, grid->info.width - 1),
                   CLAMP(patch.y - 1 + i / 2, 0, grid->info.height - 1)};
        heights[i] = map_height(grid->map, at);
        if (isnan(heights[i]))
            heights[i] = map_height(grid->map, own);
    }
}

line_climb measure_climb(const bp_grid *grid, segment line) {
    line_climb climb = {0};
    cell_shape side = metric_cell(&grid->profile->metric, (line.from.y + line.to.y) / 2);
    bp_point way = {line.to.x - line.from.x, line.to.y - line.from.y};
    double length = segment_length((segment){{0, 0}, {way.x * side.across, way.y * side.down}});
    if (length == 0)
        return climb;
    segment shifted = {{line.from.x + 0.5, line.from.y + 0.5}, {line.to.x + 0.5, line.to.y + 0.5}};
    line_trace trace = trace_begin(shifted);
    do {
        if (!trace_is_inside(&trace))
            continue;
        double shares[] = {trace.enters / trace.ticks, trace.leaves / trace.ticks};
        bp_point middle = point_between(line.from, line.to, (shares[0] + shares[1]) / 2);
        cell own = {(int)middle.x, (int)middle.y};
        const slope_rule *rule = &grid->profile->slopes[grid_friction_rule(grid, own)->slope];
        double heights[4], slopes[2];
        read_patch(grid, trace.at, own, heights);
        double twist = heights[0] - heights[1] - heights[2] + heights[3];
        for (int i = 0; i < 2; i++) {
            bp_point at = point_between(shifted.from, shifted.to, shares[i]);
            double rise = way.x * (heights[1] - heights[0] + twist * (at.y - trace.at.y)) +
                          way.y * (heights[2] - heights[0] + twist * (at.x - trace.at.x));
            slopes[i] = isnan(rise) ? 0 : rise / length;
            climb.excess =
                MAX(climb.excess, MAX(slopes[i] - rule->highest, rule->lowest - slopes[i]));
        }
        for (int i = 0; i < 2; i++) {
            double slope = CLAMP((3 * slopes[i] + slopes[!i]) / 4, rule->lowest, rule->highest);
            double factor = MIN(slope_factor(rule, (float)slope), rule->bounds.factors.high);
            climb.time += length * (shares[1] - shares[0]) / 2 * factor;
        }
    } while (trace_next(&trace));
    return climb;
}
