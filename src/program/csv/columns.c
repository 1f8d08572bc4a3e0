#include "csv/columns.h"

#include "base/error.h"
#include "json/words.h"
#include "json/writer.h"

size_t find_column(const csv_row *header, const char *name) {
    for (size_t i = 0; i < header->starts.count; i++)
        if (word_matches(csv_cell(header, i), name))
            return i;
    return SIZE_MAX;
}

bool check_column_is_alone(const csv_row *header, size_t column, bp_error *error) {
    const char *name = csv_cell(header, column);
    if (!*name)
        return true;
    for (size_t i = column + 1; i < header->starts.count; i++) {
        const char *other = csv_cell(header, i);
        if (strlen(name) < LONGEST_WORD ? word_matches(other, name) : strcmp(other, name) == 0)
            return FAIL(error, "two columns are named %s, which is ambiguous; rename one",
                        quote(name).text);
    }
    return true;
}

void put_cell_as_member(buffer *out, const csv_reader *reader, size_t column, bool is_first) {
    const char *name = csv_cell(&reader->header, column), *cell = csv_cell(&reader->row, column);
    if (!*name && !*cell)
        return;
    put_char(out, is_first ? '{' : ',');
    if (*name)
        put_json_string(out, name);
    else
        put_format(out, "\"column %zu\"", column + 1);
    put_char(out, ':');
    put_json_string(out, cell);
}
