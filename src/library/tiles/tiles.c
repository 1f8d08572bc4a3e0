#include "tiles/tiles.h"

#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "base/progress.h"
#include "base/system.h"
#include "tiles/far_steps.h"

#include <string.h>

enum { VISITS_BETWEEN_PROGRESS = 1 << 14 };

_Static_assert((int)GRID_MARGIN >= (int)TILE, "the last tiles must lie inside the grid's storage");

#ifdef __x86_64__
static bool has_half_floats(void) {
    unsigned eax, ebx, ecx, edx;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) && ecx & bit_F16C;
}
#endif

bp_cpu tiles_usable_cpu(bp_cpu cap) {
#ifdef __x86_64__
    if (cap >= BP_CPU_AVX512 && __builtin_cpu_supports("avx512f") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return BP_CPU_AVX512;
    if (cap >= BP_CPU_AVX2 && __builtin_cpu_supports("avx2") && has_half_floats())
        return BP_CPU_AVX2;
#endif
    (void)cap;
    return BP_CPU_PORTABLE;
}

void tiles_init(tile_engine *engine, const bp_map *map, bp_cpu cpu) {
    static const tile_kernel *const KERNELS[] = {
        portable_kernels,
#ifdef __x86_64__
        avx2_kernels,
        avx512_kernels,
#endif
    };
    *engine = (tile_engine){.kernels = KERNELS[cpu],
                            .columns = tile_count_along(map->width),
                            .tile_count = tile_index_count(map),
                            .last_visit = UINT64_MAX};
    size_t whole_map = engine->tile_count * (sizeof(tile_state) + lanes_bytes(NARROW));
    engine->pool.block_bytes = MIN(whole_map + 2 * VISIT_BYTES, HUGE_PAGE);
}

void tiles_free(tile_engine *engine) {
    for (size_t i = 0; i < engine->pool.blocks.count; i++)
        free_aligned(engine->pool.blocks.items[i]);
    free(engine->pool.blocks.items);
    free(engine->tiles);
    free(engine->open.items);
}

bool tiles_grow(tile_engine *engine, size_t entries) {
    tile_pool *pool = &engine->pool;
    if (pool->end - pool->next >= VISIT_BYTES)
        return queue_reserve(&engine->open, entries);
    if (pool->blocks_used == pool->blocks.count) {
        if (!LIST_RESERVE(pool->blocks, pool->blocks.count + 1))
            return false;
        pool->blocks.items[pool->blocks.count] = allocate_aligned(pool->block_bytes, 1);
        if (!pool->blocks.items[pool->blocks.count])
            return false;
        pool->blocks.count++;
    }
    pool->next = pool->blocks.items[pool->blocks_used++];
    pool->end = pool->next + pool->block_bytes;
    return queue_reserve(&engine->open, entries);
}

int tiles_least_shift(const cost_model *costs) {
    int shift = 0;
    while (costs->least_straight >> shift > UINT16_MAX / (2 * TILE))
        shift++;
    return shift;
}

static void read_steps(tile_engine *engine, step_reader *steps, travel way) {
    uint64_t dearest = steps->graph->grid->info.penalty_max;
    engine->steps = steps;
    engine->graph = steps->graph;
    engine->costs = &steps->graph->costs;
    engine->way = way;
    engine->disjoint = has_long_steps(engine->costs);
    engine->kernel = &engine->kernels[engine->disjoint];
    engine->dearest_step = step_value(engine->costs, FIRST_DIAGONAL, dearest, dearest);
}

bool tiles_lower(tile_engine *engine, cell at, uint64_t value, uint64_t key) {
    uint32_t index = home_index(engine->columns, at, engine->disjoint);
    cell corner = home_corner(at, engine->disjoint);
    tile_state *tile = engine->tiles[index];
    if (!tiles_reserve(engine, 1))
        return false;
    if (engine->disjoint) {
        tile = tile ? tile : halo_add(engine, index, corner, value);
        halo_write(engine, tile, (at.y - corner.y) * TILE + at.x - corner.x, value);
        tile->fed |= 1 << (at.y - corner.y);
    } else {
        tile = tile ? tile : tiles_add(engine, index, corner, 0, 0);
        tiles_seed(engine, tile, at, value);
    }
    tiles_enqueue(engine, tile, key, value);
    return true;
}

void tiles_forget(tile_engine *engine) {
    for (; engine->newest; engine->newest = engine->newest->older)
        engine->tiles[engine->newest->index] = NULL;
}

bool tiles_begin(tile_engine *engine, step_reader *steps, const cell *sources, size_t count,
                 travel way) {
    if (!engine->tiles)
        engine->tiles = allocate_zeroed(engine->tile_count, sizeof(void *));
    if (!engine->tiles)
        return false;
    tiles_forget(engine);
    engine->pool.next = engine->pool.end;
    engine->pool.blocks_used = engine->open.count = engine->requeued = 0;
    read_steps(engine, steps, way);
    engine->guide.aimed = false;
    engine->guide.straight = engine->costs->least_straight;
    engine->guide.slant = engine->costs->least_diagonal - engine->costs->least_straight;
    for (size_t i = 0; i < count; i++)
        if (!tiles_lower(engine, sources[i], source_value(engine->graph, sources[i], count, way),
                         0))
            return false;
    return true;
}

static void aim_queue(tile_engine *engine) {
    queue *open = &engine->open;
    size_t live = 0;
    for (size_t i = 0; i < open->count; i++) {
        tile_state *tile = engine->tiles[open->items[i].item];
        if (tile->key == open->items[i].key) {
            tile->key = NOT_QUEUED;
            open->items[live++] = open->items[i];
        }
    }
    open->count = 0;
    engine->requeued += live;
    for (size_t i = 0; i < live; i++) {
        tile_state *tile = engine->tiles[open->items[i].item];
        tiles_enqueue(engine, tile, engine->kernel->key(engine, tile), 0);
    }
}

/* The tile that the target's values are measured in belongs to no search, and is dropped at once.
 */
static bool measure_target(tile_engine *engine, travel way) {
    cell target = engine->guide.target;
    travel own_way = engine->way;
    const step_graph *own_graph = engine->graph;
    if (!tiles_reserve(engine, 0) || !steps_open(engine->steps, engine->guide.landmarks->graph))
        return false;
    uint8_t *unused = engine->pool.next;
    tile_state *spread =
        tiles_create(engine, tile_index(engine->columns, target), tile_corner(target), 0, 0);
    read_steps(engine, engine->steps, way);
    tiles_seed(engine, spread, target, source_value(engine->graph, target, 1, way));
    engine->kernel->measure_target(engine, spread);
    bool ok = steps_open(engine->steps, own_graph);
    read_steps(engine, engine->steps, own_way);
    engine->pool.next = unused;
    return ok;
}

static void read_target_block(tile_guide *guide, int columns) {
    cell corner = home_corner(guide->target, true);
    int block = block_of(guide->target.x - corner.x, guide->target.y - corner.y);
    for (int i = 0; i < guide->landmarks->count; i++) {
        const landmark_border *ranges =
            &guide->landmarks->tables[i][2 * home_index(columns, guide->target, true)];
        guide->at_target[landmark_slot(i)] = ranges[0].lanes[block];
        guide->above_target[landmark_slot(i)] = ranges[1].lanes[block];
    }
}

static bool aim_guide(tile_engine *engine, cell target, const landmark_set *landmarks) {
    tile_guide *guide = &engine->guide;
    const map_frame *frame = engine->costs->frame;
    bool is_tiny = (frame->x.wraps && frame->x.cells < 4 * TILE) ||
                   (frame->y.wraps && frame->y.cells < 4 * TILE);
    guide->wraps = frame_wraps(frame) && !is_tiny;
    guide->cap =
        is_tiny ? 0 : estimate_by_links(engine->graph->links, engine->costs, target, engine->way);
    guide->only_behind = false;
    if (landmarks && engine->costs->has_far_steps && !engine->disjoint)
        for (int way = 0; way < 2; way++)
            guide->only_behind |= has_far_steps(engine->graph, tile_index(engine->columns, target),
                                                tile_corner(target), (travel)way);
    guide->target = target;
    guide->target_penalty =
        grid_penalty((landmarks ? landmarks->graph : engine->graph)->grid, target);
    guide->landmarks = landmarks;
    guide->shift = landmarks ? landmarks->shift : tiles_least_shift(engine->costs);
    if (!landmarks)
        return true;
    memset(guide->at_target, 0, sizeof guide->at_target);
    memset(guide->above_target, 0xff, sizeof guide->above_target);
    if (engine->disjoint) {
        read_target_block(guide, engine->columns);
        return true;
    }
    if (!measure_target(engine, TO_SOURCES))
        return false;
    return !engine->costs->directed || measure_target(engine, FROM_SOURCES);
}

/* Visits tiles while the least key is at most both `limit` and the target's value. */
static bool advance(tile_engine *engine, uint64_t limit) {
    const tile_guide *guide = &engine->guide;
    uint32_t target =
        guide->aimed ? home_index(engine->columns, guide->target, engine->disjoint) : 0;
    while (queue_has_key_up_to(&engine->open, limit) && engine->visits < engine->last_visit) {
        if (!tiles_reserve(engine, MOVE_COUNT))
            return false;
        queue_entry next = queue_pop(&engine->open);
        if (!tiles_visit(engine, next))
            continue;
        if (engine->costs->has_far_steps && !offer_far_steps(engine, engine->tiles[next.item]))
            return false;
        if (next.item == target)
            limit = MIN(limit, tiles_value(engine, guide->target));
        if (engine->visits % VISITS_BETWEEN_PROGRESS == 0)
            progress_tell(
                (double)engine->pool.blocks_used * (double)engine->pool.block_bytes,
                (double)(engine->tile_count *
                         lanes_bytes(engine->newest->width ? engine->newest->width : WIDEST)));
    }
    return true;
}

bool tiles_advance(tile_engine *engine, const cell *target, const landmark_set *landmarks,
                   uint64_t limit) {
    bool was_aimed = engine->guide.aimed;
    engine->guide.aimed = target != NULL;
    engine->guide.landmarks = NULL;
    if (target && !aim_guide(engine, *target, landmarks))
        return false;
    if (target || was_aimed)
        aim_queue(engine);
    return advance(engine, target ? MIN(limit, tiles_value(engine, *target)) : limit);
}

const tile_moves *tiles_find_moves(tile_engine *engine, tile_state *tile) {
    if (!tile->moves && tiles_reserve(engine, 0)) {
        tile->moves = tiles_take(engine, sizeof *tile->moves);
        engine->kernel->find_moves(engine, tile);
    }
    return tile->moves;
}

void tiles_extent(const tile_engine *engine, cell *first, cell *last) {
    *first = (cell){BP_MAX_SIDE, BP_MAX_SIDE};
    *last = (cell){0, 0};
    for (const tile_state *tile = engine->newest; tile; tile = tile->older) {
        cell corner = tile->corner;
        *first = (cell){MIN(first->x, corner.x), MIN(first->y, corner.y)};
        *last = (cell){MAX(last->x, corner.x + TILE_STRIDE), MAX(last->y, corner.y + TILE_STRIDE)};
    }
}
