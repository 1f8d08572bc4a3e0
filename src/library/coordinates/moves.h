/* The directions of steps, in their canonical order. */
#ifndef COORDINATES_MOVES_H
#define COORDINATES_MOVES_H

#include "coordinates/frame.h"

#include <stdlib.h>

enum { EAST, SOUTH, WEST, NORTH, SOUTH_EAST, SOUTH_WEST, NORTH_WEST, NORTH_EAST, MOVE_COUNT };
enum { FIRST_DIAGONAL = SOUTH_EAST, MOST_MOVES = 32, NO_MOVE = MOST_MOVES, BY_LINK };

/* After the short ones come those of 16 directions, and then those of 32. */
// clang-format off
static const cell MOVES[MOST_MOVES] = {
    {1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1},
    {2, 1}, {1, 2}, {-1, 2}, {-2, 1}, {-2, -1}, {-1, -2}, {1, -2}, {2, -1},
    {3, 1}, {3, 2}, {2, 3}, {1, 3}, {-1, 3}, {-2, 3}, {-3, 2}, {-3, 1},
    {-3, -1}, {-3, -2}, {-2, -3}, {-1, -3}, {1, -3}, {2, -3}, {3, -2}, {3, -1}};
// clang-format on

#define MOVE_LETTERS "0123456789abcdefghijklmnopqrstuv.*"

static inline cell cell_after(cell from, int move) {
    return (cell){from.x + MOVES[move].x, from.y + MOVES[move].y};
}

/* There must be one. */
static inline int move_along(cell way) {
    int move = 0;
    while (!same_cell(MOVES[move], way))
        move++;
    return move;
}

/* How far a step may go along an axis. */
static inline int step_reach(int directions) {
    return directions > 16 ? 3 : directions / 8;
}

static inline int opposite_move(int move) {
    return move ^ (move < MOVE_COUNT ? 2 : move < 2 * MOVE_COUNT ? 4 : 8);
}

/* A line between two cells' centres is cut into equal pieces, at each row or column of centres that
 * it crosses, whichever are more. */
static inline int piece_count(cell way) {
    return MAX(abs(way.x), abs(way.y));
}

/* A cut lies `share` / the pieces of the way from one cell to the other. If that is 0, they are the
 * same. */
typedef struct {
    cell near, far;
    int share;
} line_cut;

/* Cut 0 is the line's start, and the last its end. */
static inline line_cut cut_of(cell way, int index) {
    int pieces = piece_count(way);
    int64_t x = (int64_t)way.x * index, y = (int64_t)way.y * index;
    cell near = {(int)(x / pieces), (int)(y / pieces)};
    return (line_cut){near,
                      {near.x + COMPARE(x % pieces, 0), near.y + COMPARE(y % pieces, 0)},
                      (int)llabs(x % pieces + y % pieces)};
}

enum { MOST_CROSSED = 5 };

/* Writes the cells that a step passes through after its first, and returns how many they are. It
 * only touches the corner of a cell that is a third of the way from a cut, in a step of (1, 3). */
static inline size_t cells_crossed(cell from, cell to, cell *out) {
    cell way = {to.x - from.x, to.y - from.y};
    size_t count = 0;
    for (int i = 1; i < piece_count(way); i++) {
        line_cut cut = cut_of(way, i);
        bool grazes = abs(way.x * way.y) == 3;
        if (!grazes || i == 1)
            out[count++] = (cell){from.x + cut.near.x, from.y + cut.near.y};
        if (!grazes || i == 2)
            out[count++] = (cell){from.x + cut.far.x, from.y + cut.far.y};
    }
    out[count++] = to;
    return count;
}

#endif
