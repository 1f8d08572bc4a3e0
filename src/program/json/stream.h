/* A file of JSON values, handed out one at a time. Only a value at a time is kept in memory.
 *
 * The first value is the head. If it is an object that ends on its first line, the file is JSON
 * Lines: each later line is one value, and a broken one harms no other. */
#ifndef JSON_STREAM_H
#define JSON_STREAM_H

#include "json/check.h"
#include "json/text_input.h"

/* It lasts until the stream's next call. */
typedef struct {
    enum { ITEM_READY, ITEM_BROKEN, ITEM_NOT_YET, ITEM_NONE_LEFT } state;
    span text;              /* valid JSON */
    json_members members;   /* if it is an object */
    text_position position; /* of the item, or of its fault */
    const char *fault;      /* why a line is ITEM_BROKEN, or a row of CSV is wrong */
} json_item;

/* Start with the file set, and the two options. */
typedef struct {
    text_input input;
    int spare_depth;     /* as for the checker */
    bool head_may_break; /* whether a broken first line that starts with { is only ITEM_BROKEN */
    bool by_lines;
    uint64_t head_line;
    size_t at;
    size_t inner, inner_end; /* the values inside the head that come first */
    json_members members;
} json_stream;

/* Whether { or [ or nothing comes first, after any comments. It leaves the text as it is. */
bool stream_starts_with_bracket(json_stream *stream, bool *bracket, bp_error *error);

/* Reads the head. Close the stream even after a failure. */
bool stream_open(json_stream *stream, json_item *head, bp_error *error);
void stream_close(json_stream *stream);

/* Has the head, or a value in it, handed out before the rest; of a list, each item. */
void stream_enter(json_stream *stream, span value);

/* Only without `may_wait` can the item be ITEM_NOT_YET. */
bool stream_next(json_stream *stream, bool may_wait, json_item *item, bp_error *error);

/* To step into a large value by hand: passes a bracket or a colon, if that comes next. */
bool stream_take(json_stream *stream, char mark, bool *found, bp_error *error);

/* Goes back to the start of the head, which has just been read, to step into it so. */
void stream_rewind(json_stream *stream, span head);

/* Counts the items left, which takes all of their text into memory. */
bool stream_count(json_stream *stream, uint64_t *count, bp_error *error);

#endif
