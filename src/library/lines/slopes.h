/* The slope of the ground under a line. Heights are interpolated between the centres of cells. */
#ifndef LINES_SLOPES_H
#define LINES_SLOPES_H

#include "coordinates/segment.h"
#include "grid/grid.h"

typedef struct {
    double time;   /* The sum of length times the factor for slope. */
    double excess; /* The most by which a slope exceeds its limit, or 0. */
} line_climb;

/* The grid has heights and the cost model "friction". */
line_climb measure_climb(const bp_grid *grid, segment line);

#endif
