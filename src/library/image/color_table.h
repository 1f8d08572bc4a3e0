/* A hash table from pixels to numbers that are not negative. */
#ifndef IMAGE_COLOR_TABLE_H
#define IMAGE_COLOR_TABLE_H

#include "image/image.h"

enum { NOT_FOUND = -1 };

/* Zero it to start. */
typedef struct {
    struct color_entry *entries;
    size_t count, capacity;
} color_table;

int color_table_find(const color_table *table, pixel key);

/* The key must be new. */
bool color_table_add(color_table *table, pixel key, int value);
void color_table_free(color_table *table);

#endif
