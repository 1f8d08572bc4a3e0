/* The path of a golden result, and where it is blocked now. These may run on any thread. */
#ifndef COMPARE_OLD_PATHS_H
#define COMPARE_OLD_PATHS_H

#include "results/sink.h"
#include "json/value.h"

/* It is empty if the result has none. Fails for lack of memory. */
bool read_old_path(const run_facts *run, span result, arena *pool, cut_path *path);

typedef struct {
    bool is_blocked;
    int layer;
    bp_point at;
} obstacle;

/* The first blocked cell that it crosses on a job's grid. */
obstacle find_obstacle(const run_facts *run, const bp_grid *grid, cut_path path);

void describe_obstacle(buffer *out, const run_facts *run, int profile, obstacle found);

/* Takes the next of a result's links, and gives its `at`; or NAN. */
double next_link_at(json_cursor *links);

#endif
