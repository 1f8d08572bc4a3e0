/* Cost matrices: a search for each row or each column, whichever are fewer. */
#include "base/error.h"
#include "query/sets.h"

static bp_points matrix_columns(const bp_job *job) {
    return job->to.count > 0 ? job->to : job->from;
}

static size_t line_count(const bp_job *job) {
    return MIN(job->from.count, matrix_columns(job).count);
}

static bool check(const bp_job *job, const bp_map *map, bp_error *error) {
    (void)map;
    size_t rows = job->from.count, columns = matrix_columns(job).count;
    if (rows == 0)
        return FAIL_AT(error, "from", "a matrix needs at least one point");
    if (columns > BP_MAX_MATRIX_ENTRIES / rows)
        return FAIL(
            error,
            "%zu x %zu is past the limit of %d entries in a matrix; split it into several jobs",
            rows, columns, BP_MAX_MATRIX_ENTRIES);
    return points_check(job->from, "from", error) && points_check(job->to, "to", error);
}

static bool prepare(const job_query *query) {
    query_workspace *workspace = query->workspace;
    cell_set *places = &workspace->table;
    bp_points rows = query->job->from, columns = matrix_columns(query->job);
    set_clear(places);
    if (!set_add(query, places, workspace->lists.from, NULL) ||
        !set_add(query, places, workspace->lists.to, NULL) ||
        !LIST_RESERVE(workspace->costs, rows.count * columns.count))
        return false;
    query->result->point_statuses = places->statuses.items;
    query->result->point_count = places->statuses.count;
    query->result->table =
        (bp_table){.width = columns.count, .height = rows.count, .costs = workspace->costs.items};
    return true;
}

static bool fill_line(const job_query *query, size_t index, searcher *search) {
    size_t width = query->result->table.width, height = query->result->table.height,
           first_column = query->job->to.count > 0 ? height : 0;
    uint64_t *costs = (uint64_t *)query->workspace->costs.items;
    cost_line row = {.source = index,
                     .first = first_column,
                     .count = width,
                     .way = FROM_SOURCES,
                     .costs = costs + index * width,
                     .stride = 1};
    cost_line column = {.source = first_column + index,
                        .count = height,
                        .way = TO_SOURCES,
                        .costs = costs + index,
                        .stride = width};
    return set_measure(query, &query->workspace->table, search, height <= width ? row : column);
}

/* Until now the table has held the bits of the search's own costs, which spares a second one. */
static bool finish(const job_query *query) {
    bp_cost *costs = query->workspace->costs.items;
    for (size_t i = 0; i < query->result->table.width * query->result->table.height; i++) {
        uint64_t cost;
        memcpy(&cost, &costs[i], sizeof cost);
        costs[i] = public_cost(query->costs, cost);
    }
    return true;
}

const query_kind MATRIX_QUERY = {.check = check,
                                 .answer = prepare,
                                 .line_count = line_count,
                                 .fill_line = fill_line,
                                 .finish = finish};
