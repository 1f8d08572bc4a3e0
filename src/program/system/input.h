/* A file or pipe, read a piece at a time. */
#ifndef SYSTEM_INPUT_H
#define SYSTEM_INPUT_H

#include "blurpath.h"
#include "system/files.h"

#define CUT_SHORT "the file is cut short; export or copy it again"

typedef struct {
    const char *label; /* for messages, which leave it to the caller to put this in front */
    int fd;
    buffer bytes; /* what has been read and not dropped */
    bool ended;
    uint64_t size; /* of a regular file, else 0 */
    uint64_t bytes_read;
} input_file;

/* Closing is harmless after a failure, and on a zeroed file. */
bool input_open(input_file *file, const char *name, bp_error *error);
void input_close(input_file *file);

/* The same, and it reads the first bytes. A failure names the file. */
bool open_named_input(input_file *input, const char *name, bp_error *error);

/* Reads until there are `count` bytes or the file has ended. The bytes may move. */
bool input_fill(input_file *file, size_t count, bp_error *error);

/* Reads all of it, but fails if there are more than `most_mib` MiB. */
bool input_fill_all(input_file *file, size_t most_mib, bp_error *error);

/* For formats that jump about, of which nothing may have been dropped. The first makes `size` true,
 * by taking all of a pipe into memory. The second returns how many bytes it could read. */
bool input_allow_seeking(input_file *file, bp_error *error);
size_t input_read_at(const input_file *file, uint64_t offset, void *bytes, size_t count);

/* Whether it is a file in a folder, not a stream. Only such a one may name other files. */
bool input_has_folder(const input_file *file);

/* Appends a name that is relative to the file `base`, or absolute, and then a zero byte. */
void put_path_beside(buffer *out, const char *base, const char *name);

/* Without the dot; empty if there is none, or no name. */
const char *extension_of(const char *name);
bool has_extension(const char *name, const char *extension);

typedef struct {
    char text[LONGEST_NAME + 16];
} file_name;

/* The name with another extension in place of any that it has. */
file_name with_extension(const char *name, const char *extension);

/* Forgets the first bytes. */
void input_drop(input_file *file, size_t count);

#endif
