/* A hash table from 64-bit keys, such as pixels or hashes of text, to numbers that are not
 * negative. */
#ifndef BASE_HASH_TABLE_H
#define BASE_HASH_TABLE_H

#include "base/common.h"

enum { NOT_FOUND = -1 };

/* Zero it to start. */
typedef struct {
    struct hash_entry *entries;
    size_t count, capacity;
} hash_table;

int hash_table_find(const hash_table *table, uint64_t key);

/* The key must be new. */
bool hash_table_add(hash_table *table, uint64_t key, int value);
void hash_table_free(hash_table *table);

#endif
