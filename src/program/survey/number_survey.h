/* The numbers in a map of one band. */
#ifndef SURVEY_NUMBER_SURVEY_H
#define SURVEY_NUMBER_SURVEY_H

#include "image/census.h"

typedef struct {
    bp_range range;        /* The range of the finite numbers, or NAN if there are none. */
    uint32_t no_data;      /* How many pixels have no such number. */
    number_census classes; /* In rising order. It is empty unless the numbers are whole, and few. */
} number_survey;

number_survey survey_numbers(const bp_image *image);

/* Whether the image's numbers are all that it has: it has no colours, and no palette but greys. */
bool image_is_plain_numbers(const bp_image *image);

#endif
