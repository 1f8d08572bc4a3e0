/* Routes: from a start, through via points, to a goal. This file settles the ends and whether there
 * can be a path, and legs.c finds it. */
#include "query/route.h"

#include "base/error.h"
#include "query/line.h"
#include "query/partial.h"
#include "query/report.h"

bool route_check(const job_query *query, bp_error *error) {
    const bp_job *job = query->job;
    if (!route_has_goal(query) && (query->via->count == 0 || job->via_order == BP_VIA_PLAIN))
        return FAIL(error, "a route needs a goal, unless it has \"via\" and \"via_order\"");
    if (job->partial == BP_PARTIAL_ROUTE && !query->is_partial) {
        if (!route_has_goal(query) || (query->goals->count == 1 && query->goals->has_shapes))
            return FAIL(error, "\"partial\" needs a \"goal\" that is a point, to get near to");
        return FAIL(error, "\"partial\" needs one \"goal\" to get near to, not \"goals\"");
    }
    if (query->via->has_shapes)
        return FAIL_AT(error, "via", "takes points, and not a line or a polygon");
    if (query->via->count > BP_MAX_VIA)
        return FAIL_AT(error, "via", "%zu points are past the limit of %d", query->via->count,
                       BP_MAX_VIA);
    cell_shape side = metric_cell(query->metric, query->grid->info.height / 2.0);
    if (job->path == BP_PATH_CURVE && job->spacing != BP_UNSET && job->spacing < side.down / 100)
        return FAIL_AT(error, "spacing", "must be at least a hundredth of a cell, which is %.3g",
                       side.down / 100);
    return true;
}

/* Routes share the search from their goal, or else the one that chooses among a list of starts. */
static uint64_t search_key(const bp_job *job, const bp_map *map) {
    bool has_one_start = job->starts.count == 0 || is_one_name(job->starts) ||
                         (job->starts.count == 1 && job->starts.items->kind == BP_PLACE_SHAPE);
    bool lists_a_point = job->goals.count == 1 && job->goals.items->kind == BP_PLACE_POINT;
    if (job->goals.count > 0 && !lists_a_point)
        return hash_places(job->goals) >> 1;
    if (!has_one_start)
        return ~hash_places(job->starts) >> 1;
    bp_point point = lists_a_point ? job->goals.items->point : job->goal;
    cell goal;
    if (job->via.count > 0 || !isfinite(point.x + point.y) ||
        !frame_locate(&map->frame, point, &goal))
        return ALONE;
    return map_index(map, goal);
}

/* ---- What is known without a search ---- */

bp_end route_end(const job_query *query, const place_list *list, size_t index, cell at) {
    bp_place place = list_place(list, index);
    cell given;
    bool is_kept = place.kind == BP_PLACE_SHAPE ||
                   (frame_locate(query->frame, place.point, &given) && same_cell(given, at));
    return (bp_end){.index = index, .moved = !is_kept, .point = frame_point(query->frame, at)};
}

static void blame_via(const job_query *query, size_t index, bp_status status) {
    query->workspace->blamed = (bp_misplaced){index, status};
    query->result->status = status;
    query->result->misplaced = &query->workspace->blamed;
    query->result->misplaced_count = 1;
}

/* A via point that is outside counts before one that is blocked. */
static void judge_vias(const job_query *query, const cell_set *vias) {
    if (query->result->status != BP_OK || vias->misplaced.count == 0)
        return;
    blame_via(query, vias->misplaced.items[0].index, BP_VIA_BLOCKED);
    for (size_t i = vias->misplaced.count; i-- > 0;)
        if (vias->misplaced.items[i].status == BP_START_OUTSIDE)
            blame_via(query, vias->misplaced.items[i].index, BP_VIA_OUTSIDE);
}

bool route_locate(const job_query *query) {
    query_workspace *workspace = query->workspace;
    cell_set *starts = &workspace->starts, *goals = &workspace->goals;
    place_keys keys = {.snap = query->job->snap};
    if (!set_update(query, starts, query->starts, keys))
        return false;
    keys.origin = origin_among(starts->cells.items, starts->cells.count);
    keys.keeps_each = true;
    if (!set_update(query, &workspace->vias, query->via, keys) ||
        !set_update(query, goals, query->goals, goal_keys(query, keys.origin)))
        return false;

    /* Even a route that fails tells where a single point has snapped to. */
    if (starts->has_snapped && query->starts->is_one_point && starts->cells.count > 0)
        query->result->start = route_end(query, query->starts, 0, starts->cells.items[0]);
    if (goals->has_snapped && query->goals->is_one_point && goals->cells.count > 0 &&
        query->job->within == 0)
        query->result->goal = route_end(query, query->goals, 0, goals->cells.items[0]);
    set_judge(query, starts, false);
    judge_vias(query, &workspace->vias);
    if (route_has_goal(query) && !query->is_partial)
        set_judge(query, goals, true);
    return true;
}

/* Makes the status BP_NO_PATH if a leg has none. What is known of reach grows with the jobs that a
 * solver has seen, so the leg to blame is always found exactly. */
static bool rule_out(const route_plan *route, certainty wanted) {
    const job_query *query = route->query;
    size_t legs = query->via->count + (route_has_goal(query) && !query->is_partial);
    for (size_t leg = 0; leg < legs; leg++) {
        cell from = leg > 0 ? route_via(route, leg - 1) : route->start;
        region_choice cells;
        bool can_end = false;
        if (!search_reachable(&query->workspace->search, query->prepared, from, wanted, &cells))
            return false;
        if (leg < query->via->count)
            can_end = choice_holds(&cells, route_via(route, leg));
        else if (!set_meets(&query->workspace->goals, &cells, &can_end))
            return false;
        if (can_end)
            continue;
        if (leg > 0 && wanted != EXACTLY)
            return rule_out(route, EXACTLY);
        query->result->status = BP_NO_PATH;
        if (leg < query->via->count)
            blame_via(query, route_via_index(route, leg), BP_NO_PATH);
        return report_reach(query, from);
    }
    return true;
}

/* ---- One start of several ---- */

/* Finds the first cell of the starts from which a target is cheapest, by a search out from them. */
static bool search_from_starts(const job_query *query, cell target, size_t *index, uint64_t *cost) {
    query_workspace *workspace = query->workspace;
    if (!set_search(query, &workspace->starts, &workspace->outward, FROM_SOURCES) ||
        !search_reach(&workspace->outward, target, query->limit, cost))
        return false;
    walk_end end = {0};
    if (*cost < UNREACHED &&
        !find_walk_end(&workspace->start_labels, &workspace->outward, target, &end))
        return false;
    *index = end.source;
    return true;
}

/* The same for the cheapest of some targets. Many routes from one list of starts share the search
 * out from it. Many from a shape each share the search to their goal, until a shape comes twice. */
static bool find_cheapest_start(const job_query *query, cell_set *targets, size_t *index,
                                uint64_t *cost) {
    searcher *search = &query->workspace->search;
    cell_set *starts = &query->workspace->starts;
    bool is_new_shape = query->starts->count == 1 && starts->uses == 0;
    starts->uses++;
    if (targets->cells.count == 1 && !is_new_shape)
        return search_from_starts(query, targets->cells.items[0], index, cost);
    return set_search(query, targets, search, TO_SOURCES) &&
           search_cheapest(search, starts->cells.items, starts->cells.count, query->limit, index,
                           cost);
}

/* For `partial`, it finds the start of the route that gets nearest to the goal. */
static bool find_nearest_start(const job_query *query, size_t *index, uint64_t *cost) {
    searcher *outward = &query->workspace->outward;
    cell nearest;
    if (!set_search(query, &query->workspace->starts, outward, FROM_SOURCES) ||
        !find_closest_in_search(query, outward, &nearest))
        return false;
    return search_from_starts(query, nearest, index, cost);
}

/* If no start is within the job's limit, it takes one that has a path if any does, from which the
 * route then fails for the right reason. */
static bool choose_start(route_plan *route) {
    const job_query *query = route->query;
    cell_set *starts = &query->workspace->starts, *targets = &query->workspace->goals;
    if (query->via->count > 0) {
        cell first_via = route_via(route, 0);
        targets = &query->workspace->table;
        set_clear(targets);
        if (!set_add_cells(targets, &first_via, 1))
            return false;
    }

    const cell *connected;
    uint64_t cost = UNREACHED;
    size_t index = 0;
    if (!set_find_connected(query, starts, targets, AS_FAR_AS_KNOWN, &connected))
        return false;
    if (connected && !find_cheapest_start(query, targets, &index, &cost))
        return false;
    bool settles_for_near = cost == UNREACHED && query->is_partial && query->via->count == 0;
    if (settles_for_near && !find_nearest_start(query, &index, &cost))
        return false;

    if (cost == UNREACHED) {
        if (connected && !set_find_connected(query, starts, targets, EXACTLY, &connected))
            return false;
        route->start = connected ? *connected : starts->cells.items[0];
        return true;
    }
    route->start = starts->cells.items[index];
    query->result->start = route_end(query, query->starts, set_owner(starts, index), route->start);
    return true;
}

static bool list_order(const route_plan *route) {
    const job_query *query = route->query;
    if (query->job->via_order == BP_VIA_PLAIN)
        return true;
    size_t *order = arena_allocate(&query->workspace->pool, query->via->count, sizeof *order);
    if (!order)
        return false;
    for (size_t i = 0; i < query->via->count; i++)
        order[i] = route_via_index(route, i);
    query->result->order = order;
    return true;
}

bool route_find(const job_query *query, const size_t *order) {
    bp_result *result = query->result;
    assert(result->status == BP_OK);
    route_plan route = {query, order, query->workspace->starts.cells.items[0]};
    if (!query->starts->is_one_point && !choose_start(&route))
        return false;
    if (!rule_out(&route, AS_FAR_AS_KNOWN))
        return false;
    if (result->status == BP_OK && !find_legs(&route))
        return false;
    if (result->status == BP_OVER_MAX_COST)
        return rule_out(&route, EXACTLY);
    return !bp_status_has_path(result->status) || list_order(&route);
}

static bool answer(const job_query *query) {
    if (!route_locate(query))
        return false;
    return query->result->status != BP_OK || route_find(query, NULL);
}

const query_kind ROUTE_QUERY = {.check = route_check, .search_key = search_key, .answer = answer};
