/* The exact Euclidean distance transform, in linear time. */
#ifndef GRID_DISTANCE_H
#define GRID_DISTANCE_H

#include "base/common.h"

#define NO_DISTANCE UINT32_MAX

/* Gives each cell its squared distance to the nearest cell with another label, or NO_DISTANCE if
 * there is none; the array's border is no such cell. Cells labelled `ignored` get 0. */
bool distance_transform(const uint8_t *labels, uint8_t ignored, int width, int height,
                        uint32_t *distances);

#endif
