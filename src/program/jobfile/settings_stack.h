/* Settings from several sources, laid over each other key by key. */
#ifndef JOBFILE_SETTINGS_STACK_H
#define JOBFILE_SETTINGS_STACK_H

#include "jobs/job.h"
#include "settings/configuration.h"

typedef struct {
    const char *key, *source;
    cJSON *value;
    bool edited; /* by an assignment that reached inside it */
    bool is_maps_own;
} stacked_setting;

/* Zero it to start. Sources' names must outlive it. */
typedef struct {
    stacked_setting settings[2 * MOST_KEYS];
    size_t count;
} settings_stack;

/* The key of a setting or of a job's default; or NULL, and then the other says why. */
const key_spec *find_setting(const char *key);
bool refuse_setting(const char *key, bp_error *error);

/* Names of files are relative to the source. Unless that `has_folder`, there may be none. */
bool stack_set(settings_stack *stack, const key_spec *spec, span json, const char *source,
               bool has_folder, bp_error *error);
bool stack_has(const settings_stack *stack, const char *key);

/* Whether the user has given a key, if only as null. A dot reaches inside a setting. */
bool stack_states(const settings_stack *stack, const char *key);

/* Takes KEY=VALUE. Dots in the key reach inside a setting. */
bool stack_assign(settings_stack *stack, const char *assignment, bp_error *error);

/* The values of a table's keys. They last as long as the stack is not changed. */
key_values stack_values(const settings_stack *stack, const key_spec *table);

/* Puts the source of the setting at fault in front of a message. Returns whether there is one. */
bool stack_blame(const settings_stack *stack, bp_error *error);

/* Appends each setting as a line of a JSON object, with a comma after it. */
void put_stacked_settings(buffer *out, const settings_stack *stack);

void stack_free(settings_stack *stack);

#endif
