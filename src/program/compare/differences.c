#include "compare/differences.h"

#include "base/error.h"

#include <math.h>

enum { LONGEST_VALUE = 100 }; /* A longer value is cut short in messages. */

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

static bool same_written_point(buffer *out, written_point a, written_point b) {
    return same_value(out, a.x, b.x) && same_value(out, a.y, b.y);
}

static void put_point(buffer *out, const char *prefix, written_point point) {
    put_text(out, prefix);
    put_value(out, point.x.text ? "[" : "", point.x);
    if (point.x.text) {
        put_value(out, ",", point.y);
        put_char(out, ']');
    }
}

static written_point point_at(const record *result, size_t index) {
    return index < result->written.count ? result->written.items[index] : (written_point){0};
}

/* Turns are judged by cells, since the job's own ends and the points of cells that the map's edge
 * cuts are off the line. */
static bool is_on_straight_run(const record *result, size_t index) {
    if (index == 0 || index + 1 >= result->path.points.count)
        return false;
    const written_point *at = &result->written.items[index];
    int64_t in[] = {at[0].column - at[-1].column, at[0].row - at[-1].row};
    int64_t on[] = {at[1].column - at[0].column, at[1].row - at[0].row};
    return at[0].is_cell && !at[0].by_link && !at[1].by_link && in[0] * on[1] == in[1] * on[0] &&
           in[0] * on[0] + in[1] * on[1] > 0;
}

/* Only their corners count, so a path of cells is the same as the path of its turns. */
static void compare_paths(comparison *pair) {
    record *results = pair->results;
    if (!record_read_path(&results[0], pair->run) || !record_read_path(&results[1], pair->run)) {
        pair->out->failed = true;
        return;
    }
    for (size_t at[2] = {0}; at[0] < results[0].written.count || at[1] < results[1].written.count;
         at[0]++, at[1]++) {
        for (int i = 0; i < 2; i++)
            while (is_on_straight_run(&results[i], at[i]))
                at[i]++;
        written_point old = point_at(&results[0], at[0]), new = point_at(&results[1], at[1]);
        if (same_written_point(pair->out, old, new))
            continue;
        begin_change(pair->out, span_of("same cost by other cells: "));
        put_format(pair->out, "point %zu", MIN(at[1], MAX(results[1].written.count, 1) - 1));
        put_point(pair->out, " was ", old);
        put_point(pair->out, " and is ", new);
        return;
    }
}

/* Where both results have a path, the path says where their links are taken. */
static bool have_same_links(const comparison *pair, const span values[2]) {
    json_cursor lists[] = {json_enter(values[0]), json_enter(values[1])};
    span links[2];
    if (!record_get(&pair->results[0], "path").text ||
        !record_get(&pair->results[1], "path").text ||
        json_count_items(values[0]) != json_count_items(values[1]))
        return false;
    while (json_next_item(&lists[0], &links[0]) && json_next_item(&lists[1], &links[1]))
        if (!json_is_object(links[0]) ||
            !same_value(pair->out, json_find(links[0], "id"), json_find(links[1], "id")) ||
            !same_value(pair->out, json_find(links[0], "cost"), json_find(links[1], "cost")))
            return false;
    return true;
}

/* ---- Results ---- */

/* The keys are separated by spaces. */
static bool is_among(span key, const char *keys) {
    for (const char *at = keys; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (span_equals(key, (span){at, length}))
            return true;
        at += length;
    }
    return false;
}

static void compare_member(comparison *pair, span key) {
    buffer *out = pair->out;
    span values[] = {record_find(&pair->results[0], key), record_find(&pair->results[1], key)};
    if (is_among(key, "times") && out->count > 0)
        return;
    if (is_among(key, "costs times moves nearest") && describe_table_change(pair, key))
        return;
    if (is_among(key, "links") && have_same_links(pair, values))
        return;
    if (is_among(key, "failed")) {
        size_t before = json_count_items(values[0]), after = json_count_items(values[1]);
        if (before != after) {
            begin_change(out, span_of("failed expectations"));
            put_format(out, " changed from %zu to %zu", before, after);
        }
    } else if (is_among(key, "start goal at")) {
        written_point old = read_written_point(values[0]), new = read_written_point(values[1]);
        if (!same_written_point(out, old, new)) {
            begin_change(out, key);
            put_point(out, " changed from ", old);
            put_point(out, " to ", new);
        }
    } else if (!same_value(out, values[0], values[1])) {
        begin_change(out, key);
        put_text(out, " changed");
        put_from_to(out, values);
    }
}

static void compare_records(comparison *pair) {
    const record *results = pair->results;
    bool is_grid = !record_get(&results[1], "status").text;
    compare_member(pair, span_of("cost"));
    bool have_paths = json_is_array(record_get(&results[0], "path")) &&
                      json_is_array(record_get(&results[1], "path"));
    if (pair->out->count == 0 && have_paths)
        compare_paths(pair);
    else if (pair->out->count == 0)
        compare_member(pair, span_of("path"));

    /* A change of cost or of path explains the route's other measures, which then go unsaid. */
    bool route_changed = pair->out->count > 0;
    const char *measures = "length steps layers clearance ascent descent links legs breakdown "
                           "costs_so_far heights headings time turn_radius";
    for (int side = 1; side >= 0; side--) /* First the keys that it has, then those it has lost. */
        for (size_t i = 0; i < results[side].members.count; i++) {
            span key = results[side].members.items[i].key;
            if ((side == 0 && record_find(&results[1], key).text) ||
                is_among(key, is_grid ? "" : "id error cost path from to width") ||
                (route_changed && is_among(key, measures)))
                continue;
            compare_member(pair, key);
        }
}

static void put_outcome(buffer *out, const char *prefix, const record *result) {
    put_text(out, prefix);
    put_span(out, unquoted(record_get(result, "status")));
    if (record_get(result, "cost").text)
        put_value(out, " at cost ", record_get(result, "cost"));
}

void describe_result_change(buffer *out, const run_facts *run, span before, span after) {
    comparison pair = {out, run};
    record *old = &pair.results[0], *new = &pair.results[1];
    pair.names.text = after.length > 0 ? memchr(after.text, '\0', after.length) : NULL;
    pair.names.length = pair.names.text ? (size_t)(after.text + after.length - pair.names.text) : 0;
    after.length -= pair.names.length;
    if (span_equals(before, after))
        return;
    if (!record_read(old, before) || !record_read(new, after)) {
        out->failed = true;
    } else if (before.length == 0) {
        put_outcome(out, "added: ", new);
    } else if (after.length == 0) {
        put_outcome(out, "gone: it was ", old);
    } else if (!span_equals(record_get(old, "status"), record_get(new, "status"))) {
        put_outcome(out, "status changed from ", old);
        put_outcome(out, " to ", new);
    } else {
        compare_records(&pair);
    }
    record_free(old);
    record_free(new);
}
