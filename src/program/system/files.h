/* Files and descriptors, as files_posix.c or files_windows.c provides them. Names are UTF-8, bytes
 * pass unchanged, and a failure sets errno. */
#ifndef SYSTEM_FILES_H
#define SYSTEM_FILES_H

#include "base/buffer.h"

enum { STANDARD_INPUT, STANDARD_OUTPUT, STANDARD_ERROR };
enum { NO_DESCRIPTOR = -1, LONGEST_NAME = 4096 };

/* ---- Names ---- */

static inline bool is_standard_stream(const char *name) {
    return name && strcmp(name, "-") == 0;
}

/* Up to and with its last separator. */
size_t folder_length(const char *name);
bool is_absolute(const char *name);

bool file_exists(const char *name);
bool is_folder(const char *name);
bool is_regular_file(const char *name); /* and no link to one */

/* Whether writing to the first name would destroy the file that the second is read from. */
bool would_overwrite(const char *output, const char *input);

/* Of two names that open_target gave, neither of which need exist. */
bool is_same_target(const char *first, const char *second);

/* A rename replaces what has the new name. */
bool file_rename(const char *name, const char *new_name);
bool file_link(const char *name, const char *second_name);
void file_remove(const char *name);

/* ---- Reading ---- */

int file_open(const char *name);
bool file_close(int fd);
bool file_is_terminal(int fd);

/* These two give 0 for what is not a regular file. */
uint64_t file_size(int fd);
uint64_t file_position(int fd);

/* Each gives how many bytes it read, 0 at the end, or -1. The first waits for some. */
ptrdiff_t file_read(int fd, void *bytes, size_t count);
ptrdiff_t file_read_at(int fd, void *bytes, size_t count, uint64_t offset);

/* Whether more bytes, or the end, arrive within some milliseconds. */
bool file_is_ready(int fd, int milliseconds);

/* Whether any are waiting there. A terminal or device counts as empty. */
bool standard_input_has_bytes(void);

/* ---- Writing ---- */

typedef struct {
    int fd;
    bool owns_fd;
    char name[LONGEST_NAME]; /* with links followed; empty if it is written directly */
} write_target;

/* Opens a temporary file beside a regular one, and anything else itself. */
bool open_target(write_target *target, const char *name);

/* Makes a new file of a name that ends in XXXXXX, which it changes. */
int file_create_unique(char *name);

/* Gives how many bytes it wrote, at least one; or -1, with EPIPE if the reader has gone. */
ptrdiff_t file_write(int fd, span bytes);

/* The first only lets the disk begin, so that the second is short. */
void file_begin_sync(int fd);
bool file_sync(int fd);

#endif
