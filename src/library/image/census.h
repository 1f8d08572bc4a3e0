/* Counting an image's colours, or its numbers. */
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

enum { MOST_NUMBERS = 64 };

typedef struct {
    double value;
    uint32_t pixels;
    int first_x, first_y;
} number_count;

/* The first few numbers that were met. Zero it to start. */
typedef struct {
    number_count items[MOST_NUMBERS];
    size_t count;
} number_census;

/* Counts one pixel. Returns false if its number is new, and `most` others came before it. */
static inline bool census_add_number(number_census *counts, size_t most, double value, int x,
                                     int y) {
    assert(most <= MOST_NUMBERS);
    size_t i = 0;
    while (i < counts->count && counts->items[i].value != value)
        i++;
    if (i == most)
        return false;
    if (i == counts->count)
        counts->items[counts->count++] = (number_count){value + 0.0, 0, x, y}; /* -0 becomes 0. */
    counts->items[i].pixels++;
    return true;
}

#endif
