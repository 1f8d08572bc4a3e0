#include "walks/labels.h"

#include <string.h>

#define NO_LABEL UINT32_MAX

typedef struct label_step {
    cell at;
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

/* Gives a cell the label of a cell that it leads to. A link counts only if it leads to an earlier
 * source. */
static bool pass_back(source_labels *known, label_step *step, uint32_t label) {
    if (!step->link) {
        if (comes_first(known, label, step->least))
            step->least = label;
        return true;
    }
    walk_end by_link = {end_of(known, label).source, step->link};
    if (step->least != NO_LABEL && by_link.source >= end_of(known, step->least).source)
        return true;
    step->least = known->base + (uint32_t)(known->source_count + known->link_ends.count);
    return LIST_PUSH(known->link_ends, by_link);
}

/* Steps to the next cell that a cheapest path leads to. Returns false if there is none. */
static bool try_next(const source_labels *known, searcher *search, label_step *step, cell *next) {
    if (step->untried) {
        *next =
            grid_wrap(search->prepared->grid, cell_after(step->at, __builtin_ctz(step->untried)));
        step->untried &= step->untried - 1;
        return true;
    }
    bool is_settled = search->prepared->graph.links->count == 0 ||
                      (step->least != NO_LABEL && end_of(known, step->least).source == 0);
    step->link = is_settled ? NULL : search_next_link(search, step->at, step->link);
    if (step->link)
        *next = step->link->to;
    return step->link != NULL;
}

/* A depth-first pass over the acyclic graph of cheapest paths. With one source, it stops at links.
 */
bool find_walk_end(source_labels *known, searcher *search, cell from, walk_end *end) {
    const bp_map *map = search->prepared->grid->map;
    if ((known->search != search || known->serial != search->serial) &&
        !label_sources(known, search))
        return false;
    known->stack.count = 0;
    for (cell at = from; !search->failed;) {
        label_step *top =
            known->stack.count > 0 ? &known->stack.items[known->stack.count - 1] : NULL;
        uint32_t label = top && top->link && known->source_count == 1
                             ? known->base
                             : known->labels[map_index(map, at)];
        if (label >= known->base && !top) {
            *end = end_of(known, label);
            return true;
        }
        if (label >= known->base
                ? !pass_back(known, top, label)
                : !LIST_PUSH(known->stack, ((label_step){at, search_moves(search, at), NO_LABEL})))
            return false;
        top = &known->stack.items[known->stack.count - 1];
        if (!try_next(known, search, top, &at)) {
            at = top->at;
            known->labels[map_index(map, at)] = top->least;
            known->stack.count--;
        }
    }
    return false;
}

void source_labels_free(source_labels *known) {
    free(known->labels);
    free(known->link_ends.items);
    free(known->stack.items);
}
