/* The columns of a CSV file, by their names. */
#ifndef CSV_COLUMNS_H
#define CSV_COLUMNS_H

#include "csv/csv_reader.h"

/* The first column with this name, in any spelling; or SIZE_MAX. */
size_t find_column(const csv_row *header, const char *name);

/* Fails if a later column has the name of this one, which may be SIZE_MAX. */
bool check_column_is_alone(const csv_row *header, size_t column, bp_error *error);

/* Appends a cell of the present row as a member of a JSON object, after a comma, or if it is the
 * first after a brace. It appends nothing if the column has neither a name nor a value. */
void put_cell_as_member(buffer *out, const csv_reader *reader, size_t column, bool is_first);

#endif
