/* A file of JSON values, handed out one at a time: the items of a list in the first value, then any
 * further values. Comments are allowed. Only a value at a time is kept in memory. */
#ifndef JSON_STREAM_H
#define JSON_STREAM_H

#include "json/text_input.h"
#include "json/value.h"

/* Finds where values end, resuming as more text arrives. */
typedef struct {
    size_t at, start;
    enum { IN_CODE, IN_STRING, IN_ESCAPE, IN_LINE_COMMENT, IN_BLOCK_COMMENT, AFTER_STAR } mode;
    int depth;
    bool started, line_has_code;
} framer;

typedef struct {
    text_input input;
    framer frame;
    bool by_lines;
    uint64_t head_line; /* where the first value starts */
    span head;          /* the first value, or empty; it lasts until an item after it is read */
    span head_as_item;  /* set one of these two to have it handed out first */
    json_cursor list;
} json_stream;

typedef struct {
    enum { ITEM_READY, ITEM_BROKEN, ITEM_NOT_YET, ITEM_NONE_LEFT } state;
    span text;         /* sound JSON, until the next call */
    text_place place;  /* of the item, or of its fault */
    const char *fault; /* why a line is ITEM_BROKEN */
} json_item;

/* Reads the first value; `start` is as for input_init. With `whole`, it reads all the text too; a
 * copy of the stream can then be read through without disturbing the original. */
bool stream_open(json_stream *stream, int fd, span start, bool whole, bp_error *error);
void stream_close(json_stream *stream);

/* Only without `may_wait` can the item be ITEM_NOT_YET. */
bool stream_next(json_stream *stream, bool may_wait, json_item *item, bp_error *error);

/* The share of a file that has been handed out; 0 if its length is unknown. */
double stream_progress(const json_stream *stream);

#endif
