/* A file or pipe as UTF-8 text, whatever its encoding, with the lines counted. */
#ifndef JSON_TEXT_INPUT_H
#define JSON_TEXT_INPUT_H

#include "system/encodings.h"
#include "system/input.h"

typedef struct {
    uint64_t line, column; /* from 1; columns count characters */
} text_position;

/* Start with `file` set. */
typedef struct {
    input_file file; /* its bytes are decoded in place, */
    size_t length;   /* this far */
    text_encoding encoding;
    size_t counted;         /* the offset that the rest describes */
    uint64_t lines, column; /* that lie before it */
    bool after_return;
} text_input;

/* Adds more text, which may move it, unless the file has ended. */
bool text_read(text_input *input, bp_error *error);

/* Reads the first of the text, unless that has been done; or all of it. */
bool text_begin(text_input *input, bp_error *error);
bool text_read_all(text_input *input, bp_error *error);

/* Forgets the text before an offset, which becomes offset 0. */
void text_drop(text_input *input, size_t offset);

/* Offsets must not go backwards from call to call. */
text_position text_locate(text_input *input, size_t offset);

/* The share of the file that lies before the last place located; 0 if its length is unknown. */
double text_progress(const text_input *input);

#endif
