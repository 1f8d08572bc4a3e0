/* The pixels that an edit's shape covers, a row's span at a time. Only rows on the map are looked
 * at, so a huge or far-off shape costs no more than a small one. */
#ifndef MAP_SHAPES_H
#define MAP_SHAPES_H

#include "coordinates/segment.h"
#include "map/map.h"

/* The edit has passed its check. Fails for lack of memory. */
bool cover_shape(const resolved_profile *profile, const bp_edit *edit, bp_span_callback *callback,
                 void *context);

/* The middle of a round shape, from which a ramp runs to its edge. */
typedef struct {
    segment line; /* in pixels, with rows stretched so that a unit is a pixel's width both ways */
    double stretch, radius; /* a radius of 0 means that it is all middle */
} shape_core;

/* The same, and before each span it sets the core of the part which that belongs to. */
bool cover_shape_with_cores(const resolved_profile *profile, const bp_edit *edit, shape_core *core,
                            bp_span_callback *callback, void *context);

/* From 0 in the middle to 1 at the edge. */
double share_from_core(const shape_core *core, int x, int y);

#endif
