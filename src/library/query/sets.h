/* Sets of places as cells, at any of which a search may start or end. `origin` is as in stops.h. */
#ifndef QUERY_SETS_H
#define QUERY_SETS_H

#include "query/stops.h"

/* Makes it the set of a list without its repeated runs, unless it is that already. */
bool set_update(const job_query *query, cell_set *set, const place_list *list, const cell *origin);

void set_clear(cell_set *set);
void set_free(cell_set *set);

/* Appends all of a list's places, or one that is made of these cells. */
bool set_add(const job_query *query, cell_set *set, const place_list *list);
bool set_add_cells(cell_set *set, const cell *cells, size_t count);

/* Where the cells of a place begin. Those of the next begin at their end. */
static inline size_t set_first(const cell_set *set, size_t place) {
    return place > 0 ? set->ends.items[place - 1] : 0;
}

/* After set_update: the index in its list of the place that has the cell with this index. */
size_t set_owner(const cell_set *set, size_t index);

/* BP_OK, unless it has no cells. */
static inline bp_status set_status(const cell_set *set) {
    return set->cells.count > 0 ? BP_OK : set->misplaced.items[0].status;
}

/* Whether it has a cell among the chosen ones. */
bool set_meets(cell_set *set, const region_choice *cells, bool *meets);

/* Finds a cell of a set from which a path leads to any of some others, or gives NULL. Neither is
 * empty. */
bool set_find_connected(const job_query *query, cell_set *from, cell_set *to, certainty wanted,
                        const cell **found);

/* Makes a search that of a set which is not empty. */
bool set_search(const job_query *query, cell_set *set, searcher *search, travel way);

/* The same for the paths to it from one cell, where the search may start from its rim alone.
 * `indexes` then gives the index in the set of each source, and else is NULL. */
bool set_search_from(const job_query *query, cell_set *set, searcher *search, cell from,
                     const size_t **indexes);

/* A row or column of a table of costs: from or to one place of a set, and some others of it. */
typedef struct {
    size_t source, first, count;
    travel way;
    uint64_t *costs; /* UNREACHED where there is no path within the job's limit */
    size_t stride;
} cost_line;

bool set_measure(const job_query *query, const cell_set *set, searcher *search, cost_line line);

#endif
