/* The plain engine: textbook A* with 64-bit values. It is the reference in tests. */
#ifndef SEARCH_PLAIN_H
#define SEARCH_PLAIN_H

#include "steps/graph.h"
#include "steps/queue.h"

/* Zero it to start. Arrays are indexed as the grid's storage is. */
typedef struct {
    const bp_grid *grid;
    step_reader *steps;
    travel way;
    /* No estimate is higher than this, the least that a path through a link can cost. */
    uint64_t cap;
    uint64_t *values;
    /* A cell's mark is `stamp` once it is reached, and one more once it is settled. So no array
     * needs clearing between searches. */
    uint32_t *marks;
    uint32_t stamp;
    queue open;
    cell first, last; /* the corners of a rectangle that holds every cell reached */
} plain_engine;

bool plain_begin(plain_engine *engine, step_reader *steps, const cell *sources, size_t count,
                 travel way);

/* Goes on until the target's value is exact or above `limit`; with no target, until every value up
 * to `limit` is exact. Every cell on a cheapest path to those is then exact too. */
bool plain_advance(plain_engine *engine, const cell *target, uint64_t limit);

void plain_free(plain_engine *engine);

static inline uint32_t plain_index(const plain_engine *engine, cell at) {
    return (uint32_t)((at.y + 1) * engine->grid->stride + at.x + 1);
}

/* Returns a cell's value so far, which is never below its true one. The cell may lie one step off
 * the grid. */
static inline uint64_t plain_value(const plain_engine *engine, cell at) {
    uint32_t index = plain_index(engine, at);
    return engine->marks[index] >= engine->stamp ? engine->values[index] : UNREACHED;
}

#endif
