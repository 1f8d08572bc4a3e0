/* Where the path of a golden result is blocked now. */
#ifndef COMPARE_OBSTACLES_H
#define COMPARE_OBSTACLES_H

#include "compare/record.h"

typedef struct {
    bool is_blocked;
    int layer;
    bp_point at;
} obstacle;

/* Finds the first blocked cell that a golden path crosses on the grid of the job that is done. The
 * record's path must have been read. */
obstacle find_obstacle(const answer *done, const record *golden);

void describe_obstacle(buffer *out, const run_facts *run, int profile, obstacle found);

#endif
