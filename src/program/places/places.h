/* The named lists of places in the settings. A place is a point or a shape. */
#ifndef PLACES_PLACES_H
#define PLACES_PLACES_H

#include "keys/values.h"

enum { MOST_CORNERS = 10000000 }; /* a point is one */

/* What the tag of a listed place points to. Each member may be NULL. */
typedef struct {
    const char *id;
    const char *alias;      /* another name that it answers to */
    const char *properties; /* a JSON object */
    const char *fault;      /* in a file of jobs, why it could not be read */
} place_tag;

/* NULL if it has none. */
static inline const char *place_id(const bp_place *place) {
    return place->tag ? ((const place_tag *)place->tag)->id : NULL;
}

/* Empty if it has none. */
static inline span place_properties(const bp_place *place) {
    const place_tag *tag = place->tag;
    return tag && tag->properties ? span_of(tag->properties) : (span){0};
}

typedef struct {
    const char *name;
    bp_places places;
} named_list;

typedef struct {
    const named_list *lists;
    size_t count;
    bp_places by_id;         /* the places that have one, sorted by these: */
    const char *const *keys; /* their ids, and for second copies their aliases */
} place_book;

/* Builds the index of a book that has its lists. Fails for lack of memory. */
bool index_places(place_book *book, arena *pool);

/* A list with this name, or else the places with this id. Returns whether there is either. */
bool find_places(const place_book *book, const char *name, bp_places *found);

value_reader read_where; /* const cJSON * */

/* Keeps the places whose properties match a "where". */
bool choose_places(const reading *in, const cJSON *where, bp_places *places);

#endif
