/* Files of points: CSV, or GeoJSON. */
#ifndef JOBFILE_PLACE_FILES_H
#define JOBFILE_PLACE_FILES_H

#include "jobfile/values.h"

/* A list being read. Start with the first two members set; the caller frees the others' items. */
typedef struct {
    const reading *in;
    size_t room; /* the points that the limit still allows */
    LIST(bp_point) points;
    LIST(const char *) ids;
    const char *crs;
} place_draft;

/* An empty id stands for none. */
bool add_place(place_draft *list, bp_point point, span id);

/* Takes over the input. */
bool read_place_file(place_draft *list, input_file *file);

#endif
