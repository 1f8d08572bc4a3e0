/* Where the canonical path from a cell stops walking, in a search with several sources or with
 * links. It goes to the first source that a cheapest path leads to; by steps if it can, or else by
 * the earliest link. A path to that end passes only cells with the same label. */
#ifndef WALKS_LABELS_H
#define WALKS_LABELS_H

#include "search/searcher.h"

typedef struct {
    size_t source;
    const link_step *link; /* or NULL at the source itself */
} walk_end;

/* One thread's memory. Zero it to start. Labels are kept for as long as the search is. */
typedef struct {
    /* Each cell's label is `base` plus the index of the end that it leads to. A lower label is out
     * of date. */
    uint32_t *labels;
    uint32_t base;
    int offsets[MOST_MOVES]; /* From a cell's label to that of each neighbour. */
    const searcher *search;
    uint64_t serial;
    size_t source_count;
    LIST(walk_end) link_ends; /* The ends at links, which are numbered after the sources. */
    LIST(struct label_step) stack;
} source_labels;

/* Labels every cell on the cheapest paths from a cell whose cost is exact, and gives the end that
 * the cell leads to. */
bool find_walk_end(source_labels *known, searcher *search, cell from, walk_end *end);
void source_labels_free(source_labels *known);

#endif
