/* The places of a matrix, or of a field with `nearest`, which pictures show by name. */
#ifndef PICTURES_NAMED_PLACES_H
#define PICTURES_NAMED_PLACES_H

#include "pictures/drawing.h"
#include "results/results.h"

enum { MOST_ENDS_MARKED = 100 }; /* more are a layer's cells, which their marks would hide */

bool has_named_places(const answer *done);

/* Appends their marks to `marks`, and to `details` what the page says of them, as members of a
 * JSON object that each begin with a comma. */
void pack_named_places(buffer *marks, buffer *details, const answer *done);

/* Adds those marks to the last figure. Fails for lack of memory. */
bool add_named_places(drawing *sheet, const run_facts *run, span marks);

#endif
