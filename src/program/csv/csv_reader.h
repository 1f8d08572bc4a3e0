/* CSV as people save it, a row at a time. */
#ifndef CSV_CSV_READER_H
#define CSV_CSV_READER_H

#include "json/text_input.h"

typedef struct {
    buffer text;         /* the cells as UTF-8, without quotes and outer spaces, each with a zero */
    LIST(size_t) starts; /* of each in it */
    uint64_t line;
    const char *fault; /* or NULL */
} csv_row;

/* Past the row's end, cells are empty. */
static inline const char *csv_cell(const csv_row *row, size_t column) {
    return column < row->starts.count ? row->text.items + row->starts.items[column] : "";
}

/* Start with `input` set, which may have been read but not dropped. */
typedef struct {
    text_input *input;
    size_t at;
    char delimiter; /* 0 until a header is found */
    csv_row header, row;
    bool has_decimal_commas; /* in the rows so far */
} csv_reader;

typedef bool header_test(const csv_row *row, const void *context);

/* Looks among the first lines for one that passes the test when it is split at commas, semicolons
 * or tabs. If there is none, the input is still whole for another reader. */
bool csv_find_header(csv_reader *reader, header_test *is_header, const void *context, bool *found,
                     bp_error *error);

/* For a file that has none, and has been read whole. Its first line shows the delimiter. */
void csv_begin_without_header(csv_reader *reader, text_input *input);

typedef enum { ROW_READY, ROW_NOT_YET, ROW_NONE_LEFT } csv_state;

/* Passes over empty rows. Only without `may_wait` can the state be ROW_NOT_YET. */
bool csv_next(csv_reader *reader, bool may_wait, csv_state *state, bp_error *error);

/* Counts the rows left, which takes all of their text into memory. */
bool csv_count(csv_reader *reader, uint64_t *count, bp_error *error);

/* Must be called for each column of numbers in a row before any of them is read. */
void csv_note_number(csv_reader *reader, size_t column);

/* Reads a number of the present row, which may have a decimal comma. A failure names the column. */
bool csv_number(const csv_reader *reader, size_t column, double *number, bp_error *error);

void csv_free(csv_reader *reader);

#endif
