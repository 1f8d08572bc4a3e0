/* A text file or pipe, read a piece at a time as UTF-8, whatever its encoding. */
#ifndef JSON_TEXT_INPUT_H
#define JSON_TEXT_INPUT_H

#include "base/buffer.h"
#include "blurpath.h"

typedef struct {
    uint64_t line, column; /* from 1; columns count characters */
} text_place;

typedef struct {
    int fd;
    buffer text; /* what has been read and not dropped */
    bool ended;
    uint64_t size;       /* of a regular file, else 0 */
    uint64_t bytes_read; /* both in the file's own encoding */
    enum { ENCODING_UNKNOWN, ENCODING_UTF8, ENCODING_UTF16_LE, ENCODING_UTF16_BE } encoding;
    unsigned char undecoded[4];
    size_t undecoded_count;
    size_t counted; /* the offset that `place` describes */
    text_place place;
    bool after_return;
} text_input;

/* `start` is the byte, if any, that has been read from the file already. */
void input_init(text_input *input, int fd, span start);

/* Whether input_read would return without waiting. */
bool input_is_ready(const text_input *input);

/* Appends more text, which may move it, or sets `ended`. */
bool input_read(text_input *input, bp_error *error);

/* Forgets the text before an offset, which becomes offset 0. */
void input_drop(text_input *input, size_t offset);

/* Offsets must not go backwards from call to call. */
text_place input_place(text_input *input, size_t offset);

#endif
