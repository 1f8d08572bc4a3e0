/* The tile engine: the same A*, with a tile of cells as its unit and vector instructions to relax
 * it. docs/architecture.md explains the method; kernel.h is the part that is built for each
 * instruction set.
 *
 * A lane holds what its cell has left below the tile's *ceiling*: the ceiling less the value, or 0
 * if it is unreached. Lanes are as narrow as the tile's values allow.
 *
 * Steps in 16 or 32 directions have a kernel of their own, halo.h, whose tiles are disjoint.
 *
 * A vector has two halves. Line i and line 15 - i make *fold* i, one in each half, so one pass over
 * the folds sweeps both ways. With lanes w bytes wide a fold is w vectors, and cell x of a line is
 * in vector x % w, its *class*. So most cells have their neighbours in the same lane. */
#ifndef TILES_TILES_H
#define TILES_TILES_H

#include "base/float_bits.h"
#include "steps/graph.h"
#include "steps/queue.h"

enum { HALF_BYTES = 16 };
enum { AHEAD = 6 }; /* This many tiles ahead are fetched while a row is read. */
enum { NARROW = 2, WIDE = 4, WIDEST = 8 }; /* bytes in a lane */

/* The dearest step for each width. Dearer ones would fit, but raise the ceiling every few tiles. */
enum { NARROW_STEP = 1 << 10, WIDE_STEP = 1 << 24 };

/* side / 2 is the axis whose first or last line the side is, and side ^ 1 the opposite side. */
enum { TOP, BOTTOM, LEFT, RIGHT, SIDES, SEEDED = 1 << SIDES };

#define NOT_QUEUED UINT64_MAX

/* For each cell, a bit for each move inside the tile that continues a cheapest path. In a disjoint
 * tile it is the first such move to any cell, or NO_MOVE. */
typedef struct {
    uint8_t rows[TILE][TILE];
} tile_moves;

/* A tile that the search has reached. */
typedef struct tile_state {
    _Alignas(64) uint64_t key; /* its place in the queue, or NOT_QUEUED */
    union {
        uint64_t ceiling;
        uint64_t base; /* What a disjoint tile's lanes are counted from. */
    };
    void *lanes;              /* the folds of its rows, then one of its first and last columns */
    tile_moves *moves;        /* NULL until asked for */
    struct tile_state *older; /* The tile that was reached before this one. */
    cell corner;              /* its top left cell */
    uint32_t index;
    uint32_t rank; /* As in its last entry in the queue, where keys are coarse. */
    uint8_t width; /* 0 while it has no lanes */
    /* The width that the tile's steps alone call for, or 0 before its first visit. */
    uint8_t step_width;
    /* A bit for each side that was lowered since its last visit, or SEEDED; or if it is disjoint,
     * for each such row. */
    uint16_t fed;
} tile_state;

_Static_assert(sizeof(tile_state) == 64, "a second cache line would slow every search");

enum { MAX_LANDMARKS = 64 };

/* A landmark's values on a border, the even cells first. They are counted in the set's unit,
 * rounded down and capped; ROUNDINGS units cover all that this can add to an estimate. */
typedef struct {
    _Alignas(32) uint16_t lanes[TILE];
} landmark_border;

enum { ROUNDINGS = 6 };

/* Borders are numbered 2 x a tile's index for its top, and one more for its left. In their place a
 * disjoint tile has the least values of its blocks, and numbers above their greatest. */
typedef struct {
    /* The graph that the landmarks were measured on. They also bound any grid on which no step is
     * cheaper. */
    const step_graph *graph;
    int count;
    int shift; /* The unit of the tables is 2 to this power. The first landmark sets it. */
    landmark_border *tables[MAX_LANDMARKS];
    bool starts_block[MAX_LANDMARKS]; /* the tables added together are one allocation */
    const landmark_border *by_slot[MAX_LANDMARKS];
    uint16_t *samples; /* for each border and slot, the value at one cell near the middle */
    size_t sample_size;
    uint64_t block_range; /* Where tiles are disjoint: the mean range of values in a block. */
} landmark_set;

/* Landmarks are dealt to the two halves of a vector in turn, two at a time. */
static inline int landmark_slot(int number) {
    return number / TILE * TILE + number / 2 % 2 * TILE / 2 + number % TILE / 4 * 2 + number % 2;
}

/* Where steps differ by direction, each half has the fields of one way. */
static inline travel landmark_way(int number) {
    return (travel)(number / 2 % 2);
}

static inline uint16_t *landmark_sample(const landmark_set *set, size_t border) {
    return set->samples + border * set->sample_size;
}

/* What steers a search towards its target. */
typedef struct {
    bool aimed;
    cell target;
    uint64_t straight, slant; /* the estimate for each cell along the longer and shorter axis */
    uint64_t cap; /* The most that an estimate may be, because of links; or UNREACHED. */
    bool wraps;
    /* Whether `at_target` may be too high, as far steps enter the target's tile. */
    bool only_behind;
    int shift;
    const landmark_set *landmarks; /* or NULL */
    uint16_t target_penalty;
    /* The target's value in each landmark's slot. An unused slot holds 0, as in `samples`. */
    uint16_t at_target[MAX_LANDMARKS];
    /* Where tiles are disjoint, the target's value is a range, and this is its other end. */
    uint16_t above_target[MAX_LANDMARKS];
} tile_guide;

typedef struct tile_engine tile_engine;

typedef struct {
    /* Relaxes a tile, and passes on what it can to its neighbours. It relies on tiles_reserve. */
    void (*visit)(tile_engine *engine, tile_state *tile);
    /* The key that a queued tile has under the present guide. */
    uint64_t (*key)(const tile_engine *engine, const tile_state *tile);
    void (*find_moves)(const tile_engine *engine, tile_state *tile);
    /* Stores a tile's top and left borders as a landmark keeps them. */
    void (*store_borders)(const tile_engine *engine, const tile_state *tile, int shift,
                          landmark_border borders[2]);
    /* Sets the guide's `at_target`, given a spare tile that is seeded at the target. Where steps
     * differ by direction, it does so for the landmarks that spread against the engine's way. */
    void (*measure_target)(tile_engine *engine, tile_state *spread);
    code_filler *fill_codes;
} tile_kernel;

/* Tiles take their memory from blocks, which are kept from one search to the next. */
typedef struct {
    LIST(uint8_t *) blocks;
    size_t block_bytes, blocks_used;
    uint8_t *next, *end;
} tile_pool;

struct tile_engine {
    /* The kernel for tiles that share borders, and then the one for disjoint tiles. */
    const tile_kernel *kernels;
    const tile_kernel *kernel; /* The one in use. */
    bool disjoint;
    step_reader *steps;
    const step_graph *graph; /* The graph and the costs are those of the step reader. */
    const cost_model *costs;
    travel way;
    int columns;
    size_t tile_count;
    /* The tiles by index, with a spare row above and below. One that is not reached is NULL. */
    tile_state **tiles;
    /* The engine's own tiles, while it works on another engine's in a team. */
    tile_state **own_tiles;
    tile_state *newest;
    tile_pool pool;
    queue open; /* of indexes */
    uint64_t dearest_step;
    uint64_t visits, last_visit; /* A search pauses when `visits` reaches `last_visit`. */
    uint64_t requeued;           /* tiles given a new key for a new target, in this search */
    tile_guide guide;
};

extern const tile_kernel portable_kernels[2], avx2_kernels[2], avx512_kernels[2];

/* The widest instruction set that the processor has, up to `cap`. */
bp_cpu tiles_usable_cpu(bp_cpu cap);

void tiles_init(tile_engine *engine, const bp_map *map, bp_cpu cpu);
void tiles_free(tile_engine *engine);

/* The reader is open on the grid to search, and stays so. */
bool tiles_begin(tile_engine *engine, step_reader *steps, const cell *sources, size_t count,
                 travel way);

void tiles_forget(tile_engine *engine);

/* As plain_advance. `landmarks` may be NULL. */
bool tiles_advance(tile_engine *engine, const cell *target, const landmark_set *landmarks,
                   uint64_t limit);

/* The least shift that leaves a tile's estimates within narrow lanes. */
int tiles_least_shift(const cost_model *costs);

/* The least rectangle of cells around the tiles that were reached; it may overlap the margin. */
void tiles_extent(const tile_engine *engine, cell *first, cell *last);

/* Gives the values so far of `count` cells from `at` rightwards. None is below its true value. The
 * cells may lie one step off the grid. */
void tiles_values(const tile_engine *engine, cell at, int count, uint64_t *values);

/* A visited tile's moves, or NULL for lack of memory. */
const tile_moves *tiles_find_moves(tile_engine *engine, tile_state *tile);

/* ---- For the kernel. Those that take memory rely on tiles_reserve. ---- */

bool tiles_grow(tile_engine *engine, size_t entries);

void tiles_seed(tile_engine *engine, tile_state *tile, cell at, uint64_t value);

/* Gives a cell a lower value, and queues its tile. This one reserves its own memory. */
bool tiles_lower(tile_engine *engine, cell at, uint64_t value, uint64_t key);

/* The copy of the target that estimates for a tile go by. Near the far side of the world it is
 * drawn closer, so that no cell of the tile has a nearer one. */
static inline cell target_for(const tile_engine *engine, cell corner) {
    cell target = engine->guide.target;
    if (engine->guide.wraps)
        for (int i = 0; i < 2; i++) {
            const frame_axis *axis = i ? &engine->costs->frame->y : &engine->costs->frame->x;
            int *along = i ? &target.y : &target.x;
            int middle = (i ? corner.y : corner.x) + TILE / 2;
            int most = axis->cells / 2 - TILE;
            int offset = axis_shortest(axis, *along - middle);
            *along = axis->wraps ? middle + CLAMP(offset, -most, most) : *along;
        }
    return target;
}

/* Gives a tile the narrowest lanes, and a ceiling, that leave room for some steps this dear. */
void tiles_refit(tile_engine *engine, tile_state *tile, uint64_t step);

/* Offers a border to a tile with other lanes or another ceiling. Returns whether any cell fell, and
 * puts those cells in `lower`, a border in the giver's lanes. */
bool tiles_lower_border(tile_engine *engine, const tile_state *from, tile_state *to, int side,
                        void *lower);

/* ---- Disjoint tiles ----
 *
 * Their lanes lie row after row. Each holds its value less the tile's *base*, times HALO_UNIT, or
 * HALO_FAR likewise if it is unreached. They are floats while those are exact, and else doubles
 * with no base and no unit. In that unit most codes are the half-precision floats of their costs,
 * which processors widen at once. */

#define HALO_UNIT (1.0 / (1 << HALF_BIAS))
#define HALO_EXACT (0x1p24 * HALO_UNIT) /* Floats hold every value below this exactly. */
#define HALO_FAR 0x1p59                 /* This is above any value. */
#define FAR_FLOAT ((float)(HALO_FAR * HALO_UNIT))

enum { BLOCK_SIDE = 4 }; /* The side of the squares for which landmarks keep a range. */

static inline int block_of(int x, int y) {
    return y / BLOCK_SIDE * (TILE / BLOCK_SIDE) + x / BLOCK_SIDE;
}

/* The value in some lanes that are of a tile's type, and have its base. */
static inline uint64_t halo_read(const tile_state *tile, const void *lanes, int lane) {
    if (tile->width == WIDEST) {
        double value = ((const double *)lanes)[lane];
        return value < HALO_FAR ? (uint64_t)(int64_t)value : UNREACHED;
    }
    float scaled = ((const float *)lanes)[lane];
    return scaled < FAR_FLOAT ? tile->base + (uint64_t)(int64_t)(scaled * (float)(1 / HALO_UNIT))
                              : UNREACHED;
}

/* The same for some of its own lanes, in a loop that compilers turn into vectors. */
INLINE void halo_read_row(const tile_state *tile, int first, int count, uint64_t *restrict values) {
    const float *lanes = (const float *)tile->lanes + first;
    const uint64_t base = tile->base;
    if (tile->width == WIDEST) {
        for (int i = 0; i < count; i++)
            values[i] = halo_read(tile, tile->lanes, first + i);
        return;
    }
    for (int i = 0; i < count; i++) {
        int32_t above = (int32_t)(MIN(lanes[i], (float)HALO_EXACT) * (float)(1 / HALO_UNIT));
        uint64_t is_far = (uint64_t)(int64_t)(above >> 24);
        values[i] = base + (uint32_t)above + ((UNREACHED - base - (1 << 24)) & -is_far);
    }
}

tile_state *halo_add(tile_engine *engine, uint32_t index, cell corner, uint64_t first_value);
void halo_write(tile_engine *engine, tile_state *tile, int lane, uint64_t value);
void halo_widen(tile_engine *engine, tile_state *tile);

/* A bit for each move that continues a cheapest path, from a cell that is not near a seam. */
unsigned halo_tight_moves(const tile_engine *engine, cell at);
void halo_values(const tile_engine *engine, cell at, int count, uint64_t *values);

/* ---- The others ---- */

/* The most that a lane holds. Wide lanes leave room to take two such costs from 0. */
static inline uint64_t lane_top(int width) {
    return width == NARROW ? UINT16_MAX : ((uint64_t)1 << (width == WIDE ? 30 : 60)) - 1;
}

static inline int width_for_step(uint64_t step) {
    return step <= NARROW_STEP ? NARROW : step <= WIDE_STEP ? WIDE : WIDEST;
}

static inline size_t half_offset(int fold, int half, int k, int width) {
    return (size_t)((fold * width + k) * 2 + half) * HALF_BYTES;
}

static inline size_t lanes_bytes(int width) {
    return half_offset(FOLDS + 1, 0, 0, width);
}

uint64_t tiles_value(const tile_engine *engine, cell at);

/* More than a visit can take: its own tile's lanes in every width, and as much for each neighbour.
 */
enum { VISIT_BYTES = 32 << 10 };

static inline bool tiles_reserve(tile_engine *engine, size_t entries) {
    return (engine->pool.end - engine->pool.next >= VISIT_BYTES &&
            engine->open.count + entries <= engine->open.capacity) ||
           tiles_grow(engine, entries);
}

static inline void *tiles_take(tile_engine *engine, size_t bytes) {
    engine->pool.next += bytes;
    return engine->pool.next - bytes;
}

INLINE tile_state *tiles_create(tile_engine *engine, uint32_t index, cell corner, uint64_t ceiling,
                                int width) {
    tile_state *tile = tiles_take(engine, sizeof *tile + lanes_bytes(width));
    *tile = (tile_state){.ceiling = ceiling,
                         .key = NOT_QUEUED,
                         .lanes = tile + 1,
                         .older = engine->newest,
                         .corner = corner,
                         .index = index,
                         .width = (uint8_t)width};
    UNROLL
    for (size_t at = 0; at < lanes_bytes(width); at += 64) /* in pieces, which compilers inline */
        __builtin_memset((uint8_t *)(tile + 1) + at, 0, 64);
    return tile;
}

INLINE tile_state *tiles_add(tile_engine *engine, uint32_t index, cell corner, uint64_t ceiling,
                             int width) {
    /* Two calls, so that each is compiled for a constant width. */
    engine->newest = width ? tiles_create(engine, index, corner, ceiling, width)
                           : tiles_create(engine, index, corner, 0, 0);
    engine->tiles[index] = engine->newest;
    return engine->newest;
}

/* Returns false for an entry that is out of date. */
static inline bool tiles_visit(tile_engine *engine, queue_entry entry) {
    tile_state *tile = engine->tiles[entry.item];
    if (tile->key != entry.key)
        return false;
    tile->key = NOT_QUEUED;
    engine->kernel->visit(engine, tile);
    engine->visits++;
    return true;
}

/* Most keys of a route's search are equal. Of those tiles the one with the least `value` goes
 * first, as it may feed the others, which are then visited only once. */
static inline void tiles_enqueue(tile_engine *engine, tile_state *tile, uint64_t key,
                                 uint64_t value) {
    if (key < tile->key) {
        tile->key = key;
        queue_push(&engine->open, (queue_entry){key, tile->index, (uint32_t)value});
    }
}

/* Real steps seldom tie, and tiles whose keys differ by a hair would then be visited in no useful
 * order, each of them again and again. So the keys of a route's search are rounded down to a few
 * bits, or to a multiple of about `grain`, and the values order the many ties. */
static inline void tiles_enqueue_coarsely(tile_engine *engine, tile_state *tile, uint64_t key,
                                          uint64_t value, uint64_t grain) {
    enum { KEY_BITS = 8 };
    grain = MAX(key >> KEY_BITS, grain);
    if (engine->guide.aimed)
        key &= -((uint64_t)1 << (63 - __builtin_clzll(grain)));
    /* A float's bits sort as it does, and still tell free steps apart beside dear ones. */
    uint32_t rank = (uint32_t)bits_of_float((float)(int64_t)value);
    if (key < tile->key || (key == tile->key && rank < tile->rank)) {
        tile->key = key;
        tile->rank = rank;
        queue_push(&engine->open, (queue_entry){key, tile->index, rank});
    }
}

#endif
