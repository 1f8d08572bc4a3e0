/* Tiles' lanes one at a time, for what the kernel seldom needs: reading values, changing a tile's
 * ceiling or width, and passing a border between tiles that differ in those. */
#include "tiles/tiles.h"

#include <string.h>

/* Room for this many steps is left above a tile's values, so that one refit is nearly always
 * enough. */
enum { HEADROOM_STEPS = 24 };

typedef struct {
    uint64_t low, high;
} value_range;

/* Lines 16 and 17 are the first and last columns. */
INLINE size_t lane_offset(int line, int x, int width) {
    size_t half = line >= TILE ? half_offset(FOLDS, line % 2, 0, width)
                               : half_offset(fold_of(line), line >= FOLDS, 0, width);
    return half + half_offset(0, 0, x % width, width) + (size_t)(x / width * width);
}

static int line_of_side(int side) {
    return side < LEFT ? side * TILE_STRIDE : TILE + side % 2;
}

INLINE void read_cells(const tile_state *tile, int line, int first, int end,
                       uint64_t *restrict values, int width) {
    const uint8_t *lanes = (const uint8_t *)tile->lanes + lane_offset(line, 0, width);
    const uint64_t ceiling = tile->ceiling;
    for (int x = first; x < end; x++) {
        uint64_t left = 0; /* the tile engine runs only where the low byte comes first */
        memcpy(&left, lanes + lane_offset(0, x, width), width);
        values[x - first] = ceiling - left + ((UNREACHED - ceiling) & -(uint64_t)!left);
    }
}

static void read_line(const tile_state *tile, int line, int first, int end, uint64_t *values) {
    if (!tile || tile->width == 0)
        for (int x = first; x < end; x++)
            values[x - first] = UNREACHED;
    /* A constant length lets the compiler unroll the loop. */
    else if (tile->width == NARROW && end - first == TILE_STRIDE && first == 0)
        read_cells(tile, line, 0, TILE_STRIDE, values, NARROW);
    else if (tile->width == WIDE && end - first == TILE_STRIDE && first == 0)
        read_cells(tile, line, 0, TILE_STRIDE, values, WIDE);
    else if (tile->width == NARROW)
        read_cells(tile, line, first, end, values, NARROW);
    else if (tile->width == WIDE)
        read_cells(tile, line, first, end, values, WIDE);
    else
        read_cells(tile, line, first, end, values, WIDEST);
}

static void write_lane(void *lane, uint64_t left, int width) {
    if (width == NARROW)
        memcpy(lane, &left, NARROW);
    else if (width == WIDE)
        memcpy(lane, &left, WIDE);
    else
        memcpy(lane, &left, WIDEST);
}

static void write_value(tile_state *tile, int line, int x, uint64_t value) {
    int width = tile->width;
    size_t offset = width == NARROW ? lane_offset(line, x, NARROW)
                    : width == WIDE ? lane_offset(line, x, WIDE)
                                    : lane_offset(line, x, WIDEST);
    write_lane((uint8_t *)tile->lanes + offset, value == UNREACHED ? 0 : tile->ceiling - value,
               width);
}

void tiles_values(const tile_engine *engine, cell at, int count, uint64_t *values) {
    if (engine->disjoint) {
        halo_values(engine, at, count, values);
        return;
    }
    for (int length; count > 0; count -= length, values += length, at.x += length) {
        int first = lane_along(at.x);
        tile_state *const *home = &engine->tiles[tile_index(engine->columns, at)];
        length = MIN(count, TILE_STRIDE - first);
        /* A tile's lanes most likely follow it in memory. */
        if (count > AHEAD * TILE_STRIDE && home[AHEAD]) {
            const char *line =
                (const char *)(home[AHEAD] + 1) +
                half_offset(fold_of(lane_along(at.y)), 0, 0, *home ? (*home)->width : 0);
            __builtin_prefetch(home[AHEAD]);
            __builtin_prefetch(line);
            __builtin_prefetch(line + 64);
        }
        read_line(*home, lane_along(at.y), first, first + length, values);
    }
}

uint64_t tiles_value(const tile_engine *engine, cell at) {
    const tile_state *tile = engine->tiles[home_index(engine->columns, at, engine->disjoint)];
    if (engine->disjoint)
        return tile ? halo_read(tile, tile->lanes,
                                (at.y - tile->corner.y) * TILE + at.x - tile->corner.x)
                    : UNREACHED;
    int x = lane_along(at.x);
    uint64_t value;
    if (tile && tile->width == NARROW)
        read_cells(tile, lane_along(at.y), x, x + 1, &value, NARROW);
    else
        tiles_values(engine, at, 1, &value);
    return value;
}

static void widen_range(value_range *range, uint64_t value) {
    range->low = MIN(range->low, value);
    range->high = MAX(range->high, value == UNREACHED ? 0 : value);
}

/* Ceilings come in steps of half a lane's range, so that neighbours mostly have the same one. */
static uint64_t ceiling_above(uint64_t low, int width) {
    return (low & ~(lane_top(width) / 2)) + lane_top(width);
}

/* Makes room for the values that the tile has, those in `range`, and steps from them. */
static void refit(tile_engine *engine, tile_state *tile, value_range range, uint64_t step) {
    uint64_t values[TILE + 2][TILE];
    int lines = tile->width > 0 ? TILE + 2 : 0, width = MAX(tile->width, width_for_step(step));
    for (int line = 0; line < lines; line++) {
        read_line(tile, line, 0, TILE, values[line]);
        for (int x = 0; x < TILE; x++)
            widen_range(&range, values[line][x]);
    }
    while (width < WIDEST && range.high + HEADROOM_STEPS * step >= ceiling_above(range.low, width))
        width *= 2;
    if (width != tile->width)
        tile->lanes = tiles_take(engine, lanes_bytes(width));
    memset(tile->lanes, 0, lanes_bytes(width));
    tile->width = (uint8_t)width;
    tile->ceiling = ceiling_above(range.low, width);
    for (int line = 0; line < lines; line++)
        for (int x = 0; x < TILE; x++)
            if (values[line][x] != UNREACHED)
                write_value(tile, line, x, values[line][x]);
}

void tiles_refit(tile_engine *engine, tile_state *tile, uint64_t step) {
    refit(engine, tile, (value_range){UNREACHED, 0}, step);
}

/* Coded steps never fit narrow lanes, and a tile may be asked for its moves before any visit. */
static void make_space(tile_engine *engine, tile_state *tile, value_range range) {
    uint64_t step =
        MAX(engine->costs->least_straight, engine->costs->kind == CODED ? NARROW_STEP + 1 : 0);
    if (tile->width == 0 || range.high >= tile->ceiling ||
        tile->ceiling - range.low > lane_top(tile->width))
        refit(engine, tile, range, step);
}

void tiles_seed(tile_engine *engine, tile_state *tile, cell at, uint64_t value) {
    make_space(engine, tile, (value_range){value, value});
    write_value(tile, lane_along(at.y), lane_along(at.x), value);
    tile->fed |= SEEDED;
}

bool tiles_lower_border(tile_engine *engine, const tile_state *from, tile_state *to, int side,
                        void *lower) {
    uint64_t mine[TILE], theirs[TILE];
    value_range range = {UNREACHED, 0};
    unsigned falling = 0;
    read_line(from, line_of_side(side), 0, TILE, mine);
    read_line(to, line_of_side(side ^ 1), 0, TILE, theirs);
    for (int x = 0; x < TILE; x++) {
        falling |= (unsigned)(mine[x] < theirs[x]) << x;
        widen_range(&range, mine[x] < theirs[x] ? mine[x] : UNREACHED);
    }
    if (!falling)
        return false;
    make_space(engine, to, range);
    memset(lower, 0, TILE * WIDEST);
    for (int classes = from->width - 1; falling; falling &= falling - 1) {
        int x = __builtin_ctz(falling);
        write_value(to, line_of_side(side ^ 1), x, mine[x]);
        write_lane((uint8_t *)lower + (x & classes) * HALF_BYTES + (x & ~classes),
                   from->ceiling - mine[x], from->width);
    }
    return true;
}
