/* libtcod's A*, told each step's cost by a callback. Its estimate is Euclidean with a step as 1, so
 * costs are scaled to keep that estimate admissible and as strong as it can be. */
#include "harness.h"

#include <libtcod/path.h>

static TCOD_path_t path;
static float unit;

static int step_cost(int from_x, int from_y, int to_x, int to_y) {
    int dx = to_x - from_x, dy = to_y - from_y;
    if (!can_step(from_y * stride + from_x, dx, dy))
        return 0;
    return (dx && dy ? DIAGONAL : STRAIGHT) + penalty[to_y * stride + to_x];
}

static float scaled_cost(int from_x, int from_y, int to_x, int to_y, void *context) {
    (void)context;
    return (float)step_cost(from_x, from_y, to_x, to_y) * unit;
}

static void prepare(void) {
    unit = 1.41422F / (float)(DIAGONAL + cheapest);
    path = TCOD_path_new_using_function(stride, (int)(cell_count / stride), scaled_cost, NULL, 1);
}

static long solve(int start, int goal) {
    int x = start % stride, y = start / stride, next_x, next_y;
    long total = 0;
    TCOD_path_compute(path, x, y, goal % stride, goal / stride);
    for (; TCOD_path_walk(path, &next_x, &next_y, false); x = next_x, y = next_y)
        total += step_cost(x, y, next_x, next_y);
    return total;
}

int main(int argc, char **argv) {
    return run_solver(argc, argv, prepare, solve);
}
