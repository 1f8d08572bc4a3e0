/* The cheapest paths from the start form an acyclic graph. A depth-first pass over it gives each
 * cell the fewest straight runs that lead from there to the goal, and the moves that begin those.
 */
#include "walks/turns.h"

enum { NO_WAY = INT32_MAX, BLOCK_SIDE_BITS = 3, BLOCK_CELLS = 1 << 2 * BLOCK_SIDE_BITS };

typedef struct {
    uint32_t runs;
    uint32_t best; /* a bit for each move */
} run_count;

/* Counts are kept in blocks that are taken as they are needed, so a leg's stay in the cache. */
typedef struct turn_block {
    uint64_t counted; /* a bit for each cell */
    size_t on_map;    /* The block's index among those of the map. */
    run_count counts[BLOCK_CELLS];
} turn_block;

/* A cell whose moves are still being tried. */
typedef struct open_cell {
    cell at;
    uint32_t untried;
    run_count count;
} open_cell;

typedef struct {
    turn_counter *counter;
    const cheapest_paths *paths;
    const bp_grid *grid;
    size_t blocks_across;
    cell start, goal;
    bool wraps;
    bool one_turn; /* whether to try only the cells in line with an end */
} turn_search;

static size_t blocks_along(int cells) {
    return ((size_t)cells >> BLOCK_SIDE_BITS) + 1;
}

INLINE size_t block_on_map(const turn_search *leg, cell at) {
    return (size_t)(at.y >> BLOCK_SIDE_BITS) * leg->blocks_across + (at.x >> BLOCK_SIDE_BITS);
}

INLINE int index_in_block(cell at) {
    int last = (1 << BLOCK_SIDE_BITS) - 1;
    return (at.y & last) << BLOCK_SIDE_BITS | (at.x & last);
}

INLINE cell next_cell(const turn_search *leg, cell at, int move) {
    return leg->wraps ? grid_after(leg->grid, at, move) : cell_after(at, move);
}

INLINE bool are_in_line(cell a, cell b, int directions) {
    int dx = abs(a.x - b.x), dy = abs(a.y - b.y);
    bool found = dx == 0 || dy == 0 || dx == dy;
    for (int move = MOVE_COUNT; !found && move < directions; move++)
        found = dx * MOVES[move].y == dy * MOVES[move].x;
    return found;
}

/* Returns a cell's count of runs, or NULL if it has not been counted yet. */
INLINE const run_count *count_at(const turn_search *leg, cell at) {
    uint32_t number = leg->counter->block_numbers[block_on_map(leg, at)];
    if (number == 0)
        return NULL;
    const turn_block *block = &leg->counter->blocks.items[number - 1];
    return block->counted >> index_in_block(at) & 1 ? &block->counts[index_in_block(at)] : NULL;
}

INLINE bool keep_count(const turn_search *leg, cell at, run_count count) {
    turn_counter *counter = leg->counter;
    uint32_t *number = &counter->block_numbers[block_on_map(leg, at)];
    if (*number == 0) {
        if (!LIST_RESERVE(counter->blocks, counter->blocks.count + 1))
            return false;
        counter->blocks.items[counter->blocks.count].counted = 0;
        counter->blocks.items[counter->blocks.count].on_map = block_on_map(leg, at);
        *number = (uint32_t)++counter->blocks.count;
    }
    turn_block *block = &counter->blocks.items[*number - 1];
    block->counted |= (uint64_t)1 << index_in_block(at);
    block->counts[index_in_block(at)] = count;
    return true;
}

INLINE unsigned cheapest_moves(const turn_search *leg, cell at) {
    return moves_to_end(leg->paths, at, search_moves(leg->paths->search, at));
}

INLINE open_cell open_up(const turn_search *leg, cell at) {
    int directions = leg->grid->profile->rules.directions;
    if (same_cell(at, leg->goal))
        return (open_cell){at};
    if (leg->one_turn && !are_in_line(at, leg->start, directions) &&
        !are_in_line(at, leg->goal, directions))
        return (open_cell){at, .count.runs = NO_WAY};
    return (open_cell){at, cheapest_moves(leg, at), {NO_WAY}};
}

/* The fewest runs in all, for a path that comes to a cell by this move. */
static uint32_t runs_through(run_count next, int move) {
    return next.runs + !(next.best >> move & 1);
}

/* Takes note of what the first untried move leads to. */
INLINE void take_move(open_cell *from, run_count next) {
    int move = __builtin_ctz(from->untried);
    uint32_t runs = runs_through(next, move);
    uint32_t still_best = runs < from->count.runs ? 0 : from->count.best;
    from->count.best = still_best | (uint32_t)(runs <= from->count.runs) << move;
    from->count.runs = MIN(from->count.runs, runs);
    from->untried &= from->untried - 1;
}

static bool count_runs(const turn_search *leg) {
    turn_counter *counter = leg->counter;
    while (counter->blocks.count > 0)
        counter->block_numbers[counter->blocks.items[--counter->blocks.count].on_map] = 0;
    counter->stack.count = 0;
    for (open_cell top = open_up(leg, leg->start);;) {
        if (top.untried) {
            cell next = next_cell(leg, top.at, __builtin_ctz(top.untried));
            const run_count *known = count_at(leg, next);
            if (known) {
                take_move(&top, *known);
                continue;
            }
            if (!LIST_PUSH(counter->stack, top))
                return false;
            top = open_up(leg, next);
            continue;
        }
        run_count done = top.count;
        if (!keep_count(leg, top.at, done))
            return false;
        if (counter->stack.count == 0)
            return !leg->paths->search->failed;
        top = counter->stack.items[--counter->stack.count];
        take_move(&top, done);
    }
}

/* The moves that keep the turns fewest, after arriving by `last_move`. Going straight on saves a
 * turn, so it is better than the cell's best moves if it needs as many runs, and as good with one
 * more. */
static unsigned straightest_moves(const turn_search *leg, cell at, int last_move) {
    run_count own = *count_at(leg, at);
    unsigned onward = last_move < 0 ? 0 : 1U << last_move;
    if (own.best & onward)
        return onward;
    if (!onward || !(cheapest_moves(leg, at) & onward))
        return own.best;
    uint32_t runs = runs_through(*count_at(leg, next_cell(leg, at, last_move)), last_move);
    return own.best | (runs == own.runs + 1 ? onward : 0);
}

bool walk_fewest_turns(turn_counter *counter, const cheapest_paths *paths, cell start, cell goal,
                       cell_list *path) {
    assert(path->count > 0);
    const bp_grid *grid = paths->search->prepared->grid;
    turn_search leg = {.counter = counter,
                       .paths = paths,
                       .grid = grid,
                       .blocks_across = blocks_along(grid->info.width),
                       .start = start,
                       .goal = paths->end,
                       .wraps = frame_wraps(&grid->map->frame)};
    if (!counter->block_numbers)
        counter->block_numbers =
            allocate_zeroed(leg.blocks_across * blocks_along(grid->info.height), sizeof(uint32_t));
    /* Open ground has the most cheapest paths, and there one turn is enough. */
    leg.one_turn = !leg.wraps;
    if (!counter->block_numbers || !count_runs(&leg))
        return false;
    bool needs_all = leg.one_turn && count_at(&leg, start)->runs > 2;
    leg.one_turn = false;
    if (needs_all && !count_runs(&leg))
        return false;
    cell at = start, heading = {goal.x - start.x, goal.y - start.y};
    for (int move = -1; !same_cell(grid_wrap(grid, at), leg.goal);) {
        move =
            nearest_to_line(straightest_moves(&leg, grid_wrap(grid, at), move), at, goal, heading);
        at = cell_after(at, move);
        if (!LIST_PUSH(*path, at))
            return false;
    }
    return true;
}

void turn_counter_free(turn_counter *counter) {
    free(counter->block_numbers);
    free(counter->blocks.items);
    free(counter->stack.items);
}
