/* The cheapest paths from the start form an acyclic graph. A depth-first pass over it gives each
 * cell the fewest straight runs that lead from there to the goal, and the moves that begin those.
 */
#include "walks/turns.h"

enum { NO_WAY = INT32_MAX };

typedef struct turn_node {
    uint16_t x, y;
    uint32_t runs;
    uint32_t cheapest, untried, best; /* a bit for each move */
} turn_node;

typedef struct {
    turn_counter *counter;
    const cheapest_paths *paths;
    const bp_map *map;
    cell start, goal;
    bool one_turn; /* whether to try only the cells in line with an end */
} turn_search;

static cell cell_of(const turn_node *node) {
    return (cell){node->x, node->y};
}

static bool are_in_line(cell a, cell b, int directions) {
    bool found = false;
    for (int move = 0; !found && move < directions; move++)
        found = (a.x - b.x) * MOVES[move].y == (a.y - b.y) * MOVES[move].x;
    return found;
}

static turn_node *find_node(const turn_search *leg, cell at) {
    const turn_counter *counter = leg->counter;
    at = grid_wrap(leg->paths->search->prepared->grid, at);
    uint32_t index = counter->node_of_cell[map_index(leg->map, at)];
    return index < counter->nodes.count && same_cell(cell_of(&counter->nodes.items[index]), at)
               ? &counter->nodes.items[index]
               : NULL;
}

static bool push_node(const turn_search *leg, cell at) {
    turn_counter *counter = leg->counter;
    at = grid_wrap(leg->paths->search->prepared->grid, at);
    bool arrived = same_cell(at, leg->goal);
    int directions = leg->paths->search->prepared->grid->profile->rules.directions;
    bool ruled_out = leg->one_turn && !are_in_line(at, leg->start, directions) &&
                     !are_in_line(at, leg->goal, directions);
    unsigned moves = arrived || ruled_out
                         ? 0
                         : moves_to_end(leg->paths, at, search_moves(leg->paths->search, at));
    turn_node node = {(uint16_t)at.x, (uint16_t)at.y, arrived ? 0 : NO_WAY, moves, moves, 0};
    uint32_t index = (uint32_t)counter->nodes.count;
    counter->node_of_cell[map_index(leg->map, at)] = index;
    return LIST_PUSH(counter->nodes, node) && LIST_PUSH(counter->stack, index);
}

/* The fewest runs in all, for a path that comes to `next` by this move. */
static uint32_t runs_through(const turn_node *next, int move) {
    return next->runs + !(next->best >> move & 1);
}

static bool count_runs(const turn_search *leg) {
    turn_counter *counter = leg->counter;
    counter->nodes.count = counter->stack.count = 0;
    bool ok = push_node(leg, leg->start);
    while (ok && counter->stack.count > 0) {
        turn_node *node = &counter->nodes.items[counter->stack.items[counter->stack.count - 1]];
        if (!node->untried) {
            counter->stack.count--;
            continue;
        }
        int move = __builtin_ctz(node->untried);
        const turn_node *next = find_node(leg, cell_after(cell_of(node), move));
        if (!next) {
            ok = push_node(leg, cell_after(cell_of(node), move));
            continue;
        }
        uint32_t runs = runs_through(next, move);
        if (runs <= node->runs)
            node->best = (runs == node->runs ? node->best : 0) | 1U << move;
        node->runs = MIN(node->runs, runs);
        node->untried &= node->untried - 1;
    }
    return ok && !leg->paths->search->failed;
}

/* The moves that keep the turns fewest, after arriving by `last_move`. Going straight on saves a
 * turn, so it is better than the node's best moves if it needs as many runs, and as good with one
 * more. */
static unsigned straightest_moves(const turn_search *leg, const turn_node *node, int last_move) {
    unsigned onward = last_move < 0 ? 0 : node->cheapest & 1U << last_move;
    if (!onward)
        return node->best;
    uint32_t runs = runs_through(find_node(leg, cell_after(cell_of(node), last_move)), last_move);
    return runs == node->runs ? onward : node->best | (runs == node->runs + 1 ? onward : 0);
}

bool walk_fewest_turns(turn_counter *counter, const cheapest_paths *paths, cell start, cell goal,
                       cell_list *path) {
    const bp_grid *grid = paths->search->prepared->grid;
    turn_search leg = {.counter = counter,
                       .paths = paths,
                       .map = paths->search->prepared->grid->map,
                       .start = start,
                       .goal = paths->end,
                       .one_turn = !frame_wraps(&grid->map->frame)};
    if (!counter->node_of_cell)
        counter->node_of_cell = allocate_zeroed(map_cell_count(leg.map), sizeof(uint32_t));
    /* Open ground has the most cheapest paths, and there one turn is enough. */
    if (!counter->node_of_cell || !count_runs(&leg))
        return false;
    bool needs_all = leg.one_turn && counter->nodes.items[0].runs > 2;
    leg.one_turn = false;
    if (needs_all && !count_runs(&leg))
        return false;
    cell at = start, heading = {goal.x - start.x, goal.y - start.y};
    for (int move = -1; !same_cell(grid_wrap(grid, at), leg.goal);) {
        move =
            nearest_to_line(straightest_moves(&leg, find_node(&leg, at), move), at, goal, heading);
        at = cell_after(at, move);
        if (!LIST_PUSH(*path, at))
            return false;
    }
    return true;
}

void turn_counter_free(turn_counter *counter) {
    free(counter->node_of_cell);
    free(counter->nodes.items);
    free(counter->stack.items);
}
