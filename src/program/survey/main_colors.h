/* The few colours that a picture was drawn in, before compression, soft edges and labels added
 * many. */
#ifndef SURVEY_MAIN_COLORS_H
#define SURVEY_MAIN_COLORS_H

#include "survey/colors.h"

/* The commonest ground comes first. Zero it to start. */
typedef struct {
    bp_color items[MOST_SURVEYED];
    double shares[MOST_SURVEYED]; /* of the picture */
    size_t count;
} color_list;

bool find_main_colors(const bp_image *image, const color_survey *colors, color_list *found,
                      bp_error *error);

#endif
