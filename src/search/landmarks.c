#include "search/landmarks.h"

/* In a smaller region every search is short. */
enum { SMALLEST_REGION = 1024 };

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
    const regions *labels = &grid->regions;
    for (size_t i = 0; i < labels->count; i++)
        sources[i].y = -1;
    for (int y = TILE_STRIDE - 1; y < grid->info.height; y += TILE_STRIDE)
        for (uint32_t i = labels->row_starts[y]; i < labels->row_starts[y + 1]; i++) {
            const open_run *run = &labels->runs.items[i];
            cell candidate = {CLAMP(rim.x, run->first, run->last), y},
                 *best = &sources[run->region];
            if (best->y < 0 || squared_distance(candidate, rim) < squared_distance(*best, rim))
                *best = candidate;
        }
    size_t count = 0;
    for (size_t i = 0; i < labels->count; i++)
        if (sources[i].y >= 0 && labels->summaries[i].cells >= SMALLEST_REGION)
            sources[count++] = sources[i];
    return count;
}

/* Values that saturate do no harm: capping a field keeps the triangle inequality. */
bool landmarks_survey(landmarks *set, int index, tile_engine *engine, const bp_grid *grid,
                      const move_rules *rules) {
    cell *sources = allocate_zeroed(grid->regions.count, sizeof *sources);
    bool ok = sources &&
              tiles_begin(engine, grid, rules, sources,
                          place_sources(grid, rim_point(grid, index), sources)) &&
              tiles_advance(engine, NULL, NO_LIMIT);
    free(sources);
    for (size_t tile = 0; ok && tile < tile_index_count(engine); tile++) {
        const tile_state *state = &engine->states[engine->slots[tile].state];
        set->tables[index][tile] = (landmark_tile){{state->borders[TOP], state->borders[LEFT]}};
    }
    return ok;
}

static void values_at(const landmarks *set, const tile_engine *engine, cell place,
                      uint32_t *values) {
    tile_line borders[SIDES];
    engine->kernel->spread(engine, place, borders);
    for (int i = 0; i < set->count; i++)
        values[i] =
            engine->kernel->meet(engine, set->tables[i] + tile_index(engine, place), borders);
}

void landmarks_choose(const landmarks *set, tile_engine *engine, cell source, cell target) {
    uint32_t at_source[MAX_LANDMARKS], at_target[MAX_LANDMARKS];
    int64_t bounds[MAX_LANDMARKS] = {0};
    values_at(set, engine, source, at_source);
    values_at(set, engine, target, at_target);
    for (int i = 0; i < set->count; i++)
        bounds[i] = llabs((int64_t)at_source[i] - at_target[i]);
    tile_guide *guide = &engine->guide;
    for (guide->landmark_count = 0; guide->landmark_count < ACTIVE_LANDMARKS;) {
        int best = 0;
        for (int i = 1; i < set->count; i++)
            best = bounds[i] > bounds[best] ? i : best;
        if (bounds[best] == 0)
            return;
        bounds[best] = 0;
        guide->landmarks[guide->landmark_count] = set->tables[best];
        guide->at_target[guide->landmark_count++] = at_target[best];
    }
}
