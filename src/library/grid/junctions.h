/* A junction or a square is deeper than the road that runs through it, and would draw paths aside.
 * So its crest counts as no deeper than that road's. */
#ifndef GRID_JUNCTIONS_H
#define GRID_JUNCTIONS_H

#include "grid/relief.h"

/* A *ridge* cell is as deep as any within this many cells, so a bump in an edge has none. */
enum { RIDGE_REACH = 6 };

typedef struct {
    const depth_relief *relief;
    uint8_t *is_ridge;
    uint32_t *least_ridges; /* One for each square block, which is 0 until it is known. */
    cell last_summit;       /* Many climbs end at one summit, so the road through it is kept. */
    uint32_t last_road;
} junction_finder;

/* Fails for lack of memory. Free it even then. */
bool junctions_open(junction_finder *finder, const depth_relief *relief);
void junctions_free(junction_finder *finder);

/* The crest at the top of a climb: its own depth, or just under that of a road which runs through.
 */
uint32_t crest_of_top(junction_finder *finder, ptrdiff_t index);

#endif
