/* Where a file says that its map lies. */
#ifndef RASTER_PLACEMENT_H
#define RASTER_PLACEMENT_H

#include "raster/crs.h"
#include "system/input.h"

/* A zeroed one leaves points in pixels. */
typedef struct {
    bool stated;
    bp_world world;
    crs_info crs;
    const char *fault; /* why it cannot be used, which is no matter to a run in pixels; or NULL */
} placement;

/* From pixels to the world: the top left corner, and the step to the next column and row. */
typedef struct {
    bp_point corner, across, down;
} affine_transform;

void place_by_transform(placement *place, affine_transform transform, int height);

/* Leaves the CRS as it is. */
bool read_world_file(input_file *file, int height, placement *place, bp_error *error);

/* The name of a world file that lies beside a map, in `room`; or NULL. */
const char *find_world_file(buffer *room, const char *map_name);

#endif
