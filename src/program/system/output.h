/* Output files, replaced whole or not at all. Each is written beside its target, and all are
 * renamed together at the end. Devices, pipes and open descriptors are written directly. */
#ifndef SYSTEM_OUTPUT_H
#define SYSTEM_OUTPUT_H

#include "blurpath.h"
#include "system/files.h"

/* A zeroed one is an output that was not asked for, and writing to it does nothing. */
typedef struct {
    const char *label;
    write_target target;
    bool is_terminal;
    int failure; /* the errno of the first write that failed */
    size_t pending;
    char bytes[64 << 10];
} output_file;

bool output_open(output_file *out, const char *name, bp_error *error);
void output_open_standard_error(output_file *out);

bool outputs_collide(const output_file *a, const output_file *b);
bool is_standard_output(const output_file *out);

/* A failure shows at the next flush. On a terminal, these two are the same. */
void output_write(output_file *out, span bytes);

/* Escapes control characters but for line feeds, so that a user's text cannot drive a terminal. */
void output_write_safely(output_file *out, span text);

/* For the program's own terminal codes. */
void output_write_raw(output_file *out, span bytes);

bool output_flush(output_file *out, bp_error *error);

/* Writes, flushes and frees a buffer, which may have run out of memory. */
bool output_take(output_file *out, buffer *bytes, bp_error *error);

/* These write or remove a further file, which also takes effect only with outputs_commit. */
bool output_write_whole(const char *name, span bytes, bp_error *error);
bool output_remove(const char *name, bp_error *error);

/* Puts all in place, or none. Closing removes whatever was not. */
bool outputs_commit(output_file *outs, size_t count, bp_error *error);
void outputs_close(output_file *outs, size_t count);

#endif
