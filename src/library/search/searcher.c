#include "search/searcher.h"

#include "tiles/team.h"

#include <string.h>

enum {
    /* Between nearer cells, choosing landmarks costs more than it saves. */
    LANDMARK_DISTANCE = 4 * TILE_STRIDE,
    /* A cost within this fraction of the straight estimate leaves landmarks nothing to add. */
    DETOUR_FRACTION = 64,
    /* Even with perfect estimates, a route visits a tile for about this many cells of its span. */
    CELLS_PER_VISIT = 8,
    /* Giving this many tiles a new key takes about as long as a visit. */
    REQUEUES_PER_VISIT = 4,
    /* Finding a grid's parts takes about as long as visiting this share of its tiles. */
    PARTS_PRICE = 16
};

void searcher_init(searcher *search, const bp_map *map, bp_engine engine, bp_cpu cpu) {
    /* The tiles' lanes need this order of bytes. */
    bool low_byte_first = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    *search = (searcher){.on_tiles = engine != BP_ENGINE_PLAIN && low_byte_first};
    tiles_init(&search->tiles, map, cpu);
}

void searcher_free(searcher *search) {
    tiles_free(&search->tiles);
    plain_free(&search->plain);
    steps_free(&search->steps);
    free(search->sources.items);
    free(search->last_reach.marks);
}

bool search_reachable(searcher *search, prepared_grid *prepared, cell from, certainty wanted,
                      region_choice *cells) {
    if (wanted == EXACTLY && !prepared_regions(prepared, &search->steps))
        return false;
    const reach_map *reach = prepared->parts;
    const region_set *regions = reach ? &reach->parts : prepared->grid->regions;
    *cells = (region_choice){.regions = regions, .region = region_at(regions, from)};
    if (!reach && prepared->graph.costs.has_far_steps)
        cells->region = ANY_REGION;
    if (!reach || reach->leads.starts[cells->region] == reach->leads.starts[cells->region + 1])
        return true;
    if (search->last_reach.prepared != prepared ||
        search->last_reach.version != prepared->graph.version ||
        search->last_reach.part != cells->region || !search->last_reach.marks) {
        free(search->last_reach.marks);
        search->last_reach.marks = mark_parts_from(reach, cells->region);
        search->last_reach.part = cells->region;
        search->last_reach.prepared = prepared;
        search->last_reach.version = prepared->graph.version;
    }
    cells->marks = search->last_reach.marks;
    return cells->marks != NULL;
}

bool search_begin(searcher *search, prepared_grid *prepared, const cell *sources, size_t count,
                  travel way) {
    assert(count > 0 && grid_is_open(prepared->grid, sources[0]));
    bool is_same = search->prepared == prepared && search->version == prepared->graph.version &&
                   (way == search->way || (!prepared->graph.costs.directed && count == 1)) &&
                   search->sources.count == count &&
                   memcmp(search->sources.items, sources, count * sizeof *sources) == 0;
    search->way = way;
    search->failed = false;
    search->prepared = NULL;
    if (!steps_open(&search->steps, &prepared->graph) || !LIST_RESERVE(search->sources, count))
        return false;
    if (!is_same) {
        memcpy(search->sources.items, sources, count * sizeof *sources);
        search->sources.count = count;
        search->version = prepared->graph.version;
        search->targets = 0;
        search->serial++;
        search->counts.tile_searches += search->on_tiles;
        search->counts.plain_searches += !search->on_tiles;
        bool begun = search->on_tiles
                         ? tiles_begin(&search->tiles, &search->steps, sources, count, way)
                         : plain_begin(&search->plain, &search->steps, sources, count, way);
        if (!begun)
            return false;
    }
    search->prepared = prepared;
    return true;
}

static uint64_t value_of(const searcher *search, cell at) {
    return search->on_tiles ? tiles_value(&search->tiles, at) : plain_value(&search->plain, at);
}

/* How far the value at a cell with this penalty exceeds its cost. */
static uint64_t surplus(const searcher *search, uint16_t penalty) {
    const step_graph *graph = &search->prepared->graph;
    return search->way == TO_SOURCES
               ? graph->costs.first_penalty & penalty
               : source_value(graph, search->sources.items[0], search->sources.count, FROM_SOURCES);
}

/* Whether landmarks can pay. Sources that lie together, as those of a range do, count as one. */
static bool is_distant(const searcher *search, cell target) {
    const uint64_t far = (uint64_t)LANDMARK_DISTANCE * LANDMARK_DISTANCE;
    cell first = search->sources.items[0], last = search->sources.items[search->sources.count - 1];
    return squared_distance(first, last) < far && squared_distance(first, target) >= far;
}

static bool reach_on_tiles(searcher *search, cell target, uint64_t limit) {
    tile_engine *tiles = &search->tiles;
    if (tiles->open.count == 0)
        return true;
    /* Once aiming at one target after another has cost as much as the whole field would, flood the
     * field. */
    if (tiles->requeued > REQUEUES_PER_VISIT * tiles->tile_count)
        return tiles_advance(tiles, NULL, NULL, tiles->costs->most_cost);
    return tiles_advance(tiles, &target,
                         is_distant(search, target) ? prepared_landmarks(search->prepared) : NULL,
                         limit);
}

static void count_detours(searcher *search, cell target, uint64_t visits) {
    cell source = search->sources.items[0];
    uint64_t estimate = estimate_cost(&search->prepared->graph.costs, source, target);
    uint64_t needed =
        (uint64_t)MAX(abs(source.x - target.x), abs(source.y - target.y)) / CELLS_PER_VISIT;
    if (search->sources.count == 1 &&
        value_of(search, target) ==
            estimate + surplus(search, grid_penalty(search->prepared->grid, target)))
        search->counts.tie_visits += visits;
    /* Where free ground joins all parts of the map, no estimate keeps a search from any of them. */
    bool has_spread_freely =
        search->prepared->graph.costs.dearest_free > 0 && visits > search->tiles.tile_count / 2;
    if (!is_distant(search, target) || has_spread_freely)
        return;
    search->targets++;
    if (search->targets == 1 && (value_of(search, target) > estimate + estimate / DETOUR_FRACTION ||
                                 search->prepared->graph.links->count > 0))
        search->counts.detour_visits += visits - MIN(visits, needed);
}

static bool has_any_path(searcher *search, cell target, bool *leads) {
    bool outwards = search->way == FROM_SOURCES;
    region_choice cells;
    *leads = false;
    for (const cell *at = search->sources.items;
         !*leads && at < search->sources.items + search->sources.count; at++) {
        if (!search_reachable(search, search->prepared, outwards ? *at : target, EXACTLY, &cells))
            return false;
        *leads = choice_holds(&cells, outwards ? target : *at);
    }
    return true;
}

/* If the target lies behind a cliff, a search would cover the whole map in vain. So once the search
 * has cost as much as working out what can be reached, it works that out. */
bool search_reach(searcher *search, cell target, uint64_t limit, uint64_t *cost) {
    assert(search->prepared && grid_is_open(search->prepared->grid, target));
    uint64_t value_limit = limit + surplus(search, grid_penalty(search->prepared->grid, target));
    tile_engine *tiles = &search->tiles;
    uint64_t visits_before = tiles->visits;
    bool leads = true;
    if (has_own_parts(&search->prepared->graph.costs))
        tiles->last_visit = tiles->visits + tiles->tile_count / PARTS_PRICE;
    bool ok = search->on_tiles ? reach_on_tiles(search, target, value_limit)
                               : plain_advance(&search->plain, &target, value_limit);
    bool has_paused = tiles->visits >= tiles->last_visit && search->on_tiles;
    tiles->last_visit = UINT64_MAX;
    if (!ok || (has_paused && !(has_any_path(search, target, &leads) &&
                                (!leads || reach_on_tiles(search, target, value_limit)))))
        return false;
    if (leads)
        count_detours(search, target, tiles->visits - visits_before);
    else
        search->steps.fills = 0; /* no later search will waste them */
    search_costs(search, target, 1, limit, cost);
    return true;
}

static uint64_t least_known(const searcher *search, const cell *cells, size_t count, uint64_t limit,
                            size_t *index) {
    uint64_t least = UNREACHED, cost;
    for (size_t i = 0; i < count; i++) {
        search_costs(search, cells[i], 1, limit, &cost);
        if (cost < least)
            *index = i;
        least = MIN(least, cost);
    }
    return least;
}

/* The cost of any one target bounds the flood that settles every target that could be cheaper. */
bool search_cheapest(searcher *search, const cell *cells, size_t count, uint64_t limit,
                     size_t *index, uint64_t *cost) {
    assert(search->prepared);
    cell source = search->sources.items[0];
    *index = 0;
    for (size_t i = 1; i < count; i++)
        if (squared_distance(source, cells[i]) < squared_distance(source, cells[*index]))
            *index = i;
    if (!search_reach(search, cells[*index], limit, cost))
        return false;
    if (count > 1 && !search_flood(search, MIN(*cost, limit)))
        return false;
    if (count > 1)
        *cost = least_known(search, cells, count, MIN(*cost, limit), index);
    return true;
}

static bool flood_as_team(searcher *search, uint64_t limit) {
    tile_engine *engines[BP_MAX_THREADS] = {&search->tiles};
    int count = 1;
    for (searcher *helper = search->helper; helper; helper = helper->helper) {
        helper->prepared = NULL;
        helper->tiles.steps = &helper->steps;
        engines[count++] = &helper->tiles;
        if (!steps_open(&helper->steps, &search->prepared->graph))
            return false;
    }
    return team_flood(engines, count, limit);
}

bool search_flood(searcher *search, uint64_t limit) {
    assert(search->prepared);
    uint64_t value_limit =
        limit + surplus(search, (uint16_t)search->prepared->grid->info.penalty_max);
    if (!search->on_tiles)
        return plain_advance(&search->plain, NULL, value_limit);
    return search->helper && !search->tiles.guide.aimed
               ? flood_as_team(search, value_limit)
               : tiles_advance(&search->tiles, NULL, NULL, value_limit);
}

void search_disband(searcher *search) {
    if (search->helper)
        tiles_forget(&search->tiles);
    if (search->helper)
        search->prepared = NULL;
    for (searcher *next; search; search = next) {
        next = search->helper;
        search->helper = NULL;
    }
}

void search_costs(const searcher *search, cell at, int count, uint64_t limit, uint64_t *costs) {
    assert(search->prepared && count >= 0);
    const uint16_t *penalties = grid_row(search->prepared->grid, at.y) + at.x;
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

static unsigned try_each_move(searcher *search, cell at) {
    const bp_grid *grid = search->prepared->grid;
    uint64_t own = value_of(search, at);
    unsigned moves = 0;
    if (own < UNREACHED)
        for (int move = 0; move < grid->profile->rules.directions; move++) {
            cell next;
            uint64_t value = grid_step(grid, at, move, &next) ? value_of(search, next) : UNREACHED;
            if (value < own &&
                value + spread_value(&search->steps, next, opposite_move(move), search->way) == own)
                moves |= 1U << move;
        }
    return moves;
}

const link_step *search_next_link(const searcher *search, cell at, const link_step *after) {
    const step_graph *graph = &search->prepared->graph;
    link_range links =
        links_at(graph->links, at, search->way == TO_SOURCES ? FROM_SOURCES : TO_SOURCES);
    for (const link_step *step = after ? after + 1 : links.first; step < links.end; step++)
        if (value_of(search, step->to) + link_value(graph->grid, &graph->costs, step, at) ==
            value_of(search, at))
            return step;
    return NULL;
}

/* A cell on a border lies in two tiles, or four, and each knows the moves inside it. */
unsigned search_find_moves(searcher *search, cell at) {
    assert(grid_holds(search->prepared->grid, at));
    tile_engine *tiles = &search->tiles;
    if (!search->on_tiles || is_near_seam(search->prepared->grid, at))
        return try_each_move(search, at);
    if (tiles->disjoint)
        return halo_tight_moves(tiles, at);
    int x = lane_along(at.x), y = lane_along(at.y);
    unsigned moves = 0;
    for (int up = 0; up <= (y == 0); up++)
        for (int left = 0; left <= (x == 0); left++) {
            tile_state *tile =
                tiles->tiles[tile_index(tiles->columns, at) - up * tiles->columns - left];
            const tile_moves *found = tile->moves ? tile->moves : tiles_find_moves(tiles, tile);
            search->failed |= !found;
            moves |= found ? found->rows[y + up * TILE_STRIDE][x + left * TILE_STRIDE] : 0;
        }
    return search->failed ? 0 : moves;
}

/* Adds the moves that one row of tiles knows for one row of their cells. */
static void add_tile_moves(searcher *search, tile_state **tiles, int line, int first_lane,
                           int count, uint8_t *restrict moves) {
    if (first_lane == 0) { /* the tile before has that column too */
        tiles--;
        first_lane = TILE_STRIDE;
    }
    for (int x = -first_lane; x < count; x += TILE_STRIDE, tiles++) {
        const tile_moves *found = *tiles ? tiles_find_moves(&search->tiles, *tiles) : NULL;
        search->failed |= *tiles && !found;
        if (found)
            for (int lane = MAX(-x, 0), end = MIN(TILE, count - x); lane < end; lane++)
                moves[x + lane] |= found->rows[line][lane];
    }
}

static uint8_t first_of(unsigned moves) {
    return (uint8_t)__builtin_ctzll(moves | (uint64_t)1 << NO_MOVE);
}

static void copy_first_moves(searcher *search, cell at, int count, uint8_t *moves) {
    for (int length; count > 0; count -= length, moves += length, at.x += length) {
        tile_state *tile = search->tiles.tiles[home_index(search->tiles.columns, at, true)];
        const tile_moves *found = tile ? tiles_find_moves(&search->tiles, tile) : NULL;
        cell corner = home_corner(at, true);
        length = MIN(count, corner.x + TILE - at.x);
        search->failed |= tile && !found;
        if (found)
            memcpy(moves, &found->rows[at.y - corner.y][at.x - corner.x], (size_t)length);
    }
}

static void gather_tile_moves(searcher *search, cell at, int count, uint8_t *moves) {
    tile_state **home = &search->tiles.tiles[tile_index(search->tiles.columns, at)];
    memset(moves, 0, (size_t)count);
    add_tile_moves(search, home, lane_along(at.y), lane_along(at.x), count, moves);
    if (lane_along(at.y) == 0)
        add_tile_moves(search, home - search->tiles.columns, TILE_STRIDE, lane_along(at.x), count,
                       moves);
    for (int i = 0; i < count; i++)
        moves[i] = first_of(moves[i]);
}

void search_moves_of_row(searcher *search, cell at, int count, uint8_t *moves) {
    const step_graph *graph = &search->prepared->graph;
    if (search->on_tiles && search->tiles.disjoint)
        copy_first_moves(search, at, count, moves);
    else if (search->on_tiles)
        gather_tile_moves(search, at, count, moves);
    for (int i = 0; (!search->on_tiles || graph->costs.has_far_steps) && i < count; i++, at.x++) {
        if (!search->on_tiles || is_near_seam(graph->grid, at))
            moves[i] = first_of(try_each_move(search, at));
        if (moves[i] == NO_MOVE && value_of(search, at) < UNREACHED &&
            search_next_link(search, at, NULL))
            moves[i] = BY_LINK;
    }
}

cell_box search_extent(const searcher *search) {
    cell_box box = {search->plain.first, search->plain.last};
    if (search->on_tiles)
        tiles_extent(&search->tiles, &box.first, &box.last);
    return grid_widen(search->prepared->grid, box, 0, 0);
}

bool search_build_landmark(searcher *search, prepared_grid *prepared, int landmark) {
    assert(landmark >= 0 && landmark < prepared->landmarks.count);
    search->prepared = NULL;
    const region_set *regions = prepared->graph.costs.has_far_steps
                                    ? prepared_regions(prepared, &search->steps)
                                    : prepared->grid->regions;
    return regions && steps_open(&search->steps, &prepared->graph) &&
           landmarks_build(&prepared->landmarks, landmark, regions, &search->tiles, &search->steps);
}
