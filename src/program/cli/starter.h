/* Guessing a map's layers from its colours, for a starter job file. */
#ifndef CLI_STARTER_H
#define CLI_STARTER_H

#include "jobfile/settings_stack.h"
#include "survey/colors.h"
#include "survey/number_survey.h"

/* Adds layers, and whatever else the map needs to load. Other choices are appended as remarks. */
bool guess_settings(settings_stack *stack, const bp_image *image, const color_survey *colors,
                    buffer *comments, bp_error *error);

bool are_plainly_classes(const map_file *file, const number_survey *numbers);

/* Adds a layer for each class, and appends the other readings as lines of comment. */
bool guess_class_settings(settings_stack *stack, const map_file *file, const number_survey *numbers,
                          buffer *comments, bp_error *error);

/* These append each thing that a map's numbers or greys may mean, as lines of comment. */
void put_number_readings(buffer *comments, const settings_stack *stack, const map_file *file,
                         const number_survey *numbers);
void put_gray_readings(buffer *comments, const color_survey *colors);

/* Adds a layer to the map's own for each character that those lack. */
bool guess_text_settings(settings_stack *stack, const configuration *config,
                         const color_survey *colors, bp_error *error);

#endif
