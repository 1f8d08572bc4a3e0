/* Both moves go one cell along the leg's longer axis, from one *line* of cells to the next. So the
 * cells from which they can reach the goal follow from those of the next line, 64 at a time. */
#include "walks/open_ground.h"

#include "walks/walk.h"

typedef struct {
    const bp_grid *grid;
    cell start, goal;
    /* The straight move comes first, and then the one that goes sideways. */
    int moves[2], counts[2];
    bool by_rows;          /* whether the lines are rows */
    int line, position;    /* of the start */
    int forward, sideways; /* 1 or -1 */
    int first_word, pitch;
    /* For each line from the start's, a bit for each cell that leads on to the goal. */
    uint64_t *reach;
} open_leg;

static int move_towards(int dx, int dy) {
    static const int8_t MOVE_TO[3][3] = {{6, 3, 7}, {2, 0, 0}, {5, 1, 4}};
    return MOVE_TO[COMPARE(dy, 0) + 1][COMPARE(dx, 0) + 1];
}

static bool has_two_best_moves(const cost_model *costs) {
    return has_plain_steps(costs) && (costs->corners == BP_DIAGONALS_NEVER ||
                                      (costs->least_straight < costs->least_diagonal &&
                                       costs->least_diagonal < 2 * costs->least_straight));
}

static open_leg describe_leg(const step_graph *graph, cell start, cell goal) {
    cell heading = {goal.x - start.x, goal.y - start.y};
    int across = abs(heading.x), down = abs(heading.y);
    bool square = graph->costs.corners == BP_DIAGONALS_NEVER, wide = across >= down;
    return (open_leg){
        .grid = graph->grid,
        .start = start,
        .goal = goal,
        .moves = {move_towards(heading.x * wide, heading.y * !wide),
                  move_towards(heading.x * (!square || !wide), heading.y * (!square || wide))},
        .counts = {square ? MAX(across, down) : abs(across - down), MIN(across, down)},
        .by_rows = !wide,
        .line = wide ? start.x : start.y,
        .position = wide ? start.y : start.x,
        .forward = (wide ? heading.x : heading.y) < 0 ? -1 : 1,
        .sideways = (wide ? heading.y : heading.x) < 0 ? -1 : 1};
}

static uint64_t *reach_of(const open_leg *leg, int step) {
    return leg->reach + (size_t)step * leg->pitch + 1 - leg->first_word;
}

/* Gives each cell the bit of its neighbour on the goal's side. */
INLINE uint64_t from_beside(uint64_t own, uint64_t next_word, int sideways) {
    return sideways > 0 ? own >> 1 | next_word << 63 : own << 1 | next_word >> 63;
}

/* Returns whether the start leads to the goal. A line has only the cells that the start's moves
 * reach. */
INLINE bool sweep_back(const open_leg *leg, const ground_bits *bits, int sideways) {
    int steps = leg->counts[0] + leg->counts[1];
    int end = leg->position + sideways * leg->counts[1];
    int needed = open_sides_needed(leg->grid->profile->rules.diagonals);
    uint64_t if_none = needed == 0 ? UINT64_MAX : 0, if_one = needed == 1 ? UINT64_MAX : 0, any = 1;
    memset(reach_of(leg, steps) + leg->first_word - 1, 0, leg->pitch * sizeof *leg->reach);
    reach_of(leg, steps)[end / 64] =
        (uint64_t)1 << end % 64 &
        ground_line(bits, leg->by_rows, leg->line + steps * leg->forward)[end / 64].cheapest;
    for (int step = steps - 1; any && step >= 0; step--) {
        const ground_word *here = ground_line(bits, leg->by_rows, leg->line + step * leg->forward);
        const ground_word *there = here + leg->forward * (ptrdiff_t)bits->pitch[leg->by_rows];
        uint64_t *own = reach_of(leg, step), *next = own + leg->pitch;
        int near = leg->position + sideways * MAX(step - leg->counts[0], 0);
        int far = leg->position + sideways * MIN(step, leg->counts[1]);
        int low = MIN(near, far), high = MAX(near, far);
        any = own[low / 64 - 1] = own[high / 64 + 1] = 0;
        for (int i = low / 64; i <= high / 64; i++) {
            uint64_t ahead = there[i].open;
            uint64_t beside = from_beside(here[i].open, here[i + sideways].open, sideways);
            uint64_t corner = (ahead & beside) | ((ahead | beside) & if_one) | if_none;
            uint64_t inside = (i == low / 64 ? UINT64_MAX << low % 64 : UINT64_MAX) &
                              (i == high / 64 ? UINT64_MAX >> (63 - high % 64) : UINT64_MAX);
            any |= own[i] =
                (next[i] | (from_beside(next[i], next[i + sideways], sideways) & corner)) &
                (step > 0 ? here[i].cheapest : UINT64_MAX) & inside;
        }
    }
    return any;
}

static bool find_reach(open_leg *leg, const ground_bits *bits, line_bits *scratch) {
    int end = leg->position + leg->sideways * leg->counts[1];
    leg->first_word = MIN(leg->position, end) / 64;
    leg->pitch = MAX(leg->position, end) / 64 - leg->first_word + 3;
    if (!LIST_RESERVE(*scratch, (size_t)(leg->counts[0] + leg->counts[1] + 1) * leg->pitch))
        return false;
    leg->reach = scratch->items;
    return leg->sideways > 0 ? sweep_back(leg, bits, 1) : sweep_back(leg, bits, -1);
}

INLINE bool leads_on(const open_leg *leg, int step, int position) {
    return reach_of(leg, step)[(unsigned)position / 64] >> (unsigned)position % 64 & 1;
}

/* Keeps nearest to the line; on a tie the straight move comes first, unless both are straight.
 * Without the reach, it gives up where that leaves the cheapest ground. */
INLINE size_t walk_leg(const open_leg *leg, bool knows_reach, cell *out) {
    const bp_grid *grid = leg->grid;
    const cell heading = {leg->goal.x - leg->start.x, leg->goal.y - leg->start.y};
    const cell ways[] = {MOVES[leg->moves[0]], MOVES[leg->moves[1]]};
    const int drifts[] = {ways[0].x * heading.y - ways[0].y * heading.x,
                          ways[1].x * heading.y - ways[1].y * heading.x};
    const int steps = leg->counts[0] + leg->counts[1], wins_tie = leg->moves[1] < leg->moves[0];
    cell at = leg->start;
    int64_t off = 0;
    for (int step = 0, turned = 0; step < steps; step++) {
        bool turns = llabs(off + drifts[1]) < llabs(off + drifts[0]) + wins_tie;
        int position = leg->position + turned * leg->sideways;
        if (knows_reach && (turns ? !leads_on(leg, step + 1, position + leg->sideways) ||
                                        !may_step(grid, at, leg->moves[1])
                                  : !leads_on(leg, step + 1, position)))
            turns = !turns;
        turns = turned < leg->counts[1] && (turns || step - turned == leg->counts[0]);
        cell next = {at.x + ways[turns].x, at.y + ways[turns].y};
        if (!knows_reach && (grid_penalty(grid, next) != grid->info.penalty_min ||
                             !may_step(grid, at, leg->moves[turns])))
            return 0;
        off += drifts[turns];
        turned += turns;
        at = next;
        out[step] = at;
    }
    return (size_t)steps;
}

size_t walk_in_the_open(const prepared_grid *prepared, line_bits *scratch, cell start, cell goal,
                        cell *out) {
    const cost_model *costs = &prepared->graph.costs;
    const bp_grid *grid = prepared->grid;
    if (!has_two_best_moves(costs) || grid_penalty(grid, goal) != grid->info.penalty_min ||
        (costs->prices[0].leaving > 0 && grid_penalty(grid, start) != grid->info.penalty_min))
        return 0;
    open_leg leg = describe_leg(&prepared->graph, start, goal);
    if (!prepared->ground.words[0] || costs->corners == BP_DIAGONALS_NEVER)
        return walk_leg(&leg, false, out);
    return find_reach(&leg, &prepared->ground, scratch) ? walk_leg(&leg, true, out) : 0;
}
