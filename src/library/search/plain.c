#include "search/plain.h"

#include <string.h>

static cell cell_of(const plain_engine *engine, uint32_t index) {
    uint32_t stride = (uint32_t)engine->grid->stride;
    return (cell){(int)(index % stride) - 1, (int)(index / stride) - 1};
}

static bool is_settled(const plain_engine *engine, uint32_t index) {
    return engine->marks[index] > engine->stamp;
}

static void enqueue(plain_engine *engine, cell at, const cell *target) {
    uint64_t estimate = target ? estimate_cost(&engine->steps->graph->costs, at, *target) : 0;
    uint64_t key = plain_value(engine, at) + MIN(estimate, engine->cap);
    queue_push(&engine->open, (queue_entry){key, plain_index(engine, at)});
}

static void improve(plain_engine *engine, cell at, uint64_t value, const cell *target) {
    if (value >= plain_value(engine, at))
        return;
    engine->values[plain_index(engine, at)] = value;
    engine->marks[plain_index(engine, at)] = engine->stamp;
    engine->first = (cell){MIN(engine->first.x, at.x), MIN(engine->first.y, at.y)};
    engine->last = (cell){MAX(engine->last.x, at.x), MAX(engine->last.y, at.y)};
    enqueue(engine, at, target);
}

bool plain_begin(plain_engine *engine, step_reader *steps, const cell *sources, size_t count,
                 travel way) {
    const bp_grid *grid = steps->graph->grid;
    size_t size = (size_t)grid->stride * (grid->info.height + 2);
    if (!engine->values)
        engine->values = allocate_large(size, sizeof *engine->values);
    if (!engine->marks)
        engine->marks = allocate_zeroed(size, sizeof *engine->marks);
    engine->open.count = 0;
    if (!engine->values || !engine->marks || !queue_reserve(&engine->open, count))
        return false;
    if (engine->stamp >= UINT32_MAX - 2) {
        memset(engine->marks, 0, size * sizeof *engine->marks);
        engine->stamp = 0;
    }
    engine->stamp += 2;
    engine->grid = grid;
    engine->steps = steps;
    engine->way = way;
    engine->first = engine->last = sources[0];
    for (size_t i = 0; i < count; i++)
        improve(engine, sources[i], source_value(steps->graph, sources[i], count, way), NULL);
    return true;
}

static void aim_queue(plain_engine *engine, const cell *target) {
    size_t count = engine->open.count;
    engine->open.count = 0;
    for (size_t i = 0; i < count; i++)
        if (!is_settled(engine, engine->open.items[i].item))
            enqueue(engine, cell_of(engine, engine->open.items[i].item), target);
}

static bool settle(plain_engine *engine, uint32_t index, const cell *target) {
    const step_graph *graph = engine->steps->graph;
    cell at = cell_of(engine, index), next;
    link_range links = links_at(graph->links, at, engine->way);
    if (!queue_reserve(&engine->open, MOST_MOVES + (size_t)(links.end - links.first)))
        return false;
    engine->marks[index] = engine->stamp + 1;
    for (int move = 0; move < graph->costs.directions; move++)
        if (grid_step(engine->grid, at, move, &next) &&
            !is_settled(engine, plain_index(engine, next)))
            improve(engine, next,
                    engine->values[index] + spread_value(engine->steps, at, move, engine->way),
                    target);
    for (const link_step *step = links.first; step < links.end; step++)
        improve(engine, step->to,
                engine->values[index] + link_value(engine->grid, &graph->costs, step, step->to),
                target);
    return true;
}

bool plain_advance(plain_engine *engine, const cell *target, uint64_t limit) {
    const step_graph *graph = engine->steps->graph;
    engine->cap = target ? estimate_by_links(graph->links, &graph->costs, *target, engine->way) : 0;
    aim_queue(engine, target);
    /* Going on through the keys that equal the target's value settles all equally cheap paths. */
    while (queue_has_key_up_to(&engine->open,
                               target ? MIN(limit, plain_value(engine, *target)) : limit)) {
        uint32_t index = queue_pop(&engine->open).item;
        if (!is_settled(engine, index) && !settle(engine, index, target))
            return false;
    }
    return true;
}

void plain_free(plain_engine *engine) {
    free(engine->values);
    free(engine->marks);
    free(engine->open.items);
}
