/* The canonical walk, which reads one path off a search's costs and breaks ties by a fixed rule. */
#ifndef WALKS_WALK_H
#define WALKS_WALK_H

#include "search/searcher.h"

/* The cheapest paths to one of a search's sources or links, from a cell that it has reached. Walks
 * give cells on a lattice that goes on past a wrapped edge. */
typedef struct {
    searcher *search;
    cell end;
    const uint32_t *labels; /* as in labels.h; NULL if there is no other end */
} cheapest_paths;

/* Takes moves that continue a cheapest path, and returns those that lead to the chosen end. */
static inline unsigned moves_to_end(const cheapest_paths *paths, cell at, unsigned moves) {
    const bp_grid *grid = paths->search->prepared->grid;
    const bp_map *map = grid->map;
    for (unsigned rest = paths->labels && moves & (moves - 1) ? moves : 0; rest; rest &= rest - 1)
        if (paths->labels[map_index(map, grid_after(grid, at, __builtin_ctz(rest)))] !=
            paths->labels[map_index(map, at)])
            moves ^= rest & -rest;
    return moves;
}

/* Appends the canonical path from `start`, which is left out. Of equal steps it takes the one
 * nearest the line through `goal` along `heading`. */
bool walk_by_line(const cheapest_paths *paths, cell start, cell goal, cell heading,
                  cell_list *path);

/* The first of the moves that end nearest the line through the goal along `heading`. */
INLINE int nearest_to_line(unsigned moves, cell at, cell goal, cell heading) {
    assert(moves != 0);
    int best = __builtin_ctz(moves);
    if (!(moves & (moves - 1)))
        return best;
    for (int64_t least = INT64_MAX; moves; moves &= moves - 1) {
        int move = __builtin_ctz(moves);
        cell next = cell_after(at, move);
        int64_t off =
            llabs((int64_t)(next.x - goal.x) * heading.y - (int64_t)(next.y - goal.y) * heading.x);
        if (off < least)
            best = move;
        least = MIN(least, off);
    }
    return best;
}

#endif
