/* A step continues a cheapest path exactly when the values at its ends differ by its own. That
 * needs exact values only on cheapest paths: any other value is too high, and fails the test. */
#include "walks/walk.h"

/* Walks on while the cells lie inside the tile's border, where it knows all their moves. */
static cell *walk_inside(const cheapest_paths *paths, const tile_state *tile, cell at, cell goal,
                         cell heading, const int *drifts, cell *out) {
    cell own = grid_wrap(paths->search->prepared->grid, at);
    unsigned x = own.x - tile->corner.x, y = own.y - tile->corner.y;
    int64_t off = (int64_t)(at.x - goal.x) * heading.y - (int64_t)(at.y - goal.y) * heading.x;
    while (x - 1 < TILE - 2 && y - 1 < TILE - 2 && tile->moves->rows[y][x]) {
        unsigned moves = tile->moves->rows[y][x];
        own = (cell){tile->corner.x + (int)x, tile->corner.y + (int)y};
        if (paths->labels && same_cell(own, paths->end))
            break;
        if (paths->labels)
            moves = moves_to_end(paths, own, moves);
        int first = __builtin_ctz(moves), last = 31 - __builtin_clz(moves);
        int move = llabs(off + drifts[last]) < llabs(off + drifts[first]) ? last : first;
        if (moves & ~(1U << first | 1U << last)) /* seldom more than two */
            move = nearest_to_line(moves, at, goal, heading);
        off += drifts[move];
        x += MOVES[move].x;
        y += MOVES[move].y;
        at = cell_after(at, move);
        *out++ = at;
    }
    return out;
}

bool walk_by_line(const cheapest_paths *paths, cell start, cell goal, cell heading,
                  cell_list *path) {
    assert(path->count > 0);
    searcher *search = paths->search;
    int drifts[MOVE_COUNT]; /* How far each move drifts from the line. */
    for (int move = 0; move < MOVE_COUNT; move++)
        drifts[move] = MOVES[move].x * heading.y - MOVES[move].y * heading.x;
    const bp_grid *grid = search->prepared->grid;
    for (cell at = start; !same_cell(grid_wrap(grid, at), paths->end);
         at = path->items[path->count - 1]) {
        cell own = grid_wrap(grid, at);
        unsigned moves = moves_to_end(paths, own, search_moves(search, own));
        if (!moves || !LIST_RESERVE(*path, path->count + TILE * TILE))
            return false;
        int move = nearest_to_line(moves, at, goal, heading);
        at = cell_after(at, move);
        path->items[path->count++] = at;
        own = grid_wrap(grid, at);
        const tile_state *tile = search_has_tile_moves(search)
                                     ? search->tiles.tiles[tile_index(search->tiles.columns, own)]
                                     : NULL;
        if (tile && tile->moves && !is_near_seam(grid, tile->corner) &&
            !is_near_seam(grid, (cell){tile->corner.x + TILE, tile->corner.y + TILE}))
            path->count = (size_t)(walk_inside(paths, tile, at, goal, heading, drifts,
                                               path->items + path->count) -
                                   path->items);
    }
    return true;
}
