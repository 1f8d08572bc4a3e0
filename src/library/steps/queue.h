/* The priority queue of both engines: a binary heap. A key is lowered by pushing the item again,
 * and the owner skips the entries that are out of date. */
#ifndef STEPS_QUEUE_H
#define STEPS_QUEUE_H

#include "base/memory.h"

typedef struct {
    uint64_t key;
    uint32_t item;
    uint32_t rank; /* orders equal keys; it changes the work, never a result */
} queue_entry;

/* Zero it to start. */
typedef LIST(queue_entry) queue;

static inline bool queue_reserve(queue *heap, size_t more) {
    return LIST_RESERVE(*heap, heap->count + more);
}

static inline bool comes_before(queue_entry a, queue_entry b) {
    return a.key < b.key + (a.rank < b.rank);
}

static inline void queue_rise(queue_entry *entries, size_t at, queue_entry entry) {
    for (; at > 0 && comes_before(entry, entries[(at - 1) / 2]); at = (at - 1) / 2)
        entries[at] = entries[(at - 1) / 2];
    entries[at] = entry;
}

/* There must be room. To give every entry a new key, zero the count and push them again in order:
 * a push touches no entry past the count. */
static inline void queue_push(queue *heap, queue_entry entry) {
    assert(heap->count < heap->capacity);
    queue_rise(heap->items, heap->count++, entry);
}

static inline bool queue_has_key_up_to(const queue *heap, uint64_t limit) {
    return heap->count > 0 && heap->items[0].key <= limit;
}

/* The hole sinks to the bottom, which takes no unpredictable branch, and the last entry rises from
 * there, seldom far. */
static inline queue_entry queue_pop(queue *heap) {
    assert(heap->count > 0);
    queue_entry *entries = heap->items, top = entries[0];
    size_t count = --heap->count, at = 0;
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += comes_before(entries[child + 1], entries[child]);
        entries[at] = entries[child];
    }
    queue_rise(entries, at, entries[count]);
    return top;
}

#endif
