#include "steps/graph.h"

#include "base/parallel.h"

/* A cache holds the front of a flood, and is no larger than the map. */
enum { FRONT_IN_SIDES = 3, LEAST_CACHE = 4 << 20 };

static void *allocate_tiles(size_t count, size_t bytes) {
    return allocate_aligned(count * bytes + sizeof(tile_codes), 1);
}

bool steps_open(step_reader *steps, const step_graph *graph) {
    const bp_map *map = graph->grid->map;
    size_t bytes = bytes_of_tile(graph), tiles = CODE_SETS * tile_index_count(map);
    steps->stamp += (uint64_t)(steps->graph != graph || steps->version != graph->version) << 32;
    steps->graph = graph;
    steps->version = graph->version;
    if (graph->costs.kind != CODED || steps->slot_bytes >= bytes)
        return true;
    size_t count = MIN(MAX((size_t)FRONT_IN_SIDES * tile_count_along(map->width + map->height),
                           LEAST_CACHE / bytes),
                       tiles);
    steps_free(steps);
    steps->slot_count = count;
    steps->slots = allocate_tiles(count, bytes);
    steps->tags = allocate_zeroed(count, sizeof *steps->tags);
    steps->slot_of = allocate_zeroed(tiles, sizeof *steps->slot_of);
    bool ok = steps->slots && steps->tags && steps->slot_of;
    steps->slot_bytes = ok ? bytes : 0;
    return ok;
}

void steps_free(step_reader *steps) {
    free_aligned(steps->slots);
    free(steps->tags);
    free(steps->slot_of);
    *steps = (step_reader){.graph = steps->graph, .version = steps->version, .stamp = steps->stamp};
}

static code_set set_kept(const step_graph *graph, code_set set) {
    bool differ = graph->costs.has_cliffs && has_long_steps(&graph->costs);
    return set == STEPS_BACK && !differ ? STEPS_OUT : set;
}

const tile_codes *steps_of_tile(step_reader *steps, uint32_t index, cell corner, code_set set) {
    const step_graph *graph = steps->graph, *base = graph->base;
    cell_box touched = {{corner.x - LONGEST_REACH, corner.y - LONGEST_REACH},
                        {corner.x + TILE + LONGEST_REACH, corner.y + TILE + LONGEST_REACH}};
    bool is_as_base = base && base->table && base->costs.unit == graph->costs.unit &&
                      !grid_is_patched_in(graph->grid, touched);
    const char *table = is_as_base ? base->table : graph->table;
    set = set_kept(graph, set);
    if (table && set == set_kept(graph, STEPS_BACK))
        return (const tile_codes *)(table + index * bytes_of_tile(graph));
    uint32_t key = CODE_SETS * index + set, *slot = &steps->slot_of[key];
    if (steps->tags[*slot] != (steps->stamp | key)) {
        *slot = (uint32_t)(steps->next_slot++ % steps->slot_count);
        steps->tags[*slot] = steps->stamp | key;
        steps->fills++;
        graph->fill(graph, corner, set, (tile_codes *)(steps->slots + *slot * steps->slot_bytes));
    }
    return (const tile_codes *)(steps->slots + *slot * steps->slot_bytes);
}

uint64_t seam_value(step_reader *steps, cell from, int move, travel way) {
    const bp_grid *grid = steps->graph->grid;
    const cost_model *costs = &steps->graph->costs;
    cell to = grid_after(grid, from, move);
    bool is_outward = way == FROM_SOURCES;
    cell leaves = is_outward ? from : to, enters = is_outward ? to : from;
    int walked = is_outward ? move : opposite_move(move);
    if (costs->kind == CODED)
        return cost_in_tile(steps, leaves, walked, STEPS_OVER_SEAMS);
    if (!may_step_to(grid, leaves, enters, walked))
        return UNREACHED;
    return step_value(costs, move, grid_penalty(grid, from), grid_penalty(grid, to));
}

/* Points a row of a tile at another row, if that has the same codes and lies near enough. */
static bool share_row(const step_graph *graph, tile_codes *tile, int y, const uint16_t *other) {
    ptrdiff_t start = (other - (const uint16_t *)tile->codes) / TILE;
    size_t bytes = (size_t)graph->costs.directions * TILE * sizeof *other;
    if (start < INT16_MIN || memcmp(codes_of_row(tile, y), other, bytes) != 0)
        return false;
    tile->row_starts[y] = (int16_t)start;
    return true;
}

static bool fill_row(void *context, size_t row, int worker) {
    const step_graph *graph = context;
    bool disjoint = has_long_steps(&graph->costs);
    int stride = disjoint ? TILE : TILE_STRIDE;
    const tile_codes *before = NULL;
    (void)worker;
    for (cell corner = {-1, (int)row * stride - 1};
         corner.x < graph->grid->info.width && corner.y < graph->grid->info.height;
         corner.x += stride) {
        size_t index = home_index(graph->columns, corner, disjoint);
        tile_codes *tile = (tile_codes *)(graph->table + index * bytes_of_tile(graph));
        graph->fill(graph, corner, set_kept(graph, STEPS_BACK), tile);
        for (int y = 0; disjoint && y < TILE; y++)
            if (!(before && share_row(graph, tile, y, codes_of_row(before, y))) && y > 0)
                share_row(graph, tile, y, codes_of_row(tile, y - 1));
        before = tile;
    }
    return true;
}

size_t graph_table_bytes(const step_graph *graph) {
    return tile_index_count(graph->grid->map) * bytes_of_tile(graph);
}

bool graph_build_table(step_graph *graph, int threads) {
    graph->table = allocate_tiles(1, graph_table_bytes(graph));
    if (!graph->table)
        return false;
    return parallel_for(threads, (size_t)tile_count_along(graph->grid->info.height), fill_row,
                        graph);
}
