#include "lines/promises.h"

#include "grid/clearance.h"
#include "lines/slopes.h"

#define LEAST_ROOM 0.25 /* The cells that a line with no body keeps from walls. */
#define MOST_DEARER 1.5 /* How many times as dear as the route's ground a cell may be. */
#define MOST_CLIPPED 10 /* The same for a cell at a corner that the route's own step cuts. */
#define HAIR 1e-7       /* A difference in cells or in slope that is only rounding. */

enum { NEAR_ROUTE = 3 }; /* The route's ground counts for this many cells around it. */

static segment own_step(const route_stretch *route, size_t index) {
    return (segment){route->vertices[index - (index > 0)].position,
                     route->vertices[index].position};
}

void measure_stretch(route_stretch *route) {
    const bp_grid *grid = route->grid;
    const bp_map *map = grid->map;
    route->room = MAX(frame_agent_room(&map->frame, grid->profile->agent_radius), LEAST_ROOM);
    route->is_sloped = map->heights.items && grid_has_friction(grid);
    route->is_plain = !map->numbers.items && grid->zones.count == 0;
    int layer = BP_UNSET;
    double dearness = 0, time = 0;
    uint32_t changes = 0;
    route->least_dearness = INFINITY;
    for (size_t i = 0; i < route->count; i++) {
        cell cells[MOST_CROSSED];
        for (size_t k = 0, count = cells_entered(route, i, cells); k < count; k++) {
            if (route->is_plain && grid_layer(grid, cells[k]) == layer)
                continue;
            double own = grid_dearness(grid, cells[k]);
            changes += own != dearness;
            dearness = own;
            route->least_dearness = MIN(route->least_dearness, own);
            layer = grid_layer(grid, cells[k]);
        }
        line_climb climb =
            route->is_sloped ? measure_climb(grid, own_step(route, i)) : (line_climb){0};
        time += climb.time;
        route_vertex *vertex = &route->vertices[i];
        vertex->changes = changes;
        vertex->dearness = dearness;
        vertex->time = time;
        vertex->excess = climb.excess;
    }
}

/* The vertices within some steps of a place along the route. */
static index_range vertices_near(const route_stretch *route, double along, double steps) {
    return (index_range){(int)MAX(along - steps, 0),
                         (int)MIN(along + steps + 1, (double)route->count - 1)};
}

/* ---- The ground ---- */

static int cells_apart(cell a, cell b) {
    return MAX(abs(a.x - b.x), abs(a.y - b.y));
}

/* What the route's cells near one cell are like. */
typedef struct {
    double dearest_near; /* It is negative if the route has no cell so near. */
    double of_nearest;
    double beside_cut; /* The other cell at a corner of this one that the route cuts, or 0. */
    bool shares_layer;
} nearby_ground;

static nearby_ground survey_route(const route_stretch *route, cell at, index_range window) {
    const bp_grid *grid = route->grid;
    nearby_ground found = {.dearest_near = -1};
    uint64_t nearest = UINT64_MAX;
    cell before = route->vertices[window.first].at, cells[MOST_CROSSED];
    for (int i = window.first; i <= window.last; i++)
        for (size_t k = 0, count = cells_entered(route, i, cells); k < count; before = cells[k++]) {
            cell own = cells[k], other = {before.x + own.x - at.x, before.y + own.y - at.y};
            uint64_t distance = squared_distance(own, at);
            bool is_near = cells_apart(own, at) <= NEAR_ROUTE;
            if (!is_near && distance > nearest)
                continue;
            double dearness =
                k + 1 == count ? route->vertices[i].dearness : grid_dearness(grid, own);
            if (distance < nearest || (distance == nearest && dearness < found.of_nearest))
                found.of_nearest = dearness;
            nearest = MIN(nearest, distance);
            if (is_near)
                found.dearest_near = MAX(found.dearest_near, dearness);
            if (distance == 1 && squared_distance(before, at) == 1 &&
                squared_distance(before, own) == 2)
                found.beside_cut =
                    grid_is_open(grid, other) ? grid_dearness(grid, other) : INFINITY;
            found.shares_layer |= grid_layer(grid, own) == grid_layer(grid, at);
        }
    return found;
}

static bool may_enter(const route_stretch *route, cell at, double along) {
    const bp_grid *grid = route->grid;
    const route_vertex *abreast = vertex_abreast(route, along);
    uint8_t layer = grid_layer(grid, at);
    bool is_alike = layer == grid_layer(grid, abreast->at);
    int apart = cells_apart(at, abreast->at);
    if (is_alike && route->is_plain && apart <= NEAR_ROUTE)
        return true;
    bool is_barrier = !is_alike && grid->profile->grounds[layer].barrier;
    double dearness = is_alike && route->is_plain ? abreast->dearness : grid_dearness(grid, at);
    if (dearness <= MOST_DEARER * route->least_dearness && !is_barrier)
        return true;
    index_range window = vertices_near(route, along, 2 * (apart + NEAR_ROUTE));
    if (dearness <= MOST_DEARER * abreast->dearness && !is_barrier &&
        (apart <= NEAR_ROUTE ||
         route->vertices[window.first].changes == route->vertices[window.last].changes))
        return true;

    nearby_ground near = survey_route(route, at, window);
    double own = near.dearest_near >= 0 ? near.dearest_near : near.of_nearest;
    bool may_clip = near.beside_cut > MOST_DEARER * own;
    return (!is_barrier || near.shares_layer) &&
           dearness <= (may_clip ? MOST_CLIPPED : MOST_DEARER) * own;
}

static bool keeps_ground(const route_stretch *route, const line_point *from, const line_point *to) {
    line_trace trace = trace_begin((segment){from->position, to->position});
    double per_tick = (to->along - from->along) / trace.ticks / 2;
    do {
        double along = from->along + (trace.enters + trace.leaves) * per_tick;
        if (!trace_is_clear(route->grid, &trace) ||
            (trace_is_inside(&trace) && !may_enter(route, trace.at, along)))
            return false;
    } while (trace_next(&trace));
    return true;
}

/* ---- The body ---- */

typedef struct {
    const route_stretch *route;
    const line_point *from, *to;
    bool is_excused; /* Whether it is too near a wall, but so is the route. */
} piece_of_line;

/* A line may come nearer to a wall than the body allows only if the route's own step does. */
static bool is_as_near(const piece_of_line *piece, rectangle wall, double squared_gap) {
    segment line = {piece->from->position, piece->to->position};
    bp_point way = {line.to.x - line.from.x, line.to.y - line.from.y};
    double progress = (wall.low.x - line.from.x) * way.x + (wall.low.y - line.from.y) * way.y;
    double share = CLAMP(progress / MAX(way.x * way.x + way.y * way.y, HAIR), 0, 1);
    double along = piece->from->along + (piece->to->along - piece->from->along) * share;
    index_range window = vertices_near(piece->route, along, 2 + piece->route->room / 2);
    for (int i = window.first; i <= window.last; i++) {
        segment step = own_step(piece->route, i);
        if (squared_gap_between(segment_bounds(step), wall) <= squared_gap + HAIR &&
            segment_squared_gap(step, wall) <= squared_gap + HAIR)
            return true;
    }
    return false;
}

static bool keeps_off_wall(void *context, rectangle run) {
    piece_of_line *piece = context;
    segment line = {piece->from->position, piece->to->position};
    double room = piece->route->room * piece->route->room - HAIR;
    if (squared_gap_between(segment_bounds(line), run) >= room ||
        segment_squared_gap(line, run) >= room)
        return true;
    for (int x = (int)run.low.x; x == (int)run.low.x || x < (int)run.high.x; x++) {
        rectangle wall = {{x, run.low.y}, {MIN(x + 1, run.high.x), run.high.y}};
        double gap = segment_squared_gap(line, wall);
        piece->is_excused |= gap < room;
        if (gap < room && !is_as_near(piece, wall, gap))
            return false;
    }
    return true;
}

static bool keeps_off_row(piece_of_line *piece, int y) {
    segment line = {piece->from->position, piece->to->position};
    double room = piece->route->room;
    double a = segment_x_at(line, y - room), b = segment_x_at(line, y + 1 + room);
    return visit_walls(piece->route->grid, y, (int)floor(MIN(a, b) - room), (int)(MAX(a, b) + room),
                       keeps_off_wall, piece);
}

/* A body that fits at the centres of four cells fits anywhere between them. This finds whether a
 * line lies between such centres in one of their rows. `lean` is how far x goes for each row. */
static bool has_open_row(const bp_grid *grid, segment line, double lean, int y) {
    const double margin = 0.5 - HAIR;
    rectangle bounds = segment_bounds(line);
    double a = line.from.x + (MAX(y - margin, bounds.low.y) - line.from.y) * lean;
    double b = line.to.x + (MIN(y + 1 + margin, bounds.high.y) - line.to.y) * lean;
    int first = MAX((int)(MIN(a, b) - margin), 0);
    int last = MIN((int)(MAX(a, b) + margin), grid->info.width - 1);
    return grid_is_open_along(grid, (cell){first, y}, last - first + 1);
}

static bool keeps_room(const route_stretch *route, const line_point *from, const line_point *to) {
    const bp_grid *grid = route->grid;
    segment line = {from->position, to->position};
    rectangle bounds = segment_bounds(line);
    index_range rows = segment_rows(line, 0.5 - HAIR, grid->info.height);
    piece_of_line piece = {route, from, to};
    /* Thin walls and the map's edge are no cells, so open cells say nothing of them. */
    bool is_unsure = grid->bars || MIN(bounds.low.x, bounds.low.y) < 0.5 ||
                     bounds.high.x > grid->info.width - 0.5 ||
                     bounds.high.y > grid->info.height - 0.5;
    double down = line.to.y - line.from.y, lean = down != 0 ? (line.to.x - line.from.x) / down : 0;
    for (int y = rows.first; y <= rows.last; y++) {
        if (has_open_row(grid, line, lean, y))
            continue;
        if (grid->profile->rules.agent_size > 1)
            return false;
        /* A small body can touch only the walls of such a row. */
        is_unsure |= route->room >= 0.5;
        if (!is_unsure && !keeps_off_row(&piece, y))
            return false;
    }
    if (is_unsure)
        for (int y = (int)floor(bounds.low.y - route->room);
             y <= (int)(bounds.high.y + route->room); y++)
            if (!keeps_off_row(&piece, y))
                return false;
    return true;
}

/* ---- Together ---- */

typedef enum { BROKEN, KEPT, UNSURE } verdict;

/* Counts the corners of a box that are open ground of another layer, with no branch. */
static int count_foreign_corners(const bp_grid *grid, cell low, cell high, uint8_t layer) {
    const cell corners[] = {low, high, {low.x, high.y}, {high.x, low.y}};
    int count = 0;
    UNROLL
    for (int i = 0; i < 4; i++)
        count += (grid_layer(grid, corners[i]) != layer) * grid_is_open(grid, corners[i]);
    return count;
}

/* Has a bit for each blocked cell in a box of up to 3 x 3, with three bits to a row. */
static unsigned blocked_among(const bp_grid *grid, cell_box cells) {
    typedef int16_t four_cells __attribute__((vector_size(8)));
    four_cells blocked = {0}, penalties;
    for (int row = 0; row < 3; row++) {
        memcpy(&penalties, grid_row(grid, cells.first.y + row) + cells.first.x, sizeof penalties);
        blocked |= (penalties == (int16_t)BLOCKED) & ((four_cells){1, 2, 4} << 3 * row);
    }
    unsigned columns = (2U << (cells.last.x - cells.first.x)) - 1;
    unsigned rows = (8U << 3 * (cells.last.y - cells.first.y)) - 1;
    return (unsigned)(blocked[0] | blocked[1] | blocked[2]) & columns * 0111 & rows;
}

/* With no body, the blocked cells are the walls, and a line that keeps off them is clear. */
static verdict judge_beside_walls(piece_of_line *piece, cell_box cells, unsigned blocked) {
    const bp_grid *grid = piece->route->grid;
    if (grid->walls || !grid_holds(grid, cells.first) || !grid_holds(grid, cells.last))
        return UNSURE;
    for (; blocked; blocked &= blocked - 1) {
        int bit = __builtin_ctz(blocked);
        cell at = {cells.first.x + bit % 3, cells.first.y + bit / 3};
        if (!keeps_off_wall(piece, (rectangle){{at.x, at.y}, {at.x + 1, at.y + 1}}))
            return BROKEN;
    }
    return piece->is_excused ? UNSURE : KEPT;
}

static bool has_bars_in(const bp_grid *grid, cell_box cells) {
    for (cell at = cells.first; at.y <= cells.last.y; at.y++)
        for (at.x = cells.first.x; at.x <= cells.last.x; at.x++)
            if (grid_bars(grid, at))
                return true;
    return false;
}

/* Whether a line may enter a vertex's layer however far it is from the route. */
static bool is_cheap_everywhere(const route_stretch *route, const route_vertex *vertex) {
    return route->is_plain && vertex->dearness <= MOST_DEARER * route->least_dearness &&
           !route->grid->profile->grounds[grid_layer(route->grid, vertex->at)].barrier;
}

/* Most pieces of a curve are at most a cell long, and lie on the route's own layer. Such a piece
 * lies between the centres of up to 3 x 3 cells, and only those can break a promise. */
static verdict judge_short_piece(const route_stretch *route, const line_point *from,
                                 const line_point *to) {
    const bp_grid *grid = route->grid;
    rectangle bounds = segment_bounds((segment){from->position, to->position});
    const route_vertex *own = vertex_abreast(route, to->along);
    cell low = {(int)bounds.low.x, (int)bounds.low.y};
    cell high = {(int)bounds.high.x, (int)bounds.high.y};
    if (!route->is_plain ||
        MAX(bounds.high.x - bounds.low.x, bounds.high.y - bounds.low.y) > 1 - HAIR ||
        (cells_apart(low, own->at) >= NEAR_ROUTE && !is_cheap_everywhere(route, own)))
        return UNSURE;
    uint8_t layer = grid_layer(grid, own->at);
    double margin = grid->walls || grid->bars ? 0.5 : MIN(route->room, 0.5);
    cell_box cells = {
        {(int)(bounds.low.x + (1 - margin)) - 1, (int)(bounds.low.y + (1 - margin)) - 1},
        {(int)(bounds.high.x + margin), (int)(bounds.high.y + margin)}};
    if (count_foreign_corners(grid, low, high, layer) > 0 ||
        (grid->bars && has_bars_in(grid, cells)))
        return UNSURE;
    unsigned blocked = blocked_among(grid, cells);
    return blocked ? judge_beside_walls(&(piece_of_line){route, from, to}, cells, blocked) : KEPT;
}

/* Only a short piece may be too steep, and only beside a step of the route that is. */
static bool keeps_slope(const route_stretch *route, const line_point *from, const line_point *to) {
    double excess = measure_climb(route->grid, (segment){from->position, to->position}).excess;
    index_range steps = {(int)from->along + 1, (int)ceil(to->along)};
    double allowed = 0;
    if (steps.last - steps.first < 2)
        for (int i = steps.first; i <= steps.last; i++)
            allowed = MAX(allowed, route->vertices[i].excess);
    return excess <= allowed + HAIR;
}

bool keeps_promises(const route_stretch *route, const line_point *from, const line_point *to) {
    assert(from->along >= 0 && from->along <= to->along && to->along <= (double)route->count - 1);
    verdict quick = judge_short_piece(route, from, to);
    if (quick == BROKEN ||
        (quick == UNSURE && !(keeps_ground(route, from, to) && keeps_room(route, from, to))))
        return false;
    return !route->is_sloped || keeps_slope(route, from, to);
}

bool clear_line_keeps_promises(const route_stretch *route, const line_point *from,
                               const line_point *to) {
    bool is_cheap =
        !route->is_sloped && is_cheap_everywhere(route, &route->vertices[(size_t)from->along]);
    return is_cheap ? keeps_room(route, from, to) : keeps_promises(route, from, to);
}
