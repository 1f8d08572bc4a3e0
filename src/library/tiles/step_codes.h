/* Working out a tile's codes. Each kernel includes this, so that its plain loops are compiled for
 * every instruction set; all of them round alike.
 *
 * A step is always worked out from the same one of its ends, and from differences between heights
 * that lie side by side. So it has one code, whichever tile asks and whichever way it is walked. */
#ifndef TILES_STEP_CODES_H
#define TILES_STEP_CODES_H

#include "map/slope_factors.h"
#include "tiles/penalty_steps.h"

enum {
    RIM = LONGEST_REACH + 1,
    WINDOW = TILE + 2 * RIM,
    TILE_CELLS = TILE * TILE,
    WINDOW_CELLS = WINDOW * WINDOW
};

/* A tile's cells, and those around them. */
typedef struct {
    const bp_grid *grid;
    cell corner;
    double per_unit; /* half the inverse of the unit */
    bool has_heights, wraps, has_bars;
    uint16_t bars[WINDOW_CELLS];
    float weights[WINDOW_CELLS];  /* over twice the unit; infinite where blocked */
    float rises[4][WINDOW_CELLS]; /* to the cell in the east, south-west, south and south-east */
    /* Each cell's rule for slopes, and a sorted list of the rules that occur. */
    uint8_t rules[WINDOW_CELLS], rules_present[LAYER_SLOTS];
    int rule_count;
} cell_window;

/* A number for each of a tile's cells. */
typedef float plane[TILE_CELLS];

INLINE ptrdiff_t in_window(cell offset) {
    return offset.y * WINDOW + offset.x;
}

/* The band's numbers at some cells' centres, if it has any. */
INLINE void read_centers(const bp_map *map, number_band band, cell first, int count, double scale,
                         double *restrict numbers) {
    if (band.item_size == sizeof(float) && frame_cells_are_pixels(&map->frame)) {
        const float *row = (const float *)band.items + map_index(map, first); /* the usual case */
        for (int i = 0; i < count; i++)
            numbers[i] = row[i] * scale;
    } else if (band.items) {
        for (int i = 0; i < count; i++)
            numbers[i] = band_at(band, map_center_pixel(map, (cell){first.x + i, first.y})) * scale;
    }
}

INLINE void load_cells(cell_window *restrict window, cell first, int count, ptrdiff_t at,
                       double *restrict heights) {
    const bp_grid *grid = window->grid;
    const resolved_profile *profile = grid->profile;
    const uint16_t *penalties = grid_row(grid, first.y) + first.x;
    const uint8_t *layers = grid->layers + map_index(grid->map, first);
    double frictions[WINDOW] = {0}, per_unit = window->per_unit;
    uint8_t others = 0;
    read_centers(grid->map, grid->map->numbers, first, count, 1, frictions);
    if (profile->slope_count > 1)
        for (int i = 0; i < count; i++)
            window->rules[at + i] = (uint8_t)friction_rule(profile, layers[i], frictions[i])->slope;
    for (int i = 0; i < count; i++)
        others |= layers[i] ^ layers[0];
    const layer_friction only = profile->frictions[layers[0]];
    others |= only.has_fast_pixels;
    if (!others)
        for (int i = 0; i < count; i++)
            frictions[i] = friction_at(&only, frictions[i]);
    if (others)
        for (int i = 0; i < count; i++)
            frictions[i] =
                friction_at(friction_rule(profile, layers[i], frictions[i]), frictions[i]);
    if (grid->frictions || grid->zones.has_factors)
        for (int i = 0; i < count; i++)
            frictions[i] = grid_friction(grid, (cell){first.x + i, first.y});
    for (int i = 0; i < count; i++) {
        float weight = (float)(profile_weight(profile, frictions[i], penalties[i]) * per_unit);
        window->weights[at + i] = penalties[i] == BLOCKED ? INFINITY : fabsf(weight);
    }
    if (grid->bars)
        for (int i = 0; i < count; i++) {
            window->bars[at + i] = (uint16_t)grid_bars(grid, (cell){first.x + i, first.y});
            window->has_bars |= window->bars[at + i] != 0;
        }
    if (window->has_heights)
        read_centers(grid->map, grid->map->heights, first, count, grid->map->height_scale,
                     heights + at);
}

static void list_rules(cell_window *window) {
    const resolved_profile *profile = window->grid->profile;
    bool present[LAYER_SLOTS] = {profile->slope_count == 1};
    if (profile->slope_count > 1)
        for (int i = 0; i < WINDOW_CELLS; i++)
            present[window->rules[i]] |= window->weights[i] < INFINITY;
    window->rule_count = window->rules_present[0] = 0;
    for (int rule = 0; rule < profile->slope_count; rule++)
        if (present[rule])
            window->rules_present[window->rule_count++] = (uint8_t)rule;
}

/* A window's rows lie far apart, and would otherwise be fetched from memory one after another. */
INLINE void prefetch_window(const bp_grid *grid, cell corner) {
    const bp_map *map = grid->map;
    cell_box box = grid_widen(grid, (cell_box){corner, {corner.x + TILE - 1, corner.y + TILE - 1}},
                              RIM, grid->profile->reach);
    if (box.first.x <= box.last.x)
        for (int y = box.first.y; y <= box.last.y; y++)
            for (int i = 0; i < 3; i++) {
                cell at = {box.first.x + i * (box.last.x - box.first.x) / 2, y};
                size_t pixel = map_center_pixel(map, at);
                __builtin_prefetch(grid_row(grid, y) + at.x);
                __builtin_prefetch(grid->layers + map_index(map, at));
                if (map->numbers.items)
                    __builtin_prefetch((const char *)map->numbers.items +
                                       pixel * map->numbers.item_size);
                if (map->heights.items)
                    __builtin_prefetch((const char *)map->heights.items +
                                       pixel * map->heights.item_size);
            }
}

static void load_window(cell_window *restrict window) {
    const bp_grid *grid = window->grid;
    const int reach = grid->profile->reach;
    double heights[WINDOW_CELLS + 2 * WINDOW];
    memset(heights, 0, window->has_heights ? sizeof heights : 0);
    memset(window->rules, 0, sizeof window->rules);
    for (int i = 0; i < WINDOW_CELLS; i++)
        window->weights[i] = INFINITY;
    memset(window->bars, 0, grid->bars ? sizeof window->bars : 0);
    for (int line = RIM - reach; line < RIM + TILE + reach; line++)
        for (int x = 0, count; x < WINDOW; x += count) {
            cell at = {window->corner.x - RIM + x, window->corner.y - RIM + line};
            at = window->wraps ? grid_wrap(grid, at) : at;
            count = grid_holds(grid, at) ? MIN(WINDOW - x, grid->info.width - at.x) : 1;
            if (count == WINDOW)
                load_cells(window, at, WINDOW, line * WINDOW, heights);
            else if (grid_holds(grid, at))
                load_cells(window, at, count, line * WINDOW + x, heights);
        }
    if (window->has_heights)
        for (int k = 0; k < 4; k++)
            for (int i = (RIM - reach) * WINDOW, ahead = k == 0 ? 1 : WINDOW + k - 2;
                 i < (RIM + TILE + reach) * WINDOW; i++)
                window->rises[k][i] = (float)(heights[i + ahead] - heights[i]);
    list_rules(window);
}

/* The steps of one move, from each of a tile's cells shifted by `origin`. */
typedef struct {
    const cell_window *window;
    cell origin, way;
    float sign; /* of their slopes: -1 if they are walked backwards */
    step_length lengths[TILE];
} step_sheaf;

#define FOR_EACH_CELL(y, x)                                                                        \
    for (int y = 0; y < TILE; y++)                                                                 \
        for (int x = 0; x < TILE; x++)

/* Numbers of a window, and the share of each that counts. */
typedef struct {
    const float *numbers;
    float share;
} window_term;

/* One piece of each of a sheaf's steps. */
typedef struct {
    window_term rises[3];   /* their sum is its rise; a short step has only the first */
    window_term weights[4]; /* those beside its two cuts; a short step has the even ones, whole */
} piece_terms;

/* A share of the rises from one cell to a neighbour. */
INLINE window_term rises_between(const step_sheaf *steps, cell from, cell to, float share) {
    bool forwards = in_window(to) > in_window(from);
    ptrdiff_t gap = (ptrdiff_t)llabs(in_window(to) - in_window(from));
    const float *rises = steps->window->rises[gap == 1 ? 0 : gap - WINDOW + 2];
    return (window_term){rises + in_window(steps->origin) + in_window(forwards ? from : to),
                         forwards ? share : -share};
}

INLINE piece_terms terms_of(const step_sheaf *steps, const float *weights, const line_cut cuts[2]) {
    float pieces = (float)piece_count(steps->way);
    piece_terms terms = {{rises_between(steps, cuts[0].near, cuts[1].near, 1)}};
    weights += in_window(steps->origin);
    for (int i = 0; i < 2; i++) {
        float share = (float)cuts[i].share / pieces;
        terms.rises[1 + i] = (window_term){terms.rises[0].numbers, 0};
        if (cuts[i].share > 0)
            terms.rises[1 + i] =
                rises_between(steps, cuts[i].near, cuts[i].far, i == 0 ? -share : share);
        /* A cut on a cell takes it in halves, as no share of 0 could be taken of infinity. */
        float rest = cuts[i].share > 0 ? (pieces - (float)cuts[i].share) / pieces : 0.5F;
        terms.weights[2 * i] = (window_term){weights + in_window(cuts[i].near), rest};
        terms.weights[2 * i + 1] =
            (window_term){weights + in_window(cuts[i].far), cuts[i].share > 0 ? share : rest};
    }
    return terms;
}

INLINE float term_at(window_term term, int y, int x) {
    return term.numbers[y * WINDOW + x] * term.share;
}

INLINE float slope_at(const step_sheaf *steps, const piece_terms *terms, int y, int x,
                      bool is_long) {
    float rise = term_at(terms->rises[0], y, x);
    if (is_long)
        rise = rise + term_at(terms->rises[1], y, x) + term_at(terms->rises[2], y, x);
    return level_if_missing(rise * (steps->lengths[y].inverse * steps->sign));
}

/* A cell that has another rule for slopes has the weight -0. A sum of such weights stays -0, and
 * this rule then adds nothing and bars nothing. */
INLINE float cost_at(const step_sheaf *steps, const piece_terms *terms, int y, int x, float factor,
                     bool is_long) {
    const window_term *beside = terms->weights;
    float weight = beside[0].numbers[y * WINDOW + x] + beside[2].numbers[y * WINDOW + x];
    if (is_long)
        weight = (term_at(beside[0], y, x) + term_at(beside[1], y, x)) +
                 (term_at(beside[2], y, x) + term_at(beside[3], y, x));
    float cost = weight * steps->lengths[y].length * factor;
    return float_of_bits(bits_of_float(cost) & ~(bits_of_float(weight) >> 31));
}

INLINE void add_piece(const step_sheaf *steps, piece_terms terms, const slope_rule *rule,
                      float *restrict costs, bool is_long) {
    enum { ROWS = TOGETHER / TILE };
    const float on_the_flat = rule->on_the_flat;
    if (!steps->window->has_heights) {
        FOR_EACH_CELL (y, x)
            costs[y * TILE + x] += cost_at(steps, &terms, y, x, on_the_flat, is_long);
        return;
    }
    for (int top = 0; top < TILE; top += ROWS) {
        float slopes[ROWS][TILE], factors[ROWS][TILE];
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < TILE; x++)
                slopes[y][x] = slope_at(steps, &terms, top + y, x, is_long);
        slopes_to_factors(rule, (const float *)slopes, TOGETHER, (float *)factors);
        for (int y = 0; y < ROWS; y++)
            for (int x = 0; x < TILE; x++)
                costs[(top + y) * TILE + x] +=
                    cost_at(steps, &terms, top + y, x, factors[y][x], is_long);
    }
}

static void add_pieces(const step_sheaf *steps, const float *weights, const slope_rule *rule,
                       float *restrict costs) {
    line_cut cuts[2] = {0};
    for (int piece = 0; piece < piece_count(steps->way); piece++) {
        cuts[0] = cuts[1];
        cuts[1] = cut_of(steps->way, piece + 1);
        piece_terms terms = terms_of(steps, weights, cuts);
        if (piece_count(steps->way) > 1)
            add_piece(steps, terms, rule, costs, true);
        else
            add_piece(steps, terms, rule, costs, false);
    }
}

/* Makes the cost of each barred step infinite. */
static void bar_sheaf(const step_sheaf *steps, float *restrict costs) {
    bool is_backwards = steps->sign < 0;
    int move = move_along(steps->way);
    const uint16_t *starts =
        steps->window->bars + in_window(steps->origin) + (is_backwards ? in_window(steps->way) : 0);
    bar_test tests[MOST_BAR_TESTS];
    size_t count = list_bar_tests(is_backwards ? opposite_move(move) : move, tests);
    for (size_t i = 0; i < count; i++) {
        const uint16_t *bars = starts + in_window(tests[i].offset);
        FOR_EACH_CELL (y, x)
            costs[y * TILE + x] += bars[y * WINDOW + x] & tests[i].bars ? INFINITY : 0;
    }
}

/* `to_last` is as in step_lengths. */
static void cost_steps(step_sheaf *steps, bool to_last, float *restrict costs) {
    const cell_window *window = steps->window;
    const resolved_profile *profile = window->grid->profile;
    const float *from = window->weights + in_window(steps->origin);
    const float *across = from + steps->way.x;
    const float *down = from + steps->way.y * WINDOW;
    int needed =
        abs(steps->way.x * steps->way.y) == 1 ? open_sides_needed(profile->rules.diagonals) : 0;
    for (int y = 0; y < TILE; y++)
        steps->lengths[y] = step_lengths(
            profile,
            axis_wrap(&window->grid->map->frame.y, window->corner.y - RIM + steps->origin.y + y),
            steps->way)[to_last];
    FOR_EACH_CELL (y, x)
        costs[y * TILE + x] =
            (across[y * WINDOW + x] < INFINITY) + (down[y * WINDOW + x] < INFINITY) >= needed
                ? 0
                : INFINITY;
    if (window->has_bars)
        bar_sheaf(steps, costs);
    for (int k = 0; k < MAX(window->rule_count, 1); k++) {
        float own[WINDOW_CELLS];
        if (window->rule_count > 1)
            for (int i = 0; i < WINDOW_CELLS; i++)
                own[i] = ((window->rules[i] == window->rules_present[k]) |
                          (window->weights[i] == INFINITY))
                             ? window->weights[i]
                             : -0.0F;
        add_pieces(steps, window->rule_count > 1 ? own : window->weights,
                   &profile->slopes[window->rules_present[k]], costs);
    }
}

/* The steps that end in the last column are shorter if its cells are. */
static void cost_move(const cell_window *window, int move, code_set set, float *restrict costs) {
    const map_frame *frame = &window->grid->map->frame;
    bool forwards = in_window(MOVES[move]) > 0;
    step_sheaf steps = {.window = window,
                        .origin = forwards ? (cell){RIM, RIM} : cell_after((cell){RIM, RIM}, move),
                        .way = MOVES[forwards ? move : opposite_move(move)],
                        .sign = forwards == (set != STEPS_BACK) ? 1 : -1};
    int at_last = frame->x.cells - 1 - MAX(MOVES[move].x, 0) - window->corner.x;
    cost_steps(&steps, false, costs);
    if (at_last < 0 || at_last >= TILE ||
        frame_gap(frame, &frame->x, frame->x.cells - 2) == frame_gap(frame, &frame->x, -1))
        return;
    plane shorter;
    cost_steps(&steps, true, shorter);
    for (int y = 0; y < TILE; y++)
        costs[y * TILE + at_last] = shorter[y * TILE + at_last];
}

/* Rounds a cost to the nearest code. A cost above `most`, or NAN, becomes NO_STEP. */
INLINE int32_t encode(float cost, int32_t most) {
    enum { DROPPED = 23 - STEP_FRACTION_BITS, ONE = 127 << 23 };
    int32_t code = ((bits_of_float(cost) & INT32_MAX) - ONE + (1 << (DROPPED - 1))) >> DROPPED;
    return (MAX(code, 0) | -(code > most)) & NO_STEP;
}

/* A diagonal must also cost from one straight step to two, as it does where steps have prices. */
static void note_if_even(tile_codes *tile) {
    uint16_t straight = tile->codes[EAST][0], diagonal = tile->codes[SOUTH_EAST][0], others = 0;
    for (int move = 0; move < MOVE_COUNT && !others; move++)
        for (int i = 0; i < TILE_CELLS; i++)
            others |= tile->codes[move][i] ^ (move < FIRST_DIAGONAL ? straight : diagonal);
    bool is_even = !others && straight >= STEP_FRACTION_BITS * STEP_ONE && diagonal >= straight &&
                   diagonal <= straight + STEP_ONE;
    tile->straight = is_even ? straight : NO_STEP;
    tile->diagonal = is_even ? diagonal : NO_STEP;
}

/* Disjoint tiles add their codes as they are, so even a cheap one must be a whole number. */
static void fill_codes(const step_graph *graph, cell corner, code_set set, tile_codes *out) {
    int32_t most = encode((float)graph->grid->profile->dearest_step, NO_STEP);
    uint16_t least = NO_STEP, dearest_plus_one = 1; /* NO_STEP + 1 wraps to 0 */
    bool disjoint = has_long_steps(&graph->costs);
    bool may_be_cheap = graph->costs.least_straight < STEP_ONE;
    cell_window window;
    window.grid = graph->grid;
    window.corner = corner;
    window.per_unit = 0.5 / graph->costs.unit;
    window.wraps = set == STEPS_OVER_SEAMS;
    window.has_bars = false;
    window.has_heights = graph->grid->map->heights.items && grid_has_friction(graph->grid);
    prefetch_window(graph->grid, corner);
    load_window(&window);
    for (int move = 0; move < graph->costs.directions; move++) {
        plane costs;
        uint16_t codes[TILE_CELLS];
        cost_move(&window, move, set, costs);
        if (disjoint && may_be_cheap)
            for (int i = 0; i < TILE_CELLS; i++)
                costs[i] = costs[i] < STEP_ONE ? costs[i] + 0x1p23F - 0x1p23F : costs[i];
        for (int i = 0; i < TILE_CELLS; i++) {
            codes[i] = (uint16_t)encode(costs[i], most);
            least = MIN(least, codes[i]);
            dearest_plus_one = MAX(dearest_plus_one, (uint16_t)(codes[i] + 1));
        }
        if (!disjoint)
            fold_rows(codes, TILE, (vec *)out->codes[move]);
        if (disjoint)
            for (int y = 0; y < TILE; y++) {
                out->row_starts[y] = (int16_t)(y * graph->costs.directions);
                memcpy(codes_of_row(out, y) + move * TILE, codes + y * TILE, TILE * sizeof *codes);
            }
    }
    out->dearest = dearest_plus_one - 1;
    if (!disjoint)
        note_if_even(out);
    out->are_halves = least >= LEAST_HALF && out->dearest < PAST_HALVES;
}

#endif
