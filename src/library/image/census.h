/* Counting an image's colours. */
#ifndef IMAGE_CENSUS_H
#define IMAGE_CENSUS_H

#include "base/hash_table.h"
#include "base/memory.h"
#include "image/image.h"

/* Zero it to start. */
typedef struct {
    LIST(bp_color_count) colors;
    hash_table index;
} census;

bool census_add(census *counts, const pixel_run *run);

/* Puts the most common colour first. Nothing may be added afterwards. */
void census_sort(census *counts);
void census_free(census *counts);

#endif
