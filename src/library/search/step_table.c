#include "search/step_table.h"

#include "base/parallel.h"

typedef struct {
    const bp_grid *grid;
    const tile_kernel *kernel;
    step_table *table;
} table_build;

static bool fill_row(void *context, size_t row, int worker) {
    const table_build *build = context;
    step_table *table = build->table;
    (void)worker;
    for (int column = 0; column < table->columns; column += PATCH_TILES) {
        size_t first = row * table->columns + column;
        build->kernel->fill_steps(build->grid,
                                  (cell){column * TILE_STRIDE - 1, (int)row * TILE_STRIDE - 1},
                                  MIN(PATCH_TILES, table->columns - column), &table->tiles[first],
                                  &table->summaries[first]);
    }
    return true;
}

step_table *step_table_build(const bp_grid *grid, const tile_kernel *kernel, int threads) {
    int columns = tile_count_along(grid->info.width), rows = tile_count_along(grid->info.height);
    step_table *table = allocate_zeroed(1, sizeof *table);
    if (!table)
        return NULL;
    *table = (step_table){columns, rows, allocate_large((size_t)columns * rows, sizeof(tile_steps)),
                          allocate_zeroed((size_t)columns * rows, sizeof(tile_summary))};
    if (table->tiles && table->summaries &&
        parallel_for(threads, (size_t)rows, fill_row, &(table_build){grid, kernel, table}))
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
