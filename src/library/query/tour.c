/* Tours in the best order: a table of costs between the stops, an order, and then a plain route. */
#include "base/error.h"
#include "query/ordering.h"
#include "query/route.h"

static bool check(const job_query *query, bp_error *error) {
    if (query->via->count > BP_MAX_TOUR)
        return FAIL_AT(
            error, "via",
            "%zu points are past the limit of %d in a tour of the best order; split them, "
            "or use \"via_order\": \"listed\"",
            query->via->count, BP_MAX_TOUR);
    return route_check(query, error);
}

static uint64_t search_key(const bp_job *job, const bp_map *map) {
    (void)job, (void)map;
    return BY_A_TEAM;
}

static size_t line_count(const job_query *query) {
    return query->via->count + 1;
}

/* The table's places are the via points, and then all the goals as one. */
static bool prepare(const job_query *query) {
    query_workspace *workspace = query->workspace;
    cell_set *places = &workspace->table;
    size_t count = query->via->count;
    if (!route_locate(query))
        return false;
    if (query->result->status != BP_OK)
        return true;
    set_clear(places);
    for (size_t i = 0; i < count; i++)
        if (!set_add_cells(places, &workspace->vias.cells.items[i], 1))
            return false;
    return set_add_cells(places, workspace->goals.cells.items, workspace->goals.cells.count) &&
           LIST_RESERVE(workspace->table_costs, (count + 1) * (count + 1));
}

/* The rows are the via points, and then all the starts as one. */
static bool fill_line(const job_query *query, size_t row, query_workspace *own) {
    const query_workspace *workspace = query->workspace;
    size_t count = query->via->count;
    cell_span starts = {workspace->starts.cells.items, workspace->starts.cells.count};
    return measure_line(
        query, &own->search,
        (cost_line){.sources = row < count ? set_place(&workspace->table, row) : starts,
                    .way = FROM_SOURCES,
                    .places = &workspace->table,
                    .count = count + (row < count),
                    .costs = workspace->table_costs.items + row * (count + 1),
                    .stride = 1});
}

/* Where no order has a cost, this one has a path if any has, and so shows why. A stop must come
 * before all those that it reaches and that do not reach it. */
static bool order_by_reach(const job_query *query, size_t *order) {
    const cell *stops = query->workspace->vias.cells.items;
    size_t count = query->via->count, reached[BP_MAX_TOUR];
    for (size_t i = 0; i < count; i++) {
        region_choice cells;
        if (!search_reachable(&query->workspace->search, query->prepared, stops[i], EXACTLY,
                              &cells))
            return false;
        reached[i] = 0;
        for (size_t k = 0; k < count; k++)
            reached[i] += choice_holds(&cells, stops[k]);
        size_t at = i;
        for (; at > 0 && reached[order[at - 1]] < reached[i]; at--)
            order[at] = order[at - 1];
        order[at] = i;
    }
    return true;
}

/* With no goal, or one that `partial` need not reach, it costs nothing to end. */
static bool choose_order(const job_query *query, size_t *order) {
    tour_costs tour = {query->workspace->table_costs.items, query->via->count};
    uint64_t total = UNREACHED;
    if (route_has_goal(query) && !find_best_order(tour, order, &total))
        return false;
    if (total > query->limit && (!route_has_goal(query) || query->is_partial)) {
        for (size_t i = 0; i < tour.count; i++)
            tour.costs[i * (tour.count + 1) + tour.count] = 0;
        if (!find_best_order(tour, order, &total))
            return false;
    }
    return total < UNREACHED || order_by_reach(query, order);
}

static bool finish(const job_query *query) {
    size_t *order = arena_allocate(&query->workspace->pool, query->via->count, sizeof *order);
    if (!order || (query->via->count > 0 && !choose_order(query, order)))
        return false;
    return route_find(query, order);
}

const query_kind TOUR_QUERY = {.check = check,
                               .search_key = search_key,
                               .answer = prepare,
                               .line_count = line_count,
                               .fill_line = fill_line,
                               .finish = finish};
