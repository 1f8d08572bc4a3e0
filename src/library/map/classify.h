/* Giving each pixel its layer. */
#ifndef MAP_CLASSIFY_H
#define MAP_CLASSIFY_H

#include "blurpath.h"

/* Fills a layer for each pixel and, unless `grays` is NULL, the grey that a ramp reads there. */
bool classify_pixels(const bp_image *image, const bp_settings *settings, uint8_t *layers,
                     uint16_t *grays, bp_error *error);

#endif
