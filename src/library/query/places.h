/* The places of one of a job's members, counted as results count them. A list or a layer is not
 * copied, so naming it again and again costs nothing. */
#ifndef QUERY_PLACES_H
#define QUERY_PLACES_H

#include "search/prepared.h"

/* Places that lie side by side in the caller's memory, or the points of one layer. */
typedef struct bp_listing_run {
    const bp_place *places; /* or the layer */
    const bp_point *points; /* of the layer, once they are loaded */
    size_t count;
    size_t first;          /* the index of its first place, */
    size_t first_distinct; /* and the same if repeated runs are left out */
    bool is_repeat;
} place_run;

/* One thread's memory. Zero it to start. It serves all the jobs of a call that have the same
 * places. */
typedef struct {
    LIST(place_run) runs;
    size_t count;
    bool has_shapes, has_layers;
    bool is_one_point; /* a job's own point, or the one middle of a layer; not a list of one */
    uint64_t serial;   /* changes whenever the places do */

    bp_places given;           /* what it was made from, */
    uint64_t call;             /* in this call of bp_solve, */
    const prepared_grid *grid; /* with the layers of this grid; NULL if it cannot serve again */
    uint64_t version;
    bp_place point;
} place_list;

/* Checks and counts some places. It fails with BP_ERROR_INVALID under `key`, or for lack of memory.
 */
bool list_places(place_list *list, bp_places given, prepared_grid *prepared, uint64_t call,
                 const char *key, bp_error *error);

/* The same for a job's own point. */
bool list_point(place_list *list, bp_point point, const char *key, bp_error *error);

/* Gives its layers their points, which may be many, so limits come first. Fails for lack of memory.
 */
bool list_load(place_list *list, prepared_grid *prepared);

static inline bp_listing listing_of(const place_list *list) {
    return (bp_listing){list->count, list->runs.items, list->runs.count};
}

/* As bp_listing_place, with the index counted inside the run. */
bp_place run_place(const place_run *run, size_t index);
bp_place list_place(const place_list *list, size_t index);

/* From an index that leaves out repeated runs to one that counts them. */
size_t list_index_of_distinct(const place_list *list, size_t distinct);

/* Equal for equal places, and for others hardly ever. */
uint64_t hash_places(bp_places places);

#endif
