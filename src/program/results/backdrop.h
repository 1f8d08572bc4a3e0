/* What lies under an overlay's routes: the map, and over it any costs as bands of colour. */
#ifndef RESULTS_BACKDROP_H
#define RESULTS_BACKDROP_H

#include "results/overlay.h"

/* Bands of equal width from 0. There are none without a field. */
typedef struct {
    double width;
    int count;
} cost_scale;

cost_scale scale_of_costs(const overlay *picture);
bp_color band_color(cost_scale scale, int band);

/* Creates an RGB image. Fails for lack of memory. */
bool render_backdrop(const overlay *picture, int zoom, bp_image *canvas);

#endif
