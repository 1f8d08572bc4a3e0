/* Reading a map from a file of any kind, which is told by its first bytes, or else its name. */
#ifndef READERS_MAP_FILE_H
#define READERS_MAP_FILE_H

#include "geo/map_facts.h"
#include "image/pixels.h"
#include "readers/warnings.h"
#include "system/input.h"

enum { HALF_OPAQUE = 128 }; /* a pixel with less alpha is transparent */

/* What the image of a ROS map makes of alpha: any under 255 hides a pixel, or in raw mode none. */
typedef enum { ALPHA_USUAL, ALPHA_STRICT, ALPHA_IGNORED } alpha_rule;

/* Zero it to start, and free it even after a failure. */
typedef struct {
    alpha_rule alpha; /* these two are the caller's to set */
    int threads;      /* 0 is 1 */
    bp_image image;
    enum { OF_PIXELS, OF_NUMBERS, OF_CHARACTERS } content; /* the last two are never pictures */
    bool is_made_of_tiles; /* as text and CSV are, so that a pixel is too large to blur */
    map_facts facts;
    buffer warnings;
    double white;           /* the greatest sample that the file allows; 0 if its type says that */
    bool zero_is_white;     /* whether a 16-bit image's greys are the reverse of its numbers */
    const char *layers;     /* the JSON of its default layers, if it has its own */
    const char *image_name; /* of a second file that was read for it */
    bool has_color_profile;
    arena pool;
} map_file;

/* The least alpha of a pixel that is not transparent. */
static inline int least_alpha(const map_file *map) {
    return map->alpha == ALPHA_USUAL ? HALF_OPAQUE : map->alpha == ALPHA_STRICT ? UINT8_MAX : 0;
}

typedef bool map_reader(input_file *file, map_file *map, bp_error *error);

map_reader read_map;

/* Leaves all but the place as it is. */
bool read_world_file(input_file *file, map_facts *facts, bp_error *error);

/* A failure names the file. */
bool read_named_map(const char *name, map_file *map, bp_error *error);
void map_file_free(map_file *map);

/* Appends a line for each kind that can be read, or that lacks its library. */
void put_map_kinds(buffer *out);

/* What a file that should have been text is instead, and what to do; NULL if it may well be text.
 */
const char *explain_not_text(span start);

#endif
