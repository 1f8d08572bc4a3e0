/* Scan lines over a list of active edges, with the even-odd rule. */
#include "map/polygons.h"

#include <math.h>

/* Takes the edges that cross a scan line, from left to right. Each pair of them bounds a span. */
typedef void line_handler(polygon *shape, int line, const polygon_edge *edges, size_t count);

static int by_top(const void *left, const void *right) {
    return COMPARE(((const polygon_edge *)left)->line.from.y,
                   ((const polygon_edge *)right)->line.from.y);
}

static int by_x(const void *left, const void *right) {
    return COMPARE(((const polygon_edge *)left)->x, ((const polygon_edge *)right)->x);
}

/* An edge crosses the lines from its top to before its bottom. The edges from `first` to `end` are
 * active, and those before them are finished. */
static void scan(polygon *shape, int lines, line_handler *handle) {
    polygon_edge *edges = shape->edges.items;
    size_t count = shape->edges.count, first = 0, end = 0;
    for (size_t i = 0; i < count; i++)
        if (edges[i].line.from.y > edges[i].line.to.y)
            edges[i].line = (segment){edges[i].line.to, edges[i].line.from};
    LIST_SORT(shape->edges, by_top);
    for (int y = (int)CLAMP(ceil(edges[0].line.from.y), 0, lines); y < lines && first < count;
         y++) {
        while (end < count && edges[end].line.from.y <= y)
            end++;
        for (size_t i = first; i < end; i++) {
            polygon_edge edge = edges[i];
            if (edge.line.to.y > y) {
                edges[i].x = segment_x_at(edge.line, y);
            } else {
                edges[i] = edges[first];
                edges[first++] = edge;
            }
        }
        bool is_sorted = true;
        for (size_t i = first + 1; i < end; i++)
            is_sorted &= edges[i - 1].x <= edges[i].x;
        if (!is_sorted)
            qsort(edges + first, end - first, sizeof *edges, by_x);
        handle(shape, y, edges + first, end - first);
    }
}

static void cover_span(polygon *shape, double y, double low, double high) {
    double first = fmax(ceil(low), 0), last = fmin(floor(high), shape->width - 1);
    if (first > last || y < 0 || y >= shape->height || y != floor(y))
        return;
    shape->has_covered = true;
    shape->callback(shape->context, (int)y, (int)first, (int)last);
}

/* In GDAL, a middle on the left edge of a span is outside it, and one on its right edge inside. */
static double left_end(const polygon *shape, const polygon_edge *edge) {
    return edge->x + (shape->rule == WITH_OUTLINE ? -1 : 1) * segment_slack(edge->line);
}

static void fill_row(polygon *shape, int y, const polygon_edge *edges, size_t count) {
    for (size_t i = 0; i + 1 < count; i += 2)
        cover_span(shape, y, left_end(shape, &edges[i]),
                   edges[i + 1].x + segment_slack(edges[i + 1].line));
}

/* Scan lines leave out corners and level edges. GDAL adds the level edges of the outer ring. */
static void fill_outline(polygon *shape) {
    for (size_t i = 0; i < shape->edges.count; i++) {
        const polygon_edge *edge = &shape->edges.items[i];
        bp_point from = edge->line.from, to = from.y == edge->line.to.y ? edge->line.to : from;
        if (shape->rule == WITH_OUTLINE)
            cover_span(shape, from.y, MIN(from.x, to.x), MAX(from.x, to.x));
        else if (!edge->is_of_hole)
            cover_span(shape, from.y, MIN(from.x, to.x) + segment_slack(edge->line),
                       MAX(from.x, to.x));
    }
}

/* ---- Sealing ---- */

/* Returns the nearer middle for the span that begins at an edge, if the span lies between two
 * middles that are both outside the polygon. Otherwise it returns -1. */
static double find_leak(const polygon_edge *edges, size_t count, size_t left) {
    const double hair = 1e-7; /* A middle on the outline may not be covered, so it is outside. */
    double before = floor(edges[left].x + hair), after = before + 1;
    if (edges[left + 1].x > after + hair || edges[left + 1].x - edges[left].x < hair)
        return -1;
    size_t first = left, end = left + 2;
    while (first > 0 && edges[first - 1].x > before - hair)
        first--;
    while (end < count && edges[end].x < after + hair)
        end++;
    bool holds_either = first % 2 == 1 || end % 2 == 1;
    return holds_either ? -1 : floor((edges[left].x + edges[left + 1].x) / 2 + 0.5);
}

static void seal_row(polygon *shape, int y, const polygon_edge *edges, size_t count) {
    for (size_t i = 0; i + 1 < count; i += 2) {
        double x = find_leak(edges, count, i);
        cover_span(shape, y, x, x);
    }
}

static void seal_column(polygon *shape, int x, const polygon_edge *edges, size_t count) {
    for (size_t i = 0; i + 1 < count; i += 2)
        cover_span(shape, find_leak(edges, count, i), x, x);
}

static void seal(polygon *shape) {
    scan(shape, shape->height, seal_row);
    for (size_t i = 0; i < shape->edges.count; i++) {
        segment *line = &shape->edges.items[i].line;
        *line = (segment){{line->from.y, line->from.x}, {line->to.y, line->to.x}};
    }
    scan(shape, shape->width, seal_column);
}

void polygon_fill(polygon *shape) {
    assert(shape->edges.count > 0);
    fill_outline(shape);
    scan(shape, shape->height, fill_row);
    if (shape->rule == BY_OVERLAP || (shape->rule != WITH_OUTLINE && !shape->has_covered))
        for (size_t i = 0; i < shape->edges.count; i++)
            segment_cover(shape->edges.items[i].line, shape->width, shape->height, shape->callback,
                          shape->context);
    else if (shape->rule == BY_MIDDLES_SEALED)
        seal(shape);
}
