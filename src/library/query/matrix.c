/* Cost matrices: a search for each row or each column, whichever are fewer, unless it has times. */
#include "base/error.h"
#include "query/sets.h"

enum { LINES_WORTH_ALL_THREADS = 8 };

static size_t column_count(const job_query *query) {
    return query->to->count > 0 ? query->to->count : query->from->count;
}

static size_t line_count(const job_query *query) {
    if (query->grid->info.has_times)
        return column_count(query);
    return MIN(query->from->count, column_count(query));
}

static bool check(const job_query *query, bp_error *error) {
    size_t rows = query->from->count, columns = column_count(query);
    if (rows == 0)
        return FAIL_AT(error, "from", "a matrix needs at least one point");
    if (columns > BP_MAX_MATRIX_ENTRIES / rows)
        return FAIL(
            error,
            "%zu x %zu is past the limit of %d entries in a matrix; split it into several jobs",
            rows, columns, BP_MAX_MATRIX_ENTRIES);
    return true;
}

static bool are_few(bp_places places) {
    size_t count = 0;
    for (size_t i = 0; i < places.count && count < LINES_WORTH_ALL_THREADS; i++) {
        const bp_place *place = &places.items[i];
        if (place->kind == BP_PLACE_LAYER || place->kind == BP_PLACE_MIDDLES)
            return false;
        count += place->kind == BP_PLACE_LIST ? place->list.count : 1;
    }
    return count > 0 && count < LINES_WORTH_ALL_THREADS;
}

static uint64_t search_key(const bp_job *job, const bp_map *map) {
    (void)map;
    return are_few(job->from) || are_few(job->to) ? ALONE : ON_ALL_THREADS;
}

static bool prepare(const job_query *query) {
    query_workspace *workspace = query->workspace;
    cell_set *places = &workspace->table;
    size_t width = column_count(query), height = query->from->count;
    set_clear(places);
    if (!set_add(query, places, query->from) || !set_add(query, places, query->to) ||
        !LIST_RESERVE(workspace->table_costs, width * height))
        return false;
    workspace->table_source =
        (table_source){.model = query->costs, .matrix = workspace->table_costs.items};
    query->result->misplaced = places->misplaced.items;
    query->result->misplaced_count = places->misplaced.count;
    query->result->table =
        (bp_table){.width = width, .height = height, .source = &workspace->table_source};
    if (!query->grid->info.has_times)
        return true;
    if (!LIST_RESERVE(workspace->times, width * height))
        return false;
    query->result->table.times = workspace->times.items;
    return true;
}

/* Walks the route from a place to the sources of the search that has begun. Each is UNREACHED if
 * there is none. */
static bool time_route(const job_query *query, query_workspace *own, size_t place, uint64_t *cost,
                       uint64_t *time) {
    const cell_set *places = &query->workspace->table;
    const cell *starts = places->cells.items + set_first(places, place);
    size_t count = set_first(places, place + 1) - set_first(places, place), cheapest = 0;
    if (count > 0 && !search_cheapest(&own->search, starts, count, query->limit, &cheapest, cost))
        return false;
    if (*cost == UNREACHED)
        return true;
    leg_request leg = {.limit = query->limit, .path = &own->path, .jumps = &own->path_jumps};
    own->path.count = own->path_jumps.count = 0;
    if (!LIST_PUSH(own->path, starts[cheapest]) ||
        !find_leg_to_sources(&own->legs, &own->search, &leg) ||
        !steps_open(&own->report.steps, &query->prepared->graph))
        return false;
    *time = leg_time(&leg, &own->report.steps);
    return true;
}

/* Times are those of the canonical routes, which are walked towards a search's sources. So each
 * column has a search. */
static bool fill_column_with_times(const job_query *query, size_t column, query_workspace *own) {
    const cell_set *places = &query->workspace->table;
    size_t width = query->result->table.width, height = query->result->table.height;
    size_t goal = column + (query->to->count > 0 ? height : 0);
    size_t first = set_first(places, goal), count = set_first(places, goal + 1) - first;
    if (count > 0 && !search_begin(&own->search, query->prepared, places->cells.items + first,
                                   count, TO_SOURCES))
        return false;
    for (size_t row = 0; row < height; row++) {
        uint64_t cost = UNREACHED, time = UNREACHED;
        if (count > 0 && !time_route(query, own, row, &cost, &time))
            return false;
        query->workspace->table_costs.items[row * width + column] = cost;
        query->workspace->times.items[row * width + column] = public_cost(query->costs, time);
    }
    return true;
}

static bool fill_line(const job_query *query, size_t index, query_workspace *own) {
    if (query->grid->info.has_times)
        return fill_column_with_times(query, index, own);
    size_t width = query->result->table.width, height = query->result->table.height;
    size_t first_column = query->to->count > 0 ? height : 0;
    uint64_t *costs = query->workspace->table_costs.items;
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
    return set_measure(query, &query->workspace->table, &own->search,
                       height <= width ? row : column);
}

const query_kind MATRIX_QUERY = {.check = check,
                                 .search_key = search_key,
                                 .answer = prepare,
                                 .line_count = line_count,
                                 .fill_line = fill_line};
