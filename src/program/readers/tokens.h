/* The words and numbers of a raster that is written as text. */
#ifndef READERS_TOKENS_H
#define READERS_TOKENS_H

#include "system/input.h"

enum { LONGEST_RASTER_TOKEN = 400 }; /* any double, written in full */

/* Start with the first three members set. */
typedef struct {
    input_file *file;
    bool has_comments;                   /* from # to the end of the line */
    bool single_letters;                 /* each is a token */
    size_t at;                           /* in the file's bytes, just past the token */
    uint64_t line_feeds;                 /* before it */
    char text[LONGEST_RASTER_TOKEN + 1]; /* empty at the end of the file */
    size_t longest;                      /* of the tokens since the caller last zeroed this */
    bool may_be_cut; /* whether the file ends in a token that is shorter than another */
} token_reader;

bool next_token(token_reader *tokens, bp_error *error);

/* It may have a decimal comma. */
bool token_as_number(token_reader *tokens, double *number);

/* Fails with the line and the token, saying what should be there. */
bool fail_at_token(const token_reader *tokens, const char *wanted, bp_error *error);

/* A file that was cut inside its last number shows that only by lacking a line end. */
void warn_of_last_token(const token_reader *tokens, buffer *warnings);

/* Fails unless a header of keys with their values is followed by just so many numbers. */
bool check_grid_of_numbers(input_file *file, size_t count, buffer *warnings, bp_error *error);

/* Spares the memory that a tiny file with a huge header would claim. */
bool check_space_for(const input_file *file, double least_bytes, bp_error *error);

#endif
