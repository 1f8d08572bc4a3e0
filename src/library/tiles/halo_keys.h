/* A disjoint tile's place in the queue: the least, over the cells that have fallen, of value plus
 * estimate. Part of halo.h. */
#ifndef TILES_HALO_KEYS_H
#define TILES_HALO_KEYS_H

/* The tile that is being visited, and the landmarks that were chosen for it. */
typedef struct {
    tile_engine *engine;
    const tile_state *tile;
    landmark_choice choice;
} halo_visitor;

/* Some cells of a tile whose values have fallen. The others are FAR_FLOAT. */
typedef struct {
    floats rows[TILE][FLOAT_PARTS]; /* Only the rows in `fed` are set. */
    unsigned fed;
    int first_part, last_part; /* Only these parts of each row are set. */
    uint64_t base;
} fallen_cells;

/* What orders a tile in the queue: the least of its fallen cells' values, with their estimates and
 * without. */
typedef struct {
    uint64_t key, value;
} tile_priority;

/* A block's estimate is only good to a few steps. */
INLINE void enqueue(tile_engine *engine, tile_state *tile, tile_priority priority) {
    const landmark_set *landmarks = engine->guide.landmarks;
    uint64_t grain = engine->costs->least_straight * 2 * BLOCK_SIDE;
    if (landmarks)
        grain = MAX(grain, landmarks->block_range);
    tiles_enqueue_coarsely(engine, tile, priority.key, priority.value, grain);
}

/* The landmarks that suit a tile serve its neighbours too, whose ranges can then load while it is
 * relaxed. */
INLINE landmark_choice choose_for_neighbours(const tile_engine *engine, const tile_state *tile) {
    if (!engine->guide.landmarks)
        return (landmark_choice){0};
    landmark_choice choice = choose_landmarks(engine, tile->index, TOP);
    UNROLL
    for (int i = 0; i < CHOSEN * MOVE_COUNT; i++) {
        cell side = MOVES[i / CHOSEN];
        __builtin_prefetch(choice.borders[i % CHOSEN] + 2 * (side.y * engine->columns + side.x));
    }
    return choice;
}

/* ALT, as in keys.h, from the ranges of a landmark's values in a tile's blocks and in the target's.
 * The tile lies `offset` past the one that they were chosen for. */
INLINE vec estimate_blocks(const tile_engine *engine, const landmark_choice *choice, int offset) {
    const tile_guide *guide = &engine->guide;
    vec best = vec_zero();
    for (int i = 0; i < CHOSEN; i++) {
        const vec *ranges = (const vec *)(choice->borders[i] + 2 * offset);
        vec ahead = vec_sub(vec_splat(choice->at_target[i], NARROW), ranges[1], NARROW);
        vec behind =
            vec_sub(ranges[0], vec_splat(guide->above_target[choice->slots[i]], NARROW), NARROW);
        if (!engine->costs->directed || (travel)i == engine->way)
            best = vec_max(best, ahead, NARROW);
        if (!engine->costs->directed || (travel)i != engine->way)
            best = vec_max(best, behind, NARROW);
    }
    return best;
}

/* The least, over the cells, of value plus estimate, in lanes. */
INLINE floats least_with_estimates(const halo_visitor *from, const tile_state *tile,
                                   const fallen_cells *cells) {
    static const _Alignas(64) float COLUMNS[TILE] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
    const tile_engine *engine = from->engine;
    const tile_guide *guide = &engine->guide;
    landmark_border units;
    *(vec *)&units = guide->landmarks ? estimate_blocks(engine, &from->choice,
                                                        (int)(tile->index - from->tile->index))
                                      : vec_zero();
    float unit = (float)((int64_t)1 << guide->shift) * (float)HALO_UNIT;
    cell target = target_for(engine, tile->corner);
    float column = (float)(engine->costs->across * HALO_UNIT),
          row = (float)(engine->costs->down * HALO_UNIT);
    floats cap = (floats){0} + (float)(int64_t)guide->cap * (float)HALO_UNIT, least = FAR_FLOATS;
    for (int part = cells->first_part; part <= cells->last_part; part++) {
        floats across =
            (((const floats *)COLUMNS)[part] + (float)(tile->corner.x - target.x)) * column;
        for (int top = 0; top < TILE; top += BLOCK_SIDE) {
            unsigned rows = cells->fed & ((1 << BLOCK_SIDE) - 1) << top;
            if (!rows)
                continue;
            const uint16_t *blocks = &units.lanes[block_of(part * FLOAT_LANES, top)];
            float_mask by_block;
            UNROLL
            for (int i = 0; i < FLOAT_LANES; i++)
                by_block[i] = blocks[i / BLOCK_SIDE];
            floats by_landmarks = __builtin_convertvector(by_block, floats) * unit;
            for (; rows; rows &= rows - 1) {
                int y = __builtin_ctz(rows);
                float down = (float)(tile->corner.y + y - target.y) * row;
                floats straight = roots_of_floats(across * across + down * down);
                floats estimate = greatest_of_floats(least_of_floats(straight, cap), by_landmarks);
                least = least_of_floats(cells->rows[y][part] + estimate, least);
            }
        }
    }
    return least;
}

static uint64_t value_of_least(const fallen_cells *cells, floats lanes) {
    return cells->base +
           (uint64_t)(int64_t)(extreme_lane(lanes, false) * ((1 - 0x1p-20) / HALO_UNIT));
}

/* A key that is too low only costs time, so it is lowered by more than all the roundings of floats.
 */
static tile_priority priority_of_cells(const halo_visitor *from, const tile_state *tile,
                                       const fallen_cells *cells) {
    floats least = FAR_FLOATS;
    for (unsigned rows = cells->fed; rows; rows &= rows - 1)
        for (int part = cells->first_part; part <= cells->last_part; part++)
            least = least_of_floats(cells->rows[__builtin_ctz(rows)][part], least);
    uint64_t value = value_of_least(cells, least);
    if (!from->engine->guide.aimed)
        return (tile_priority){value, value};
    return (tile_priority){value_of_least(cells, least_with_estimates(from, tile, cells)), value};
}

/* The key of cells with these values, which may be any, in the rows that are fed. */
static tile_priority priority_of_values(const halo_visitor *from, const tile_state *tile,
                                        double (*values)[TILE], unsigned fed) {
    doubles lanes = (doubles){0} + HALO_FAR;
    for (unsigned rows = fed; rows; rows &= rows - 1)
        for (int part = 0; part < PARTS_of_doubles; part++)
            lanes = least_of_doubles(((const doubles *)values[__builtin_ctz(rows)])[part], lanes);
    double least = HALO_FAR;
    for (int i = 0; i < LANES_of_doubles; i++)
        least = MIN(least, lanes[i]);
    fallen_cells cells;
    cells.fed = fed;
    cells.first_part = 0;
    cells.last_part = FLOAT_PARTS - 1;
    cells.base = (uint64_t)(int64_t)least;
    for (unsigned rows = fed; rows; rows &= rows - 1) {
        int y = __builtin_ctz(rows);
        for (int x = 0; x < TILE; x++)
            ((float *)cells.rows[y])[x] = (float)(values[y][x] - least) * (float)HALO_UNIT;
    }
    return priority_of_cells(from, tile, &cells);
}

static uint64_t halo_key(const tile_engine *engine, const tile_state *tile) {
    halo_visitor own = {(tile_engine *)engine, tile, choose_for_neighbours(engine, tile)};
    if (tile->width == WIDE) {
        fallen_cells cells;
        memcpy(cells.rows, tile->lanes, sizeof cells.rows);
        cells.fed = tile->fed;
        cells.first_part = 0;
        cells.last_part = FLOAT_PARTS - 1;
        cells.base = tile->base;
        return priority_of_cells(&own, tile, &cells).key;
    }
    return priority_of_values(&own, tile, tile->lanes, tile->fed).key;
}

#endif
