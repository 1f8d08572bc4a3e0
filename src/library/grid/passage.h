/* The one place that says which steps and lines may pass.
 *
 * Two things can stop a step. One is a blocked cell, at its end or beside a corner that it cuts.
 * The other is a *bar*. One-way ground, isolated ground and thin walls become bars when the grid is
 * built, so that no engine, walk or line needs to know why a move is barred. A grid without such
 * ground has no bars.
 */
#ifndef GRID_PASSAGE_H
#define GRID_PASSAGE_H

#include "grid/grid.h"

/* A cell's bars have a bit for each short move that may not leave it. Above those is a bit for each
 * straight *heading* that no long step or line may have a part of while it touches the cell. The
 * highest bits are the cell's sides that are thin walls, for what measures or draws them. */
enum { FIRST_HEADING = MOVE_COUNT, FIRST_SIDE = FIRST_HEADING + FIRST_DIAGONAL };

/* What each layer asks of the steps that touch it, from which the bars are made. The low bits are
 * the headings that it forbids, and its closed sides lie where they do in the bars. */
enum { MARKS_OF_HEADINGS = 15, MARK_ISOLATED = 1 << 4 };

/* Gives each cell its layer's marks in the place of its bars. */
void passage_mark(bp_grid *grid);

/* Turns the marks into bars, once the traveller's square has spread them. Fails for lack of memory.
 */
bool passage_bar(bp_grid *grid);

/* The bits of the headings that a way has a part of. */
static inline unsigned headings_of(cell way) {
    unsigned parts =
        (way.x > 0) << EAST | (way.y > 0) << SOUTH | (way.x < 0) << WEST | (way.y < 0) << NORTH;
    return parts << FIRST_HEADING;
}

/* The cell may lie one step off the grid. */
static inline unsigned grid_bars(const bp_grid *grid, cell at) {
    return grid->bars ? grid->bars[at.y * grid->stride + at.x] : 0;
}

/* Whether a thin wall lies on the side of a cell that a straight move crosses. */
static inline bool is_side_closed(const bp_grid *grid, cell at, int move) {
    return grid_bars(grid, at) >> (FIRST_SIDE + move) & 1;
}

/* How many of the two cells beside a diagonal step must be open. */
static inline int open_sides_needed(bp_diagonals rule) {
    static const uint8_t OPEN_SIDES[] = {[BP_DIAGONALS_ALWAYS] = 0,
                                         [BP_DIAGONALS_ONE_OPEN] = 1,
                                         [BP_DIAGONALS_BOTH_OPEN] = 2,
                                         [BP_DIAGONALS_NEVER] = 3};
    return OPEN_SIDES[rule];
}

/* Whether a short move leads from an open cell to `to`, which may lie across a seam. Slope may yet
 * forbid it. */
INLINE bool may_step_to(const bp_grid *grid, cell from, cell to, int move) {
    if (!grid_is_open(grid, to) || grid_bars(grid, from) >> move & 1)
        return false;
    if (move < FIRST_DIAGONAL)
        return true;
    int open_sides =
        grid_is_open(grid, (cell){from.x, to.y}) + grid_is_open(grid, (cell){to.x, from.y});
    return open_sides >= open_sides_needed(grid->profile->rules.diagonals);
}

/* The same for a move that crosses no seam. */
INLINE bool may_step(const bp_grid *grid, cell from, int move) {
    return may_step_to(grid, from, cell_after(from, move), move);
}

/* Whether a line with some heading may go on from an open cell to the same one or to a neighbour.
 * Unlike a step, it may never graze a blocked corner. */
INLINE bool may_cross(const bp_grid *grid, cell from, cell to, cell heading) {
    bool is_diagonal = (from.x != to.x) & (from.y != to.y);
    if (!grid_is_open(grid, to) || (is_diagonal && !(grid_is_open(grid, (cell){from.x, to.y}) &&
                                                     grid_is_open(grid, (cell){to.x, from.y}))))
        return false;
    if (!grid->bars)
        return true;
    unsigned move =
        same_cell(from, to) ? 0 : 1U << move_along((cell){to.x - from.x, to.y - from.y});
    return !(grid_bars(grid, from) & (move | headings_of(heading))) &&
           !(grid_bars(grid, to) & headings_of(heading));
}

/* A step is barred if the cell at `offset` from its start has any of `bars`. */
typedef struct {
    cell offset;
    unsigned bars;
} bar_test;

enum { MOST_BAR_TESTS = 6 };

/* Lists the tests for a move of any length, and returns how many they are. */
size_t list_bar_tests(int move, bar_test tests[MOST_BAR_TESTS]);

#endif
