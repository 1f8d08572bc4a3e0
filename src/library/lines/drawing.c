#include "lines/drawing.h"

typedef struct {
    const map_frame *frame;
    route_cell *cells;
    bp_points points;
    bool by_centers;
} route_source;

/* The centre of a cell that the map's edge cuts may lie off the map. */
static bp_point position_of_cell(const route_source *source, cell at) {
    const map_frame *frame = source->frame;
    bool is_whole = at.x + 1 < frame->x.cells && at.y + 1 < frame->y.cells;
    if (frame->nodes || frame->cell_pixels == 1 || (source->by_centers && is_whole))
        return cell_center(at);
    return frame_position(frame, frame_point(frame, at));
}

/* The route goes from a job's own point by way of its cell's. Most lines then leave that out. */
static void list_vertices(line_drawer *drawer, const route_source *source) {
    route_vertex *next = drawer->vertices.items;
    for (size_t i = 0; i < source->points.count; i++) {
        const route_cell *own = &source->cells[i];
        *next = (route_vertex){position_of_cell(source, own->at), own->at, i, own->is_stop};
        if (!own->is_stop || own->is_cell) {
            next++;
            continue;
        }
        route_vertex plain = *next, stop = plain;
        stop.position = frame_position(source->frame, source->points.items[i]);
        stop.is_own = true;
        plain.is_stop = false;
        bool is_apart = !same_point(stop.position, plain.position);
        if (is_apart && i > 0 && !same_cell(own[-1].at, own->at))
            *next++ = plain;
        *next++ = stop;
        if (is_apart && i + 1 < source->points.count && !same_cell(own[1].at, own->at))
            *next++ = plain;
    }
    drawer->route.vertices = drawer->vertices.items;
    drawer->route.count = (size_t)(next - drawer->vertices.items);
}

static line_point corner_at(const line_drawer *drawer, const route_source *source, size_t index) {
    const route_vertex *vertex = &drawer->route.vertices[index];
    bp_point point = frame_point(source->frame, vertex->at);
    if (vertex->is_own)
        point = source->points.items[vertex->source];
    else if (source->by_centers &&
             !same_point(vertex->position, frame_position(source->frame, point)))
        point = frame_point_at(source->frame, vertex->position);
    return (line_point){point, vertex->position, (double)index, vertex->is_stop};
}

/* A step that stays in the line has not been tested, and can go wrong in two ways. Inside one cell
 * it may run against one-way ground. And between points that are not the centres of their cells, it
 * may cut into a wall or dear ground. Returns whether this has changed how the route is written. */
static bool mend_own_steps(const line_drawer *drawer, route_source *source) {
    const route_stretch *route = &drawer->route;
    bool has_changed = false;
    for (size_t i = 1; i < drawer->corners.count; i++) {
        const line_point *to = &drawer->corners.items[i], *from = to - 1;
        const route_vertex *last = &route->vertices[(size_t)to->along], *first = last - 1;
        cell way = {COMPARE(to->position.x, from->position.x),
                    COMPARE(to->position.y, from->position.y)};
        if (to->along > from->along + 1)
            continue;
        if (same_cell(first->at, last->at) && grid_bars(route->grid, last->at) & headings_of(way)) {
            source->cells[first->source].is_cell = source->cells[last->source].is_cell = true;
            has_changed = true;
        } else if (!source->by_centers && !same_cell(first->at, last->at) &&
                   !same_point(last->position, cell_center(last->at)) &&
                   !keeps_promises(route, from, to)) {
            source->by_centers = true;
            has_changed = true;
        }
    }
    return has_changed;
}

bool draw_smooth_line(line_drawer *drawer, const bp_grid *grid, route_cell *cells, bp_points points,
                      bool by_centers) {
    route_source source = {&grid->map->frame, cells, points, by_centers};
    size_t most = points.count;
    assert(points.count > 0);
    cells[0].is_stop = cells[points.count - 1].is_stop = true;
    for (size_t i = 0; i < points.count; i++)
        most += cells[i].is_stop ? 2 : 0;
    if (!LIST_RESERVE(drawer->vertices, most))
        return false;
    drawer->route.grid = grid;
    do {
        list_vertices(drawer, &source);
        measure_stretch(&drawer->route);
        const path_smoother *smoother = &drawer->smoother;
        if (!smooth_route(&drawer->smoother, &drawer->route) ||
            !LIST_RESERVE(drawer->corners, smoother->kept.count))
            return false;
        drawer->corners.count = smoother->kept.count;
        for (size_t i = 0; i < smoother->kept.count; i++)
            drawer->corners.items[i] = corner_at(drawer, &source, smoother->kept.items[i]);
    } while (mend_own_steps(drawer, &source));
    return true;
}

void drawer_free(line_drawer *drawer) {
    free(drawer->corners.items);
    free(drawer->vertices.items);
    smoother_free(&drawer->smoother);
}
