/* What kind of picture a map is, going by its colours and where they lie. */
#ifndef SURVEY_COLORS_H
#define SURVEY_COLORS_H

#include "base/common.h"
#include "blurpath.h"

enum { MOST_SURVEYED = 4096 };

typedef struct {
    bp_color_count top[MOST_SURVEYED];
    bool solid[MOST_SURVEYED]; /* whether most of its pixels lie in flat patches */
    size_t count, distinct;    /* in `top`, and in the image */
    double pixels;
    bool may_be_transparent;
    size_t part_transparent; /* pixels */
    enum { LOOKS_FLAT, LOOKS_SOFT, LOOKS_LABELLED, LOOKS_LIKE_RASTER } look;
    struct {
        bool sixteen_bit; /* whether any needs more than 8 bits */
        int low, high, distinct;
    } grays; /* of a raster, as a layer's "gray" counts them */
} color_survey;

/* Past the image's edge, it is that of the edge. */
bp_color nearest_color(const bp_image *image, int x, int y);

bool survey_colors(color_survey *colors, const bp_image *image, bp_error *error);

/* Marks the walkable layers of which much lies in strips that the box blur would drown. It looks
 * along every `stride`-th row and column. */
void find_thin_layers(const bp_grid *grid, const bp_settings *settings, int radius, size_t stride,
                      bool thin[BP_MAX_LAYERS]);

#endif
