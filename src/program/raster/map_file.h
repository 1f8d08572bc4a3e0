/* Reading a map from a file of any kind, which is told by its first bytes. */
#ifndef RASTER_MAP_FILE_H
#define RASTER_MAP_FILE_H

#include "system/input.h"

typedef struct {
    bp_image image;
    bool animated, has_color_profile; /* a user may need to hear of these */
} map_file;

/* Starts with a zeroed map, whose image the caller frees even after a failure. */
typedef bool map_reader(input_file *file, map_file *map, bp_error *error);

map_reader read_map;

/* What a file that should have been text is instead, and what to do; NULL if it may well be text.
 */
const char *explain_not_text(span start);

#endif
