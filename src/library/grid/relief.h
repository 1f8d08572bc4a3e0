/* The depths of centred ground, as centering.c measures them. */
#ifndef GRID_RELIEF_H
#define GRID_RELIEF_H

#include "coordinates/frame.h"

enum {
    CELL = 256,              /* A cell's side, in the unit of depths. */
    PLAIN = BP_UNKNOWN_LAYER /* The label of cells with no centering. */
};

/* The grid with a ring of cells around it. The ring says whether the map's border is an edge, or
 * where the map wraps, it repeats the cells across the seam. */
typedef struct {
    const map_frame *frame;
    bool wraps;
    ptrdiff_t width, height;
    uint8_t *labels;
    uint32_t *depths;
    uint32_t *crests; /* the depth where a cell's climb ends; 0 until known */
} depth_relief;

/* The cell inside the ring that any other one stands for. */
static inline cell own_cell(const depth_relief *relief, cell at) {
    return (cell){1 + axis_nearest(&relief->frame->x, at.x - 1),
                  1 + axis_nearest(&relief->frame->y, at.y - 1)};
}

/* The cell lies inside the ring, or across a seam. */
static inline ptrdiff_t index_of(const depth_relief *relief, cell at) {
    if (relief->wraps)
        at = own_cell(relief, at);
    return at.y * relief->width + at.x;
}

static inline cell cell_of(const depth_relief *relief, ptrdiff_t index) {
    return (cell){(int)(index % relief->width), (int)(index / relief->width)};
}

#endif
