/* One thread's search, on either engine. Every kind of job is made of these calls.
 *
 * A search spreads from its sources and can be taken further at any time, so jobs that ask for the
 * same sources one after another share it. Costs are in the units of cost_model. Calls return false
 * only when memory runs out. */
#ifndef SEARCH_SEARCHER_H
#define SEARCH_SEARCHER_H

#include "search/plain.h"
#include "search/prepared.h"

typedef struct {
    uint64_t tile_searches, plain_searches;
    /* The visits beyond those that a straight path needs. Landmarks can save these. */
    uint64_t detour_visits;
    uint64_t tie_visits; /* The visits of searches that found no detour at all. */
} search_counts;

typedef struct searcher {
    /* The first of a list of idle searchers that may help this one to flood, or NULL. */
    struct searcher *helper;
    prepared_grid *prepared; /* NULL if there is no search to take further */
    uint64_t version;        /* The version of that grid. */
    uint64_t serial;         /* counts the searches */
    cell_list sources;
    travel way;
    int targets; /* how many the search has been aimed at */
    bool on_tiles, failed;
    step_reader steps;
    tile_engine tiles;
    plain_engine plain;
    search_counts counts;
    struct {
        const prepared_grid *prepared;
        uint64_t version;
        uint32_t part, *marks;
    } last_reach;
} searcher;

/* Whether each tile can tell all the moves inside it. */
static inline bool search_has_tile_moves(const searcher *search) {
    return search->on_tiles && !search->tiles.disjoint;
}

typedef enum { AS_FAR_AS_KNOWN, EXACTLY } certainty;

/* The one question about reach: to which cells does a path lead from an open one? Unless that is
 * asked EXACTLY, where there are cliffs the answer may hold more. It lasts until the next. */
bool search_reachable(searcher *search, prepared_grid *prepared, cell from, certainty wanted,
                      region_choice *cells);

void searcher_init(searcher *search, const bp_map *map, bp_engine engine, bp_cpu cpu);
void searcher_free(searcher *search);

/* Begins a search from at least one source. Every source must be walkable. */
bool search_begin(searcher *search, prepared_grid *prepared, const cell *sources, size_t count,
                  travel way);

/* Gives the cost between the sources and an open cell, or UNREACHED if there is no path up to
 * `limit`. */
bool search_reach(searcher *search, cell target, uint64_t limit, uint64_t *cost);

/* Gives the cost and the index of the cheapest of some open cells. Of equal cells it takes the
 * first. */
bool search_cheapest(searcher *search, const cell *cells, size_t count, uint64_t limit,
                     size_t *index, uint64_t *cost);

/* Makes every cost up to `limit` exact. */
bool search_flood(searcher *search, uint64_t limit);

/* Releases the searcher's helpers. The search is forgotten, since part of it lies in their memory.
 */
void search_disband(searcher *search);

/* After a flood: the costs of `count` cells from `at` rightwards, UNREACHED above `limit`. The
 * cells may lie one step off the grid. */
void search_costs(const searcher *search, cell at, int count, uint64_t limit, uint64_t *costs);

/* A bit for each move that continues a cheapest path to the sources, from a cell whose cost is
 * exact. For lack of memory it gives none, and sets `failed`. */
unsigned search_find_moves(searcher *search, cell at);

/* The same, but quicker inside a tile that has been asked before. */
INLINE unsigned search_moves(searcher *search, cell at) {
    const tile_engine *tiles = &search->tiles;
    int x = lane_along(at.x), y = lane_along(at.y);
    if (!search_has_tile_moves(search) || tiles->costs->has_far_steps || x == 0 || y == 0)
        return search_find_moves(search, at);
    const tile_moves *known = tiles->tiles[tile_index(tiles->columns, at)]->moves;
    return known ? known->rows[y][x] : search_find_moves(search, at);
}

/* Returns the next link from a cell that continues a cheapest path, or NULL. Pass NULL to get the
 * first. */
const link_step *search_next_link(const searcher *search, cell at, const link_step *after);

/* Gives the first move of a cheapest path, or BY_LINK or NO_MOVE, for `count` cells from `at`
 * rightwards. The move of a cell that has no cost means nothing. */
void search_moves_of_row(searcher *search, cell at, int count, uint8_t *moves);

/* After a flood: a rectangle of the grid that holds every cost. */
cell_box search_extent(const searcher *search);

/* Fills a landmark's table; the search that was under way is lost. */
bool search_build_landmark(searcher *search, prepared_grid *prepared, int landmark);

#endif
