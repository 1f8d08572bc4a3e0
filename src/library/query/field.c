#include "query/field.h"

#include "query/stops.h"

/* Lists the walkable sources as the workspace's candidates, or sets the status if there are none.
 */
static bool place_sources(const query *ask) {
    const bp_job *job = ask->job;
    bp_points points = job->goals.count > 0 ? job->goals : (bp_points){&job->start, 1};
    cell_list *sources = &ask->work->candidates;
    sources->count = 0;
    for (size_t i = 0; i < points.count; i++) {
        stop place = stop_at(ask, points.items[i]);
        if (place.footing == ON_GROUND && !LIST_PUSH(*sources, place.at))
            return false;
    }
    stop first = stop_at(ask, points.items[0]);
    if (sources->count == 0)
        ask->result->status =
            stop_status(&first, job->goals.count > 0 ? BP_GOAL_OUTSIDE : BP_START_OUTSIDE);
    return true;
}

static bool has_costs(const query *ask, cell first, cell last) {
    uint64_t *costs = ask->work->cost_rows.items;
    for (int y = first.y; y <= last.y; y++) {
        search_costs(&ask->work->search, (cell){first.x, y}, last.x - first.x + 1, ask->limit,
                     costs);
        for (int x = 0; x <= last.x - first.x; x++)
            if (costs[x] != UNREACHED)
                return true;
    }
    return false;
}

static bp_table find_window(const query *ask) {
    cell first, last;
    search_extent(&ask->work->search, &first, &last);
    while (!has_costs(ask, first, (cell){last.x, first.y}))
        first.y++;
    while (!has_costs(ask, (cell){first.x, last.y}, last))
        last.y--;
    while (!has_costs(ask, first, (cell){first.x, last.y}))
        first.x++;
    while (!has_costs(ask, (cell){last.x, first.y}, last))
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

INLINE void fill_row(const query *ask, size_t y, uint64_t *const rows[3], bool by_distance) {
    const bp_table *table = &ask->result->table;
    move_rules rules = ask->land->space.rules;
    rules.by_distance = by_distance;
    size_t width = table->width;
    bp_cost *costs = ask->work->costs.items + y * width;
    for (size_t x = 0; x < width; x++)
        costs[x] = public_cost(&rules, rows[1][x + 1]);
    if (!table->moves)
        return;
    const uint16_t *penalties = grid_row(ask->grid, table->y + (int)y) + table->x;
    ptrdiff_t stride = ask->grid->stride;
    char *restrict moves = ask->work->moves.items + y * width;
    for (size_t x = 0; x < width; x++)
        moves[x] = first_cheapest_move(&rules, penalties + x, stride, rows, x);
}

static bool fill_table(const query *ask, bool with_moves) {
    workspace *work = ask->work;
    bp_table *table = &ask->result->table;
    if (!LIST_RESERVE(work->cost_rows, 3 * ((size_t)ask->grid->info.width + 2)))
        return false;
    *table = find_window(ask);
    size_t count = table->width * table->height, stride = table->width + 2;
    if (!LIST_RESERVE(work->costs, count) || (with_moves && !LIST_RESERVE(work->moves, count)))
        return false;
    table->costs = work->costs.items;
    table->moves = with_moves ? work->moves.items : NULL;
    for (size_t i = 0; i < table->height + 2; i++) {
        uint64_t *ring = work->cost_rows.items;
        uint64_t *const rows[] = {ring + (i + 1) % 3 * stride, ring + (i + 2) % 3 * stride,
                                  ring + i % 3 * stride};
        search_costs(&work->search, (cell){table->x - 1, table->y - 1 + (int)i}, (int)stride,
                     ask->limit, rows[2]);
        if (i >= 2 && ask->land->space.rules.by_distance)
            fill_row(ask, i - 2, rows, true);
        else if (i >= 2)
            fill_row(ask, i - 2, rows, false);
    }
    return true;
}

bool field_answer(const query *ask) {
    searcher *search = &ask->work->search;
    const cell_list *sources = &ask->work->candidates;
    bool to_goals = ask->job->goals.count > 0;
    if (!place_sources(ask))
        return false;
    return sources->count == 0 ||
           (search_begin(search, &ask->land->space, sources->items, sources->count,
                         to_goals ? TO_SOURCES : FROM_SOURCE) &&
            search_flood(search, ask->limit) && fill_table(ask, to_goals));
}
