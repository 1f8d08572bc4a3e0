/* Making sets of cells from lists of places, and asking what they reach and what that costs. */
#ifndef QUERY_SETS_H
#define QUERY_SETS_H

#include "query/query.h"

/* How a route's goals become cells, and so those of any job that must agree with routes. */
static inline place_keys goal_keys(const job_query *query, const cell *origin) {
    return (place_keys){.snap = query->job->snap,
                        .within = query->job->within,
                        .sight = query->job->sight,
                        .keeps_ties = true,
                        .origin = origin};
}

/* Makes a set hold the cells of a list's places, unless it holds them already. */
bool set_update(const job_query *query, cell_set *set, const place_list *list, place_keys keys);

void set_clear(cell_set *set);
void set_free(cell_set *set);

/* Appends a place that is made of these cells. */
bool set_add_cells(cell_set *set, const cell *cells, size_t count);

typedef struct {
    const cell *items;
    size_t count;
} cell_span;

static inline cell_span set_place(const cell_set *set, size_t place) {
    assert(place < set->ends.count);
    size_t first = place > 0 ? set->ends.items[place - 1] : 0;
    return (cell_span){set->cells.items + first, set->ends.items[place] - first};
}

/* The origin for the goals of a path that starts at one of these cells. With several, none is
 * known. */
static inline const cell *origin_among(const cell *cells, size_t count) {
    return count == 1 ? cells : NULL;
}

/* The index in the set's list of the place that has the cell with this index. */
size_t set_owner(const cell_set *set, size_t index);

/* Gives the result a status if a set of starts or goals has no cell. It makes the job invalid if
 * the set would pass over a place that the job does not allow it to. An earlier status stays. */
void set_judge(const job_query *query, const cell_set *set, bool are_goals);

/* Finds whether the set has a cell among the chosen ones. */
bool set_meets(cell_set *set, const region_choice *cells, bool *meets);

/* Finds the first cell of `from` from which a path leads to any cell of `to`, or gives NULL. */
bool set_find_connected(const job_query *query, cell_set *from, cell_set *to, certainty wanted,
                        const cell **found);

/* Begins a search from all of a set's cells, unless that search is under way. */
bool set_search(const job_query *query, cell_set *set, searcher *search, travel way);

/* The same for the paths to the set from one cell. That search may start from the set's rim alone.
 * `indexes` then gives each source's index in the set, and otherwise is NULL. */
bool set_search_from(const job_query *query, cell_set *set, searcher *search, cell from,
                     const size_t **indexes);

/* A row or a column of a table: the costs between some cells and the first `count` places of a set.
 */
typedef struct {
    cell_span sources;
    travel way;
    const cell_set *places;
    size_t count;
    uint64_t *costs; /* Each is UNREACHED if there is no path within the job's limit. */
    size_t stride;
} cost_line;

bool measure_line(const job_query *query, searcher *search, cost_line line);

#endif
