/* Readers for the kinds of value that several tables use. */
#ifndef KEYS_VALUES_H
#define KEYS_VALUES_H

#include "keys/keys.h"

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
value_reader keep_value;      /* the const cJSON * itself, to be read later */
value_reader read_id;         /* a const char *, from text or a number */
value_reader read_range;      /* a bp_range: a number, or a pair with null for no end */

extern const key_spec POINT_KEYS[];

/* The index of the layer or profile with this name, or a failure that suggests one. */
bool find_layer(const bp_settings *settings, const char *name, int *index, bp_error *error);
bool find_profile(const bp_settings *settings, const char *name, int *index, bp_error *error);

/* How results name a layer: by name, else by index, or "unknown" or "nodata". */
typedef struct {
    char digits[4];
} label_digits;
const char *layer_label(const bp_settings *settings, int index, label_digits *scratch);

/* Reads a number, a range or a list of those. Unless `has_no_data` is NULL, "nodata" may stand for
 * one. */
bool read_ranges(const reading *in, const cJSON *value, const key_spec *spec, bp_ranges *ranges,
                 bool *has_no_data);

/* Picks the two of x, y and z that count. Those that were not given are NAN. */
bool point_by_axes(const reading *in, const double xyz[3], bool two_given, bp_point *point);

/* Whether text is a point as Godot writes it, "(17, 47)", or is meant to be. */
bool looks_like_point(const char *text);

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

#endif
