/* Small questions about points and places. */
#ifndef BASE_POINTS_H
#define BASE_POINTS_H

#include "blurpath.h"

#include <math.h>

/* Distances near a point that differ by no more than this are a tie. */
static inline double rounding_noise(bp_point point) {
    return 4e-9 + 4e-14 * (fabs(point.x) + fabs(point.y));
}

/* The shapes are as a bp_place's. */
static inline const bp_parts *shape_at(const bp_parts *shapes, size_t index) {
    return shapes && shapes[index].count > 0 ? &shapes[index] : NULL;
}

/* For the places of a `start` or a `goal`. */
static inline bool has_shape(bp_places places) {
    return places.count > 0 && places.items[0].shapes;
}

#endif
