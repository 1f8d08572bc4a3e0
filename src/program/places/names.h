/* Places as keys give them. For a point, a name may stand: of a list in "places", of an id there,
 * or of a layer. */
#ifndef PLACES_NAMES_H
#define PLACES_NAMES_H

#include "places/places.h"

enum { GUESSES_KEPT = 64 };

/* Start with the book set, and for jobs the map. They point into it, so free it after them. */
typedef struct name_book {
    const place_book *book;
    const bp_map *map;
    const int *profile;               /* of the job that is being read, */
    size_t places_named;              /* and how many its edits have named */
    LIST(struct layer_places) layers; /* that edits have asked for */
    struct known_guess {
        uint64_t hash; /* of a name that means nothing */
        const char *meant;
    } guesses[GUESSES_KEPT];
} name_book;

void names_free(name_book *names);

/* A layer in these is left to the solver, which knows the grid with the job's edits. */
value_reader read_end;       /* a bp_place, with a layer as its middles; a number is an id */
value_reader read_link_end;  /* the same, but it must be one point */
value_reader read_place_set; /* bp_places, from a name or a list */
value_reader read_via;       /* the same, with no shapes */

/* These are for edits. In the settings, only places have names. */
value_reader read_outline;    /* bp_points: a list of points, or a name for all of its own */
value_reader read_center;     /* bp_points, of one */
value_reader read_place_name; /* bp_places: a list or an id in "places" */

#endif
