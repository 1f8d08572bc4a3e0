/* Guessing a map's layers from its colours, for a starter job file. */
#ifndef CLI_STARTER_H
#define CLI_STARTER_H

#include "jobfile/settings_stack.h"
#include "survey/colors.h"
#include "survey/number_survey.h"

/* Adds layers, and whatever else the map needs to load. Other choices are appended as remarks. */
bool guess_settings(settings_stack *stack, const bp_image *image, const color_survey *colors,
                    buffer *comments, bp_error *error);

/* Appends a hint about a key as a member that the settings ignore, so that the file stays plain
 * JSON. */
void put_remark(buffer *out, const char *key, span text);

bool may_be_road_color(bp_color color);

/* Adds the likeliest reading of a map's numbers, and appends the others as lines of comment. */
bool guess_number_settings(settings_stack *stack, const map_file *file,
                           const number_survey *numbers, buffer *comments, bp_error *error);

/* Adds a layer to the map's own for each character that those lack. */
bool guess_text_settings(settings_stack *stack, const configuration *config,
                         const color_survey *colors, bp_error *error);

#endif
