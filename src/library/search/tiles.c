#include "search/tiles.h"

_Static_assert((int)GRID_MARGIN >= (int)TILE, "the last tiles must lie inside the grid's storage");

bp_cpu tiles_usable_cpu(bp_cpu cap) {
#ifdef __x86_64__
    if (cap >= BP_CPU_AVX512 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return BP_CPU_AVX512;
    if (cap >= BP_CPU_AVX2 && __builtin_cpu_supports("avx2"))
        return BP_CPU_AVX2;
#endif
    (void)cap;
    return BP_CPU_PORTABLE;
}

void tiles_init(tile_engine *engine, const bp_map *map, bp_cpu cpu) {
    static const tile_kernel *const KERNELS[] = {
        &portable_kernel,
#ifdef __x86_64__
        &avx2_kernel,
        &avx512_kernel,
#endif
    };
    *engine = (tile_engine){.kernel = KERNELS[cpu],
                            .columns = tile_count_along(map->width),
                            .rows = tile_count_along(map->height)};
}

void tiles_free(tile_engine *engine) {
    free(engine->slots);
    free(engine->states);
    free(engine->values);
    free(engine->open.items);
}

static uint64_t dearest_step(const bp_grid *grid, const move_rules *rules) {
    return step_value(rules, FIRST_DIAGONAL, grid->info.penalty_max, grid->info.penalty_max);
}

bool tiles_can_search(const bp_grid *grid, const move_rules *rules) {
    return dearest_step(grid, rules) < FAR;
}

static void fill_far(tile_line *lines, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (int lane = 0; lane < TILE; lane++)
            lines[i].lanes[lane] = FAR;
}

/* The pools have room for every tile, but a search touches only as much as it uses. */
static bool allocate_pools(tile_engine *engine) {
    size_t tiles = (size_t)engine->columns * engine->rows;
    if (!engine->slots)
        engine->slots = allocate_zeroed(tile_index_count(engine), sizeof *engine->slots);
    if (!engine->states)
        engine->states = allocate_large(tiles + 1, sizeof *engine->states);
    if (!engine->values)
        engine->values = allocate_large(tiles + 1, sizeof *engine->values);
    if (!engine->slots || !engine->states || !engine->values)
        return false;
    engine->states[0] = (tile_state){.key = NOT_QUEUED};
    fill_far(engine->states[0].borders, SIDES);
    fill_far(engine->values[0].rows, TILE);
    return true;
}

/* Gives the cell's home tile values of its own, if it has none. */
static uint32_t *claim_value(tile_engine *engine, cell place) {
    tile_slots *slots = &engine->slots[tile_index(engine, place)];
    tiles_touch(engine, tile_index(engine, place), tile_corner(place));
    if (slots->values == 0)
        engine->values[slots->values = engine->value_count++] = engine->values[0];
    return tiles_value_at(engine, place);
}

bool tiles_begin(tile_engine *engine, const bp_grid *grid, const move_rules *rules,
                 const cell *sources, size_t count) {
    engine->open.count = 0;
    if ((engine->state_count == 0 && !allocate_pools(engine)) ||
        !queue_reserve(&engine->open, count))
        return false;
    for (uint32_t i = 1; i < engine->state_count; i++)
        engine->slots[engine->states[i].index] = (tile_slots){0};
    engine->state_count = engine->value_count = 1;
    engine->requeued = 0;
    engine->grid = grid;
    engine->rules = rules;
    engine->guide = (tile_guide){.straight = (uint32_t)rules->least_straight,
                                 .slant = (uint32_t)(rules->least_diagonal - rules->least_straight),
                                 .reach = (uint32_t)(FAR / rules->least_diagonal)};
    for (size_t i = 0; i < count; i++) {
        *claim_value(engine, sources[i]) =
            (uint32_t)start_value(rules, grid_penalty(grid, sources[i]));
        tile_state *state = &engine->states[engine->slots[tile_index(engine, sources[i])].state];
        state->seeded = true;
        tiles_enqueue(engine, state, 0);
    }
    return true;
}

static void aim_queue(tile_engine *engine) {
    queue *open = &engine->open;
    size_t live = 0;
    for (size_t i = 0; i < open->count; i++) {
        tile_state *state = &engine->states[open->items[i].item];
        if (state->key == open->items[i].key) {
            state->key = NOT_QUEUED;
            open->items[live++] = open->items[i];
        }
    }
    open->count = 0;
    engine->requeued += live;
    for (size_t i = 0; i < live; i++) {
        tile_state *state = &engine->states[open->items[i].item];
        tiles_enqueue(engine, state, state->seeded ? 0 : engine->kernel->key(engine, state));
    }
}

bool tiles_advance(tile_engine *engine, const cell *target, uint64_t limit) {
    static const uint32_t NO_TARGET = FAR;
    bool was_aimed = engine->guide.aimed;
    engine->guide.aimed = target != NULL;
    if (target)
        engine->guide.target = *target;
    else
        engine->guide.landmark_count = 0;
    if (target || was_aimed)
        aim_queue(engine);
    return engine->kernel->advance(engine, target ? claim_value(engine, *target) : &NO_TARGET,
                                   (uint32_t)MIN(limit, FAR));
}

bool tiles_nearly_saturated(const tile_engine *engine) {
    int32_t risky = (int32_t)(FAR - dearest_step(engine->grid, engine->rules)), found = 0;
    for (uint32_t slot = 1; slot < engine->value_count; slot++)
        for (int row = 0; row < TILE; row++)
            for (int lane = 0; lane < TILE; lane++) {
                int32_t value = (int32_t)engine->values[slot].rows[row].lanes[lane];
                found |= (value >= risky) & (value < FAR);
            }
    return found;
}

void tiles_extent(const tile_engine *engine, cell *first, cell *last) {
    *first = *last = engine->states[1].corner;
    for (uint32_t i = 1; i < engine->state_count; i++) {
        cell corner = engine->states[i].corner;
        if (engine->slots[engine->states[i].index].values == 0)
            continue;
        *first = (cell){MIN(first->x, corner.x), MIN(first->y, corner.y)};
        *last = (cell){MAX(last->x, corner.x + TILE_STRIDE), MAX(last->y, corner.y + TILE_STRIDE)};
    }
}
