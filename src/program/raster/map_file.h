/* Reading a map from a file of any kind, which is told by its first bytes. */
#ifndef RASTER_MAP_FILE_H
#define RASTER_MAP_FILE_H

#include "raster/placement.h"

enum { HALF_OPAQUE = 128 }; /* a pixel with less alpha is transparent */

/* Zero it to start, and free it even after a failure. */
typedef struct {
    bool is_ros_image; /* the caller's to set: any alpha under 255 then counts as transparent */
    bp_image image;
    double white;     /* the greatest sample that the file allows; 0 if its type says that */
    bool has_no_data; /* whether that is what its transparent pixels are */
    placement place;
    const char *layers;     /* the JSON of its default layers, if it has its own */
    const char *image_name; /* of a second file that was read for it */
    bool animated, has_color_profile, is_scaled; /* a user may need to hear of these */
    arena pool;
} map_file;

typedef bool map_reader(input_file *file, map_file *map, bp_error *error);

map_reader read_map;

/* A failure names the file. */
bool read_named_map(const char *name, map_file *map, bp_error *error);
void map_file_free(map_file *map);

/* Appends a line for each kind that can be read, or that lacks its library. */
void put_map_kinds(buffer *out);

/* What a file that should have been text is instead, and what to do; NULL if it may well be text.
 */
const char *explain_not_text(span start);

static inline bool image_is_one_band(const bp_image *image) {
    return image->format != BP_PIXELS_RGB && image->format != BP_PIXELS_RGBA;
}

#endif
