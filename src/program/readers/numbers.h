/* Choosing a map's pixels by their numbers. */
#ifndef READERS_NUMBERS_H
#define READERS_NUMBERS_H

#include "readers/map_file.h"

/* In an image of floats, 0.1 means the float that is nearest to it. A colour is in a range if all
 * its channels are. */
bool pixel_is_in_range(const bp_image *image, int x, int y, bp_range range);

/* Makes the pixels in a range no-data. */
bool hide_numbers(map_file *map, bp_range range, bp_error *error);

/* Makes every pixel show the colour that it stores, but for those that the file calls no-data. */
bool ignore_alpha(map_file *map, bp_error *error);

/* Takes Tiled's flags for flipping off the tiles of a map in CSV, but for the numbers that one of
 * some layers names by itself. */
void strip_tile_flags(map_file *map, const bp_layer *layers, size_t layer_count);

/* Where a file's greys are the reverse of its numbers, makes the image hold the greys. */
void show_greys(map_file *map);

/* Makes no-data of the heights that can only be voids: a stored -9999, and any under -12,000 m.
 * Their metres are a number times the scale, plus the offset. Returns whether there were any. */
bool hide_voids(map_file *map, double scale, double offset);

/* Makes the image floats or doubles, each the stored number times the scale, plus the offset. */
bool rescale_numbers(map_file *map, double scale, double offset, bp_error *error);

/* Whether a pixel along the image's edge holds a number. */
bool edge_holds(const bp_image *image, double number);

#endif
