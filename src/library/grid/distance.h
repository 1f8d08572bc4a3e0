/* The exact Euclidean distance transform, in linear time. */
#ifndef GRID_DISTANCE_H
#define GRID_DISTANCE_H

#include "coordinates/frame.h"

#define NO_DISTANCE UINT32_MAX

typedef struct {
    const uint8_t *labels;
    int width, height;
    cell period;     /* After how many cells the labels repeat along each axis, or 0 if never. */
    uint8_t ignored; /* Cells with this label get the distance 0. */
} label_sheet;

/* Gives each cell its squared distance to the nearest cell with another label, or NO_DISTANCE if
 * there is none. The sheet's border is no such cell. Fails for lack of memory. */
bool distance_transform(label_sheet sheet, uint32_t *distances);

#endif
