#include "base/memory.h"

#include "blurpath.h"

#include "base/system.h"

#include <string.h>

enum { CACHE_LINE = 64, ARENA_BLOCK = 64 << 10 };

static _Thread_local size_t last_refused;

static void *noted(void *memory, size_t bytes) {
    if (!memory)
        last_refused = bytes;
    return memory;
}

size_t refused_bytes(void) {
    return last_refused;
}

static bool fits(size_t count, size_t size) {
    return count <= SIZE_MAX / 4 / size;
}

static size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

void *allocate_bytes(size_t size) {
    return noted(malloc(size), size);
}

void *allocate_zeroed(size_t count, size_t size) {
    return noted(calloc(MAX(count, 1), size), MAX(count, 1) * size);
}

static void *allocate_with(void *(*allocate)(size_t, size_t), size_t count, size_t size) {
    if (!fits(count, size))
        return NULL;
    size_t alignment = count * size >= HUGE_PAGE / 2 ? HUGE_PAGE : CACHE_LINE;
    size_t bytes = round_up(MAX(count * size, 1), alignment);
    return noted(allocate(alignment, bytes), bytes);
}

void *allocate_large(size_t count, size_t size) {
    return allocate_with(system_allocate_large, count, size);
}

void *allocate_aligned(size_t count, size_t size) {
    return allocate_with(system_allocate_aligned, count, size);
}

void free_aligned(void *memory) {
    system_free_aligned(memory);
}

void *duplicate(const void *bytes, size_t size) {
    void *copy = allocate_large(size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

bool grow_array(void *address_of_items, size_t *capacity, size_t wanted, size_t size) {
    size_t larger = MAX(wanted, *capacity + *capacity / 2 + 16);
    void *items;
    memcpy(&items, address_of_items, sizeof items);
    items = fits(larger, size) ? noted(realloc(items, larger * size), larger * size) : NULL;
    if (!items)
        return false;
    memcpy(address_of_items, &items, sizeof items);
    *capacity = larger;
    return true;
}

struct arena_block {
    struct arena_block *older;
    size_t used, capacity;
    max_align_t data[];
};

void *arena_allocate(arena *pool, size_t count, size_t size) {
    if (!fits(count, size))
        return NULL;
    size_t bytes = round_up(count * size, _Alignof(max_align_t));
    struct arena_block *block = pool->newest;
    if (!block || bytes > block->capacity - block->used) {
        size_t capacity = MAX(bytes, ARENA_BLOCK);
        block = allocate_bytes(sizeof *block + capacity);
        if (!block)
            return NULL;
        *block = (struct arena_block){.older = pool->newest, .capacity = capacity};
        pool->newest = block;
    }
    block->used += bytes;
    return memset((char *)block->data + block->used - bytes, 0, bytes);
}

char *arena_copy_text(arena *pool, const char *text, size_t length) {
    char *copy = arena_allocate(pool, length + 1, 1);
    return copy && length > 0 ? memcpy(copy, text, length) : copy;
}

void arena_free(arena *pool) {
    while (pool->newest) {
        struct arena_block *block = pool->newest;
        pool->newest = block->older;
        free(block);
    }
}

void bp_free(void *memory) {
    free(memory);
}
