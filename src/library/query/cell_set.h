/* Places as the walkable cells that they stand for. */
#ifndef QUERY_CELL_SET_H
#define QUERY_CELL_SET_H

#include "coordinates/segment.h"
#include "query/places.h"
#include "query/rim.h"
#include "search/searcher.h"

/* The keys of a job that decide which cells a place stands for. */
typedef struct {
    double snap;     /* How far a place that has no walkable cell may move. */
    double within;   /* How near a place a cell may lie, and count as one of its own. */
    bool sight;      /* Whether the cells within that distance must also see the place. */
    bool keeps_ties; /* Whether a point that snaps takes all its nearest cells, or the first. */
    bool keeps_each; /* Whether a place keeps the cells that an earlier place has, as in a table. */
    /* A point snaps to cells that a path from here leads to, if there are any. It may be NULL. */
    const cell *origin;
} place_keys;

typedef struct {
    cell at;
    uint32_t region;
} region_sample;

/* One thread's memory. Zero it to start. It serves all the jobs of a call that have the same places
 * and keys. A single point is a set like any other. */
typedef struct {
    cell_list cells;              /* The cells of one place after another. */
    LIST(size_t) ends;            /* Where each place's cells end among those. */
    LIST(bp_misplaced) misplaced; /* The places that have no cell. */
    size_t first_dropped; /* The first of those that is blocked and has a tag, or SIZE_MAX. */
    cell_box bounds;      /* A box around every cell that was looked at, open or not. */
    /* These spare `within` from working out its disc anew for each cell of a place. */
    struct {
        cell_shape shape;
        uint64_t reach;
        int rows;          /* How far the disc reaches up and down. */
        LIST(int) margins; /* How far it reaches sideways, for each row from its middle. */
    } disc;
    uint8_t *taken; /* While it is made with `within`: 1 for each cell that needs no second look. */
    bool has_snapped;

    struct {
        const place_list *list; /* It is NULL if the set cannot serve another job. */
        uint64_t serial;        /* The serial of that list. */
        place_keys keys;
        const prepared_grid *prepared;
        uint64_t version;
        const prepared_grid
            *base; /* The grid without the job's edits, if the set is the same there. */
        /* If a point has snapped, these are the regions that were used and the one that held the
         * origin. */
        const region_set *regions;
        uint32_t origin;
    } made_of;

    const searcher *search; /* The search from these cells, for as long as it has `serial`. */
    uint64_t serial;
    set_rim rim;
    size_t uses; /* How many routes have chosen their start from it. */

    const region_set *sampled_in;
    LIST(region_sample) samples; /* A cell for each region among the first `sampled` cells. */
    uint8_t *has_region;
    size_t sampled;
} cell_set;

struct job_query;

/* The one answer to where a place lies. It appends the place's cells to a set. If there are none,
 * `fault` becomes BP_START_OUTSIDE or BP_START_BLOCKED, and otherwise BP_OK. */
bool add_place_cells(const struct job_query *query, const bp_place *place, const place_keys *keys,
                     cell_set *set, bp_status *fault);

#endif
