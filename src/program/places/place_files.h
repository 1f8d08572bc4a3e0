/* Making a list of places, and reading one from CSV or GeoJSON. */
#ifndef PLACES_PLACE_FILES_H
#define PLACES_PLACE_FILES_H

#include "csv/csv_reader.h"
#include "keys/values.h"
#include "places/places.h"
#include "json/stream.h"

#define DEGREES "OGC:CRS84"

/* Those that the user has chosen; each may be NULL. */
typedef struct {
    const char *id, *x, *y;
} place_columns;

/* A list being read. Start with the first two members set, and end with finish_places. */
typedef struct {
    const reading *in;
    size_t corners_left; /* those that the limit still allows */
    LIST(bp_point) points;
    place_columns columns;
    bool keeps_faults; /* as those of a place each, rather than fail */
    LIST(const char *) ids, aliases, properties, faults;
    LIST(bp_part) parts; /* of the next place */
    LIST(bp_parts) shapes;
    bool has_shapes, has_properties;
    size_t left_out; /* features with no geometry */
    const char *crs;
} place_draft;

typedef struct {
    bp_point point;
    span id, alias, properties, fault; /* each may be empty */
    bp_parts shape;                    /* in the pool already */
} new_place;

/* Fails past the limit. */
bool take_corners(place_draft *list, size_t count);

bool add_place(place_draft *list, const new_place *place);

/* Starts a part of the next place, and gives room for its points; or NULL after a failure. */
bp_point *add_part(place_draft *list, bp_part_kind kind, size_t count);

/* Adds the place that those parts make, or if they are all points a place for each. If they could
 * not be read, so that there is an error, it adds that as a fault or else fails. */
bool add_parts_as_place(place_draft *list, new_place *place, bool is_read);

/* Gives the places ids from a column if none has one, and tells apart those whose names repeat. */
bool settle_ids(place_draft *list);

/* Adds the parts of a geometry in Well-Known Text. */
bool read_wkt(place_draft *list, const char *text);

/* Adds a place of another list. Fails for lack of memory, and sets no error. */
bool share_place(place_draft *list, named_points one);

/* Frees the draft. If all is `ok` so far, it makes the list, with no name. */
bool finish_places(place_draft *list, bool ok, place_list *out);

/* A place's property or column, whose key may be in any letter case; empty if it has none. */
span find_property(span object, const char *key);

/* What a string or a number says; empty for any other value. It may lie in `scratch`. */
span property_text(span value, buffer *scratch);

/* The property "id", or else "name", if it says anything; or an empty span. */
span find_id_property(span properties, buffer *scratch);

/* Those of a list's first place; empty if it has none. */
static inline span properties_of(named_points places) {
    return places.properties && *places.properties ? span_of(*places.properties) : (span){0};
}

bool is_place_header(const csv_row *row);

/* The reader has found such a header. */
bool read_place_rows(place_draft *list, csv_reader *reader);

/* A collection, a feature or a geometry, or a sequence of those. */
bool read_geojson(place_draft *list, json_stream *stream);

/* Takes over the input. */
bool read_place_file(place_draft *list, input_file *file);

#endif
