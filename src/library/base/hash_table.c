#include "base/hash_table.h"

#include "base/memory.h"

struct hash_entry {
    uint64_t key;
    int value_plus_one; /* 0 marks an empty entry */
};

/* The key's entry, or the empty one where it belongs. The table is never more than half full. */
static struct hash_entry *probe(const hash_table *table, uint64_t key) {
    size_t mask = table->capacity - 1;
    size_t at = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> 32) & mask;
    while (table->entries[at].value_plus_one && table->entries[at].key != key)
        at = (at + 1) & mask;
    return &table->entries[at];
}

int hash_table_find(const hash_table *table, uint64_t key) {
    return table->entries ? probe(table, key)->value_plus_one - 1 : NOT_FOUND;
}

static bool enlarge(hash_table *table) {
    hash_table larger = {.count = table->count, .capacity = MAX(2 * table->capacity, 256)};
    larger.entries = allocate_zeroed(larger.capacity, sizeof *larger.entries);
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->entries[i].value_plus_one)
            *probe(&larger, table->entries[i].key) = table->entries[i];
    free(table->entries);
    *table = larger;
    return true;
}

bool hash_table_add(hash_table *table, uint64_t key, int value) {
    assert(value >= 0 && hash_table_find(table, key) == NOT_FOUND);
    if (2 * table->count >= table->capacity && !enlarge(table))
        return false;
    *probe(table, key) = (struct hash_entry){key, value + 1};
    table->count++;
    return true;
}

void hash_table_free(hash_table *table) {
    free(table->entries);
}
