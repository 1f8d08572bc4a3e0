/* Corridors: for each cell, the cost from the starts plus the cost to the goals. */
#include "base/error.h"
#include "query/field.h"
#include "query/report.h"
#include "query/route.h"

static bool check(const job_query *query, bp_error *error) {
    if (query->goals->count == 0)
        return FAIL(error, "a corridor needs a goal");
    return true;
}

/* Makes the status BP_NO_PATH if no path leads from the starts to the goals. */
static bool rule_out(const job_query *query, certainty wanted) {
    const cell *connected;
    if (!set_find_connected(query, &query->workspace->starts, &query->workspace->goals, wanted,
                            &connected))
        return false;
    if (connected)
        return true;
    query->result->status = BP_NO_PATH;
    return report_reach(query, query->workspace->starts.cells.items[0]);
}

/* A corridor has the ends of a route, but does not tell where they have snapped to. */
static bool prepare(const job_query *query) {
    if (!route_locate(query))
        return false;
    query->result->start = query->result->goal = (bp_end){0};
    return query->result->status != BP_OK || rule_out(query, AS_FAR_AS_KNOWN);
}

static size_t line_count(const job_query *query) {
    (void)query;
    return 2;
}

/* A hair is added, so that a slack such as 0.4, which no double holds exactly, still includes a
 * cell that lies just at the limit. */
static uint64_t limit_for(const job_query *query, uint64_t least) {
    if (isinf(query->job->slack))
        return query->limit;
    double most = (double)least * (1 + query->job->slack) * (1 + 1e-14);
    return most < (double)query->limit ? MAX((uint64_t)most, least) : query->limit;
}

/* The two floods run in the job's own searchers, whichever threads take them. */
static bool fill_line(const job_query *query, size_t line, query_workspace *unused) {
    (void)unused;
    query_workspace *workspace = query->workspace;
    bool is_outward = line == 1;
    searcher *search = is_outward ? &workspace->outward : &workspace->search;
    cell_set *sources = is_outward ? &workspace->starts : &workspace->goals;
    const cell_list *ends = is_outward ? &workspace->goals.cells : &workspace->starts.cells;
    if (!set_search(query, sources, search, is_outward ? FROM_SOURCES : TO_SOURCES))
        return false;

    uint64_t least = 0;
    size_t index;
    if (isfinite(query->job->slack) &&
        !search_cheapest(search, ends->items, ends->count, query->limit, &index, &least))
        return false;
    return search_flood(search, limit_for(query, least));
}

static bool finish(const job_query *query) {
    query_workspace *workspace = query->workspace;
    uint64_t least;
    size_t index;
    if (!search_cheapest(&workspace->search, workspace->starts.cells.items,
                         workspace->starts.cells.count, query->limit, &index, &least))
        return false;
    if (least == UNREACHED) {
        query->result->status = BP_OVER_MAX_COST;
        return rule_out(query, EXACTLY);
    }
    query->result->cost = public_cost(query->costs, least);
    field_publish(query, (table_source){.search = &workspace->search,
                                        .other = &workspace->outward,
                                        .limit = limit_for(query, least)});
    return true;
}

const query_kind CORRIDOR_QUERY = {.check = check,
                                   .search_key = field_search_key,
                                   .answer = prepare,
                                   .line_count = line_count,
                                   .fill_line = fill_line,
                                   .finish = finish};
