/* The tile engine: the same A*, with a tile of cells as its unit and vector instructions to relax
 * it. docs/architecture.md explains the method; kernel.h is the part that is built for each
 * instruction set.
 *
 * Tiles share their border rows and columns. The lattice starts one cell outside the grid, so its
 * outermost borders are blocked and nothing is ever offered past them. */
#ifndef SEARCH_TILES_H
#define SEARCH_TILES_H

#include "search/moves.h"
#include "search/queue.h"

enum { TILE = 16, TILE_STRIDE = TILE - 1, ACTIVE_LANDMARKS = 16 };

/* Values saturate here. Its bits are all ones, and three of it add up within 32 bits. */
enum { FAR = (1 << 30) - 1 };

/* side / 2 is the axis whose first or last line the side is, and side ^ 1 the opposite side. */
enum { TOP, BOTTOM, LEFT, RIGHT, SIDES };

typedef struct {
    _Alignas(64) uint32_t lanes[TILE];
} tile_line;

typedef struct {
    tile_line rows[TILE];
} tile_values;

/* A tile that the search has reached. */
typedef struct {
    tile_line borders[SIDES]; /* the least that it has found or been offered */
    uint16_t pending[SIDES];  /* a bit for each lane that was lowered since its last visit */
    bool seeded;              /* it holds a source, and has had no visit yet */
    uint32_t key;             /* its place in the queue, or NOT_QUEUED */
    uint32_t index;
    cell corner; /* its top left cell */
} tile_state;

#define NOT_QUEUED UINT32_MAX

/* Where a tile's storage is in the pools. Slot 0 of each is all FAR, and stands for none. */
typedef struct {
    uint32_t state, values;
} tile_slots;

/* A landmark's values on one tile's top and left borders; its neighbours hold the other two. To fit
 * a cache line they are counted in a coarser unit, rounded down and capped. */
typedef struct {
    _Alignas(64) uint16_t borders[2][TILE];
} landmark_tile;

/* What steers a search towards its target. */
typedef struct {
    bool aimed;
    cell target;
    uint32_t straight, slant; /* the estimate for each cell along the longer and shorter axis */
    uint32_t reach;           /* longer distances count as this, to keep estimates within FAR */
    int landmark_count;
    uint32_t landmark_unit;
    const landmark_tile *landmarks[ACTIVE_LANDMARKS];
    uint16_t at_target[ACTIVE_LANDMARKS];
} tile_guide;

typedef struct tile_engine tile_engine;

typedef struct {
    /* Visits tiles while the least key is at most both `limit` and the value at `target`. */
    bool (*advance)(tile_engine *engine, const uint32_t *target, uint32_t limit);
    /* The key that a queued tile has under the present guide. */
    uint32_t (*key)(const tile_engine *engine, const tile_state *state);
    /* Values on a tile's borders of the paths from `place` that stay inside the tile. */
    void (*spread)(const tile_engine *engine, cell place, tile_line borders[SIDES]);
    /* The least of the sums of such borders and a landmark's. */
    uint32_t (*meet)(const tile_engine *engine, const landmark_tile *landmark,
                     const tile_line borders[SIDES]);
} tile_kernel;

struct tile_engine {
    const tile_kernel *kernel;
    const bp_grid *grid;
    const move_rules *rules;
    int columns, rows;
    tile_slots *slots; /* by tile index, with a spare row above and below */
    tile_state *states;
    tile_values *values;
    uint32_t state_count, value_count;
    queue open; /* of state slots */
    tile_guide guide;
    uint64_t visits;
    uint64_t requeued; /* tiles given a new key for a new target, in this search */
};

extern const tile_kernel portable_kernel, avx2_kernel, avx512_kernel;

/* The widest instruction set that the processor has, up to `cap`. */
bp_cpu tiles_usable_cpu(bp_cpu cap);

void tiles_init(tile_engine *engine, const bp_map *map, bp_cpu cpu);
void tiles_free(tile_engine *engine);

/* Whether every single step is small enough for 32-bit lanes. */
bool tiles_can_search(const bp_grid *grid, const move_rules *rules);

bool tiles_begin(tile_engine *engine, const bp_grid *grid, const move_rules *rules,
                 const cell *sources, size_t count);

/* As plain_advance, for values below FAR. Landmarks, if any, are in the guide already. */
bool tiles_advance(tile_engine *engine, const cell *target, uint64_t limit);

/* Whether some value is so high that a step from it may have been lost. */
bool tiles_nearly_saturated(const tile_engine *engine);

/* The least rectangle of cells around the tiles that have values; it may overlap the margin. */
void tiles_extent(const tile_engine *engine, cell *first, cell *last);

static inline int tile_count_along(int cells) {
    return (cells + 1) / TILE_STRIDE + 1;
}

/* A cell's home is the tile that has it above the last row and left of the last column. */
static inline int tile_along(int coordinate) {
    return (int)((unsigned)(coordinate + 1) / TILE_STRIDE);
}

static inline int lane_along(int coordinate) {
    return (int)((unsigned)(coordinate + 1) % TILE_STRIDE);
}

static inline uint32_t tile_index(const tile_engine *engine, cell place) {
    return (uint32_t)((tile_along(place.y) + 1) * engine->columns + tile_along(place.x));
}

static inline size_t tile_index_count(const tile_engine *engine) {
    return (size_t)engine->columns * (engine->rows + 2);
}

static inline cell tile_corner(cell place) {
    return (cell){place.x - lane_along(place.x), place.y - lane_along(place.y)};
}

/* The cell may lie one step off the grid. The address holds only once its tile has values. */
static inline uint32_t *tiles_value_at(const tile_engine *engine, cell place) {
    tile_values *values = &engine->values[engine->slots[tile_index(engine, place)].values];
    return &values->rows[lane_along(place.y)].lanes[lane_along(place.x)];
}

static inline uint64_t widen_value(uint32_t value) {
    return value < FAR ? value : UNREACHED;
}

static inline tile_state *tiles_touch(tile_engine *engine, uint32_t index, cell corner) {
    tile_slots *slots = &engine->slots[index];
    if (slots->state == 0) {
        tile_state *fresh = &engine->states[slots->state = engine->state_count++];
        *fresh = engine->states[0];
        fresh->index = index;
        fresh->corner = corner;
    }
    return &engine->states[slots->state];
}

static inline void tiles_enqueue(tile_engine *engine, tile_state *state, uint32_t key) {
    if (key < state->key) {
        state->key = key;
        queue_push(&engine->open, key, (uint32_t)(state - engine->states));
    }
}

#endif
