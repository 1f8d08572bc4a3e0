#include "search/landmarks.h"

#include <string.h>

/* In a smaller region every search is short. */
enum { SMALLEST_REGION = 1024 };

enum { ON_RIM = 16 };

size_t landmark_bytes(const tile_engine *engine) {
    return engine->tile_count * 2 * (sizeof(landmark_border) + sizeof(uint16_t));
}

bool landmarks_add(landmark_set *set, const tile_engine *engine, int more) {
    landmark_border *block = allocate_aligned(more, 2 * engine->tile_count * sizeof *block);
    if (!block)
        return false;
    set->starts_block[set->count] = true;
    for (int i = 0; i < more; i++)
        set->tables[set->count++] = block + 2 * i * engine->tile_count;
    return true;
}

void landmarks_drop_from(landmark_set *set, int first) {
    for (int i = first; i < set->count; i++) {
        if (set->starts_block[i])
            free_aligned(set->tables[i]);
        set->starts_block[i] = false;
    }
    set->count = first;
    if (first == 0) {
        free_aligned(set->samples);
        set->samples = NULL;
    }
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

/* The first stand round the rim. The rest are spread evenly inside by the R2 sequence, and serve
 * the routes that have no rim behind them in a straight line. */
static cell landmark_point(const bp_grid *grid, int index) {
    if (frame_wraps(&grid->map->frame)) /* A wrapped map has no rim, or only half of one. */
        index += ON_RIM;
    if (index < ON_RIM)
        return rim_point(grid, index);
    uint32_t x = (1U << 31) + 3242174889U * (index - ON_RIM);
    uint32_t y = (1U << 31) + 2447445414U * (index - ON_RIM);
    return (cell){(int)((uint64_t)x * grid->info.width >> 32),
                  (int)((uint64_t)y * grid->info.height >> 32)};
}

/* Regions share no cell, so one table serves them all, with a source in each: its cell nearest the
 * rim point. Sources lie on tile borders, so every path from one to another tile's inside crosses
 * that tile's border. Returns how many there are. */
static size_t place_sources(const bp_grid *grid, const region_set *regions, cell rim,
                            cell *sources) {
    for (size_t i = 0; i < regions->count; i++)
        sources[i].y = -1;
    for (int y = TILE_STRIDE - 1; y < grid->info.height; y += TILE_STRIDE)
        for (uint32_t i = regions->row_starts[y]; i < regions->row_starts[y + 1]; i++) {
            const open_run *run = &regions->runs.items[i];
            cell candidate = {CLAMP(rim.x, run->first, run->last), y};
            cell *best = &sources[run->region];
            if (best->y < 0 || squared_distance(candidate, rim) < squared_distance(*best, rim))
                *best = candidate;
        }
    size_t count = 0;
    for (size_t i = 0; i < regions->count; i++)
        if (sources[i].y >= 0 && regions->summaries[i].cells >= SMALLEST_REGION)
            sources[count++] = sources[i];
    return count;
}

/* Leaves room for fields a quarter higher than the one that the engine holds. Capping a field keeps
 * the triangle inequality, so higher ones only lose some of their use. */
static int fitting_shift(const tile_engine *engine) {
    uint64_t highest = 0, values[TILE_STRIDE];
    for (const tile_state *tile = engine->newest; tile; tile = tile->older) {
        tiles_values(engine, tile->corner, TILE_STRIDE, values);
        for (int x = 0; x < TILE_STRIDE; x++)
            highest = MAX(highest, values[x] < UNREACHED ? values[x] : 0);
    }
    highest = MIN(highest, engine->costs->most_cost); /* Higher values need not be exact. */
    int shift = tiles_least_shift(engine->costs);
    while ((highest + highest / 4) >> shift > UINT16_MAX)
        shift++;
    return shift;
}

bool landmarks_build(landmark_set *set, int index, const region_set *regions, tile_engine *engine,
                     step_reader *steps) {
    const bp_grid *grid = steps->graph->grid;
    cell *sources = allocate_zeroed(regions->count, sizeof *sources);
    /* Where steps differ by direction, each point has a field both ways. */
    int point = steps->graph->costs.directed ? index / 4 * 2 + index % 2 : index;
    size_t count = sources ? place_sources(grid, regions, landmark_point(grid, point), sources) : 0;
    bool ok = sources && tiles_begin(engine, steps, sources, count, landmark_way(index)) &&
              tiles_advance(engine, NULL, NULL, NO_LIMIT);
    free(sources);
    if (!ok)
        return false;
    if (index == 0) {
        set->graph = steps->graph;
        set->shift = fitting_shift(engine);
    }
    for (size_t i = 0; i < engine->tile_count; i++) {
        if (engine->tiles[i])
            engine->kernel->store_borders(engine, engine->tiles[i], set->shift,
                                          &set->tables[index][2 * i]);
        else
            memset(&set->tables[index][2 * i], 0xff, 2 * sizeof(landmark_border));
    }
    return true;
}

/* The lane of the reached cell that is nearest a border's middle. */
static int middle_lane(const landmark_border *border) {
    for (int i = 0; i < TILE; i++) {
        int x = i % 2 ? TILE / 2 + i / 2 : TILE / 2 - 1 - i / 2, lane = x % 2 * TILE / 2 + x / 2;
        if (border->lanes[lane] < UINT16_MAX)
            return lane;
    }
    return 0;
}

static uint64_t mean_block_range(const landmark_set *set, size_t tile_count) {
    uint64_t sum = 0, count = 0;
    for (size_t i = 0; i < tile_count * TILE; i++) {
        const landmark_border *ranges = &set->tables[0][i / TILE * 2];
        int low = ranges[0].lanes[i % TILE], high = ranges[1].lanes[i % TILE];
        if (low < high && high < UINT16_MAX) {
            sum += high - low;
            count++;
        }
    }
    return sum / MAX(count, 1) << set->shift;
}

bool landmarks_sample(landmark_set *set, const tile_engine *engine) {
    size_t borders = 2 * engine->tile_count, size = (size_t)(set->count + TILE - 1) / TILE * TILE;
    uint16_t *samples = allocate_aligned(borders, size * sizeof *samples);
    if (!samples)
        return false;
    free_aligned(set->samples);
    set->samples = memset(samples, 0, borders * size * sizeof *samples);
    set->sample_size = size;
    if (engine->disjoint)
        set->block_range = mean_block_range(set, engine->tile_count);
    for (int i = 0; i < MAX_LANDMARKS; i++)
        set->by_slot[landmark_slot(i)] = set->tables[i < set->count ? i : 0];
    for (size_t at = 0; at < borders; at++) {
        int lane = middle_lane(&set->tables[0][at]);
        for (int i = 0; i < set->count; i++)
            landmark_sample(set, at)[landmark_slot(i)] = set->tables[i][at].lanes[lane];
    }
    return true;
}
