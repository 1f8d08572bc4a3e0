#include "grid/passage.h"

static unsigned marks_of(const bp_ground *ground) {
    unsigned marks = (ground->isolated ? MARK_ISOLATED : 0) | ground->closed_sides << FIRST_SIDE;
    if (ground->one_way != BP_ANY_WAY)
        marks |= 1U << opposite_move((int)ground->one_way - BP_ONLY_EAST);
    return marks;
}

void passage_mark(bp_grid *grid) {
    for (cell at = {0, 0}; at.y < grid->info.height; at.y++)
        for (at.x = 0; at.x < grid->info.width; at.x++)
            grid->bars[at.y * grid->stride + at.x] =
                (uint16_t)marks_of(&grid->profile->grounds[grid_layer(grid, at)]);
}

/* A diagonal step also passes between two other cells. It may not slip between two of them that
 * forbid its heading, and it may not touch isolated ground together with any other. */
INLINE bool marks_bar_move(const uint16_t *marks, ptrdiff_t stride, cell way) {
    unsigned from = marks[0], to = marks[way.y * stride + way.x];
    unsigned left = marks[way.y * stride], right = marks[way.x];
    unsigned forbidden = (from | to | (left & right)) & MARKS_OF_HEADINGS;
    unsigned mixed = (from | to | left | right) & ~(from & to & left & right);
    return (forbidden << FIRST_HEADING & headings_of(way)) | (mixed & MARK_ISOLATED);
}

/* Whether either of two cells that lie side by side closes the side between them. */
static bool are_parted(const uint16_t *marks, ptrdiff_t stride, cell way) {
    int move = move_along(way);
    return (marks[0] >> move | marks[way.y * stride + way.x] >> opposite_move(move)) >> FIRST_SIDE &
           1;
}

/* A diagonal step has two ways round its corner, and needs as many of them as it needs open cells
 * there, but at least one. */
static unsigned bars_of_thin_walls(const bp_grid *grid, const uint16_t *marks, cell at) {
    ptrdiff_t stride = grid->stride;
    int needed = open_sides_needed(grid->profile->rules.diagonals);
    unsigned bars = 0;
    for (int move = 0; move < FIRST_DIAGONAL; move++)
        if (are_parted(marks, stride, MOVES[move]))
            bars |= 1U << move | 1U << (FIRST_SIDE + move);
    for (int move = FIRST_DIAGONAL; move < MOVE_COUNT; move++) {
        const cell parts[] = {{MOVES[move].x, 0}, {0, MOVES[move].y}};
        int ways = 0;
        for (int i = 0; i < 2; i++)
            ways += !are_parted(marks, stride, parts[i]) &&
                    !are_parted(marks + parts[i].y * stride + parts[i].x, stride, parts[!i]) &&
                    (needed != 1 || grid_is_open(grid, grid_after(grid, at, move_along(parts[i]))));
        bars |= (unsigned)(ways < CLAMP(needed, 1, 2)) << move;
    }
    return bars;
}

static void bar_thin_walls(bp_grid *grid, const uint16_t *marks, int y) {
    ptrdiff_t stride = grid->stride;
    for (int x = 0; x < grid->info.width; x++) {
        unsigned near = 0;
        for (const uint16_t *row = marks + x - stride; row <= marks + x + stride; row += stride)
            near |= row[-1] | row[0] | row[1];
        if (near >> FIRST_SIDE)
            grid->bars[y * stride + x] |=
                (uint16_t)bars_of_thin_walls(grid, marks + x, (cell){x, y});
    }
}

/* Fills the ring of cells around the marks with those that lie across a seam. */
static void wrap_marks(const bp_grid *grid, uint16_t *marks) {
    ptrdiff_t stride = grid->stride, width = grid->info.width, height = grid->info.height;
    if (grid->map->frame.x.wraps)
        for (uint16_t *row = marks; row < marks + height * stride; row += stride) {
            row[-1] = row[width - 1];
            row[width] = row[0];
        }
    if (grid->map->frame.y.wraps) {
        memcpy(marks - stride - 1, marks + (height - 1) * stride - 1, stride * sizeof *marks);
        memcpy(marks + height * stride - 1, marks - 1, stride * sizeof *marks);
    }
}

bool passage_bar(bp_grid *grid) {
    ptrdiff_t stride = grid->stride;
    uint16_t *copy =
        duplicate(grid->bars - stride - 1, (grid->info.height + 2) * stride * sizeof *copy);
    if (!copy)
        return false;
    wrap_marks(grid, copy + stride + 1);
    for (int y = 0; y < grid->info.height; y++) {
        const uint16_t *marks = copy + (y + 1) * stride + 1;
        uint16_t *row = grid->bars + y * stride;
        for (int x = 0; x < grid->info.width; x++) {
            unsigned bars = (marks[x] & MARKS_OF_HEADINGS) << FIRST_HEADING;
            UNROLL
            for (int move = 0; move < MOVE_COUNT; move++)
                bars |= (unsigned)marks_bar_move(marks + x, stride, MOVES[move]) << move;
            row[x] = (uint16_t)bars;
        }
        if (grid->profile->has_thin_walls)
            bar_thin_walls(grid, marks, y);
    }
    free(copy);
    return true;
}

/* A long step touches the cells beside its cuts. None of those may forbid its heading, or bar a
 * straight move onwards to another of them. */
size_t list_bar_tests(int move, bar_test tests[MOST_BAR_TESTS]) {
    cell way = MOVES[move];
    tests[0] = (bar_test){.bars = move < MOVE_COUNT ? 1U << move : 0};
    if (move < MOVE_COUNT)
        return 1;
    size_t count = 1;
    for (int i = 1; i <= piece_count(way); i++) {
        line_cut cut = cut_of(way, i);
        tests[count++].offset = cut.near;
        if (cut.share > 0)
            tests[count++].offset = cut.far;
    }
    for (size_t i = 0; i < count; i++) {
        tests[i].bars = headings_of(way);
        for (size_t k = i + 1; k < count; k++)
            if (squared_distance(tests[i].offset, tests[k].offset) == 1)
                tests[i].bars |= 1U << move_along((cell){tests[k].offset.x - tests[i].offset.x,
                                                         tests[k].offset.y - tests[i].offset.y});
    }
    return count;
}

unsigned bp_grid_closed_sides(const bp_grid *grid, int x, int y) {
    return grid_bars(grid, (cell){x, y}) >> FIRST_SIDE;
}
