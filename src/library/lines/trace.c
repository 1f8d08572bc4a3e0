#include "lines/trace.h"

#include "grid/clearance.h"

bool touches_blocked_cell(const bp_grid *grid, segment line) {
    index_range rows = segment_rows(line, TOUCHING, grid->info.height);
    for (int y = rows.first; y <= rows.last; y++) {
        index_range columns = segment_columns(line, y, TOUCHING, grid->info.width);
        for (int x = columns.first; x <= columns.last; x++)
            if (!grid_is_open(grid, (cell){x, y}))
                return true;
    }
    return false;
}

bool enters_blocked_cell(const bp_grid *grid, segment line) {
    line_trace trace = trace_begin(line);
    while (grid_is_open(grid, trace.at))
        if (!trace_next(&trace))
            return false;
    return true;
}

bool keeps_clearance(const bp_grid *grid, segment line) {
    double reach = frame_agent_reach(&grid->map->frame, grid->profile->agent_radius);
    return line_wall_distance(grid, line, reach + 1) > reach;
}
