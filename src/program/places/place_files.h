/* Making a list of places, and reading one from CSV or GeoJSON. */
#ifndef PLACES_PLACE_FILES_H
#define PLACES_PLACE_FILES_H

#include "csv/csv_reader.h"
#include "geo/projections.h"
#include "places/places.h"
#include "json/stream.h"

/* Those that the user has chosen; each may be NULL. */
typedef struct {
    const char *id, *x, *y, *layer, *crs;
} place_columns;

/* A list being read. Start with the first three members set, and end with finish_places. */
typedef struct {
    const reading *in;
    size_t corners_left;  /* that the limit still allows */
    const map_facts *map; /* where that lies, and how large it is */
    place_columns columns;
    bool keeps_faults; /* as those of a place each, rather than fail */
    LIST(bp_place) places;
    LIST(bp_part) parts;       /* of the next place */
    size_t features, left_out; /* the latter have no geometry */
    const cJSON *where;        /* Which of the places to keep, or NULL for all. */
    bool has_chosen_ids;
    bool has_row_numbers; /* Whether features' own ids only number a table's rows. */
    const char *crs;      /* that its file states or implies; or NULL */
    bool states_crs;
} place_draft;

/* What is to become a place_tag. Each member may be empty. */
typedef struct {
    span id, alias, properties, fault;
} place_text;

/* Each place of a draft has a tag of its own. */
static inline place_tag *tag_in_draft(const place_draft *list, size_t index) {
    return (place_tag *)list->places.items[index].tag;
}

/* Fails past the limit. */
bool take_corners(place_draft *list, size_t count);

bool add_place(place_draft *list, bp_place place, place_text text);

/* Starts a part of the next place, and gives room for its points; or NULL after a failure. */
bp_point *add_part(place_draft *list, bp_part_kind kind, size_t count);

/* Adds the place that those parts make, or if they are all points a place for each. If they could
 * not be read, so that there is an error, it adds that as a fault or else fails. */
bool add_parts_as_place(place_draft *list, place_text text, bool is_read);

/* The same for a feature, whose properties are a compact JSON object. Either span may be empty. */
bool add_parts_as_feature(place_draft *list, span properties, span own_id, bool is_read);

/* Fails if "id" names a property that no feature had. */
bool check_chosen_ids(const place_draft *list);

/* Brings the places to the map's coordinates, if they are in others. */
bool reproject_places(place_draft *list);

/* Gives the places ids from a column if none has one, and tells apart those whose names repeat. */
bool settle_ids(place_draft *list);

/* Adds the parts of a geometry in Well-Known Text. */
bool read_wkt(place_draft *list, const char *text);

/* Frees the draft. If all is `ok` so far, it makes the list, with no name. */
bool finish_places(place_draft *list, bool ok, named_list *out);

/* A place's property or column, whose key may be in any letter case; empty if it has none. */
span find_property(span object, const char *key);

/* What a string or a number says; empty for any other value. It may lie in `scratch`. */
span property_text(span value, buffer *scratch);

/* The property "id", or else "name", if it says anything; or an empty span. */
span find_id_property(span properties, buffer *scratch);

bool is_place_header(const csv_row *row);

/* The reader has found such a header. */
bool read_place_rows(place_draft *list, csv_reader *reader);

/* A collection, a feature or a geometry, or a sequence of those. */
bool read_geojson(place_draft *list, json_stream *stream);

/* Whether a file is one of places that only GDAL reads. */
bool needs_gdal_for_places(const input_file *file);
bool read_places_with_gdal(place_draft *list, input_file *file);

/* A list of points that stands in the settings. */
bool read_inline_places(place_draft *list, const cJSON *array);
extern const key_spec PLACE_KEYS[];

/* Takes over the input. */
bool read_place_file(place_draft *list, input_file *file);

#endif
