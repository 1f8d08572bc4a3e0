/* Fields: every cell's cost to the nearest goal, or from the nearest start. */
#include "query/field.h"

#include "base/error.h"
#include "base/progress.h"
#include "query/sets.h"

/* The cells of a row that are read at once, which make a whole number of tiles. */
enum { PIECE = 510 };

static bool check(const job_query *query, bp_error *error) {
    const bp_job *job = query->job;
    if (job->goals.count > 0 && job->starts.count > 0)
        return FAIL(error, "a field takes \"starts\" or \"goals\", not both");
    return true;
}

uint64_t field_search_key(const bp_job *job, const bp_map *map) {
    return isinf(job->max_cost) && map_cell_count(map) >= CELLS_WORTH_A_TEAM ? BY_A_TEAM : ALONE;
}

static void read_costs(const table_source *field, cell at, int count, uint64_t *costs) {
    uint64_t others[PIECE];
    search_costs(field->search, at, count, field->limit, costs);
    if (field->other)
        for (int done = 0; done < count; done += PIECE) {
            int length = MIN(count - done, PIECE);
            search_costs(field->other, (cell){at.x + done, at.y}, length, field->limit, others);
            for (int i = 0; i < length; i++) {
                uint64_t sum = costs[done + i] + others[i];
                costs[done + i] = sum <= field->limit ? sum : UNREACHED;
            }
        }
}

static bool has_cost_in(const table_source *field, cell first, cell last) {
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

static bp_table find_window(const table_source *field) {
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
    assert(row < result->table.height);
    const bp_table *table = &result->table;
    const table_source *source = table->source;
    const cost_model model = *source->model;
    for (size_t x = 0; x < table->width; x += PIECE) {
        uint64_t piece[PIECE];
        const uint64_t *found = piece;
        int count = (int)MIN(table->width - x, PIECE);
        if (source->matrix)
            found = source->matrix + row * table->width + x;
        else
            read_costs(source, (cell){table->x + (int)x, table->y + (int)row}, count, piece);
        for (int i = 0; i < count; i++)
            costs[x + i] = public_cost(&model, found[i]);
    }
}

static bool fill_moves(const job_query *query) {
    query_workspace *workspace = query->workspace;
    bp_table *table = &query->result->table;
    size_t width = table->width;
    if (!LIST_RESERVE(workspace->cost_rows, width) ||
        !LIST_RESERVE(workspace->moves, width * table->height))
        return false;
    for (size_t y = 0; y < table->height; y++) {
        cell first = {table->x, table->y + (int)y};
        uint64_t *costs = workspace->cost_rows.items;
        char *moves = workspace->moves.items + y * width;
        read_costs(table->source, first, (int)width, costs);
        search_moves_of_row(&workspace->search, first, (int)width, (uint8_t *)moves);
        for (size_t x = 0; x < width; x++)
            moves[x] = MOVE_LETTERS[costs[x] == UNREACHED ? NO_MOVE : (uint8_t)moves[x]];
        progress_tell((double)y, (double)table->height);
    }
    table->moves = workspace->moves.items;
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

/* From each cell, it follows the moves to a cell whose source is known, and gives that source to
 * every cell on the way. */
static bool fill_nearest(const job_query *query, const cell_set *sources, const place_list *list) {
    query_workspace *workspace = query->workspace;
    const bp_table *table = &query->result->table;
    size_t count = table->width * table->height;
    if (!LIST_RESERVE(workspace->nearest, count))
        return false;
    int32_t *nearest = workspace->nearest.items;
    for (size_t i = 0; i < count; i++)
        nearest[i] = BP_UNSET;
    for (size_t place = sources->ends.count;
         place-- > 0;) { /* Going backwards lets the first place in a cell win. */
        cell_span cells = set_place(sources, place);
        for (const cell *at = cells.items; at < cells.items + cells.count; at++)
            nearest[(at->y - table->y) * table->width + at->x - table->x] =
                (int32_t)list_index_of_distinct(list, place);
    }
    for (size_t i = 0; i < count; i++) {
        size_t known = i;
        while (nearest[known] == BP_UNSET && table->moves[known] != '.')
            known = entry_after(query, known);
        for (size_t at = i; at != known; at = entry_after(query, at))
            nearest[at] = nearest[known];
    }
    query->result->table.nearest = nearest;
    return true;
}

void field_publish(const job_query *query, table_source costs) {
    costs.model = query->costs;
    query->workspace->table_source = costs;
    query->result->table = find_window(&costs);
    query->result->table.source = &query->workspace->table_source;
}

static bool answer(const job_query *query) {
    const bp_job *job = query->job;
    searcher *search = &query->workspace->search;
    bp_result *result = query->result;
    bool to_goals = query->goals->count > 0;
    const place_list *list = to_goals ? query->goals : query->starts;

    cell_set *sources = &query->workspace->goals;
    if (!set_update(query, sources, list,
                    (place_keys){.snap = job->snap, .within = job->within, .sight = job->sight}))
        return false;
    result->misplaced = sources->misplaced.items;
    result->misplaced_count = sources->misplaced.count;
    set_judge(query, sources, to_goals);
    if (result->status != BP_OK)
        return true;

    if (!set_search(query, sources, search, to_goals ? TO_SOURCES : FROM_SOURCES) ||
        !search_flood(search, query->limit))
        return false;
    field_publish(query, (table_source){.search = search, .limit = query->limit});
    if ((job->nearest || job->report_moves) && !fill_moves(query))
        return false;
    if (job->nearest && !fill_nearest(query, sources, list))
        return false;
    if (!job->report_moves)
        result->table.moves = NULL;
    return true;
}

const query_kind FIELD_QUERY = {.check = check, .search_key = field_search_key, .answer = answer};
