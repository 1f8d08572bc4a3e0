/* The yardstick for speed: a tuned textbook A* (binary heap, octile estimate, flat padded arrays,
 * nothing cleared between queries) under the default rules. It finds costs only. Its use and output
 * are those of harness.h. */
#include "harness.h"
#include "heap.h"

static const int DX[8] = {1, 0, -1, 0, 1, -1, -1, 1};
static const int DY[8] = {0, 1, 0, -1, 1, 1, -1, -1};

static uint8_t *moves;
static uint32_t *cost, *mark; /* a mark is `reached` when reached, one more when settled */
static uint32_t reached;

static void prepare(void) {
    moves = calloc(cell_count, sizeof *moves);
    cost = calloc(cell_count, sizeof *cost);
    mark = calloc(cell_count, sizeof *mark);
    heap = malloc(8 * cell_count * sizeof *heap);
    for (size_t i = 0; i < cell_count; i++)
        for (int d = 0; d < 8; d++)
            moves[i] |= can_step((int)i, DX[d], DY[d]) << d;
}

static long solve(int start, int goal) {
    const int row = stride, goal_x = goal % row, goal_y = goal / row;
    const uint32_t stamp = reached += 2;
    heap_size = 0;
    cost[start] = 0;
    mark[start] = stamp;
    push(start);
    while (heap_size) {
        int cell = (int)(uint32_t)pop(), x = cell % row, y = cell / row;
        if (mark[cell] > stamp)
            continue;
        if (cell == goal)
            return cost[cell];
        mark[cell] = stamp + 1;
        for (int d = 0; d < 8; d++) {
            if (!(moves[cell] >> d & 1))
                continue;
            int next = cell + DY[d] * row + DX[d];
            uint32_t through = cost[cell] + (d < 4 ? STRAIGHT : DIAGONAL) + penalty[next];
            if (mark[next] >= stamp && cost[next] <= through)
                continue;
            cost[next] = through;
            mark[next] = stamp;
            push((uint64_t)(through + estimate(x + DX[d] - goal_x, y + DY[d] - goal_y)) << 32 |
                 next);
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    return run_solver(argc, argv, prepare, solve);
}
