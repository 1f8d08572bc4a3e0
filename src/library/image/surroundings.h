/* "unknown_color": "surroundings". */
#ifndef IMAGE_SURROUNDINGS_H
#define IMAGE_SURROUNDINGS_H

#include "coordinates/frame.h"

/* Gives each pixel that has BP_UNKNOWN_LAYER the layer of the nearest pixel that has one. On a tie
 * a wall wins, and then the earlier layer. Fails for lack of memory. */
bool assign_surrounding_layers(const map_frame *frame, const bp_settings *settings,
                               uint8_t *layers);

#endif
