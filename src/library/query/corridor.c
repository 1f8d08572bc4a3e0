/* Corridors: for each cell, the cost from the starts plus the cost to the goals. */
#include "base/error.h"
#include "query/field.h"
#include "query/places.h"
#include "query/sets.h"

static bool check(const bp_job *job, const bp_map *map, bp_error *error) {
    (void)map;
    bp_job_extension more = job_extension(job);
    return points_check((bp_points){&job->start, 1}, "start", error) &&
           (job->goals.count > 0 ? points_check(job->goals, "goals", error)
                                 : points_check((bp_points){&job->goal, 1}, "goal", error)) &&
           (!more.has_slack || more.slack >= 0 || FAIL_AT(error, "slack", "must be 0 or more"));
}

/* Makes the status BP_NO_PATH if there is none. */
static bool rule_out(const job_query *query, certainty wanted) {
    const cell *connected;
    if (!set_find_connected(query, &query->workspace->starts, &query->workspace->goals, wanted,
                            &connected))
        return false;
    query->result->status = connected ? query->result->status : BP_NO_PATH;
    return true;
}

static bool prepare(const job_query *query) {
    cell_set *starts = &query->workspace->starts, *goals = &query->workspace->goals;
    bp_status *status = &query->result->status;
    goals->keeps_ties = true;
    if (!set_update(query, starts, query->starts, NULL) ||
        !set_update(query, goals, query->goals,
                    starts->cells.count == 1 ? starts->cells.items : NULL))
        return false;
    *status = set_status(starts) != BP_OK ? set_status(starts)
                                          : status_as(set_status(goals), BP_GOAL_OUTSIDE);
    return *status != BP_OK || rule_out(query, AS_FAR_AS_KNOWN);
}

static size_t line_count(const bp_job *job) {
    (void)job;
    return 2;
}

/* The hair keeps a decimal such as 0.4, which no double holds, inclusive. */
static uint64_t limit_for(const job_query *query, uint64_t least) {
    double most =
        query->more->has_slack ? (double)least * (1 + query->more->slack) * (1 + 1e-14) : INFINITY;
    return most < (double)query->limit ? MAX((uint64_t)most, least) : query->limit;
}

/* The two floods run in the job's own searchers, whichever threads take them. */
static bool fill_line(const job_query *query, size_t line, searcher *unused) {
    (void)unused;
    query_workspace *workspace = query->workspace;
    searcher *search = line ? &workspace->outward : &workspace->search;
    const cell_list *ends = line ? &workspace->goals.cells : &workspace->starts.cells;
    uint64_t least = 0;
    size_t index;
    return set_search(query, line ? &workspace->starts : &workspace->goals, search,
                      line ? FROM_SOURCES : TO_SOURCES) &&
           (!query->more->has_slack ||
            search_cheapest(search, ends->items, ends->count, query->limit, &index, &least)) &&
           search_flood(search, limit_for(query, least));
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
    return field_publish(
        query, (field_costs){&workspace->search, &workspace->outward, limit_for(query, least)},
        false);
}

const query_kind CORRIDOR_QUERY = {.check = check,
                                   .search_key = field_search_key,
                                   .answer = prepare,
                                   .line_count = line_count,
                                   .fill_line = fill_line,
                                   .finish = finish};
