#include "search/landmarks.h"

#include <string.h>

/* In a smaller region every search is short. */
enum { SMALLEST_REGION = 1024 };

/* Keeps a capped value well below FAR, and so apart from what a blocked cell has. */
enum { LARGEST_UNIT = 1 << 13 };

size_t landmark_bytes(const tile_engine *engine) {
    return tile_index_count(engine) * sizeof(landmark_tile);
}

bool landmarks_add(landmarks *set, const tile_engine *engine, int more) {
    landmark_tile *block = allocate_large(more, landmark_bytes(engine));
    if (!block)
        return false;
    set->starts_block[set->count] = true;
    for (int i = 0; i < more; i++)
        set->tables[set->count++] = block + i * tile_index_count(engine);
    return true;
}

void landmarks_drop_from(landmarks *set, int first) {
    for (int i = first; i < set->count; i++) {
        if (set->starts_block[i])
            free(set->tables[i]);
        set->starts_block[i] = false;
    }
    set->count = first;
}

/* Landmarks do best behind a route's ends, so they stand around the rim: first at the corners, then
 * always halfway between two earlier ones. None depends on another, so all are built at once. */
static cell rim_point(const bp_grid *grid, int index) {
    int width = grid->info.width, height = grid->info.height;
    int share = 0; /* in 256ths of a side: the bits of index / 4, reversed */
    for (int bit = 0; bit < 8; bit++)
        share |= (index / 4 >> bit & 1) << (7 - bit);
    int x = width * share / 256, y = height * share / 256;
    const cell sides[] = {{x, 0}, {width - x, height}, {width, y}, {0, height - y}};
    return sides[index % 4];
}

/* Regions share no cell, so one table serves them all, with a source in each: its cell nearest the
 * rim point. Sources lie on tile borders, so every path from one to another tile's inside crosses
 * that tile's border. Returns how many there are. */
static size_t place_sources(const bp_grid *grid, cell rim, cell *sources) {
    const region_set *regions = &grid->regions;
    for (size_t i = 0; i < regions->count; i++)
        sources[i].y = -1;
    for (int y = TILE_STRIDE - 1; y < grid->info.height; y += TILE_STRIDE)
        for (uint32_t i = regions->row_starts[y]; i < regions->row_starts[y + 1]; i++) {
            const open_run *run = &regions->runs.items[i];
            cell candidate = {CLAMP(rim.x, run->first, run->last), y},
                 *best = &sources[run->region];
            if (best->y < 0 || squared_distance(candidate, rim) < squared_distance(*best, rim))
                *best = candidate;
        }
    size_t count = 0;
    for (size_t i = 0; i < regions->count; i++)
        if (sources[i].y >= 0 && regions->summaries[i].cells >= SMALLEST_REGION)
            sources[count++] = sources[i];
    return count;
}

/* A power of two, with room for fields a quarter higher than the one that the engine holds. */
static uint32_t fitting_unit(const tile_engine *engine) {
    uint32_t highest = 0;
    for (uint32_t i = 1; i < engine->state_count; i++)
        for (int lane = 0; lane < TILE; lane++) {
            uint32_t value = engine->states[i].borders[TOP].lanes[lane];
            highest = MAX(highest, value < FAR ? value : 0);
        }
    uint32_t unit = 1;
    while (unit < LARGEST_UNIT && unit * UINT16_MAX < highest + highest / 4)
        unit *= 2;
    return unit;
}

/* Capping a field keeps the triangle inequality, so values that are too high do no harm. */
static uint16_t in_units(uint32_t value, uint32_t unit) {
    value >>= __builtin_ctz(unit);
    return (uint16_t)MIN(value, UINT16_MAX);
}

static void store_borders(landmark_tile *table, const tile_engine *engine, uint32_t unit) {
    memset(table, 0xff, landmark_bytes(engine));
    for (uint32_t i = 1; i < engine->state_count; i++) {
        const tile_state *state = &engine->states[i];
        landmark_tile tile;
        for (int lane = 0; lane < TILE; lane++) {
            tile.borders[0][lane] = in_units(state->borders[TOP].lanes[lane], unit);
            tile.borders[1][lane] = in_units(state->borders[LEFT].lanes[lane], unit);
        }
        table[state->index] = tile;
    }
}

bool landmarks_build(landmarks *set, int index, tile_engine *engine, const bp_grid *grid,
                     const move_rules *rules) {
    cell *sources = allocate_zeroed(grid->regions.count, sizeof *sources);
    size_t count = sources ? place_sources(grid, rim_point(grid, index), sources) : 0;
    bool ok = sources && tiles_begin(engine, grid, rules, sources, count) &&
              tiles_advance(engine, NULL, NO_LIMIT);
    free(sources);
    if (ok && index == 0)
        set->unit = fitting_unit(engine);
    if (ok)
        store_borders(set->tables[index], engine, set->unit);
    return ok;
}

static void values_at(const landmarks *set, const tile_engine *engine, cell place,
                      uint16_t *values) {
    tile_line borders[SIDES];
    uint32_t index = tile_index(engine, place);
    for (int i = 0; i < set->count; i++) {
        __builtin_prefetch(set->tables[i] + index);
        __builtin_prefetch(set->tables[i] + index + 1);
        __builtin_prefetch(set->tables[i] + index + engine->columns);
    }
    engine->kernel->spread(engine, place, borders);
    for (int i = 0; i < set->count; i++)
        values[i] =
            in_units(engine->kernel->meet(engine, set->tables[i] + index, borders), set->unit);
}

void landmarks_choose(const landmarks *set, tile_engine *engine, cell source, cell target) {
    tile_guide *guide = &engine->guide;
    uint16_t at_source[MAX_LANDMARKS], at_target[MAX_LANDMARKS];
    int ranks[MAX_LANDMARKS] = {0}; /* the bound that each gives, then its index */
    guide->landmark_unit = set->unit;
    values_at(set, engine, source, at_source);
    values_at(set, engine, target, at_target);
    for (int i = 0; i < set->count; i++)
        ranks[i] = abs(at_source[i] - at_target[i]) * MAX_LANDMARKS + i;
    for (guide->landmark_count = 0; guide->landmark_count < ACTIVE_LANDMARKS;) {
        int best = 0;
        for (int i = 0; i < MAX_LANDMARKS; i++)
            best = MAX(best, ranks[i]);
        if (best < MAX_LANDMARKS)
            return;
        best %= MAX_LANDMARKS;
        ranks[best] = 0;
        guide->landmarks[guide->landmark_count] = set->tables[best];
        guide->at_target[guide->landmark_count++] = at_target[best];
    }
}
