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
    const route_vertex *abreast = &route->vertices[(size_t)(along + 0.5)];
    uint8_t layer = grid_layer(grid, at);
    bool is_alike = layer == grid_layer(grid, abreast->at);
    int apart = cells_apart(at, abreast->at);
    if (is_alike && route->is_plain && apart <= NEAR_ROUTE)
        return true;
    bool is_barrier = !is_alike && grid->profile->grounds[layer].barrier;
    double dearness = is_alike && route->is_plain ? abreast->dearness : grid_dearness(grid, at);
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
} piece_of_line;

/* A line may come nearer to a wall than the body allows only if the route's own step does. */
static bool is_as_near(const piece_of_line *piece, rectangle wall, double squared_gap) {
    segment line = {piece->from->position, piece->to->position};
    bp_point way = {line.to.x - line.from.x, line.to.y - line.from.y};
    double progress = (wall.low.x - line.from.x) * way.x + (wall.low.y - line.from.y) * way.y;
    double share = CLAMP(progress / MAX(way.x * way.x + way.y * way.y, HAIR), 0, 1);
    double along = piece->from->along + (piece->to->along - piece->from->along) * share;
    index_range window = vertices_near(piece->route, along, 2 + piece->route->room / 2);
    for (int i = window.first; i <= window.last; i++)
        if (segment_squared_gap(own_step(piece->route, i), wall) <= squared_gap + HAIR)
            return true;
    return false;
}

static bool keeps_off_wall(void *context, rectangle run) {
    const piece_of_line *piece = context;
    segment line = {piece->from->position, piece->to->position};
    double room = piece->route->room * piece->route->room - HAIR;
    bp_point apart = rectangle_gap(segment_bounds(line), run);
    if (apart.x * apart.x + apart.y * apart.y >= room || segment_squared_gap(line, run) >= room)
        return true;
    for (int x = (int)run.low.x; x == (int)run.low.x || x < (int)run.high.x; x++) {
        rectangle wall = {{x, run.low.y}, {MIN(x + 1, run.high.x), run.high.y}};
        double gap = segment_squared_gap(line, wall);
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
 * line lies between such centres in one of their rows. */
static bool has_open_row(const bp_grid *grid, segment line, int y) {
    const double margin = 0.5 - HAIR;
    index_range columns = segment_columns(line, y, margin, grid->info.width);
    for (int x = columns.first; x <= columns.last; x++)
        if (!grid_is_open(grid, (cell){x, y}))
            return false;
    return true;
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
    for (int y = rows.first; y <= rows.last; y++) {
        if (has_open_row(grid, line, y))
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

/* Most pieces of a curve are short, and lie among open cells of the route's own layer. */
static bool is_in_the_open(const route_stretch *route, const line_point *from,
                           const line_point *to) {
    const bp_grid *grid = route->grid;
    rectangle bounds = segment_bounds((segment){from->position, to->position});
    cell own = route->vertices[(size_t)(to->along + 0.5)].at;
    cell first = {(int)(bounds.low.x + 0.5) - 1, (int)(bounds.low.y + 0.5) - 1};
    cell last = {(int)(bounds.high.x + 0.5), (int)(bounds.high.y + 0.5)};
    if (!route->is_plain || cells_apart(first, own) > NEAR_ROUTE ||
        cells_apart(last, own) > NEAR_ROUTE)
        return false;
    for (cell at = first; at.y <= last.y; at.y++)
        for (at.x = first.x; at.x <= last.x; at.x++)
            if (!grid_is_open(grid, at) || grid_bars(grid, at))
                return false;
    uint8_t layer = grid_layer(grid, own);
    for (cell at = {0, (int)bounds.low.y}; at.y <= (int)bounds.high.y; at.y++)
        for (at.x = (int)bounds.low.x; at.x <= (int)bounds.high.x; at.x++)
            if (grid_layer(grid, at) != layer)
                return false;
    return true;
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
    if (!is_in_the_open(route, from, to) &&
        !(keeps_ground(route, from, to) && keeps_room(route, from, to)))
        return false;
    return !route->is_sloped || keeps_slope(route, from, to);
}

bool clear_line_keeps_promises(const route_stretch *route, const line_point *from,
                               const line_point *to) {
    const route_vertex *first = &route->vertices[(size_t)from->along];
    bool is_cheap = route->is_plain && !route->is_sloped &&
                    first->dearness <= MOST_DEARER * route->least_dearness &&
                    !route->grid->profile->grounds[grid_layer(route->grid, first->at)].barrier;
    return is_cheap ? keeps_room(route, from, to) : keeps_promises(route, from, to);
}
