#include "compare/differences.h"

#include "base/error.h"
#include "compare/array_form.h"
#include "compare/old_paths.h"
#include "coordinates/segment.h"
#include "results/results.h"
#include "json/value.h"

#include <math.h>

enum { LONGEST_VALUE = 100 }; /* that is quoted whole */

typedef struct {
    buffer *out;
    const bp_map *map;
    span objects[2]; /* before and after, as are all pairs here */
    span names;
} comparison;

static bool same_value(buffer *out, span a, span b) {
    if (span_equals(a, b) || a.length == 0 || b.length == 0)
        return span_equals(a, b);
    buffer forms[2] = {0};
    put_canonical_json(&forms[0], a);
    put_canonical_json(&forms[1], b);
    bool same = span_equals(buffer_span(&forms[0]), buffer_span(&forms[1]));
    out->failed |= forms[0].failed || forms[1].failed;
    free(forms[0].items);
    free(forms[1].items);
    return same;
}

static span unquoted(span value) {
    return json_is_string(value) ? (span){value.text + 1, value.length - 2} : value;
}

void begin_change(buffer *out, span subject) {
    put_text(out, out->count > 0 ? "; " : "");
    put_span(out, subject);
}

static void put_value(buffer *out, const char *prefix, span value) {
    put_text(out, prefix);
    char *tail = buffer_reserve(out, value.length);
    size_t length = tail && value.length > 0 ? json_compact(tail, value) : 0;
    out->count += whole_characters(tail, length, LONGEST_VALUE);
    put_text(out, value.length == 0 ? "none" : length > LONGEST_VALUE ? "..." : "");
}

void put_from_to(buffer *out, const span values[2]) {
    double old = json_number(values[0]), gain = json_number(values[1]) - old;
    put_value(out, " from ", values[0]);
    put_value(out, " to ", values[1]);
    if (isnan(gain))
        return;
    if (fabs(gain) < 1)
        put_format(out, " (%+.4g", gain);
    else
        put_format(out, " (%+.12g", (double)llround(CLAMP(gain, -1e15, 1e15) * 1000) / 1000);
    if (old > 0)
        put_format(out, ", %+.3g%%", 100 * gain / old);
    put_char(out, ')');
}

/* ---- Paths ---- */

typedef struct {
    json_cursor points, links;
    double link_at; /* the index of the point that the next link leaves from, or NAN */
    size_t index;   /* of `next` */
    span next;      /* empty after the last */
    int x, y;       /* its cell */
    bool is_cell;   /* whether it is the point of that cell, and not the job's own or a curve's */
    int64_t dx, dy; /* the step that led there, */
    bool by_link;   /* which may be a link */
} path_reader;

static path_reader open_path(span result) {
    path_reader path = {.points = json_enter(json_find(result, "path")),
                        .links = json_enter(json_find(result, "links")),
                        .index = SIZE_MAX};
    path.link_at = next_link_at(&path.links);
    return path;
}

static void step_along(path_reader *path, const bp_map *map) {
    span x = {0}, y = {0};
    int last_x = path->x, last_y = path->y;
    path->next = (span){0};
    path->by_link = path->index != SIZE_MAX && path->link_at == (double)path->index;
    if (path->by_link)
        path->link_at = next_link_at(&path->links);
    path->index += json_next_item(&path->points, &path->next);
    json_cursor point = json_enter(path->next);
    path->is_cell = false;
    if (json_next_member(&point, &x, &y) && isfinite(json_number(x) + json_number(y))) {
        bp_point at = {json_number(x), json_number(y)};
        if (bp_map_locate(map, at, &path->x, &path->y))
            path->is_cell = same_point(at, bp_map_cell_point(map, path->x, path->y));
    }
    path->dx = (int64_t)path->x - last_x;
    path->dy = (int64_t)path->y - last_y;
}

/* Moves to the next point that is not just a cell on a straight run. Turns are judged by cells, as
 * the job's own ends and the points of cells cut by the map's edge are off the line. */
static void next_corner(path_reader *path, const bp_map *map) {
    bool first = !path->next.text;
    step_along(path, map);
    for (path_reader ahead = *path; !first; *path = ahead) {
        step_along(&ahead, map);
        if (!ahead.next.text || !path->is_cell || path->by_link || ahead.by_link ||
            path->dx * ahead.dy != path->dy * ahead.dx ||
            path->dx * ahead.dx + path->dy * ahead.dy <= 0)
            break;
    }
}

static void compare_paths(const comparison *pair) {
    path_reader old = open_path(pair->objects[0]), new = open_path(pair->objects[1]);
    do {
        next_corner(&old, pair->map);
        next_corner(&new, pair->map);
    } while (old.next.text && same_value(pair->out, old.next, new.next));
    if (!old.next.text && !new.next.text)
        return;
    begin_change(pair->out, span_of("same cost by other cells: "));
    put_format(pair->out, "point %zu", new.index);
    put_value(pair->out, " was ", old.next);
    put_value(pair->out, " and is ", new.next);
}

/* ---- Tables: lists of rows, each a list of numbers or a string of moves ---- */

typedef struct {
    size_t count;
    double largest;
    long row, column;
    span entries[2];
} table_change;

/* Takes the next entry off a row; an empty span stands for no cost and no move. */
static bool next_entry(span *letters, json_cursor *numbers, span *entry) {
    bool found = letters->length > 0;
    *entry = (span){letters->text, found};
    if (found)
        *letters = (span){letters->text + 1, letters->length - 1};
    found = found || json_next_item(numbers, entry);
    if (json_is_null(*entry) || span_equals(*entry, span_of(".")))
        *entry = (span){0};
    return found;
}

double entry_gap(const span entries[2]) {
    if (span_equals(entries[0], entries[1]))
        return 0;
    double gap = fabs(json_number(entries[1]) - json_number(entries[0]));
    return isnan(gap) ? INFINITY : gap;
}

static void compare_rows(table_change *change, const span rows[2], long y, const long left[2]) {
    span letters[2], entries[2];
    json_cursor numbers[] = {json_enter(rows[0]), json_enter(rows[1])};
    for (int i = 0; i < 2; i++)
        letters[i] = json_is_string(rows[i]) ? unquoted(rows[i]) : (span){0};
    for (long x = MIN(left[0], left[1]), more = true; more; x++) {
        more = false;
        for (int i = 0; i < 2; i++) {
            entries[i] = (span){0};
            more |= x < left[i] || next_entry(&letters[i], &numbers[i], &entries[i]);
        }
        double gap = entry_gap(entries);
        change->count += gap > 0;
        if (gap > change->largest)
            *change = (table_change){change->count, gap, y, x, {entries[0], entries[1]}};
    }
}

/* Fields are lined up by their windows, so rows and columns are those of the grid. */
static table_change measure_table_change(const comparison *pair, const span values[2]) {
    table_change change = {0};
    json_cursor cursors[] = {json_enter(values[0]), json_enter(values[1])};
    long left[2], top[2];
    for (int i = 0; i < 2; i++) {
        span x = {0}, y = {0};
        json_cursor window = json_enter(json_find(pair->objects[i], "window"));
        json_next_member(&window, &x, &y);
        left[i] = (long)fmin(fmax(json_number(x), 0), BP_MAX_SIDE);
        top[i] = (long)fmin(fmax(json_number(y), 0), BP_MAX_SIDE);
    }
    for (long y = MIN(top[0], top[1]), more = true; more; y++) {
        span rows[2] = {0};
        more = false;
        for (int i = 0; i < 2; i++)
            more |= y < top[i] || json_next_item(&cursors[i], &rows[i]);
        compare_rows(&change, rows, y, left);
    }
    return change;
}

static bool is_table(span value) {
    span row = {0};
    json_cursor rows = json_enter(value);
    return json_is_array(value) && json_next_item(&rows, &row) &&
           (json_is_array(row) || json_is_string(row));
}

/* ---- Results ---- */

static bool is_key(span key, const char *name) {
    return span_equals(key, span_of(name));
}

/* Each name comes after a zero byte. It is empty past the last. */
static span name_at(span names, size_t index) {
    const char *at = names.length > 0 ? names.text : "", *end = at + names.length;
    for (size_t i = 0; at < end; i++) {
        const char *next = memchr(at + 1, '\0', (size_t)(end - at - 1));
        next = next ? next : end;
        if (i == index)
            return (span){at + 1, (size_t)(next - at - 1)};
        at = next;
    }
    return (span){0};
}

static void put_entry_place(const comparison *pair, span table, const table_change *change) {
    size_t rows = json_count_items(table);
    span column =
        (size_t)change->row < rows ? name_at(pair->names, rows + change->column) : (span){0};
    put_format(pair->out, "in row %ld, column %ld,", change->row, change->column);
    span row = name_at(pair->names, change->row);
    if (column.length == 0 || (!span_after(row, " ").text && !span_after(column, " ").text))
        return; /* they have no more than their indexes */
    put_text(pair->out, " between ");
    put_span(pair->out, row);
    put_text(pair->out, " and ");
    put_span(pair->out, column);
    put_char(pair->out, ',');
}

/* Where both results have a path, that says where their links are taken, whatever its form. */
static bool have_same_links(const comparison *pair, const span values[2]) {
    json_cursor lists[] = {json_enter(values[0]), json_enter(values[1])};
    span links[2];
    if (!json_find(pair->objects[0], "path").text || !json_find(pair->objects[1], "path").text ||
        json_count_items(values[0]) != json_count_items(values[1]))
        return false;
    while (json_next_item(&lists[0], &links[0]) && json_next_item(&lists[1], &links[1]))
        if (!json_is_object(links[0]) ||
            !same_value(pair->out, json_find(links[0], "id"), json_find(links[1], "id")) ||
            !same_value(pair->out, json_find(links[0], "cost"), json_find(links[1], "cost")))
            return false;
    return true;
}

static void compare_tables(const comparison *pair, span key, const span values[2]) {
    buffer *out = pair->out;
    table_change table = measure_table_change(pair, values);
    if (table.count == 0)
        return;
    begin_change(out, key);
    put_format(out, " changed in %zu entr%s, most ", table.count, table.count == 1 ? "y" : "ies");
    put_entry_place(pair, values[1], &table);
    put_from_to(out, table.entries);
}

static void compare_member(const comparison *pair, span key, const span values[2]) {
    buffer *out = pair->out;
    size_t said = out->count;
    bool is_matrix = !json_find(pair->objects[0], "window").text;
    if (is_matrix && is_key(key, "costs") && describe_matrix_change(out, "costs", pair->objects))
        return;
    if (is_key(key, "times") && (said > 0 || describe_matrix_change(out, "times", pair->objects)))
        return;
    if (is_key(key, "id") || is_key(key, "error") || span_equals(values[0], values[1]))
        return;
    if (is_key(key, "from") || is_key(key, "to") ||
        (is_key(key, "links") && have_same_links(pair, values)))
        return;
    if (is_key(key, "path") && json_is_array(values[0]) && json_is_array(values[1])) {
        compare_paths(pair);
        return;
    }
    if (is_key(key, "failed")) {
        size_t before = json_count_items(values[0]), after = json_count_items(values[1]);
        if (before != after) {
            begin_change(out, span_of("failed expectations"));
            put_format(out, " changed from %zu to %zu", before, after);
        }
        return;
    }
    if (!is_key(key, "meta") && is_table(values[0]) && is_table(values[1]))
        compare_tables(pair, key, values);
    if (out->count == said && !same_value(out, values[0], values[1])) {
        begin_change(out, key);
        put_text(out, " changed");
        put_from_to(out, values);
    }
}

/* A change of cost or else of path explains the route's other keys, which then go unsaid. */
static bool is_explained(span key, bool route_changed) {
    static const char *const KEYS[] = {"cost",      "path",         "length",  "steps",    "layers",
                                       "clearance", "ascent",       "descent", "links",    "legs",
                                       "breakdown", "costs_so_far", "heights", "headings", "time"};
    for (size_t i = 0; i < (route_changed ? COUNT_OF(KEYS) : 2); i++)
        if (is_key(key, KEYS[i]))
            return true;
    return false;
}

static void compare_key(const comparison *pair, const char *key) {
    span values[] = {json_find(pair->objects[0], key), json_find(pair->objects[1], key)};
    compare_member(pair, span_of(key), values);
}

static void compare_objects(const comparison *pair) {
    compare_key(pair, "cost");
    if (pair->out->count == 0)
        compare_key(pair, "path");
    if (pair->out->count == 0 && json_is_array(json_find(pair->objects[0], "path")) &&
        json_is_array(json_find(pair->objects[1], "path")) &&
        json_find(pair->objects[1], "links").text)
        compare_paths(pair); /* the same points may take their links elsewhere */
    bool route_changed = pair->out->count > 0;
    span key, values[2];
    for (int side = 1; side >= 0; side--) /* the keys that it has, then those that it has lost */
        for (json_cursor members = json_enter(pair->objects[side]);
             json_next_member(&members, &key, &values[side]);) {
            key = unquoted(key);
            values[!side] = json_find_span(pair->objects[!side], key);
            if ((side == 1 || values[1].length == 0) && !is_explained(key, route_changed))
                compare_member(pair, key, values);
        }
}

static void put_outcome(buffer *out, const char *prefix, span result) {
    put_text(out, prefix);
    put_span(out, unquoted(json_find(result, "status")));
    if (json_find(result, "cost").text)
        put_value(out, " at cost ", json_find(result, "cost"));
}

void describe_result_change(buffer *out, const bp_map *map, span before, span after) {
    span names = {after.length > 0 ? memchr(after.text, '\0', after.length) : NULL};
    names.length = names.text ? (size_t)(after.text + after.length - names.text) : 0;
    after.length -= names.length;
    if (span_equals(before, after))
        return;
    if (before.length == 0) {
        put_outcome(out, "added: ", after);
    } else if (after.length == 0) {
        put_outcome(out, "gone: it was ", before);
    } else if (!span_equals(json_find(before, "status"), json_find(after, "status"))) {
        put_outcome(out, "status changed from ", before);
        put_outcome(out, " to ", after);
    } else {
        span widths[] = {json_find(before, "width"), json_find(after, "width")};
        buffer forms[2] = {0};
        put_in_array_form(&forms[0], before);
        put_in_array_form(&forms[1], after);
        out->failed |= forms[0].failed || forms[1].failed;
        if (!out->failed)
            compare_objects(
                &(comparison){out, map, {buffer_span(&forms[0]), buffer_span(&forms[1])}, names});
        if (out->count == 0 && widths[0].text && widths[1].text)
            compare_member(&(comparison){out, map}, span_of("width"), widths);
        free(forms[0].items);
        free(forms[1].items);
    }
}

void describe_grid_change(buffer *out, const bp_map *map, span before, const bp_grid_info *grid) {
    buffer after = {0};
    put_grid_json(&after, grid);
    out->failed |= after.failed;
    if (!out->failed)
        compare_objects(&(comparison){out, map, {before, buffer_span(&after)}});
    free(after.items);
}
