#include "query/partial.h"

typedef struct {
    const map_frame *frame;
    cell_shape shape;
    cell aim, best;
    uint64_t distance, cost; /* These are of the best cell so far. */
} approach;

static uint64_t distance_of(const approach *closest, cell at) {
    cell offset = frame_offset(closest->frame, closest->aim, at);
    return distance_rank(closest->shape, offset, (cell){0, 0});
}

static void consider(approach *closest, cell candidate, uint64_t cost) {
    uint64_t distance = distance_of(closest, candidate);
    bool is_earlier = candidate.y != closest->best.y ? candidate.y < closest->best.y
                                                     : candidate.x < closest->best.x;
    if (cost == UNREACHED || (distance != closest->distance ? distance > closest->distance
                              : cost != closest->cost       ? cost > closest->cost
                                                            : !is_earlier))
        return;
    closest->best = candidate;
    closest->distance = distance;
    closest->cost = cost;
}

static bool consider_nearest_in_region(const job_query *query, cell from, uint64_t limit,
                                       approach *closest) {
    searcher *search = &query->workspace->search;
    cell_list *nearest = &query->workspace->candidates;
    region_choice cells;
    if (!search_reachable(search, query->prepared, from, EXACTLY, &cells) ||
        !regions_nearest_cells(&cells, query->frame, closest->aim, closest->shape, UINT64_MAX,
                               nearest))
        return false;
    for (size_t i = 0; i < nearest->count; i++) {
        uint64_t cost;
        if (!search_reach(search, nearest->items[i], MIN(limit, closest->cost), &cost))
            return false;
        consider(closest, nearest->items[i], cost);
    }
    return true;
}

static bool consider_all_in_range(const job_query *query, searcher *search, uint64_t limit,
                                  approach *closest) {
    query_workspace *workspace = query->workspace;
    if (!search_flood(search, limit) ||
        !LIST_RESERVE(workspace->cost_rows, (size_t)query->grid->info.width))
        return false;
    cell_box box = search_extent(search);
    cell first = box.first, last = box.last;
    for (int y = first.y; y <= last.y; y++) {
        search_costs(search, (cell){first.x, y}, last.x - first.x + 1, limit,
                     workspace->cost_rows.items);
        for (int x = first.x; x <= last.x; x++)
            consider(closest, (cell){x, y}, workspace->cost_rows.items[x - first.x]);
    }
    return true;
}

static approach approach_to(const job_query *query, cell from) {
    assert(query->goals->is_one_point);
    cell aim;
    frame_locate(query->frame, list_place(query->goals, 0).point, &aim);
    return (approach){.frame = query->frame,
                      .shape = metric_shape(query->metric, aim.y),
                      .aim = grid_wrap(query->grid, aim),
                      .best = from,
                      .distance = UINT64_MAX,
                      .cost = UNREACHED};
}

bool find_closest_in_search(const job_query *query, searcher *search, cell *found) {
    approach closest = approach_to(query, search->sources.items[0]);
    bool ok = consider_all_in_range(query, search, query->limit, &closest);
    *found = closest.best;
    return ok;
}

/* The nearest cells that can be reached usually decide it. Only if they cost too much is there a
 * flood. */
bool find_closest_approach(const job_query *query, cell from, uint64_t limit, cell *found) {
    approach closest = approach_to(query, from);
    bool ok = search_begin(&query->workspace->search, query->prepared, &from, 1, FROM_SOURCES) &&
              consider_nearest_in_region(query, from, limit, &closest) &&
              (closest.cost != UNREACHED ||
               consider_all_in_range(query, &query->workspace->search, limit, &closest));
    *found = closest.best;
    return ok;
}
