/* The pixels that a polygon covers. Coordinates count pixels, and whole numbers are their middles.
 */
#ifndef MAP_POLYGONS_H
#define MAP_POLYGONS_H

#include "base/memory.h"
#include "coordinates/segment.h"

typedef enum {
    /* It covers the middles that lie inside it or on its outline. */
    WITH_OUTLINE,
    /* It covers the middles that it holds, as in GDAL. If it holds none, it goes by overlap. */
    BY_MIDDLES,
    /* Besides, where it passes between two side-by-side middles, it covers the nearer. So no path
     * can cross it, however thin it is. */
    BY_MIDDLES_SEALED,
    /* It covers every pixel that it overlaps. */
    BY_OVERLAP
} polygon_rule;

typedef struct {
    segment line;
    bool is_of_hole;
    double x; /* Where it crosses the present scan line. */
} polygon_edge;

typedef struct {
    LIST(polygon_edge) edges; /* Those of a ring and of its holes. Filling reorders them. */
    int width, height;        /* The size of the image. */
    polygon_rule rule;
    bp_span_callback *callback; /* It may be given a pixel twice. */
    void *context;
    bool has_covered;
} polygon;

void polygon_fill(polygon *shape);

#endif
