#include "query/field.h"

#include "query/stops.h"

static bp_points sources_of(const bp_job *job) {
    return job->goals.count > 0 ? job->goals : (bp_points){&job->start, 1};
}

bool field_check(const bp_job *job, bp_error *error) {
    return points_check(sources_of(job), job->goals.count > 0 ? "goals" : "start", error);
}

/* Lists the walkable sources as the workspace's candidates, or sets the status if there are none.
 */
static bool place_sources(const job_query *query) {
    const bp_job *job = query->job;
    bp_points points = sources_of(job);
    cell_list *sources = &query->workspace->candidates;
    sources->count = 0;
    for (size_t i = 0; i < points.count; i++) {
        stop place = stop_at(query, points.items[i]);
        if (place.footing == ON_GROUND && !LIST_PUSH(*sources, place.at))
            return false;
    }
    stop first = stop_at(query, points.items[0]);
    if (sources->count == 0)
        query->result->status = stop_status(&first, job->goals.count > 0 ? AS_GOAL : AS_START);
    return true;
}

static bool has_costs(const job_query *query, cell first, cell last) {
    uint64_t *costs = query->workspace->cost_rows.items;
    for (int y = first.y; y <= last.y; y++) {
        search_costs(&query->workspace->search, (cell){first.x, y}, last.x - first.x + 1,
                     query->limit, costs);
        for (int x = 0; x <= last.x - first.x; x++)
            if (costs[x] != UNREACHED)
                return true;
    }
    return false;
}

static bp_table find_window(const job_query *query) {
    cell first, last;
    search_extent(&query->workspace->search, &first, &last);
    while (!has_costs(query, first, (cell){last.x, first.y}))
        first.y++;
    while (!has_costs(query, (cell){first.x, last.y}, last))
        last.y--;
    while (!has_costs(query, first, (cell){first.x, last.y}))
        first.x++;
    while (!has_costs(query, (cell){last.x, first.y}, last))
        last.x--;
    return (bp_table){first.x, first.y, (size_t)last.x - first.x + 1, (size_t)last.y - first.y + 1,
                      NULL,    NULL};
}

/* `rows` holds the costs above, of and below the row, from one cell left of it. */
INLINE char first_cheapest_move(const move_rules *rules, const uint16_t *here, ptrdiff_t stride,
                                uint64_t *const rows[3], size_t x) {
    uint64_t cost = rows[1][x + 1];
    if (cost == UNREACHED)
        return '.';
    UNROLL
    for (int move = 0; move < MOVE_COUNT; move++) {
        cell way = MOVES[move];
        if (rows[1 + way.y][x + 1 + way.x] +
                    step_value(rules, move, *here, here[way.y * stride + way.x]) ==
                cost &&
            corners_allow(rules, here, stride, move))
            return (char)('0' + move);
    }
    return '.';
}

INLINE void fill_row(const job_query *query, size_t y, uint64_t *const rows[3], bool by_distance) {
    const bp_table *table = &query->result->table;
    move_rules rules = query->prepared->space.rules;
    rules.by_distance = by_distance;
    size_t width = table->width;
    bp_cost *costs = query->workspace->costs.items + y * width;
    for (size_t x = 0; x < width; x++)
        costs[x] = public_cost(&rules, rows[1][x + 1]);
    if (!table->moves)
        return;
    const uint16_t *penalties = grid_row(query->grid, table->y + (int)y) + table->x;
    ptrdiff_t stride = query->grid->stride;
    char *restrict moves = query->workspace->moves.items + y * width;
    for (size_t x = 0; x < width; x++)
        moves[x] = first_cheapest_move(&rules, penalties + x, stride, rows, x);
}

static bool fill_table(const job_query *query, bool with_moves) {
    query_workspace *workspace = query->workspace;
    bp_table *table = &query->result->table;
    if (!LIST_RESERVE(workspace->cost_rows, 3 * ((size_t)query->grid->info.width + 2)))
        return false;
    *table = find_window(query);
    size_t count = table->width * table->height, stride = table->width + 2;
    if (!LIST_RESERVE(workspace->costs, count) ||
        (with_moves && !LIST_RESERVE(workspace->moves, count)))
        return false;
    table->costs = workspace->costs.items;
    table->moves = with_moves ? workspace->moves.items : NULL;
    for (size_t i = 0; i < table->height + 2; i++) {
        uint64_t *ring = workspace->cost_rows.items;
        uint64_t *const rows[] = {ring + (i + 1) % 3 * stride, ring + (i + 2) % 3 * stride,
                                  ring + i % 3 * stride};
        search_costs(&workspace->search, (cell){table->x - 1, table->y - 1 + (int)i}, (int)stride,
                     query->limit, rows[2]);
        if (i >= 2 && query->prepared->space.rules.by_distance)
            fill_row(query, i - 2, rows, true);
        else if (i >= 2)
            fill_row(query, i - 2, rows, false);
    }
    return true;
}

bool field_answer(const job_query *query) {
    searcher *search = &query->workspace->search;
    const cell_list *sources = &query->workspace->candidates;
    bool to_goals = query->job->goals.count > 0;
    if (!place_sources(query))
        return false;
    return sources->count == 0 ||
           (search_begin(search, &query->prepared->space, sources->items, sources->count,
                         to_goals ? TO_SOURCES : FROM_SOURCE) &&
            search_flood(search, query->limit) && fill_table(query, to_goals));
}
