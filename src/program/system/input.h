/* A file or pipe, read a piece at a time. */
#ifndef SYSTEM_INPUT_H
#define SYSTEM_INPUT_H

#include "base/buffer.h"
#include "blurpath.h"

typedef struct {
    const char *label; /* for messages, which leave it to the caller to put this in front */
    int fd;
    buffer bytes; /* what has been read and not dropped */
    bool ended;
    uint64_t size; /* of a regular file, else 0 */
    uint64_t bytes_read;
} input_file;

static inline bool is_standard_stream(const char *name) {
    return name && strcmp(name, "-") == 0;
}

/* Closing is harmless after a failure, and on a zeroed file. */
bool input_open(input_file *file, const char *name, bp_error *error);
void input_close(input_file *file);

/* Reads until there are `count` bytes or the file has ended. The bytes may move. */
bool input_fill(input_file *file, size_t count, bp_error *error);

/* Forgets the first bytes. */
void input_drop(input_file *file, size_t count);

/* Whether more bytes, or the end, arrive within some milliseconds. */
bool input_is_ready(const input_file *file, int milliseconds);

typedef enum { STDIN_EMPTY, STDIN_OPEN_PIPE, STDIN_HAS_BYTES } stdin_state;

/* What is waiting on standard input, without reading it. A terminal or device counts as empty. */
stdin_state standard_input_state(void);
bool standard_input_is_terminal(void);

#endif
