/* The walk for "ties": "fewest_turns". */
#ifndef WALKS_TURNS_H
#define WALKS_TURNS_H

#include "walks/walk.h"

/* One thread's memory. Zero it to start. */
typedef struct {
    /* For each square block of the map, this holds 1 plus its index among the blocks in use, or 0.
     */
    uint32_t *block_numbers;
    LIST(struct turn_block) blocks;
    LIST(struct open_cell) stack;
} turn_counter;

/* As walk_by_line, among the cheapest paths that change direction least often. */
bool walk_fewest_turns(turn_counter *counter, const cheapest_paths *paths, cell start, cell goal,
                       cell_list *path);
void turn_counter_free(turn_counter *counter);

#endif
