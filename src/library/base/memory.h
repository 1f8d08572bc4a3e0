/* Checked allocation. Each call gives NULL or false when memory runs out or a size overflows, and
 * all that it returns goes back to free() unless it says otherwise. */
#ifndef BASE_MEMORY_H
#define BASE_MEMORY_H

#include "base/common.h"

#include <stdlib.h>

void *allocate_zeroed(size_t count, size_t size);

/* Unset memory for an array as large as the map, on huge pages where the system has them. Pages
 * that are never touched cost nothing. */
void *allocate_large(size_t count, size_t size);

/* The same, aligned for vectors and to cache lines. It goes back to free_aligned. */
void *allocate_aligned(size_t count, size_t size);
void free_aligned(void *memory);

/* A copy in memory from allocate_large. */
void *duplicate(const void *bytes, size_t size);

/* As malloc, for other libraries to call. */
void *allocate_bytes(size_t size);

/* The size of the last allocation that this thread was refused, as errno would keep it. */
size_t refused_bytes(void);

/* A growing array. Zero it to start. */
#define LIST(type)                                                                                 \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `wanted` items in all. */
#define LIST_RESERVE(list, wanted)                                                                 \
    ((wanted) <= (list).capacity ||                                                                \
     grow_array(&(list).items, &(list).capacity, (wanted), sizeof *(list).items))

#define LIST_PUSH(list, item)                                                                      \
    (LIST_RESERVE(list, (list).count + 1) && ((list).items[(list).count++] = (item), true))

bool grow_array(void *address_of_items, size_t *capacity, size_t wanted, size_t size);

/* An empty list may have no items at all, which qsort does not allow. */
#define LIST_SORT(list, order)                                                                     \
    ((list).count > 1 ? qsort((list).items, (list).count, sizeof *(list).items, order) : (void)0)

/* Many small allocations that are freed together. Zero it to start. */
typedef struct {
    struct arena_block *newest;
} arena;

void *arena_allocate(arena *pool, size_t count, size_t size); /* zeroed */
/* Adds a zero byte. Empty text may be NULL. */
char *arena_copy_text(arena *pool, const char *text, size_t length);
static inline void *arena_copy(arena *pool, const void *bytes, size_t size) {
    return arena_copy_text(pool, bytes, size);
}

void arena_free(arena *pool);

#endif
