/* Cost matrices. Each entry is the cost of the route from a row's place to a column's. There is a
 * search for each row or for each column, whichever are fewer. */
#include "base/error.h"
#include "query/sets.h"

enum { LINES_WORTH_ALL_THREADS = 8 };

static const place_list *columns_of(const job_query *query) {
    return query->to->count > 0 ? query->to : query->from;
}

/* Times are those of the canonical routes, which are walked towards a search's sources. */
static bool goes_by_columns(const job_query *query) {
    return query->grid->info.has_times || query->from->count > columns_of(query)->count;
}

static size_t line_count(const job_query *query) {
    return goes_by_columns(query) ? columns_of(query)->count : query->from->count;
}

static bool check(const job_query *query, bp_error *error) {
    size_t rows = query->from->count, columns = columns_of(query)->count;
    if (rows == 0)
        return FAIL(error, "a matrix needs \"from\"");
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

static place_keys column_keys(const job_query *query, const cell *origin) {
    place_keys keys = goal_keys(query, origin);
    keys.keeps_each = true;
    return keys;
}

/* The places of `to` are counted after those of `from`. */
static bool list_misplaced(const job_query *query) {
    const cell_set *rows = &query->workspace->starts, *columns = &query->workspace->goals;
    size_t of_rows = rows->misplaced.count,
           count = of_rows + (query->to->count > 0 ? columns->misplaced.count : 0);
    bp_misplaced *all = arena_allocate(&query->workspace->pool, count, sizeof *all);
    if (!all)
        return false;
    for (size_t i = 0; i < count; i++) {
        all[i] = i < of_rows ? rows->misplaced.items[i] : columns->misplaced.items[i - of_rows];
        all[i].index += i < of_rows ? 0 : query->from->count;
    }
    query->result->misplaced = all;
    query->result->misplaced_count = count;
    return true;
}

static bool prepare(const job_query *query) {
    query_workspace *workspace = query->workspace;
    size_t width = columns_of(query)->count, height = query->from->count;
    bool has_times = query->grid->info.has_times;
    place_keys row_keys = {.snap = query->job->snap, .keeps_each = true};
    if (!set_update(query, &workspace->starts, query->from, row_keys) ||
        !set_update(query, &workspace->goals, columns_of(query), column_keys(query, NULL)) ||
        !list_misplaced(query) || !LIST_RESERVE(workspace->table_costs, width * height) ||
        (has_times && !LIST_RESERVE(workspace->times, width * height)))
        return false;
    workspace->table_source =
        (table_source){.model = query->costs, .matrix = workspace->table_costs.items};
    query->result->table = (bp_table){.width = width,
                                      .height = height,
                                      .times = has_times ? workspace->times.items : NULL,
                                      .source = &workspace->table_source};
    return true;
}

/* In these three, `own` is the job's query with the workspace of the thread that fills the line.
 * Where a column snaps to depends on what its row can reach, so that is worked out there. */
static bool fill_row(const job_query *query, const job_query *own, size_t row) {
    size_t width = query->result->table.width;
    cost_line line = {.sources = set_place(&query->workspace->starts, row),
                      .way = FROM_SOURCES,
                      .places = &query->workspace->goals,
                      .count = width,
                      .costs = query->workspace->table_costs.items + row * width,
                      .stride = 1};
    const cell *origin = origin_among(line.sources.items, line.sources.count);
    if (line.places->has_snapped && origin) {
        line.places = &own->workspace->vias;
        if (!set_update(own, &own->workspace->vias, columns_of(query), column_keys(query, origin)))
            return false;
    }
    return measure_line(query, &own->workspace->search, line);
}

/* Finds the route from some cells to others, and walks it if its time is wanted. */
static bool measure_route(const job_query *own, cell_span starts, cell_span goals, uint64_t *cost,
                          uint64_t *time) {
    query_workspace *workspace = own->workspace;
    size_t cheapest;
    if (starts.count == 0 || goals.count == 0)
        return true;
    if (!search_begin(&workspace->search, own->prepared, goals.items, goals.count, TO_SOURCES) ||
        !search_cheapest(&workspace->search, starts.items, starts.count, own->limit, &cheapest,
                         cost))
        return false;
    if (*cost == UNREACHED || !own->grid->info.has_times)
        return true;
    leg_request leg = {
        .limit = own->limit, .path = &workspace->path, .jumps = &workspace->path_jumps};
    workspace->path.count = workspace->path_jumps.count = 0;
    if (!LIST_PUSH(workspace->path, starts.items[cheapest]) ||
        !find_leg_to_sources(&workspace->legs, &workspace->search, &leg) ||
        !steps_open(&workspace->report.steps, &own->prepared->graph))
        return false;
    *time = leg_time(&leg, &workspace->report.steps);
    return true;
}

static bool fill_column(const job_query *query, const job_query *own, size_t column) {
    const cell_set *rows = &query->workspace->starts;
    size_t width = query->result->table.width, height = query->result->table.height;
    uint64_t *costs = query->workspace->table_costs.items + column;
    bp_place place = list_place(columns_of(query), column);
    cell_set *goals = &own->workspace->table;
    for (size_t row = 0; row < height; row++) {
        cell_span starts = set_place(rows, row);
        place_keys keys = column_keys(query, origin_among(starts.items, starts.count));
        bp_status fault;
        if (row == 0 || goals->has_snapped) {
            set_clear(goals);
            if (!add_place_cells(own, &place, &keys, goals, &fault))
                return false;
        }
        cell_span ends = {goals->cells.items, goals->cells.count};
        if (!goals->has_snapped && !query->grid->info.has_times)
            return measure_line(query, &own->workspace->search,
                                (cost_line){ends, TO_SOURCES, rows, height, costs, width});
        uint64_t time = UNREACHED;
        costs[row * width] = UNREACHED;
        if (!measure_route(own, starts, ends, &costs[row * width], &time))
            return false;
        if (query->grid->info.has_times)
            query->workspace->times.items[row * width + column] = public_cost(query->costs, time);
    }
    return true;
}

static bool fill_line(const job_query *query, size_t index, query_workspace *workspace) {
    job_query own = *query;
    own.workspace = workspace;
    return goes_by_columns(query) ? fill_column(query, &own, index) : fill_row(query, &own, index);
}

const query_kind MATRIX_QUERY = {.check = check,
                                 .search_key = search_key,
                                 .answer = prepare,
                                 .line_count = line_count,
                                 .fill_line = fill_line};
