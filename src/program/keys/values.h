/* Readers for the kinds of value that several tables use. */
#ifndef KEYS_VALUES_H
#define KEYS_VALUES_H

#include "keys/keys.h"
#include "places/places.h"
#include "readers/map_file.h"

/* It writes the name of a type, or @{...}, for what lies too deep. */
bool is_cut_off_by_powershell(const cJSON *value);

bool fail_expected(const reading *in, const char *wanted, const cJSON *value);

/* A number may also be written as text. */
value_reader read_number;     /* a double from `low` to `high` */
value_reader read_whole;      /* an int from `low` to `high` */
value_reader read_flag;       /* a bool */
value_reader read_choice;     /* an enum, from `words` */
value_reader read_text;       /* a const char * */
value_reader read_point;      /* a bp_point, by the world's axes */
value_reader read_layer_name; /* its index, an int */
value_reader read_edits;      /* a pointer to bp_edits */
value_reader read_links;      /* bp_links */
value_reader read_report;     /* unsigned, from a flag or from words */
value_reader read_id;         /* a const char *, from text or a number */
value_reader read_range;      /* a bp_range: a number, or a pair with null for no end */

/* Reads a number, a range or a list of those. Unless `has_no_data` is NULL, "nodata" may stand for
 * one. */
bool read_ranges(const reading *in, const cJSON *value, const key_spec *spec, bp_ranges *ranges,
                 bool *has_no_data);

/* Picks the two of x, y and z that count. Those that were not given are NAN. */
bool point_by_axes(const reading *in, const double xyz[3], bool two_given, bp_point *point);

/* Whether text is a point as Godot writes it, "(17, 47)", or is meant to be. */
bool looks_like_point(const char *text);

/* Opens a file that a setting names, and notes that it is an input. Close it even after a failure.
 */
bool open_setting_file(const reading *in, const cJSON *name, input_file *file);

/* Reads such a file as a map, which must fit the run's own. A mask with a position fits anywhere.
 */
bool read_setting_map(const reading *in, const cJSON *name, bool is_mask, map_file *map);

/* Gives it as bp_edit needs it, or NULL. With no values, its dark pixels paint. */
const bp_image *read_mask_file(const reading *in, const cJSON *name, bp_ranges values);

/* Gives the parts of those places that match `where`, which may be NULL; or NULL on failure. */
const bp_parts *parts_of_places(const reading *in, named_points places, const cJSON *where);

/* Reads each item of an array with `read`, into the next `size` bytes of `out`. */
bool read_items(const reading *in, const cJSON *array, value_reader *read, const key_spec *spec,
                void *out, size_t size);

/* The same, into memory from the pool. Returns NULL on failure. */
void *read_list(const reading *in, const cJSON *array, value_reader *read, const key_spec *spec,
                size_t size, size_t *count);

/* The same, but unless `is_list` the value is itself the one item. */
void *read_one_or_list(const reading *in, const cJSON *value, bool is_list, value_reader *read,
                       const key_spec *spec, size_t size, size_t *count);

static inline bool is_repeated(const cJSON *object, const cJSON *member) {
    return cJSON_GetObjectItemCaseSensitive(object, member->string) != member;
}

static inline bool is_pair(const cJSON *value) {
    return cJSON_IsArray(value) && cJSON_GetArraySize(value) == 2;
}

/* These set a bp_layer's colours: from one or a list of them, or from a text of characters. */
value_reader read_layer_colors, read_layer_characters;

/* Fails if a character is in two layers. */
bool check_layer_characters(const bp_settings *settings, bp_error *error);

/* These are given the whole configuration. */
value_reader read_world, read_places, read_values, read_elevation, read_slope, read_max_slope,
    read_units, read_no_data, read_columns;

/* These are given a bp_layer. */
value_reader read_friction, read_speed, read_layer_slope;

/* Gives a layer an extension of its own, to be changed; NULL on failure. */
bp_ground_extension *extend_layer(const reading *in, bp_layer *layer);

#endif
