/* Settings from several sources, laid over each other key by key. */
#ifndef JOBFILE_SETTINGS_STACK_H
#define JOBFILE_SETTINGS_STACK_H

#include "jobfile/configuration.h"
#include "json/stream.h"

typedef struct {
    const char *key;
    struct cJSON *value;
    const char *source;
    int file;    /* which of the files gave it, from 1 */
    bool edited; /* since, by an assignment that reached inside it */
} stacked_setting;

/* Zero it to start. Sources' names must outlive it. */
typedef struct {
    LIST(stacked_setting) settings;
    int files;
} settings_stack;

/* Takes the settings from the first value of a job file, and readies the stream to hand out the
 * file's jobs. */
bool stack_add_file(settings_stack *stack, json_stream *stream, const char *source,
                    bp_error *error);

/* Takes KEY=VALUE. Dots in the key reach inside a setting. */
bool stack_assign(settings_stack *stack, const char *assignment, bp_error *error);

/* Reads and checks the result. The configuration's pool must be freed even after a failure. */
bool stack_resolve(const settings_stack *stack, configuration *config, bp_error *error);

/* Puts the source of the setting that a message starts with in front of it, if there is one. */
bool stack_blame(const settings_stack *stack, bp_error *error);

bool stack_has(const settings_stack *stack, const char *key);

/* Appends each setting as a line of a JSON object, with a comma after it. */
void put_stacked_settings(buffer *out, const settings_stack *stack);

void stack_free(settings_stack *stack);

#endif
