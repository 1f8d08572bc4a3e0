/* Connected regions of walkable cells, kept as the runs of each row. */
#ifndef GRID_REGIONS_H
#define GRID_REGIONS_H

#include "base/memory.h"
#include "coordinates/metric.h"

#define ANY_REGION UINT32_MAX

typedef LIST(cell) cell_list;

typedef struct {
    uint16_t first, last; /* columns */
    uint32_t region;
} open_run;

typedef struct {
    uint32_t cells;
    cell first, last; /* in reading order */
} region_summary;

typedef struct {
    int height;
    LIST(open_run) runs;
    uint32_t *row_starts; /* row y has the runs from row_starts[y] up to row_starts[y + 1] */
    size_t count;
    region_summary *summaries;
} region_set;

/* To build one: add each row's runs in order and set where the next row starts, unite runs by their
 * indexes, and number the regions. Those that return false do so for lack of memory. */
bool regions_begin(region_set *regions, int height);
bool regions_add_run(region_set *regions, int first, int last);
uint32_t regions_root(region_set *regions, uint32_t run);
void regions_unite(region_set *regions, uint32_t a, uint32_t b);
void regions_join_to_row_above(region_set *regions, int y, bool at_corners);
bool regions_number(region_set *regions);
void regions_free(region_set *regions);

/* The index of the first run in the cell's row that does not end before it. */
uint32_t regions_run_from(const region_set *regions, cell at);

/* The cell must be walkable. */
static inline uint32_t region_at(const region_set *regions, cell at) {
    return regions->runs.items[regions_run_from(regions, at)].region;
}

/* Writes the largest, at most `capacity`, in falling order. Returns how many it wrote. */
size_t regions_largest(const region_set *regions, const map_frame *frame, bp_region *top,
                       size_t capacity);

/* One region or all, or those that are marked. */
typedef struct {
    const region_set *regions;
    uint32_t region;
    const uint32_t *marks; /* or NULL */
} region_choice;

static inline bool is_chosen(const region_choice *choice, uint32_t region) {
    return choice->marks ? choice->marks[region] != 0
                         : choice->region == ANY_REGION || choice->region == region;
}

/* The cell must be walkable. */
static inline bool choice_holds(const region_choice *choice, cell at) {
    return is_chosen(choice, region_at(choice->regions, at));
}

/* Lists, in reading order, the chosen cells that tie for nearest to a place on the lattice, across
 * any seam. The list is empty if none lies within the distance_rank `reach`. */
bool regions_nearest_cells(const region_choice *choice, const map_frame *frame, cell at,
                           cell_shape shape, uint64_t reach, cell_list *nearest);

/* Puts the cells from `first` on in reading order, and drops those that are there twice. */
void cells_sort(cell_list *cells, size_t first);

#endif
