/* Telling the user of the pixels that no layer names. */
#ifndef MAP_REFUSALS_H
#define MAP_REFUSALS_H

#include "image/census.h"
#include "map/map.h"

enum { COLORS_COUNTED = 1 << 20 }; /* past this it is a photograph, and the point is made */

/* Both return false. */
bool refuse_colors(census *refused, bp_unknown_color mode, bp_error *error);

/* Lists the numbers of the pixels that have BP_UNKNOWN_LAYER. */
bool refuse_numbers(const uint8_t *layers, const bp_image *image, bp_error *error);

#endif
