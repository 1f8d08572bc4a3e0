/* One leg of a route: the canonical path between two cells, by the quickest means that gives it. */
#ifndef WALKS_LEG_H
#define WALKS_LEG_H

#include "walks/labels.h"
#include "walks/open_ground.h"
#include "walks/turns.h"

/* One thread's memory. Zero it to start. */
typedef struct {
    turn_counter turns;
    source_labels labels;
    line_bits reach;
    cell_list tail; /* The last cells of a leg, from the goal backwards. */
} leg_finder;

/* A step of a path that takes a link or crosses a seam. */
typedef struct {
    size_t at;             /* the index of the cell that it leaves */
    const link_step *link; /* It is NULL at a seam. */
    cell way;              /* The move that crosses a seam. */
} path_jump;

typedef LIST(path_jump) jump_list;

/* What is asked of a leg, and what it gives. */
typedef struct {
    bp_ties ties;
    uint64_t limit;
    cell_list *path;  /* The leg is appended to this path, from its last cell. */
    jump_list *jumps; /* The leg's jumps are appended to these. */
    /* If there is no path within the limit, this is UNREACHED and the path is unchanged. */
    uint64_t cost;
    size_t source; /* The index of the search's source that the leg leads to. */
} leg_request;

bool find_leg(leg_finder *finder, searcher *search, prepared_grid *prepared, cell goal,
              leg_request *leg);

/* Finds a leg to the cheapest source of a search that has begun. Of equal sources it takes the
 * first. */
bool find_leg_to_sources(leg_finder *finder, searcher *search, leg_request *leg);
/* The cost of a leg's whole path without penalties. Its steps are coded, and the reader is open. */
uint64_t leg_time(const leg_request *leg, step_reader *steps);

void leg_finder_free(leg_finder *finder);

#endif
