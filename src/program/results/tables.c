/* The JSON of a matrix, a field or a corridor. Under "points": "objects" it is made for Unity,
 * which reads neither lists in lists nor null. */
#include "results/places.h"
#include "results/result_keys.h"
#include "json/writer.h"

bool next_row(row_reader *rows, buffer *out) {
    const bp_table *table = &rows->result->table;
    if (rows->costs)
        rows->y++;
    else
        rows->costs = allocate_zeroed(table->width, sizeof *rows->costs);
    out->failed |= !rows->costs;
    if (!rows->costs || rows->y >= table->height)
        return false;
    bp_result_row(rows->result, rows->y, rows->costs);
    return true;
}

bp_cost time_in_row(const row_reader *rows, size_t x) {
    const bp_table *table = &rows->result->table;
    if (table->times)
        return table->times[rows->y * table->width + x];
    return bp_grid_describe(rows->result->grid)->costs_are_times ? rows->costs[x] : BP_NO_COST;
}

void put_row_names(buffer *out, const answer *done) {
    put_place_names(out, done, OF_FROM, done->result->table.height);
}

void put_column_names(buffer *out, const answer *done) {
    put_place_names(out, done, key_of_columns(done), done->result->table.width);
}

void put_window(buffer *out, const answer *done) {
    const bp_table *table = &done->result->table;
    put_format(out, "[%d,%d,%zu,%zu]", table->x, table->y, table->width, table->height);
}

typedef struct {
    const char *open, *between_rows, *close, *none;
} table_style;

static table_style style_of(const answer *done) {
    if (done->run->config->points == POINTS_AS_OBJECTS)
        return (table_style){"[", ",", "]", "-1"};
    return (table_style){"[[", "],[", "]]", "null"};
}

void put_table_costs(buffer *out, const answer *done) {
    table_style style = style_of(done);
    row_reader rows = {done->result};
    while (next_row(&rows, out)) {
        put_text(out, rows.y == 0 ? style.open : style.between_rows);
        put_costs(out, rows.costs, done->result->table.width, style.none);
    }
    put_text(out, style.close);
    free(rows.costs);
}

void put_table_times(buffer *out, const answer *done) {
    const bp_table *table = &done->result->table;
    table_style style = style_of(done);
    for (size_t y = 0; y < table->height; y++) {
        put_text(out, y == 0 ? style.open : style.between_rows);
        put_costs(out, table->times + y * table->width, table->width, style.none);
    }
    put_text(out, style.close);
}

void put_nearest(buffer *out, const answer *done) {
    const bp_table *table = &done->result->table;
    const int32_t *index = table->nearest;
    table_style style = style_of(done);
    for (size_t y = 0; y < table->height; y++) {
        put_text(out, y == 0 ? style.open : style.between_rows);
        for (size_t x = 0; x < table->width; x++, index++) {
            if (x > 0)
                put_char(out, ',');
            if (*index == BP_UNSET)
                put_text(out, style.none);
            else
                put_count(out, (uint64_t)*index);
        }
    }
    put_text(out, style.close);
}

void put_moves(buffer *out, const answer *done) {
    const bp_table *table = &done->result->table;
    for (size_t y = 0; y < table->height; y++) {
        put_text(out, y == 0 ? "[\"" : "\",\"");
        put_bytes(out, table->moves + y * table->width, table->width);
    }
    put_text(out, "\"]");
}
