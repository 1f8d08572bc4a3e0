/* Reading JSON objects by table. A table's rows drive parsing, range checks and suggestions, and a
 * test holds the JSON Schema and the manual to them. */
#ifndef KEYS_KEYS_H
#define KEYS_KEYS_H

#include "base/error.h"
#include "base/memory.h"
#include "readers/map_file.h"
#include "json/words.h"

#include <cjson/cJSON.h>

/* Where a key may stand. */
enum {
    IN_SETTINGS = 1,
    IN_PROFILE = 2,
    IN_JOB = 4,
    ANYWHERE = 7,
    IN_CSV = 8 /* as a column, too */
};

/* What its value may be, where that matters to more than its reader. */
enum {
    AS_TEXT = 1,
    AS_NUMBER = 2,
    AS_POINT = 4,
    AS_FILE = 8,  /* text is a file's name */
    FOR_EACH = 16 /* the rest holds for each of its items or members */
};

typedef enum { AXES_UNSTATED, AXES_XY, AXES_XZ } world_axes;

/* What the meaning of a value may depend on, and where it goes. */
typedef struct {
    const bp_settings *settings; /* as far as they have been read */
    const map_file *map;
    world_axes axes;
    struct name_book *names; /* NULL until the places have been loaded */
    bool in_job;
    arena *pool; /* owns what values point to */
    bp_error *error;
} reading;

typedef struct key_spec key_spec;

/* `out` is the member at the key's offset. */
typedef bool value_reader(const reading *in, const cJSON *value, const key_spec *spec, void *out);

struct key_spec {
    const char *key; /* NULL ends a table */
    size_t scopes;
    value_reader *read;
    size_t offset, size;
    double low, high;         /* of a number; of a choice, `low` is its first word's value */
    const char *const *words; /* of a choice, in the order of its enum */
    unsigned form;
    const key_spec *inner; /* the keys inside it, if any of those names a file */
};

/* A key without one is given the whole struct to fill. */
#define MEMBER(type, member) offsetof(type, member), sizeof(((type *)0)->member)
#define POINTER_MEMBER(type, member) offsetof(type, member), sizeof(void *)
#define WORDS(...)                                                                                 \
    .words = (const char *const[]) {                                                               \
        __VA_ARGS__, NULL                                                                          \
    }

enum { MOST_KEYS = 64 };

/* An object's values, by the row of a table. */
typedef struct {
    const cJSON *values[MOST_KEYS];
} key_values;

static inline uint64_t key_bit(const key_spec *table, const key_spec *spec) {
    return (uint64_t)1 << (spec - table);
}

const key_spec *find_key(const key_spec *table, unsigned scope, const char *key);

/* Shows a guess the keys that may stand in a place. */
void guess_key(guess *best, const key_spec *table, unsigned scope);
bool fail_unknown_key(bp_error *error, const guess *best);
bool fail_repeated_key(bp_error *error, const char *key);

/* Reads the values in the table's order, so that a key may depend on those above it. A null sets
 * its member as it is in `blank`. */
bool read_keys(const reading *in, const key_spec *table, const key_values *given, const void *blank,
               void *out);

/* Reads a whole object, and fails on unknown and repeated keys. A null changes nothing. */
bool read_object(const reading *in, const cJSON *object, const key_spec *table, unsigned scope,
                 void *out);

#endif
