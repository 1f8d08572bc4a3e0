/* A bit for each cell that is open, and for each that has the least penalty, by rows and by
 * columns. */
#ifndef SEARCH_GROUND_BITS_H
#define SEARCH_GROUND_BITS_H

#include "grid/grid.h"

typedef struct {
    uint64_t open, cheapest;
} ground_word;

/* Each line has a spare word before it. */
typedef struct {
    ground_word
        *words[2]; /* of the columns, and of the rows; the first owns the memory, or is NULL */
    size_t pitch[2];
} ground_bits;

/* Fails for lack of memory. */
bool ground_bits_create(ground_bits *bits, const bp_grid *grid);

static inline const ground_word *ground_line(const ground_bits *bits, bool is_row, int index) {
    return bits->words[is_row] + index * bits->pitch[is_row] + 1;
}

#endif
