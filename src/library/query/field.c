/* Fields: every cell's cost to the nearest goal, or from the nearest start. */
#include "query/field.h"

#include "base/error.h"
#include "base/progress.h"
#include "query/places.h"
#include "query/sets.h"

enum { PIECE = 510 }; /* of a row, in whole tiles */

static bool check(const bp_job *job, const bp_map *map, bp_error *error) {
    (void)map;
    bp_job_extension more = job_extension(job);
    bool may_have_several = job->goals.count > 0 || more.starts.count > 0 || more.start.count > 0;
    if (job->nearest && !may_have_several)
        return FAIL(error, "\"nearest\" needs several places to choose among, and \"start\" is "
                           "one; use \"starts\"");
    return job->goals.count > 0 ? points_check(job->goals, "goals", error)
                                : points_check((bp_points){&job->start, 1}, "start", error);
}

uint64_t field_search_key(const bp_job *job, const bp_map *map) {
    return isinf(job->max_cost) && map_cell_count(map) >= CELLS_WORTH_A_TEAM ? BY_A_TEAM : ALONE;
}

static void read_costs(const field_costs *field, cell at, int count, uint64_t *costs) {
    uint64_t others[PIECE];
    search_costs(field->search, at, count, field->limit, costs);
    for (int done = 0; field->other && done < count; done += PIECE) {
        int length = MIN(count - done, PIECE);
        search_costs(field->other, (cell){at.x + done, at.y}, length, field->limit, others);
        for (int i = 0; i < length; i++) {
            uint64_t sum = costs[done + i] + others[i];
            costs[done + i] = sum <= field->limit ? sum : UNREACHED;
        }
    }
}

static bool has_cost_in(const field_costs *field, cell first, cell last) {
    uint64_t costs[PIECE];
    for (cell at = first; at.y <= last.y; at.y++)
        for (at.x = first.x; at.x <= last.x; at.x += PIECE) {
            int count = MIN(last.x - at.x + 1, PIECE);
            read_costs(field, at, count, costs);
            for (int i = 0; i < count; i++)
                if (costs[i] != UNREACHED)
                    return true;
        }
    return false;
}

static bp_table find_window(const field_costs *field) {
    cell_box box = search_extent(field->search);
    cell first = box.first, last = box.last;
    while (!has_cost_in(field, first, (cell){last.x, first.y}))
        first.y++;
    while (!has_cost_in(field, (cell){first.x, last.y}, last))
        last.y--;
    while (!has_cost_in(field, first, (cell){first.x, last.y}))
        first.x++;
    while (!has_cost_in(field, (cell){last.x, first.y}, last))
        last.x--;
    return (bp_table){.x = first.x,
                      .y = first.y,
                      .width = (size_t)last.x - first.x + 1,
                      .height = (size_t)last.y - first.y + 1};
}

void bp_result_row(const bp_result *result, size_t row, bp_cost *costs) {
    const bp_table *table = &result->table;
    const field_costs *field = result->rows;
    if (table->costs) {
        memcpy(costs, table->costs + row * table->width, table->width * sizeof *costs);
        return;
    }
    const cost_model model = field->search->prepared->graph.costs;
    for (int x = 0; x < (int)table->width; x += PIECE) {
        uint64_t found[PIECE];
        int count = MIN((int)table->width - x, PIECE);
        read_costs(field, (cell){table->x + x, table->y + (int)row}, count, found);
        for (int i = 0; i < count; i++)
            costs[x + i] = public_cost(&model, found[i]);
    }
}

static bool fill_table(const job_query *query, bool with_costs, bool with_moves) {
    query_workspace *workspace = query->workspace;
    bp_table *table = &query->result->table;
    size_t width = table->width, count = width * table->height;
    if (!LIST_RESERVE(workspace->costs, with_costs ? count : width) ||
        (with_moves && !LIST_RESERVE(workspace->moves, count)))
        return false;
    for (size_t y = 0; (with_costs || with_moves) && y < table->height; y++) {
        bp_cost *costs = workspace->costs.items + with_costs * y * width;
        bp_result_row(query->result, y, costs);
        progress_tell((double)y, (double)table->height);
        if (!with_moves)
            continue;
        char *moves = workspace->moves.items + y * width;
        search_moves_of_row(&workspace->search, (cell){table->x, table->y + (int)y}, (int)width,
                            (uint8_t *)moves);
        for (size_t x = 0; x < width; x++)
            moves[x] = MOVE_LETTERS[costs[x] == BP_NO_COST ? NO_MOVE : (uint8_t)moves[x]];
    }
    table->costs = with_costs ? workspace->costs.items : NULL;
    table->moves = with_moves ? workspace->moves.items : NULL;
    return !workspace->search.failed;
}

static size_t entry_after(const job_query *query, size_t entry) {
    const bp_table *table = &query->result->table;
    char letter = table->moves[entry];
    cell at = {table->x + (int)(entry % table->width), table->y + (int)(entry / table->width)};
    at = letter == MOVE_LETTERS[BY_LINK]
             ? search_next_link(&query->workspace->search, at, NULL)->to
             : grid_wrap(query->grid,
                         cell_after(at, letter <= '9' ? letter - '0' : letter - 'a' + 10));
    return (at.y - table->y) * table->width + at.x - table->x;
}

/* Each cell follows its moves to one whose source is known, and then tells all those on the way. */
static bool fill_nearest(const job_query *query, const cell_set *sources) {
    query_workspace *workspace = query->workspace;
    const bp_table *table = &query->result->table;
    size_t count = table->width * table->height;
    if (!LIST_RESERVE(workspace->nearest, count))
        return false;
    int32_t *nearest = workspace->nearest.items;
    for (size_t i = 0; i < count; i++)
        nearest[i] = BP_UNSET;
    for (size_t place = sources->ends.count; place-- > 0;) /* so the first in a cell wins */
        for (size_t i = set_first(sources, place); i < set_first(sources, place + 1); i++) {
            cell at = sources->cells.items[i];
            nearest[(at.y - table->y) * table->width + at.x - table->x] = (int32_t)place;
        }
    for (size_t i = 0; i < count; i++) {
        size_t known = i;
        while (nearest[known] == BP_UNSET && table->moves[known] != '.')
            known = entry_after(query, known);
        for (size_t at = i; at != known; at = entry_after(query, at))
            nearest[at] = nearest[known];
    }
    query->result->nearest = nearest;
    return true;
}

bool field_publish(const job_query *query, field_costs costs, bool with_moves) {
    query->workspace->field = costs;
    query->result->rows = &query->workspace->field;
    query->result->table = find_window(&costs);
    return fill_table(query, !query->job->by_rows, with_moves);
}

static bool answer(const job_query *query) {
    const bp_job *job = query->job;
    query_workspace *workspace = query->workspace;
    bp_result *result = query->result;
    cell_set *sources = &workspace->goals;
    bool to_goals = job->goals.count > 0,
         nearest = job->nearest && (to_goals || result->starts.count > 0),
         shows_moves = query->more->report_moves || (to_goals && !job->by_rows);
    sources->keeps_ties = false;
    if (!set_update(query, sources, to_goals ? query->goals : query->starts, NULL))
        return false;
    result->point_statuses = sources->statuses.items;
    result->point_count = sources->statuses.count;
    result->status = status_as(set_status(sources), to_goals ? BP_GOAL_OUTSIDE : BP_START_OUTSIDE);
    bool ok =
        result->status != BP_OK ||
        (set_search(query, sources, &workspace->search, to_goals ? TO_SOURCES : FROM_SOURCES) &&
         search_flood(&workspace->search, query->limit) &&
         field_publish(query, (field_costs){.search = &workspace->search, .limit = query->limit},
                       nearest || shows_moves) &&
         (!nearest || fill_nearest(query, sources)));
    result->table.moves = shows_moves ? result->table.moves : NULL;
    return ok;
}

const query_kind FIELD_QUERY = {.check = check, .search_key = field_search_key, .answer = answer};
