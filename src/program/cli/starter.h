/* Guessing a map's layers from its colours, for a starter job file. */
#ifndef CLI_STARTER_H
#define CLI_STARTER_H

#include "format/settings_stack.h"

typedef struct {
    bp_color_count top[BP_MAX_LAYERS + 1];
    size_t count; /* in `top` */
    size_t distinct;
    double pixels;
    bool gray16, may_be_transparent;
    enum { LOOKS_FLAT, LOOKS_SOFT, LOOKS_LIKE_RASTER } look;
} color_survey;

bool survey_colors(color_survey *colors, const bp_image *image, bp_error *error);

/* Adds layers, and whatever else the map needs to load. */
bool guess_settings(settings_stack *stack, const color_survey *colors, bp_error *error);

#endif
