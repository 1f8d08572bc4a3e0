/* The places of one of a job's members, counted as results count them. A list or a layer is not
 * copied, so naming it again and again costs nothing. */
#ifndef QUERY_PLACES_H
#define QUERY_PLACES_H

#include "search/prepared.h"

/* Places that lie side by side in the caller's memory, or the points of one layer. */
typedef struct bp_listing_run {
    const bp_place *places; /* For a layer, this is the one place that names it. */
    const bp_point *points; /* of the layer, once they are loaded */
    size_t count;
    size_t first;          /* The index of its first place in the whole list. */
    size_t first_distinct; /* That index, if repeated runs are left out. */
    bool is_repeat;        /* Whether an earlier run has the same places. */
    layer_question asked;  /* Which of a layer's points it stands for. */
} place_run;

/* What a list is made from. */
typedef struct {
    bp_places given;
    prepared_grid *prepared; /* The grid whose layers the places name. */
    uint64_t call;           /* The number of this call of bp_solve. */
    bool takes_blocked;      /* Whether a layer with no walkable cell stands for all its cells. */
} place_source;

/* One thread's memory. Zero it to start. It serves all the jobs of a call that have the same
 * places. */
typedef struct {
    LIST(place_run) runs;
    size_t count;
    bool has_shapes, has_layers;
    bool is_one_point;   /* Whether it is a single point, or a layer that has a single middle. */
    uint64_t serial;     /* It changes whenever the places do. */
    place_source source; /* Its `prepared` is NULL if the list cannot serve another job. */
    uint64_t version;    /* The version of that grid. */
    bp_place point;      /* A copy of the job's own point. */
} place_list;

/* Whether some places are what the key "start" or "goal" gives for one point. */
static inline bool is_one_name(bp_places places) {
    return places.count == 1 &&
           (places.items->kind == BP_PLACE_POINT || places.items->kind == BP_PLACE_MIDDLES);
}

/* Checks and counts some places. It fails with BP_ERROR_INVALID under `key`, or for lack of memory.
 */
bool list_places(place_list *list, place_source source, const char *key, bp_error *error);

/* The same for a job's own point. */
bool list_point(place_list *list, bp_point point, const char *key, bp_error *error);

/* Loads the points of the list's layers. They may be many, so the job's limits are checked first.
 * Fails for lack of memory. */
bool list_load(place_list *list);

static inline bp_listing listing_of(const place_list *list) {
    return (bp_listing){list->count, list->runs.items, list->runs.count};
}

/* As bp_listing_place, with the index counted inside the run. */
bp_place run_place(const place_run *run, size_t index);
bp_place list_place(const place_list *list, size_t index);

/* From an index that leaves out repeated runs to one that counts them. */
size_t list_index_of_distinct(const place_list *list, size_t distinct);

/* Equal places have equal hashes, and others hardly ever do. */
uint64_t hash_places(bp_places places);

#endif
