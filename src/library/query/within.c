#include "query/within.h"
#include "coordinates/segment.h"

/* The most cells along one axis that are within reach, at an offset along the other; or -1. */
static int farthest_along(cell_shape shape, uint64_t reach, bool along_x, int aside) {
    int within = -1;
    for (int step = 1 << 29; step > 0; step /= 2) {
        cell offset = along_x ? (cell){within + step, aside} : (cell){aside, within + step};
        if (distance_rank(shape, offset, (cell){0, 0}) <= reach)
            within += step;
    }
    return within;
}

/* Those within a margin of some indexes, as far as the grid goes. Along a wrapped axis they go on
 * past it, but each comes once, by its nearest copy. */
static index_range widen_along(const frame_axis *axis, int first, int last, int margin) {
    if (!axis->wraps)
        return (index_range){MAX(first - margin, 0), MIN(last + margin, axis->cells - 1)};
    first -= MIN(margin, axis->cells / 2);
    return (index_range){first, MIN(last + margin, first + axis->cells - 1)};
}

bool add_cells_within(const job_query *query, cell_set *set, cell_box run, uint8_t *taken,
                      bool *has_any) {
    const bp_grid *grid = query->grid;
    cell_shape shape = metric_shape(query->metric, run.first.y);
    uint64_t reach = metric_reach(query->metric, shape, set->within);
    index_range rows = widen_along(&query->frame->y, run.first.y, run.first.y,
                                   farthest_along(shape, reach, false, 0));
    for (int y = rows.first; y <= rows.last; y++) {
        int margin = farthest_along(shape, reach, true, y - run.first.y);
        index_range columns = widen_along(&query->frame->x, run.first.x, run.last.x, margin);
        for (int x = columns.first; x <= columns.last; x++) {
            cell at = grid_wrap(grid, (cell){x, y});
            set->bounds = box_around(set->bounds, (cell_box){at, at});
            if (!grid_is_open(grid, at))
                continue;
            *has_any = true;
            if (taken && taken[map_index(grid->map, at)])
                continue;
            if (taken)
                taken[map_index(grid->map, at)] = 1;
            if (!LIST_PUSH(set->cells, at))
                return false;
        }
    }
    return true;
}
