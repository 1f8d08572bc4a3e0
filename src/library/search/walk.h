/* The canonical walk. */
#ifndef SEARCH_WALK_H
#define SEARCH_WALK_H

#include "search/searcher.h"

/* Appends the canonical path from `start`, which is left out, to the search's one source. The
 * search must have reached `start`. */
bool search_walk(const searcher *search, cell start, cell_list *path);

#endif
