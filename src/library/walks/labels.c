#include "walks/labels.h"

#include <string.h>

#define NO_LABEL UINT32_MAX

typedef struct label_step {
    cell at;
    uint32_t *label;
    unsigned untried;
    uint32_t least;
    /* The last link that was tried, or NULL while steps are being tried. */
    const link_step *link;
} label_step;

static bool label_sources(source_labels *known, const searcher *search) {
    const bp_map *map = search->prepared->grid->map;
    if (!known->labels)
        known->labels = allocate_zeroed(map_cell_count(map), sizeof(uint32_t));
    if (!known->labels)
        return false;
    known->base += (uint32_t)(known->source_count + known->link_ends.count) + 1;
    if (known->base > UINT32_MAX / 2) {
        memset(known->labels, 0, map_cell_count(map) * sizeof *known->labels);
        known->base = 1;
    }
    known->source_count = search->sources.count;
    known->link_ends.count = 0;

    for (int move = 0; move < MOST_MOVES; move++)
        known->offsets[move] = MOVES[move].y * map->width + MOVES[move].x;
    known->search = search;
    known->serial = search->serial;
    /* Going backwards lets the first source in a cell win. */
    for (size_t i = search->sources.count; i-- > 0;)
        known->labels[map_index(map, search->sources.items[i])] = known->base + (uint32_t)i;
    return true;
}

static walk_end end_of(const source_labels *known, uint32_t label) {
    size_t index = label - known->base;
    return index < known->source_count ? (walk_end){index, NULL}
                                       : known->link_ends.items[index - known->source_count];
}

static bool comes_first(const source_labels *known, uint32_t label, uint32_t other) {
    if (label == other || other == NO_LABEL)
        return label != other;
    walk_end a = end_of(known, label), b = end_of(known, other);
    if (a.source != b.source)
        return a.source < b.source;
    if (!a.link || !b.link)
        return !a.link;
    return a.link->link != b.link->link ? a.link->link < b.link->link : a.link < b.link;
}

/* A link counts only if it leads to an earlier source than the cell's steps and earlier links do.
 */
static bool take_link(source_labels *known, label_step *step, uint32_t label) {
    walk_end by_link = {end_of(known, label).source, step->link};
    if (step->least != NO_LABEL && by_link.source >= end_of(known, step->least).source)
        return true;
    if (!LIST_PUSH(known->link_ends, by_link))
        return false;
    step->least = known->base + (uint32_t)(known->source_count + known->link_ends.count - 1);
    return true;
}

static uint32_t *label_of(const source_labels *known, const bp_grid *grid, cell at) {
    return &known->labels[map_index(grid->map, at)];
}

/* Takes the labels of the cells that a step's untried moves lead to. Returns true at the first
 * such cell that has no label yet, which it gives as `next` and will try again. */
INLINE bool try_moves(const source_labels *known, const bp_grid *grid, label_step *step, bool wraps,
                      cell *next) {
    for (; step->untried; step->untried &= step->untried - 1) {
        int move = __builtin_ctz(step->untried);
        uint32_t label = wraps ? *label_of(known, grid, grid_after(grid, step->at, move))
                               : step->label[known->offsets[move]];
        if (label < known->base) {
            *next = wraps ? grid_after(grid, step->at, move) : cell_after(step->at, move);
            return true;
        }
        if (known->link_ends.count == 0)
            step->least = MIN(step->least, label);
        else if (comes_first(known, label, step->least))
            step->least = label;
    }
    return false;
}

/* The same for its links. With one source, it does not look past them. */
static bool try_links(source_labels *known, searcher *search, label_step *step, cell *next) {
    while (step->least == NO_LABEL || end_of(known, step->least).source > 0) {
        const link_step *link = search_next_link(search, step->at, step->link);
        if (!link)
            break;
        *next = link->to;
        uint32_t label = known->source_count == 1
                             ? known->base
                             : *label_of(known, search->prepared->grid, link->to);
        if (label < known->base)
            return true;
        step->link = link;
        search->failed |= !take_link(known, step, label);
    }
    return false;
}

/* A depth-first pass over the acyclic graph of cheapest paths. */
bool find_walk_end(source_labels *known, searcher *search, cell from, walk_end *end) {
    const bp_grid *grid = search->prepared->grid;
    if ((known->search != search || known->serial != search->serial) &&
        !label_sources(known, search))
        return false;
    const uint32_t *label = label_of(known, grid, from);
    bool wraps = frame_wraps(&grid->map->frame);
    bool has_links = search->prepared->graph.links->count > 0;
    known->stack.count = 0;
    for (cell next = from; *label < known->base;) {
        if (!LIST_RESERVE(known->stack, known->stack.count + 1))
            return false;
        label_step *top = &known->stack.items[known->stack.count++];
        top->at = next;
        top->label = label_of(known, grid, next);
        top->untried = search_moves(search, next);
        top->least = NO_LABEL;
        top->link = NULL;
        while (!try_moves(known, grid, top, wraps, &next) &&
               !(has_links && try_links(known, search, top, &next))) {
            *top->label = top->least;
            if (--known->stack.count == 0)
                break;
            top--;
        }
        if (search->failed)
            return false;
    }
    *end = end_of(known, *label);
    return true;
}

void source_labels_free(source_labels *known) {
    free(known->labels);
    free(known->link_ends.items);
    free(known->stack.items);
}
