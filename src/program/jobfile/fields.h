/* Reading JSON objects by table. A table's rows drive parsing, range checks and suggestions, and a
 * test holds the JSON Schema and the manual to them. */
#ifndef JOBFILE_FIELDS_H
#define JOBFILE_FIELDS_H

#include "base/error.h"
#include "base/memory.h"
#include "jobfile/words.h"

#include <cjson/cJSON.h>

/* Where a key may stand. */
enum {
    IN_ROUTE = 1 << BP_JOB_ROUTE,
    IN_MATRIX = 1 << BP_JOB_MATRIX,
    IN_FIELD = 1 << BP_JOB_FIELD,
    IN_ANY_JOB = IN_ROUTE | IN_MATRIX | IN_FIELD,
    IN_SETTINGS = 8,
    IN_PROFILE = 16,
    ANYWHERE = 31,
    /* Not a place: the key came after release 1.0, whose jobs may hold it as a stray key. */
    LATER = 32
};

typedef struct {
    const struct configuration *config; /* as far as it has been read */
    arena *pool;                        /* owns what values point to */
    bp_error *error;
} reading;

typedef struct field field;

/* `out` is the member at the field's offset. */
typedef bool value_reader(const reading *in, const cJSON *value, const field *spec, void *out);

struct field {
    const char *key; /* NULL ends a table */
    unsigned places;
    value_reader *read;
    size_t offset, size;
    double low, high;         /* of a number */
    const char *const *words; /* of a choice, in the order of its enum */
};

/* A field without one is given the whole struct to fill. */
#define MEMBER(type, member) offsetof(type, member), sizeof(((type *)0)->member)
#define WORDS(...)                                                                                 \
    .words = (const char *const[]) {                                                               \
        __VA_ARGS__, NULL                                                                          \
    }

extern const field SETTING_FIELDS[], LAYER_FIELDS[], WORLD_FIELDS[], JOB_FIELDS[], EXPECT_FIELDS[],
    POINT_FIELDS[];

enum { MOST_FIELDS = 32 };

/* An object's values, by the row of a table. */
typedef struct {
    const cJSON *values[MOST_FIELDS];
} field_values;

const field *find_field(const field *table, unsigned place, const char *key);
void guess_field(guess *best, const field *table, unsigned place);
void guess_first_field(guess *best, const field *table, unsigned place); /* none that is LATER */
bool fail_unknown_key(bp_error *error, const guess *best);
bool fail_repeated_key(bp_error *error, const char *key);

/* Reads the values in the table's order, so that a key may depend on those above it. A null sets
 * its member as it is in `blank`. */
bool read_fields(const reading *in, const field *table, const field_values *given,
                 const void *blank, void *out);

/* Sorts an object's members into `given`, and fails on unknown and repeated keys. */
bool match_fields(const reading *in, const cJSON *object, const field *table, unsigned place,
                  field_values *given);

/* Both at once. A null leaves its member as it was. */
bool read_object(const reading *in, const cJSON *object, const field *table, unsigned place,
                 void *out);

#endif
