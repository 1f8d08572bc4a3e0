/* Readers for the kinds of value that several tables use. */
#ifndef JOBFILE_VALUES_H
#define JOBFILE_VALUES_H

#include "jobfile/fields.h"

bool fail_expected(const reading *in, const char *wanted, const cJSON *value);

/* A decimal number with nothing but spaces around it. */
bool parse_number(const char *text, double *number);

/* A number may also be written as text. */
value_reader read_number; /* a double from `low` to `high` */
value_reader read_whole;  /* an int from `low` to `high` */
value_reader read_flag;   /* a bool */
value_reader read_choice; /* an enum, from `words` */
value_reader read_text;   /* a const char * */
value_reader read_point;  /* a bp_point, by the world's axes */
value_reader read_points; /* bp_points; at least `low` of them */

/* Reads each item of an array with `read`, into the next `size` bytes of `out`. */
bool read_items(const reading *in, const cJSON *array, value_reader *read, const field *spec,
                void *out, size_t size);

/* The same, into memory from the pool. Returns NULL on failure. */
void *read_list(const reading *in, const cJSON *array, value_reader *read, const field *spec,
                size_t size, size_t *count);

/* The same, but unless `is_list` the value is itself the one item. */
void *read_one_or_list(const reading *in, const cJSON *value, bool is_list, value_reader *read,
                       const field *spec, size_t size, size_t *count);

static inline bool is_pair(const cJSON *value) {
    return cJSON_IsArray(value) && cJSON_GetArraySize(value) == 2;
}

/* Sets a bp_layer's colours from one colour or a list of them. */
value_reader read_layer_colors;

#endif
