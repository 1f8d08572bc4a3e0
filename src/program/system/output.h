/* Output files, replaced whole or not at all. Each is written beside its target, and all are
 * renamed together at the end. A fatal signal removes them. */
#ifndef SYSTEM_OUTPUT_H
#define SYSTEM_OUTPUT_H

#include "cli/options.h"

#include <limits.h>

typedef struct {
    const char *label;
    FILE *file;            /* NULL if it was not asked for */
    char target[PATH_MAX]; /* with links followed; empty if it is written directly */
} output;

/* Zero it to start. */
typedef struct {
    output files[OUTPUT_COUNT];
} output_set;

/* Creates every output, or says why one cannot be or must not be. Once in a process. */
bool outputs_open(output_set *set, const options *given, bp_error *error);

/* Writing to an output that was not asked for does nothing. */
bool output_write(const output *out, span bytes, bp_error *error);
bool output_flush(const output *out, bp_error *error);

/* Writes and frees a buffer, which may have run out of memory. */
bool output_take(const output *out, buffer *bytes, bp_error *error);

bool flush_standard_output(bp_error *error);

bool outputs_commit(output_set *set, bp_error *error);

/* Removes whatever was not committed. */
void outputs_close(output_set *set);

#endif
