#include "query/matrix.h"

#include "query/stops.h"

bool matrix_prepare(const query *ask) {
    workspace *work = ask->work;
    bp_points rows = ask->job->from, columns = matrix_columns(ask->job);
    work->stops.count = 0;
    if (!stops_add(ask, rows, 0, ANY_REGION) || !stops_add(ask, columns, 0, ANY_REGION) ||
        !LIST_RESERVE(work->costs, rows.count * columns.count))
        return false;
    ask->result->table =
        (bp_table){.width = columns.count, .height = rows.count, .costs = work->costs.items};
    return true;
}

static bool are_joined(const query *ask, const stop *a, const stop *b) {
    return a->footing == ON_GROUND && stop_is_reachable(ask, a->at, b);
}

/* Reaches the farthest end and floods to its cost. That settles nearly all the others, and on a
 * large map spreads no further than the points do. Gives the cost up to which all is exact. */
static bool settle_most(const query *ask, searcher *search, const stop *source, const stop *ends,
                        size_t count, uint64_t *exact) {
    cell farthest = source->at;
    for (size_t i = 0; i < count; i++)
        if (squared_distance(source->at, ends[i].at) > squared_distance(source->at, farthest) &&
            are_joined(ask, source, &ends[i]))
            farthest = ends[i].at;
    if (!search_reach(search, farthest, ask->limit, exact))
        return false;
    *exact = MIN(*exact, ask->limit);
    return search_flood(search, *exact);
}

bool matrix_fill_line(const query *ask, size_t line, searcher *search) {
    const bp_table *table = &ask->result->table;
    const stop *rows = ask->work->stops.items, *columns = rows + table->height;
    bool by_rows = table->height <= table->width;
    const stop *source = by_rows ? &rows[line] : &columns[line], *ends = by_rows ? columns : rows;
    size_t count = by_rows ? table->width : table->height;
    uint64_t exact = 0;
    if (source->footing == ON_GROUND && !(search_begin(search, &ask->land->space, &source->at, 1,
                                                       by_rows ? FROM_SOURCE : TO_SOURCES) &&
                                          settle_most(ask, search, source, ends, count, &exact)))
        return false;
    for (size_t i = 0; i < count; i++) {
        uint64_t cost = UNREACHED;
        if (are_joined(ask, source, &ends[i])) {
            search_costs(search, ends[i].at, 1, exact, &cost);
            if (cost == UNREACHED && exact < ask->limit &&
                !search_reach(search, ends[i].at, ask->limit, &cost))
                return false;
        }
        size_t entry = by_rows ? line * table->width + i : i * table->width + line;
        ask->work->costs.items[entry] = public_cost(&ask->land->space.rules, cost);
    }
    return true;
}

bool matrix_answer(const query *ask) {
    bool ok = matrix_prepare(ask);
    for (size_t line = 0; ok && line < matrix_line_count(ask->job); line++)
        ok = matrix_fill_line(ask, line, &ask->work->search);
    return ok;
}
