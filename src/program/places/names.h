/* Points, for any of which a name may stand: of a list in "places", an id there, or a layer. */
#ifndef PLACES_NAMES_H
#define PLACES_NAMES_H

#include "jobs/job.h"
#include "keys/keys.h"
#include "places/places.h"

enum { GUESSES_KEPT = 64 };

/* Start with the map set. Jobs point into it, so free it after them. */
typedef struct name_book {
    const bp_map *map;
    LIST(struct layer_cells) layers; /* that edits have asked for */
    job_form *form;                  /* of the job that is being read */
    size_t bytes_copied;             /* for it */
    struct known_guess {
        uint64_t hash; /* of a name that means nothing */
        const char *meant;
    } guesses[GUESSES_KEPT];
} name_book;

void names_free(name_book *names);

/* Each fills a place_set. A layer in a job's own key is left to the solver, which knows the grid
 * with the job's edits. In the settings' edits, only places have names. */
value_reader read_stop;      /* a point; a name must stand for just one */
value_reader read_stops;     /* a list of those */
value_reader read_route_end; /* a point, a name for any number of them, or a number that is an id */
value_reader read_point_set; /* a list in which a name is all of its points */

value_reader read_passes; /* into an expectation: a place for each item */

/* Makes a set of places that have a name already. */
bool set_of_named(const reading *in, named_points named, bool needs_places, place_set *set);

/* Finds a list or an id in "places", or fails with a guess. */
value_reader read_place_name; /* named_points */

#endif
