/* Cells with one neighbour are peeled off, one after another, until none is left. What stays is
 * the 2-core of the graph of steps, and the root of each tree. */
#include "search/dead_ends.h"

enum { SHORT_RUN = 3 }; /* cells in a row between walls, on average */

bool looks_like_maze(const bp_grid *grid, const cost_model *costs) {
    size_t cells = 0;
    for (size_t i = 0; i < grid->regions->count; i++)
        cells += grid->regions->summaries[i].cells;
    return has_plain_steps(costs) && cells < NO_DEAD_END / MOVE_COUNT &&
           cells < SHORT_RUN * grid->regions->runs.count;
}

/* A bit for each step to a cell that has not been peeled. */
static unsigned ways_on(const bp_grid *grid, const uint32_t *ways_out, cell at) {
    unsigned moves = 0;
    UNROLL
    for (int move = 0; move < MOVE_COUNT; move++)
        moves |= (unsigned)may_step(grid, at, move) << move;
    for (unsigned rest = moves; rest; rest &= rest - 1)
        if (ways_out[map_index(grid->map, cell_after(at, __builtin_ctz(rest)))] != NO_DEAD_END)
            moves ^= rest & -rest;
    return moves;
}

uint32_t *find_dead_ends(const bp_grid *grid) {
    assert(grid->regions);
    uint32_t *ways_out = allocate_large(map_cell_count(grid->map), sizeof *ways_out), rank = 0;
    if (ways_out)
        for (size_t i = 0; i < map_cell_count(grid->map); i++)
            ways_out[i] = NO_DEAD_END;
    if (ways_out)
        for (int y = 0; y < grid->info.height; y++)
            for (int x = 0; x < grid->info.width; x++)
                for (cell at = {x, y};
                     grid_is_open(grid, at) && ways_out[map_index(grid->map, at)] == NO_DEAD_END;) {
                    unsigned moves = ways_on(grid, ways_out, at);
                    if (!moves || moves & (moves - 1))
                        break;
                    ways_out[map_index(grid->map, at)] = rank++ * MOVE_COUNT + __builtin_ctz(moves);
                    at = cell_after(at, __builtin_ctz(moves));
                }
    return ways_out;
}
