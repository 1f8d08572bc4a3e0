/* The binary heap of the tuned A* solvers. An entry is a key above a cell's index. */
#ifndef BENCH_HEAP_H
#define BENCH_HEAP_H

#include <stddef.h>
#include <stdint.h>

static uint64_t *heap;
static size_t heap_size;

static inline void push(uint64_t entry) {
    size_t i = ++heap_size;
    for (; i > 1 && heap[i / 2] > entry; i /= 2)
        heap[i] = heap[i / 2];
    heap[i] = entry;
}

static inline uint64_t pop(void) {
    uint64_t top = heap[1], last = heap[heap_size--];
    size_t i = 1;
    for (size_t child; (child = 2 * i) <= heap_size; i = child) {
        child += child < heap_size && heap[child + 1] < heap[child];
        if (heap[child] >= last)
            break;
        heap[i] = heap[child];
    }
    heap[i] = last;
    return top;
}

#endif
