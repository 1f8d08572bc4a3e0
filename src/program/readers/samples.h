/* Putting a file's samples into the narrowest image that loses nothing. */
#ifndef READERS_SAMPLES_H
#define READERS_SAMPLES_H

#include "readers/map_file.h"

typedef struct {
    /* Whole numbers from 0 to `white`, at most 65535; or any that the type holds. */
    enum { SAMPLES_WHOLE, SAMPLES_FLOAT, SAMPLES_DOUBLE } type;
    double white;
    int channels; /* 1, or 3 for red, green and blue */
    bool has_alpha;
    const map_facts *facts;  /* for their no-data */
    const bp_color *palette; /* or NULL for greys */
} sample_layout;

/* How a file stores each number. */
typedef struct {
    enum { NUMBER_UNSIGNED = 1, NUMBER_SIGNED, NUMBER_FLOAT } kind;
    unsigned bits;
} number_type;

/* For one band. */
sample_layout layout_of_numbers(number_type type, const map_facts *facts);

/* The row's bytes are in this machine's order. */
void unpack_numbers(number_type type, const void *row, size_t count, double *samples);

bool samples_check_size(double width, double height, bp_error *error);

/* Creates the map's image. */
bool samples_begin(map_file *map, int width, int height, const sample_layout *layout,
                   bp_error *error);

/* These take some pixels of a row, from the index `at`. A pixel's channels must come in order, and
 * its alpha after them. */
void samples_store(bp_image *image, const sample_layout *layout, size_t at, int channel,
                   const double *samples, size_t count);
void samples_store_floats(bp_image *image, const sample_layout *layout, size_t at,
                          const float *samples, size_t count);
void samples_store_alpha(bp_image *image, int bits, size_t at, const double *alphas, size_t count);

#endif
