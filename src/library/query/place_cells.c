/* From a point or a shape to its cells, for every kind of job. The cells `within` a distance come
 * first. A place that has none of those has its own walkable cells, and one that has none of those
 * may snap, unless it must be seen. */
#include "query/query.h"

#include "coordinates/segment.h"
#include "grid/sight.h"
#include "map/shapes.h"

typedef struct {
    const job_query *query;
    const place_keys *keys;
    cell_set *set;
    bool has_any; /* Whether the place has a cell, even one that an earlier place has taken. */
    bool failed;
} cell_finder;

static void take_cell(cell_finder *finder, cell at) {
    uint8_t *taken = finder->set->taken;
    size_t index = map_index(finder->query->grid->map, at);
    finder->has_any = true;
    if (taken && taken[index])
        return;
    if (taken)
        taken[index] = 1;
    finder->failed |= !LIST_PUSH(finder->set->cells, at);
}

/* Takes a run of cells in one row, which may go on past a seam. */
typedef void run_handler(cell_finder *finder, cell_box run);

/* The ranges of neighbouring places overlap, so the cells that the set has are passed over at once.
 * Blocked cells count among those. */
static cell next_untaken(const cell_finder *finder, cell at, int last) {
    const bp_grid *grid = finder->query->grid;
    if (!finder->set->taken || !finder->has_any || at.x > last)
        return at;
    cell own = grid_wrap(grid, at);
    const uint8_t *row = finder->set->taken + map_index(grid->map, own);
    int count = MIN(last + 1 - at.x, grid->info.width - own.x);
    const uint8_t *untaken = memchr(row, 0, (size_t)count);
    return (cell){at.x + (untaken ? (int)(untaken - row) : count), at.y};
}

/* Takes the run's open cells that see a target, or all of them if that is NULL. */
static void take_cells_that_see(cell_finder *finder, cell_box run, const cell *target) {
    const bp_grid *grid = finder->query->grid;
    cell_set *set = finder->set;
    for (cell at = next_untaken(finder, run.first, run.last.x); at.x <= run.last.x;
         at = next_untaken(finder, (cell){at.x + 1, at.y}, run.last.x)) {
        cell own = grid_wrap(grid, at);
        set->bounds = box_around(set->bounds, (cell_box){own, own});
        if (grid_is_open(grid, own) && (!target || is_in_sight(grid, at, *target)))
            take_cell(finder, own);
        else if (set->taken && !grid_is_open(grid, own))
            set->taken[map_index(grid->map, own)] = 1;
    }
}

static void take_open_cells(cell_finder *finder, cell_box run) {
    take_cells_that_see(finder, run, NULL);
}

/* ---- Within a distance ---- */

/* The most cells along one axis that are within reach, at an offset along the other; or -1. */
static int farthest_along(cell_shape shape, uint64_t reach, bool along_x, int aside) {
    enum { FARTHEST = 1 << 30 };
    return (int)FIRST_WHERE(i, 0, FARTHEST,
                            distance_rank(shape,
                                          along_x ? (cell){(int)i, aside} : (cell){aside, (int)i},
                                          (cell){0, 0}) > reach) -
           1;
}

/* The columns or rows within a margin of some others, as far as the grid goes. Along a wrapped axis
 * they go on past the grid, but each comes once, by its nearest copy. */
static index_range widen_along(const frame_axis *axis, int first, int last, int margin) {
    if (!axis->wraps)
        return (index_range){MAX(first - margin, 0), MIN(last + margin, axis->cells - 1)};
    first -= MIN(margin, axis->cells / 2);
    return (index_range){first, MIN(last + margin, first + axis->cells - 1)};
}

/* Rows past the grid's own height are left out, and are worked out when they are needed. */
static bool measure_disc(const cell_finder *finder, int y) {
    const map_metric *metric = finder->query->metric;
    cell_shape shape = metric_shape(metric, y);
    uint64_t reach = metric_reach(metric, shape, finder->keys->within);
    cell_set *set = finder->set;
    if (set->disc.margins.count > 0 && set->disc.reach == reach &&
        set->disc.shape.across == shape.across && set->disc.shape.down == shape.down)
        return true;
    set->disc.shape = shape;
    set->disc.reach = reach;
    set->disc.rows = farthest_along(shape, reach, false, 0);
    set->disc.margins.count = 0;
    for (int aside = 0; aside <= MIN(set->disc.rows, metric->frame->y.cells); aside++)
        if (!LIST_PUSH(set->disc.margins, farthest_along(shape, reach, true, aside)))
            return false;
    return true;
}

static void take_disc(cell_finder *finder, cell_box run) {
    const map_frame *frame = finder->query->frame;
    const cell_set *set = finder->set;
    index_range rows = widen_along(&frame->y, run.first.y, run.first.y, set->disc.rows);
    for (int y = rows.first; y <= rows.last; y++) {
        size_t aside = (size_t)abs(y - run.first.y);
        int margin = aside < set->disc.margins.count
                         ? set->disc.margins.items[aside]
                         : farthest_along(set->disc.shape, set->disc.reach, true, (int)aside);
        index_range columns = widen_along(&frame->x, run.first.x, run.last.x, margin);
        cell_box row = {{columns.first, y}, {columns.last, y}};
        take_cells_that_see(finder, row, finder->keys->sight ? &run.first : NULL);
    }
}

static void take_cells_within(cell_finder *finder, cell_box run) {
    if (!measure_disc(finder, run.first.y))
        finder->failed = true;
    else if (!finder->keys->sight)
        take_disc(finder, run);
    else
        for (cell at = run.first; at.x <= run.last.x; at.x++)
            take_disc(finder, (cell_box){at, at});
}

/* ---- Snapping ---- */

/* Makes the workspace's candidates the chosen cells that tie for nearest. A point that only the
 * traveller's size blocks is on one side of every wall, and must stay there. */
static bool find_nearest(const cell_finder *finder, const region_choice *cells, cell at,
                         bool is_inside) {
    const job_query *query = finder->query;
    cell_list *nearest = &query->workspace->candidates;
    cell_shape shape = metric_shape(query->metric, at.y);
    uint64_t reach = metric_snap_reach(query->metric, shape, finder->keys->snap);
    if (is_inside && !grid_is_wall(query->grid, at))
        return nearest_visible_cells(query->grid, cells, at, reach, nearest);
    return regions_nearest_cells(cells, query->frame, at, shape, reach, nearest);
}

static bool snap_cell(cell_finder *finder, cell at, bool is_inside) {
    const job_query *query = finder->query;
    const cell *origin = finder->keys->origin;
    cell_list *nearest = &query->workspace->candidates;
    region_choice reached, all = {.regions = query->grid->regions, .region = ANY_REGION};
    finder->set->has_snapped = true;
    nearest->count = 0;
    if (origin && (!search_reachable(&query->workspace->search, query->prepared, *origin, EXACTLY,
                                     &reached) ||
                   !find_nearest(finder, &reached, at, is_inside)))
        return false;
    if (nearest->count == 0 && !find_nearest(finder, &all, at, is_inside))
        return false;
    size_t count = finder->keys->keeps_ties ? nearest->count : MIN(nearest->count, 1);
    for (size_t i = 0; i < count; i++)
        take_cell(finder, nearest->items[i]);
    return true;
}

static void snap_each_cell(cell_finder *finder, cell_box run) {
    for (cell at = run.first; at.x <= run.last.x; at.x++)
        finder->failed |= !snap_cell(finder, at, true);
}

/* ---- Points and shapes ---- */

static bp_status find_cells_of_point(cell_finder *finder, bp_point point) {
    cell at;
    bool is_inside = frame_locate(finder->query->frame, point, &at);
    if (finder->keys->within > 0)
        take_cells_within(finder, (cell_box){at, at});
    if (!finder->has_any && is_inside)
        take_open_cells(finder, (cell_box){at, at});
    if (!finder->has_any && finder->keys->snap > 0 && !finder->keys->sight)
        finder->failed |= !snap_cell(finder, at, is_inside);
    return is_inside ? BP_START_BLOCKED : BP_START_OUTSIDE;
}

typedef struct {
    cell_finder *finder;
    run_handler *handle;
    bool has_covered;
} shape_walker;

/* A cell belongs to a shape if its centre pixel does, as it does to a layer. */
static void walk_span(void *context, int y, int first, int last) {
    shape_walker *walker = context;
    const map_frame *frame = walker->finder->query->frame;
    cell_box box = frame_cells_over(frame, (cell_box){{first, y}, {last, y}});
    box.first.x += frame->x.spans[box.first.x].center < first;
    box.last.x -= frame->x.spans[box.last.x].center > last;
    for (int row = box.first.y; row <= box.last.y; row++)
        if (frame->y.spans[row].center == y && box.first.x <= box.last.x) {
            walker->has_covered = true;
            walker->handle(walker->finder, (cell_box){{box.first.x, row}, {box.last.x, row}});
        }
}

/* Returns whether the shape covers any cell. */
static bool walk_shape(cell_finder *finder, const bp_place *place, run_handler *handle) {
    const bp_edit edit = {.shape = BP_SHAPE_PLACES, .places = {place, 1}, .layer = BP_UNSET};
    shape_walker walker = {finder, handle};
    finder->failed |= !cover_shape(finder->query->grid->profile, &edit, walk_span, &walker);
    return walker.has_covered;
}

/* A shape that covers no cell's centre stands for its first corner. */
static bp_status find_cells_of_shape(cell_finder *finder, const bp_place *place) {
    if (!walk_shape(finder, place, finder->keys->within > 0 ? take_cells_within : take_open_cells))
        return find_cells_of_point(finder, bp_place_point(place));
    if (!finder->has_any && finder->keys->snap > 0 && !finder->keys->sight)
        walk_shape(finder, place, snap_each_cell);
    return BP_START_BLOCKED;
}

bool add_place_cells(const job_query *query, const bp_place *place, const place_keys *keys,
                     cell_set *set, bp_status *fault) {
    assert(place->kind != BP_PLACE_LIST);
    cell_finder finder = {query, keys, set};
    size_t first = set->cells.count;
    *fault = place->kind == BP_PLACE_SHAPE ? find_cells_of_shape(&finder, place)
                                           : find_cells_of_point(&finder, place->point);
    if (finder.has_any)
        *fault = BP_OK;
    cells_sort(&set->cells, first);
    return !finder.failed;
}
