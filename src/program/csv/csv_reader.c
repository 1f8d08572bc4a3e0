#include "csv/csv_reader.h"

#include "base/error.h"
#include "json/utf8.h"
#include "json/value.h"

#include <stdio.h>

enum { LONGEST_ROW = 1 << 20, TITLE_LINES = 100 };

/* ---- One row ---- */

typedef struct {
    const char *at, *end;
    char delimiter;
    csv_row *row;
} row_scanner;

static bool is_padding(const row_scanner *text, char letter) {
    return letter == ' ' || (letter == '\t' && text->delimiter != '\t');
}

static bool at_cell_end(const row_scanner *text) {
    return text->at == text->end || *text->at == text->delimiter || is_line_end(*text->at);
}

static void skip_padding(row_scanner *text) {
    while (text->at < text->end && is_padding(text, *text->at))
        text->at++;
}

static void put_letter(row_scanner *text) {
    if (*text->at == '\0')
        text->row->fault = "the row holds a zero byte; save the file again as CSV";
    else
        put_char(&text->row->text, *text->at);
    text->at++;
}

/* Spreadsheets on Windows save "CSV" in its Western code page, which is seldom valid as UTF-8. */
static void decode_last_cell(csv_row *row, size_t start) {
    span letters = span_from(buffer_span(&row->text), start);
    if (is_utf8(letters))
        return;
    buffer decoded = {0};
    if (!put_as_utf8(&decoded, letters, ENCODING_WINDOWS_1252))
        row->fault = "the row is neither UTF-8 nor Windows-1252; save the file again as UTF-8";
    row->text.count = start;
    put_bytes(&row->text, decoded.items, decoded.count);
    row->text.failed |= decoded.failed;
    free(decoded.items);
}

/* Returns whether the quotes close at the end of the cell. */
static bool scan_quoted(row_scanner *text) {
    for (text->at++; text->at < text->end; put_letter(text)) {
        bool is_quote = *text->at == '"';
        text->at += is_quote;
        if (is_quote && (text->at == text->end || *text->at != '"')) {
            skip_padding(text);
            return at_cell_end(text);
        }
    }
    return false;
}

static bool scan_cell(row_scanner *text) {
    buffer *cells = &text->row->text;
    size_t start = cells->count;
    bool valid = true;
    skip_padding(text);
    if (text->at < text->end && *text->at == '"')
        valid = scan_quoted(text);
    else
        while (!at_cell_end(text))
            put_letter(text);
    while (cells->count > start && cells->items[cells->count - 1] == ' ')
        cells->count--;
    if (cells->count > start)
        decode_last_cell(text->row, start);
    put_char(cells, '\0');
    cells->failed |= valid && !LIST_PUSH(text->row->starts, start);
    return valid;
}

/* Returns whether the row is whole, and then gives where it ends. One with a stray quote ends with
 * its first line, so that it harms no other. */
static bool scan_row(const text_input *input, size_t at, char delimiter, csv_row *row,
                     size_t *end) {
    const char *all = input->file.bytes.items;
    row_scanner text = {all + at, all + MIN(input->length, at + LONGEST_ROW), delimiter, row};
    bool cut = text.end < all + input->length, valid;
    row->text.count = row->starts.count = 0;
    row->fault = NULL;
    for (valid = scan_cell(&text); valid && text.at < text.end && *text.at == delimiter;
         valid = scan_cell(&text))
        text.at++;
    if (text.at == text.end && !cut && !input->file.ended)
        return false;
    if (!valid || (text.at == text.end && cut)) {
        row->fault = !valid ? "a quote is not closed where its cell ends; a quote inside a cell is "
                              "written twice"
                            : "past the limit of 1 MiB for a row";
        for (text.at = all + at; text.at < all + input->length && !is_line_end(*text.at);)
            text.at++;
    }
    *end = (size_t)(text.at - all) + (text.at < all + input->length);
    return text.at < all + input->length || input->file.ended;
}

/* ---- The file ---- */

static bool try_header(csv_reader *reader, header_test *is_header, const void *context,
                       size_t *end) {
    for (const char *delimiter = ",;\t"; *delimiter && !reader->delimiter; delimiter++) {
        if (!scan_row(reader->input, reader->at, *delimiter, &reader->header, end))
            return false;
        if (!reader->header.text.failed && !reader->header.fault &&
            is_header(&reader->header, context))
            reader->delimiter = *delimiter;
    }
    return true;
}

bool csv_find_header(csv_reader *reader, header_test *is_header, const void *context, bool *found,
                     bp_error *error) {
    text_input *input = reader->input;
    if (!text_begin(input, error))
        return false;
    for (int line = 0; line < 2 * TITLE_LINES && !reader->delimiter;) { /* CR LF counts twice */
        size_t end;
        if (reader->at == 0)
            reader->at = byte_order_mark_length((span){input->file.bytes.items, input->length});
        if ((reader->at == input->length && input->file.ended) || reader->at > LONGEST_ROW)
            break;
        if (try_header(reader, is_header, context, &end)) {
            reader->at = end;
            line++;
        } else if (input->length > 2 * (size_t)LONGEST_ROW) {
            break;
        } else if (!text_read(input, error)) {
            return false;
        }
    }
    *found = reader->delimiter != 0;
    return !reader->header.text.failed || FAIL_MEMORY(error);
}

void csv_begin_without_header(csv_reader *reader, text_input *input) {
    span line = {input->file.bytes.items, input->length};
    size_t start = byte_order_mark_length(line), end = start;
    while (end < line.length && is_line_end(line.text[end]))
        end++;
    while (end < line.length && !is_line_end(line.text[end]))
        end++;
    line = (span){line.text + start, end - start};
    *reader = (csv_reader){.input = input,
                           .at = span_after(line, "sep=").text ? end : start,
                           .delimiter = span_after(line, ";").text    ? ';'
                                        : span_after(line, "\t").text ? '\t'
                                                                      : ','};
}

static bool has_text_from(const csv_row *row, size_t first) {
    for (size_t i = first; i < row->starts.count; i++)
        if (*csv_cell(row, i) && strcmp(csv_cell(row, i), "\x1a") != 0)
            return true;
    return false;
}

bool csv_next(csv_reader *reader, bool may_wait, csv_state *state, bp_error *error) {
    text_input *input = reader->input;
    csv_row *row = &reader->row;
    for (*state = ROW_NONE_LEFT; reader->at < input->length || !input->file.ended;) {
        size_t start = reader->at, end;
        if (!scan_row(input, start, reader->delimiter, row, &end)) {
            if (!may_wait && !file_is_ready(input->file.fd, 0)) {
                *state = ROW_NOT_YET;
                return true;
            }
            text_drop(input, start);
            reader->at = 0;
            if (!text_read(input, error))
                return false;
            continue;
        }
        reader->at = end;
        if (row->text.failed)
            return FAIL_MEMORY(error);
        if (!row->fault && reader->header.starts.count > 0 &&
            has_text_from(row, reader->header.starts.count))
            row->fault = "the row has more cells than the header; put quotes round any text or "
                         "number that holds the separator";
        row->line = text_locate(input, start).line;
        if (row->fault || has_text_from(row, 0)) {
            *state = ROW_READY;
            return true;
        }
    }
    return true;
}

bool csv_count(csv_reader *reader, uint64_t *count, bp_error *error) {
    if (!text_read_all(reader->input, error))
        return false;
    text_input before = *reader->input; /* with nothing left to read, the text stays where it is */
    size_t at = reader->at;
    csv_state state;
    bool ok = csv_next(reader, true, &state, error);
    for (*count = 0; ok && state == ROW_READY; ++*count)
        ok = csv_next(reader, true, &state, error);
    *reader->input = before;
    reader->at = at;
    return ok;
}

/* As in 1,234 or 1.234, which is a thousand in some places and a fraction in others. */
static bool may_group_thousands(const char *text, char separator) {
    const char *mark = strchr(text, separator);
    text += *text == '-' || *text == '+';
    return mark && *text != '0' && mark > text && mark - text <= 3 && strlen(mark) == 4 &&
           strspn(mark + 1, "0123456789") == 3;
}

static bool parse_cell(const char *cell, double *number) {
    char text[64];
    snprintf(text, sizeof text, "%s", strlen(cell) < sizeof text ? cell : "");
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    return parse_number(text, number);
}

static bool has_ambiguous_comma(const csv_reader *reader, const char *cell) {
    return reader->delimiter != ';' && may_group_thousands(cell, ',');
}

void csv_note_number(csv_reader *reader, size_t column) {
    const char *cell = csv_cell(&reader->row, column);
    double number;
    reader->has_decimal_commas |=
        strchr(cell, ',') && !has_ambiguous_comma(reader, cell) && parse_cell(cell, &number);
}

static bool read_number_cell(const csv_reader *reader, const char *cell, double *number,
                             bp_error *error) {
    if (!parse_cell(cell, number))
        return FAIL(error, "must be a number%s, not %s",
                    strchr(cell, ',') ? " with no separator of thousands" : "", quote(cell).text);
    if (reader->has_decimal_commas && may_group_thousands(cell, '.'))
        return FAIL(error,
                    "the point in %s could mark thousands or decimals, as other numbers have "
                    "a decimal comma; save the numbers without separators of thousands",
                    cell);
    if (has_ambiguous_comma(reader, cell))
        return FAIL(error,
                    "the comma in %s could mark thousands or decimals; write a point, or "
                    "separate the columns with semicolons",
                    cell);
    return true;
}

bool csv_number(const csv_reader *reader, size_t column, double *number, bp_error *error) {
    return read_number_cell(reader, csv_cell(&reader->row, column), number, error) ||
           (reader->header.starts.count > 0
                ? FAIL_WITHIN(error, "%s: ", csv_cell(&reader->header, column))
                : FAIL_WITHIN(error, "column %zu: ", column + 1));
}

void csv_free(csv_reader *reader) {
    free(reader->header.text.items);
    free(reader->header.starts.items);
    free(reader->row.text.items);
    free(reader->row.starts.items);
}
