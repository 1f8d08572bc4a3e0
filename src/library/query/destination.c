#include "query/destination.h"

#include "query/stops.h"

/* The first of the goals with the least cost so far, which may be too high. */
static size_t cheapest_so_far(const searcher *search, const stop *goals, size_t count,
                              uint64_t *least) {
    size_t index = count;
    *least = UNREACHED;
    for (size_t i = 0; i < count; i++) {
        uint64_t cost = UNREACHED;
        if (goals[i].footing == ON_GROUND)
            search_costs(search, goals[i].at, 1, NO_LIMIT, &cost);
        if (cost < *least) {
            *least = cost;
            index = i;
        }
    }
    return index;
}

/* One flood, taken a little further at a time until it holds a goal. Which goal looks nearest says
 * nothing, as a wall may stand before it. */
bool find_cheapest_goal(const job_query *query, cell from, const stop *goals, size_t count,
                        uint64_t limit, size_t *index) {
    searcher *search = &query->workspace->search;
    const move_rules *rules = &query->prepared->space.rules;
    uint64_t bound = limit, least;
    for (size_t i = 0; i < count; i++)
        if (goals[i].footing == ON_GROUND)
            bound = MIN(bound, estimate_cost(rules, from, goals[i].at));
    if (!search_begin(search, &query->prepared->space, &from, 1, FROM_SOURCE))
        return false;
    for (;; bound = MIN(MIN(bound + bound / 8 + TILE * rules->least_straight, least), limit)) {
        if (!search_flood(search, bound))
            return false;
        *index = cheapest_so_far(search, goals, count, &least);
        if (least <= bound || bound == limit)
            break;
    }
    *index = least <= bound ? *index : count;
    return true;
}

typedef struct {
    cell_shape shape;
    cell aim, best;
    uint64_t distance, cost; /* of the best */
} approach;

static void consider(approach *closest, cell candidate, uint64_t cost) {
    uint64_t distance = distance_rank(closest->shape, candidate, closest->aim);
    if (cost != UNREACHED &&
        (distance < closest->distance || (distance == closest->distance && cost < closest->cost)))
        *closest = (approach){closest->shape, closest->aim, candidate, distance, cost};
}

static bool consider_nearest_in_region(const job_query *query, cell from, uint64_t limit,
                                       approach *closest) {
    const region_set *regions = &query->grid->regions;
    cell_list *nearest = &query->workspace->candidates;
    if (!regions_nearest_cells(regions, region_at(regions, from), closest->aim, closest->shape,
                               UINT64_MAX, nearest))
        return false;
    for (size_t i = 0; i < nearest->count; i++) {
        uint64_t cost;
        if (!search_reach(&query->workspace->search, nearest->items[i], MIN(limit, closest->cost),
                          &cost))
            return false;
        consider(closest, nearest->items[i], cost);
    }
    return true;
}

static bool consider_all_in_range(const job_query *query, uint64_t limit, approach *closest) {
    query_workspace *workspace = query->workspace;
    cell first, last;
    if (!search_flood(&workspace->search, limit) ||
        !LIST_RESERVE(workspace->cost_rows, (size_t)query->grid->info.width))
        return false;
    search_extent(&workspace->search, &first, &last);
    for (int y = first.y; y <= last.y; y++) {
        search_costs(&workspace->search, (cell){first.x, y}, last.x - first.x + 1, limit,
                     workspace->cost_rows.items);
        for (int x = first.x; x <= last.x; x++)
            consider(closest, (cell){x, y}, workspace->cost_rows.items[x - first.x]);
    }
    return true;
}

/* The region's own nearest cells usually decide it. Only if they cost too much is there a flood. */
bool find_closest_approach(const job_query *query, cell from, cell aim, uint64_t limit,
                           cell *found) {
    approach closest = {metric_shape(query->metric, aim.y), aim, from, UINT64_MAX, UNREACHED};
    bool ok =
        search_begin(&query->workspace->search, &query->prepared->space, &from, 1, FROM_SOURCE) &&
        consider_nearest_in_region(query, from, limit, &closest) &&
        (closest.cost != UNREACHED || consider_all_in_range(query, limit, &closest));
    *found = closest.best;
    return ok;
}
