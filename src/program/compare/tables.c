/* What has changed in a table: the costs of a matrix, or the costs or moves of a field. The rows
 * and the columns are first paired: by their names, by their place on the grid, or in order. */
#include "compare/differences.h"

#include <math.h>

typedef LIST(span) span_list;

/* A row or a column, and its index in each table. It may lie outside either table. */
typedef struct {
    long indexes[2];
    long number; /* What a message calls it, */
    span name;   /* unless it has this name. */
} paired_line;

typedef LIST(paired_line) table_side;

typedef struct {
    span_list entries; /* Row after row. A missing cost or move is an empty span. */
    long width, height;
} written_table;

/* ---- Reading ---- */

static bool add_entry(written_table *table, span entry, bool is_flat) {
    bool is_missing = json_is_null(entry) || span_equals(entry, span_of(".")) ||
                      (is_flat && json_number(entry) == -1);
    return LIST_PUSH(table->entries, is_missing ? (span){0} : entry);
}

/* A row is a list of numbers, or a string with a letter for each move. */
static bool add_row(written_table *table, span row) {
    bool ok = true;
    span entry;
    if (json_is_string(row))
        for (size_t i = 1; i + 1 < row.length; i++)
            ok &= add_entry(table, (span){row.text + i, 1}, false);
    for (json_cursor entries = json_enter(row); json_next_item(&entries, &entry);)
        ok &= add_entry(table, entry, false);
    return ok;
}

/* Where points are objects, a table of numbers is one flat list beside a "width". The table's
 * height stays 0 if the value is no table. */
static bool read_table(written_table *table, const record *result, span key) {
    double flat_width = json_number(record_get(result, "width"));
    span value = record_find(result, key), item;
    bool ok = true;
    for (json_cursor items = json_enter(value); json_next_item(&items, &item);) {
        bool is_row = json_is_array(item) || json_is_string(item);
        if (!json_is_array(value) || (!is_row && !(flat_width >= 1 && flat_width <= INT32_MAX)))
            return ok;
        ok &= is_row ? add_row(table, item) : add_entry(table, item, true);
        if (table->width == 0)
            table->width = is_row ? (long)table->entries.count : (long)flat_width;
    }
    if (table->width > 0)
        table->height = ((long)table->entries.count + table->width - 1) / table->width;
    return ok;
}

static span entry_at(const written_table *table, long row, long column) {
    size_t index = (size_t)(row * table->width + column);
    bool is_inside =
        row >= 0 && column >= 0 && column < table->width && index < table->entries.count;
    return is_inside ? table->entries.items[index] : (span){0};
}

/* ---- Pairing rows or columns ---- */

/* Fields are lined up by their windows, so their rows and columns are those of the grid. */
static bool pair_by_position(const comparison *pair, bool is_column, const long sizes[2],
                             table_side *side) {
    long firsts[2];
    for (int i = 0; i < 2; i++) {
        written_point corner = read_written_point(record_get(&pair->results[i], "window"));
        firsts[i] = (long)fmin(fmax(json_number(is_column ? corner.x : corner.y), 0), BP_MAX_SIDE);
    }
    long end = MAX(firsts[0] + sizes[0], firsts[1] + sizes[1]);
    for (long at = MIN(firsts[0], firsts[1]); at < end; at++)
        if (!LIST_PUSH(*side, ((paired_line){{at - firsts[0], at - firsts[1]}, at})))
            return false;
    return true;
}

static int by_number(const void *left, const void *right) {
    return COMPARE(((const paired_line *)left)->number, ((const paired_line *)right)->number);
}

static int by_name(const void *left, const void *right) {
    int order = span_compare(((const paired_line *)left)->name, ((const paired_line *)right)->name);
    return order != 0 ? order : by_number(left, right);
}

static bool list_by_name(span names, table_side *lines) {
    paired_line line = {0};
    for (json_cursor items = json_enter(names); json_next_item(&items, &line.name); line.number++)
        if (!LIST_PUSH(*lines, line))
            return false;
    LIST_SORT(*lines, by_name);
    return true;
}

/* Places that have the same name are paired in their order. Tells of those that are left over. */
static bool pair_by_name(const comparison *pair, const char *key, table_side *side) {
    table_side lines[2] = {0};
    bool ok = list_by_name(record_get(&pair->results[0], key), &lines[0]) &&
              list_by_name(record_get(&pair->results[1], key), &lines[1]);
    size_t next[2] = {0}, alone[2] = {0};
    span first_alone[2] = {0};
    while (ok && (next[0] < lines[0].count || next[1] < lines[1].count)) {
        int order = next[0] == lines[0].count ? 1 : -1;
        if (next[0] < lines[0].count && next[1] < lines[1].count)
            order = span_compare(lines[0].items[next[0]].name, lines[1].items[next[1]].name);
        int taken = order >= 0;
        paired_line line = lines[taken].items[next[taken]++];
        if (order == 0) {
            line.indexes[0] = lines[0].items[next[0]++].number;
            line.indexes[1] = line.number;
            ok = LIST_PUSH(*side, line);
        } else {
            first_alone[taken] = alone[taken] == 0 ? line.name : first_alone[taken];
            alone[taken]++;
        }
    }
    LIST_SORT(*side, by_number);
    for (int i = 0; i < 2; i++) {
        free(lines[i].items);
        if (alone[i] == 0)
            continue;
        begin_change(pair->out, span_of(key));
        put_text(pair->out, i == 0 ? " has lost " : " has gained ");
        put_span(pair->out, first_alone[i]);
        if (alone[i] > 1)
            put_format(pair->out, " and %zu more", alone[i] - 1);
    }
    return ok;
}

/* ---- Comparing ---- */

/* The name is empty past the last. */
static span name_at(span names, long index) {
    const char *at = names.length > 0 ? names.text : "", *end = at + names.length;
    for (long i = 0; at < end; i++) {
        const char *next = memchr(at + 1, '\0', (size_t)(end - at - 1));
        next = next ? next : end;
        if (i == index)
            return (span){at + 1, (size_t)(next - at - 1)};
        at = next;
    }
    return (span){0};
}

static void put_entry_place(const comparison *pair, long height, paired_line row,
                            paired_line column) {
    if (!row.name.text) {
        put_format(pair->out, " in row %ld, column %ld,", row.number, column.number);
        row.name = name_at(pair->names, row.number);
        column.name = name_at(pair->names, height + column.number);
        bool says_more = span_after(row.name, " ").text || span_after(column.name, " ").text;
        if (column.name.length == 0 || !says_more)
            return;
    }
    put_format(pair->out, " between %.*s and %.*s,", (int)row.name.length, row.name.text,
               (int)column.name.length, column.name.text);
}

static double entry_gap(const span entries[2]) {
    if (span_equals(entries[0], entries[1]))
        return 0;
    double gap = fabs(json_number(entries[1]) - json_number(entries[0]));
    return isnan(gap) ? INFINITY : gap;
}

static void compare_entries(const comparison *pair, span key, const written_table tables[2],
                            table_side rows, table_side columns) {
    struct {
        double gap;
        size_t y, x;
        span entries[2];
    } most = {0};
    size_t count = 0;
    for (size_t y = 0; y < rows.count; y++)
        for (size_t x = 0; x < columns.count; x++) {
            span entries[2];
            for (int i = 0; i < 2; i++)
                entries[i] =
                    entry_at(&tables[i], rows.items[y].indexes[i], columns.items[x].indexes[i]);
            double gap = entry_gap(entries);
            count += gap > 0;
            if (gap > most.gap)
                most = (__typeof__(most)){gap, y, x, {entries[0], entries[1]}};
        }
    if (count == 0)
        return;
    begin_change(pair->out, key);
    put_format(pair->out, " changed in %zu entr%s, most", count, count == 1 ? "y" : "ies");
    put_entry_place(pair, tables[1].height, rows.items[most.y], columns.items[most.x]);
    put_from_to(pair->out, most.entries);
}

static bool compare_tables(const comparison *pair, span key, const written_table tables[2]) {
    const record *results = pair->results;
    long heights[] = {tables[0].height, tables[1].height};
    long widths[] = {tables[0].width, tables[1].width};
    bool has_names = record_get(&results[0], "from").text && record_get(&results[1], "from").text;
    bool is_resized = heights[0] != heights[1] || widths[0] != widths[1];
    if (!has_names && is_resized && !record_get(&results[0], "window").text) {
        begin_change(pair->out, span_of("its places"));
        put_format(pair->out,
                   " changed from %ld x %ld to %ld x %ld; a golden file that was written with "
                   "\"report\": \"ids\" shows which",
                   heights[0], widths[0], heights[1], widths[1]);
        return true;
    }
    table_side rows = {0}, columns = {0};
    bool ok = has_names ? pair_by_name(pair, "from", &rows) && pair_by_name(pair, "to", &columns)
                        : pair_by_position(pair, false, heights, &rows) &&
                              pair_by_position(pair, true, widths, &columns);
    if (ok)
        compare_entries(pair, key, tables, rows, columns);
    free(rows.items);
    free(columns.items);
    return ok;
}

bool describe_table_change(const comparison *pair, span key) {
    written_table tables[2] = {0};
    bool ok = read_table(&tables[0], &pair->results[0], key) &&
              read_table(&tables[1], &pair->results[1], key);
    bool are_tables = tables[0].height > 0 && tables[1].height > 0;
    pair->out->failed |= !ok || (are_tables && !compare_tables(pair, key, tables));
    free(tables[0].entries.items);
    free(tables[1].entries.items);
    return are_tables;
}
