/* A step continues a cheapest path exactly when the values at its ends differ by its own. That
 * needs exact values only on cheapest paths: any other value is too high, and fails the test. */
#include "search/walk.h"

INLINE uint64_t read_value(const searcher *search, bool on_tiles, cell at) {
    return on_tiles ? *tiles_value_at(&search->tiles, at) : plain_value(&search->plain, at);
}

/* The values of the eight neighbours. Most cells have them all in their own tile. */
INLINE void read_neighbours(const searcher *search, bool on_tiles, cell at,
                            uint64_t values[MOVE_COUNT]) {
    if (on_tiles && (unsigned)lane_along(at.x) - 1 < TILE_STRIDE &&
        (unsigned)lane_along(at.y) - 1 < TILE_STRIDE) {
        const tile_engine *tiles = &search->tiles;
        const tile_line *line =
            &tiles->values[tiles->slots[tile_index(tiles, at)].values].rows[lane_along(at.y)];
        UNROLL
        for (int move = 0; move < MOVE_COUNT; move++)
            values[move] = line[MOVES[move].y].lanes[lane_along(at.x) + MOVES[move].x];
        return;
    }
    UNROLL
    for (int move = 0; move < MOVE_COUNT; move++)
        values[move] = read_value(search, on_tiles, cell_after(at, move));
}

INLINE unsigned cheapest_moves(const move_rules *rules, const uint16_t *here, ptrdiff_t stride,
                               uint64_t value, const uint64_t around[MOVE_COUNT]) {
    unsigned moves = 0;
    UNROLL
    for (int move = 0; move < MOVE_COUNT; move++) {
        uint64_t step =
            step_value(rules, move, here[MOVES[move].y * stride + MOVES[move].x], *here);
        moves |= (unsigned)(around[move] + step == value) << move;
    }
    if (!(moves & (moves - 1)))
        return moves;
    /* A blocked cell has no value, so only the corner rule is left to ask, and only in a choice. */
    UNROLL
    for (int move = FIRST_DIAGONAL; move < MOVE_COUNT; move++)
        moves &= ~((unsigned)!corners_allow(rules, here, stride, move) << move);
    return moves;
}

INLINE bool walk(const searcher *search, cell at, cell_list *path, bool on_tiles,
                 bool by_distance) {
    const bp_grid *grid = search->space->grid;
    move_rules rules = search->space->rules;
    rules.by_distance = by_distance;
    cell goal = search->sources.items[0], heading = {goal.x - at.x, goal.y - at.y};
    uint64_t value = read_value(search, on_tiles, at);
    while (!same_cell(at, goal)) {
        uint64_t around[MOVE_COUNT];
        read_neighbours(search, on_tiles, at, around);
        unsigned moves =
            cheapest_moves(&rules, grid_row(grid, at.y) + at.x, grid->stride, value, around);
        int move = nearest_to_line(moves, at, goal, heading);
        value = around[move];
        at = cell_after(at, move);
        if (!LIST_PUSH(*path, at))
            return false;
    }
    return true;
}

bool search_walk(const searcher *search, cell start, cell_list *path) {
    bool by_distance = search->space->rules.by_distance;
    if (!search->on_tiles)
        return walk(search, start, path, false, by_distance);
    return by_distance ? walk(search, start, path, true, true)
                       : walk(search, start, path, true, false);
}

unsigned search_cheapest_moves(const searcher *search, cell at) {
    const bp_grid *grid = search->space->grid;
    uint64_t around[MOVE_COUNT];
    read_neighbours(search, search->on_tiles, at, around);
    return cheapest_moves(&search->space->rules, grid_row(grid, at.y) + at.x, grid->stride,
                          read_value(search, search->on_tiles, at), around);
}
