#include "search/step_table.h"

#include "base/parallel.h"

#include <math.h>

/* Tiles are filled some at a time, from a patch of their cells and those around them. */
enum { PATCH_TILES = 16, PATCH_CELLS = PATCH_TILES * TILE_STRIDE + 1 };

typedef struct {
    const bp_grid *grid;
    cell corner; /* of the first tile */
    int tiles, cells;
    float weights[TILE + 2][PATCH_CELLS + 2]; /* over twice the unit; infinite where blocked */
    double heights[TILE + 2][PATCH_CELLS + 2];
    tile_summary *summaries;
} patch;

static void load_line(patch *ground, int line) {
    const bp_grid *grid = ground->grid;
    float *weights = ground->weights[line];
    double *heights = ground->heights[line], per_unit = 0.5 / grid->profile->unit;
    int y = ground->corner.y + line - 1, left = ground->corner.x - 1;
    for (int i = 0; i < ground->cells + 2; i++) {
        weights[i] = INFINITY;
        heights[i] = 0;
    }
    if (y < 0 || y >= grid->info.height)
        return;
    const uint16_t *penalties = grid_row(grid, y);
    for (int x = MAX(left, 0), end = MIN(left + ground->cells + 2, grid->info.width); x < end;
         x++) {
        if (penalties[x] == BLOCKED)
            continue;
        weights[x - left] = (float)(grid_weight(grid, (cell){x, y}, penalties[x]) * per_unit);
        heights[x - left] = grid->map->heights.items ? map_height(grid->map, (cell){x, y}) : 0;
    }
}

/* Rounds to the nearest. Anything dearer than `most`, and what is no number, is NO_STEP. */
INLINE int32_t encode(float cost, int32_t most) {
    enum { DROPPED = 23 - STEP_FRACTION_BITS, ONE = 127 << 23 };
    int32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    int32_t code = ((bits & INT32_MAX) - ONE + (1 << (DROPPED - 1))) >> DROPPED;
    return (MAX(code, 0) | -(code > most)) & NO_STEP;
}

/* What the corner rule adds to a diagonal step: nothing, or infinity. */
static void add_corners(bp_diagonals rule, const float *beside, const float *ahead, int count,
                        float *restrict weights) {
    int needed = open_sides_needed(rule);
    for (int i = 0; i < count; i++)
        weights[i] += (beside[i] < INFINITY) + (ahead[i] < INFINITY) >= needed ? 0 : INFINITY;
}

/* Fills the codes of one move from some cells of a line. Returns whether a slope bars any. */
static bool encode_steps(const patch *ground, int line, int move, int first, int count,
                         uint16_t *restrict codes) {
    const resolved_profile *profile = ground->grid->profile;
    const map_frame *frame = profile->metric.frame;
    cell way = MOVES[move], at = {ground->corner.x + first, ground->corner.y + line};
    double across =
        way.x == 0 ? 0 : frame_gap(frame, &frame->x, count > 1 ? -1 : MIN(at.x, at.x + way.x));
    float length = (float)metric_step(&profile->metric, at.y, way.y, across),
          per_length = length > 0 ? 1 / length : 0;
    const float *from = ground->weights[line + 1] + first + 1,
                *to = ground->weights[line + 1 + way.y] + first + 1;
    const double *low = ground->heights[line + 1] + first + 1,
                 *high = ground->heights[line + 1 + way.y] + first + 1;
    float weights[PATCH_CELLS], slopes[PATCH_CELLS], factors[PATCH_CELLS];
    for (int i = 0; i < count; i++) {
        weights[i] = from[i] + to[i + way.x];
        slopes[i] = (float)(high[i + way.x] - low[i]) * per_length;
    }
    if (move >= FIRST_DIAGONAL)
        add_corners(profile->rules.diagonals, from + way.x, to, count, weights);
    slopes_to_factors(&profile->slope, slopes, (size_t)count, factors);
    int32_t most = encode((float)profile->dearest_step, NO_STEP), cliffs = 0;
    for (int i = 0; i < count; i++) {
        int32_t code = encode(weights[i] * length * factors[i], most);
        cliffs |= (code == NO_STEP) & (weights[i] < INFINITY);
        codes[i] = (uint16_t)code;
    }
    return cliffs;
}

static void fill_line(const patch *ground, int line, int move, tile_steps *tiles) {
    const map_frame *frame = ground->grid->profile->metric.frame;
    uint16_t codes[PATCH_CELLS];
    ground->summaries->has_cliffs |= encode_steps(ground, line, move, 0, ground->cells, codes);
    int before_last = frame->x.cells - 2 + (MOVES[move].x < 0) - ground->corner.x;
    if (frame->cell_pixels != 1 && before_last >= 0 &&
        before_last < ground->cells) /* it may be nearer */
        ground->summaries->has_cliffs |=
            encode_steps(ground, line, move, before_last, 1, codes + before_last);
    for (int tile = 0; tile < ground->tiles; tile++) {
        uint16_t cells[TILE], classes[NARROW][TILE / NARROW];
        memcpy(cells, codes + tile * TILE_STRIDE, sizeof cells);
        for (int x = 0; x < TILE; x++)
            classes[x % NARROW][x / NARROW] = cells[x];
        for (int k = 0; k < NARROW; k++)
            memcpy(&tiles[tile].codes[move][code_index(line, k)], classes[k], sizeof classes[k]);
    }
}

static void summarize(const tile_steps *tile, tile_summary *summary) {
    uint16_t most_plus_one = 0; /* NO_STEP + 1 wraps to 0 */
    summary->least[0] = summary->least[1] = NO_STEP;
    for (int move = 0; move < MOVE_COUNT; move++) {
        uint16_t least = summary->least[move >= FIRST_DIAGONAL];
        for (int i = 0; i < TILE * TILE; i++) {
            least = MIN(least, tile->codes[move][i]);
            most_plus_one = MAX(most_plus_one, (uint16_t)(tile->codes[move][i] + 1));
        }
        summary->least[move >= FIRST_DIAGONAL] = least;
    }
    summary->most = (uint16_t)(MAX(most_plus_one, 1) - 1);
}

typedef struct {
    const bp_grid *grid;
    step_table *table;
} table_build;

static bool fill_row(void *context, size_t row, int worker) {
    const table_build *build = context;
    step_table *table = build->table;
    patch ground;
    (void)worker;
    for (int column = 0; column < table->columns; column += PATCH_TILES) {
        size_t first = row * table->columns + column;
        ground.grid = build->grid;
        ground.corner = (cell){column * TILE_STRIDE - 1, (int)row * TILE_STRIDE - 1};
        ground.tiles = MIN(PATCH_TILES, table->columns - column);
        ground.cells = ground.tiles * TILE_STRIDE + 1;
        ground.summaries = &table->summaries[first];
        for (int line = 0; line < TILE + 2; line++)
            load_line(&ground, line);
        for (int i = 0; i < MOVE_COUNT * TILE; i++)
            fill_line(&ground, i % TILE, i / TILE, &table->tiles[first]);
        for (int i = 0; i < ground.tiles; i++)
            summarize(&table->tiles[first + i], &table->summaries[first + i]);
    }
    return true;
}

step_table *step_table_build(const bp_grid *grid, int threads) {
    int columns = tile_count_along(grid->info.width), rows = tile_count_along(grid->info.height);
    step_table *table = allocate_zeroed(1, sizeof *table);
    if (!table)
        return NULL;
    *table = (step_table){columns, rows, allocate_large((size_t)columns * rows, sizeof(tile_steps)),
                          allocate_zeroed((size_t)columns * rows, sizeof(tile_summary))};
    if (table->tiles && table->summaries &&
        parallel_for(threads, (size_t)rows, fill_row, &(table_build){grid, table}))
        return table;
    step_table_free(table);
    return NULL;
}

void step_table_free(step_table *table) {
    if (!table)
        return;
    free(table->tiles);
    free(table->summaries);
    free(table);
}

/* Estimates need a diagonal that is from one straight step to two. */
move_rules move_rules_of_table(const bp_grid *grid, const step_table *table) {
    move_rules rules = {.by_distance = true,
                        .corners = grid->profile->rules.diagonals,
                        .table = table,
                        .unit = grid->profile->unit,
                        .most_cost = (uint64_t)grid->profile->dearest_path,
                        .directed = grid->map->heights.items != NULL};
    unsigned least[] = {NO_STEP, NO_STEP};
    for (size_t i = 0; i < (size_t)table->columns * table->rows; i++) {
        least[0] = MIN(least[0], table->summaries[i].least[0]);
        least[1] = MIN(least[1], table->summaries[i].least[1]);
        rules.has_cliffs |= table->summaries[i].has_cliffs;
    }
    unsigned cheapest = MIN(least[0], least[1]);
    rules.least_straight = cheapest == NO_STEP ? 1 : cost_of_code(cheapest);
    rules.least_diagonal = MIN(cost_of_code(least[1]), 2 * rules.least_straight);
    return rules;
}
