/* "unknown_color": "nearest". */
#ifndef IMAGE_NEAREST_H
#define IMAGE_NEAREST_H

#include "coordinates/frame.h"

/* Gives a layer to each pixel that has BP_UNKNOWN_LAYER, none of which may be transparent. */
bool assign_nearest_layers(const bp_image *image, const bp_settings *settings, uint8_t *layers);

/* The same, but only for the pixels that lie on a soft edge between two layers. */
bool assign_soft_edges(const bp_image *image, const map_frame *frame, const bp_settings *settings,
                       uint8_t *layers);

#endif
