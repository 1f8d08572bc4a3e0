/* The numbers in a map of one band. */
#ifndef SURVEY_NUMBER_SURVEY_H
#define SURVEY_NUMBER_SURVEY_H

#include "blurpath.h"

enum { MOST_CLASSES = 64 };

typedef struct {
    double value;
    uint32_t pixels;
} number_class;

typedef struct {
    bp_range range;                     /* of the finite ones; NAN if there are none */
    uint32_t no_data;                   /* the pixels that have no such number */
    number_class classes[MOST_CLASSES]; /* in rising order */
    size_t class_count;                 /* 0 unless the numbers are whole, and so few */
} number_survey;

number_survey survey_numbers(const bp_image *image);

/* Whether the image's numbers are all that it has: it has no colours, and no palette but greys. */
bool image_is_plain_numbers(const bp_image *image);

#endif
