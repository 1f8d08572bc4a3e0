/* The tuned A* of baseline.c with 16 or 32 directions. Every step's cost is worked out beforehand,
 * and kept in 16 bits. Costs are in 128ths, and so within 0.1% of blurpath's. */
#include "harness.h"
#include "heap.h"

#include <math.h>

#ifndef DIRECTIONS
#define DIRECTIONS 16
#endif

enum { UNIT = 128, NO_STEP = 0 };

static int step_x[DIRECTIONS], step_y[DIRECTIONS];
static uint16_t (*steps)[DIRECTIONS];
static uint32_t *cost, *mark; /* a mark is `reached` when reached, one more when settled */
static uint32_t reached;

static void list_directions(void) {
    int reach = DIRECTIONS == 16 ? 2 : 3, count = 0;
    for (int y = -reach; y <= reach; y++) {
        for (int x = -reach; x <= reach; x++) {
            if ((x % 2 == 0 && y % 2 == 0) || (x % 3 == 0 && y % 3 == 0))
                continue;
            step_x[count] = x;
            step_y[count++] = y;
        }
    }
}

/* The penalty where a step crosses its nth row or column of centres, or -1 beside a wall. */
static double penalty_at_cut(int cell, int dx, int dy, int cut, int pieces) {
    double x = (double)(dx * cut) / pieces, y = (double)(dy * cut) / pieces;
    int before = penalty[cell + (int)floor(y) * stride + (int)floor(x)];
    int after = penalty[cell + (int)ceil(y) * stride + (int)ceil(x)];
    if (before == BLOCKED || after == BLOCKED)
        return -1;
    return before + (after - before) * (x - floor(x) + y - floor(y));
}

static uint16_t cost_of_step(int cell, int dx, int dy) {
    int pieces = abs(dx) > abs(dy) ? abs(dx) : abs(dy);
    if (penalty[cell] == BLOCKED || (pieces == 1 && !can_step(cell, dx, dy)))
        return NO_STEP;
    double sum = 0, last = penalty[cell];
    for (int cut = 1; cut <= pieces; cut++) {
        double next = penalty_at_cut(cell, dx, dy, cut, pieces);
        if (next < 0)
            return NO_STEP;
        sum += STRAIGHT + (last + next) / 2;
        last = next;
    }
    return (uint16_t)lround(UNIT * hypot(dx, dy) * sum / pieces);
}

static void prepare(void) {
    list_directions();
    steps = calloc(cell_count, sizeof *steps);
    cost = calloc(cell_count, sizeof *cost);
    mark = calloc(cell_count, sizeof *mark);
    heap = malloc(DIRECTIONS * cell_count * sizeof *heap);
    for (size_t i = 0; i < cell_count; i++)
        for (int d = 0; d < DIRECTIONS; d++)
            steps[i][d] = cost_of_step((int)i, step_x[d], step_y[d]);
}

static long solve(int start, int goal) {
    const int row = stride, goal_x = goal % row, goal_y = goal / row;
    const float least_per_cell = (float)(UNIT * (STRAIGHT + cheapest)) * 0.9996F;
    const uint32_t stamp = reached += 2;
    heap_size = 0;
    cost[start] = 0;
    mark[start] = stamp;
    push(start);
    while (heap_size) {
        int cell = (int)(uint32_t)pop(), x = cell % row - goal_x, y = cell / row - goal_y;
        if (mark[cell] > stamp)
            continue;
        if (cell == goal)
            return cost[cell];
        mark[cell] = stamp + 1;
        for (int d = 0; d < DIRECTIONS; d++) {
            if (steps[cell][d] == NO_STEP)
                continue;
            int next = cell + step_y[d] * row + step_x[d];
            uint32_t through = cost[cell] + steps[cell][d];
            if (mark[next] >= stamp && cost[next] <= through)
                continue;
            cost[next] = through;
            mark[next] = stamp;
            int dx = x + step_x[d], dy = y + step_y[d];
            uint32_t rest = (uint32_t)(least_per_cell * sqrtf((float)(dx * dx + dy * dy)));
            push((uint64_t)(through + rest) << 32 | next);
        }
    }
    return 0;
}

int main(int argc, char **argv) {
    return run_solver(argc, argv, prepare, solve);
}
