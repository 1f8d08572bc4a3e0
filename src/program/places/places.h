/* The named lists of places in the settings. A place is a point or a shape. */
#ifndef PLACES_PLACES_H
#define PLACES_PLACES_H

#include "blurpath.h"
#include "geo/crs.h"

enum { MOST_CORNERS = 10000000 }; /* a point is one */

/* Each array may be NULL, or else has an item for each point. */
typedef struct {
    bp_points points;              /* that of a shape is its first corner */
    const char *const *ids;        /* NULL for a point that has none */
    const bp_parts *shapes;        /* as in bp_place, and only if there is any */
    const char *const *properties; /* a JSON object, or NULL */
} named_points;

named_points some_places(named_points all, size_t first, size_t count);

typedef struct {
    const char *name;
    named_points all;
    const char *crs;            /* that its file states or implies; or NULL */
    const char *const *aliases; /* for each place, another name that it answers to; or NULL */
    const char *const *faults;  /* in a file of jobs, why each place could not be read; or NULL */
} place_list;

typedef struct {
    const place_list *lists;
    size_t count;
    named_points by_id;      /* the places that have one, sorted by these: */
    const char *const *keys; /* their ids, and for second copies their aliases */
} place_book;

/* A list with this name, or else the points with this id. Returns whether there is either. */
bool find_places(const place_book *book, const char *name, named_points *found);

/* Fails if a list is evidently in another system than the map. */
bool check_place_list(const place_list *list, const crs_info *crs, const bp_map *map,
                      bp_error *error);
bool check_places(const place_book *book, const crs_info *crs, const bp_map *map, bp_error *error);

#endif
