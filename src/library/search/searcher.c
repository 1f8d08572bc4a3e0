#include "search/searcher.h"

#include <string.h>

enum {
    /* Between nearer cells, choosing landmarks costs more than it saves. */
    LANDMARK_DISTANCE = 4 * TILE_STRIDE,
    /* A cost within this fraction of the straight estimate leaves landmarks nothing to add. */
    DETOUR_FRACTION = 64,
    /* Even with perfect estimates, a route visits a tile for about this many cells of its span. */
    CELLS_PER_VISIT = 8,
    /* Giving this many tiles a new key takes about as long as a visit. */
    REQUEUES_PER_VISIT = 4
};

void searcher_init(searcher *search, const bp_map *map, bp_engine engine, bp_cpu cpu) {
    bool low_byte_first = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__; /* as tiles' lanes need */
    *search = (searcher){.on_tiles = engine != BP_ENGINE_PLAIN && low_byte_first};
    tiles_init(&search->tiles, map, cpu);
}

void searcher_free(searcher *search) {
    tiles_free(&search->tiles);
    plain_free(&search->plain);
    free(search->sources.items);
}

static bool start_engine(searcher *search) {
    const search_space *space = search->space;
    const cell_list *sources = &search->sources;
    bool on_tiles = search->on_tiles;
    ++*(on_tiles ? &search->counts.tile_searches : &search->counts.plain_searches);
    const cell *cells = sources->items;
    bool ok = on_tiles ? tiles_begin(&search->tiles, space->grid, &space->rules, cells,
                                     sources->count, search->way)
                       : plain_begin(&search->plain, space->grid, &space->rules, cells,
                                     sources->count, search->way);
    if (!ok)
        search->space = NULL; /* there is nothing to take further */
    return ok;
}

bool search_begin(searcher *search, const search_space *space, const cell *sources, size_t count,
                  travel way) {
    bool turned = space->rules.directed && way != search->way;
    search->way = way;
    search->failed = false;
    if (search->space == space && search->space_version == space->version && !turned &&
        search->sources.count == count &&
        memcmp(search->sources.items, sources, count * sizeof *sources) == 0)
        return true;
    if (!LIST_RESERVE(search->sources, count))
        return false;
    memcpy(search->sources.items, sources, count * sizeof *sources);
    search->sources.count = count;
    search->space = space;
    search->space_version = space->version;
    search->targets = 0;
    return start_engine(search);
}

static uint64_t value_of(const searcher *search, cell place) {
    return search->on_tiles ? tiles_value(&search->tiles, place)
                            : plain_value(&search->plain, place);
}

/* How far the value at a cell with this penalty exceeds its cost. */
static uint64_t surplus(const searcher *search, uint16_t penalty) {
    const search_space *space = search->space;
    return start_value(&space->rules, search->way == TO_SOURCES
                                          ? penalty
                                          : grid_penalty(space->grid, search->sources.items[0]));
}

static bool reach_on_tiles(searcher *search, cell target, uint64_t limit) {
    tile_engine *tiles = &search->tiles;
    cell source = search->sources.items[0];
    if (tiles->open.count == 0)
        return true;
    /* Once aiming at one target after another has cost as much as the whole field, take that. */
    if (tiles->requeued > REQUEUES_PER_VISIT * tile_index_count(tiles))
        return tiles_advance(tiles, NULL, NULL, tiles->rules->most_cost);
    bool distant =
        search->sources.count == 1 &&
        squared_distance(source, target) >= (uint64_t)LANDMARK_DISTANCE * LANDMARK_DISTANCE;
    const landmark_set *landmarks = &search->space->landmarks;
    uint64_t visits_before = tiles->visits, estimate = estimate_cost(tiles->rules, source, target);
    if (!tiles_advance(tiles, &target, distant && landmarks->count > 0 ? landmarks : NULL, limit))
        return false;
    uint64_t visits = tiles->visits - visits_before;
    uint64_t needed =
        (uint64_t)MAX(abs(source.x - target.x), abs(source.y - target.y)) / CELLS_PER_VISIT;
    if (distant && search->targets++ == 0 &&
        value_of(search, target) > estimate + estimate / DETOUR_FRACTION)
        search->counts.detour_visits += visits - MIN(visits, needed);
    return true;
}

bool search_reach(searcher *search, cell target, uint64_t limit, uint64_t *cost) {
    uint64_t value_limit = limit + surplus(search, grid_penalty(search->space->grid, target));
    if (!(search->on_tiles ? reach_on_tiles(search, target, value_limit)
                           : plain_advance(&search->plain, &target, value_limit)))
        return false;
    search_costs(search, target, 1, limit, cost);
    return true;
}

bool search_flood(searcher *search, uint64_t limit) {
    uint64_t value_limit = limit + surplus(search, (uint16_t)search->space->grid->info.penalty_max);
    return search->on_tiles ? tiles_advance(&search->tiles, NULL, NULL, value_limit)
                            : plain_advance(&search->plain, NULL, value_limit);
}

void search_costs(const searcher *search, cell at, int count, uint64_t limit, uint64_t *costs) {
    const uint16_t *penalties = grid_row(search->space->grid, at.y) + at.x;
    /* The surplus is either one number for all cells, or each cell's own penalty. */
    uint64_t fixed = surplus(search, 0), own = surplus(search, 1) > fixed ? UINT16_MAX : 0;
    if (search->on_tiles)
        tiles_values(&search->tiles, at, count, costs);
    for (int i = 0; i < count && !search->on_tiles; i++)
        costs[i] = plain_value(&search->plain, (cell){at.x + i, at.y});
    for (int i = 0; i < count; i++) {
        uint64_t cost = costs[i] - fixed - (own & penalties[i]);
        costs[i] = cost <= limit ? cost : UNREACHED;
    }
}

/* A cell on a border lies in two tiles, or four, and each knows the moves inside it. */
unsigned search_moves(searcher *search, cell at) {
    if (!search->on_tiles)
        return plain_moves(&search->plain, at);
    tile_engine *tiles = &search->tiles;
    int x = lane_along(at.x), y = lane_along(at.y);
    unsigned moves = 0;
    for (int up = 0; up <= (y == 0); up++)
        for (int left = 0; left <= (x == 0); left++) {
            tile_state *tile = tiles->tiles[tile_index(tiles, at) - up * tiles->columns - left];
            const tile_moves *found = tile->moves ? tile->moves : tiles_find_moves(tiles, tile);
            search->failed |= !found;
            moves |= found ? found->rows[y + up * TILE_STRIDE][x + left * TILE_STRIDE] : 0;
        }
    return search->failed ? 0 : moves;
}

/* Adds the moves that one row of tiles knows for a line of theirs. */
static void add_tile_moves(searcher *search, tile_state **tiles, int line, int first_lane,
                           int count, uint8_t *restrict moves) {
    if (first_lane == 0) { /* the tile before has that column too */
        tiles--;
        first_lane = TILE_STRIDE;
    }
    for (int x = -first_lane; x < count; x += TILE_STRIDE, tiles++) {
        const tile_moves *found = *tiles ? tiles_find_moves(&search->tiles, *tiles) : NULL;
        search->failed |= *tiles && !found;
        for (int lane = MAX(-x, 0), end = MIN(TILE, count - x); found && lane < end; lane++)
            moves[x + lane] |= found->rows[line][lane];
    }
}

void search_moves_of_row(searcher *search, cell at, int count, uint8_t *moves) {
    if (!search->on_tiles) {
        for (int i = 0; i < count; i++, at.x++)
            moves[i] = value_of(search, at) == UNREACHED ? 0 : (uint8_t)search_moves(search, at);
        return;
    }
    tile_state **home = &search->tiles.tiles[tile_index(&search->tiles, at)];
    memset(moves, 0, (size_t)count);
    add_tile_moves(search, home, lane_along(at.y), lane_along(at.x), count, moves);
    if (lane_along(at.y) == 0)
        add_tile_moves(search, home - search->tiles.columns, TILE_STRIDE, lane_along(at.x), count,
                       moves);
}

void search_extent(const searcher *search, cell *first, cell *last) {
    const bp_grid_info *size = &search->space->grid->info;
    *first = search->plain.first;
    *last = search->plain.last;
    if (search->on_tiles)
        tiles_extent(&search->tiles, first, last);
    *first = (cell){MAX(first->x, 0), MAX(first->y, 0)};
    *last = (cell){MIN(last->x, size->width - 1), MIN(last->y, size->height - 1)};
}

bool search_build_landmark(searcher *search, search_space *space, int landmark) {
    search->space = NULL;
    return landmarks_build(&space->landmarks, landmark, &search->tiles, space->grid, &space->rules);
}
