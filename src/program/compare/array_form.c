#include "compare/array_form.h"

#include "json/value.h"

static void put_point(buffer *out, span point) {
    span x = json_find(point, "x");
    span z = json_find(point, "z");
    span y = z.text ? z : json_find(point, "y");
    if (!json_is_object(point) || !x.text || !y.text) {
        put_span(out, point);
        return;
    }
    put_char(out, '[');
    put_span(out, x);
    put_char(out, ',');
    put_span(out, y);
    put_char(out, ']');
}

static void put_path(buffer *out, span path) {
    span point;
    put_char(out, '[');
    for (json_cursor points = json_enter(path); json_next_item(&points, &point);) {
        if (!out->failed && out->items[out->count - 1] != '[')
            put_char(out, ',');
        put_point(out, point);
    }
    put_char(out, ']');
}

static void put_rows(buffer *out, span flat, size_t width) {
    span entry;
    size_t count = 0;
    put_text(out, "[[");
    for (json_cursor entries = json_enter(flat); json_next_item(&entries, &entry); count++) {
        put_text(out, count == 0 ? "" : count % width == 0 ? "],[" : ",");
        put_span(out, json_number(entry) == -1 ? span_of("null") : entry);
    }
    put_text(out, "]]");
}

static bool is_either(span key, const char *first, const char *second) {
    return span_equals(key, span_of(first)) || span_equals(key, span_of(second));
}

static bool is_table_key(span key) {
    return is_either(key, "\"costs\"", "\"times\"") || span_equals(key, span_of("\"nearest\""));
}

void put_in_array_form(buffer *out, span result) {
    double width = json_number(json_find(result, "width"));
    bool flat = width >= 1 && width <= BP_MAX_MATRIX_ENTRIES;
    const char *prefix = "";
    span key, value;
    put_char(out, '{');
    for (json_cursor members = json_enter(result); json_next_member(&members, &key, &value);) {
        if (flat && span_equals(key, span_of("\"width\"")))
            continue;
        put_text(out, prefix);
        put_span(out, key);
        put_char(out, ':');
        prefix = ",";
        if (span_equals(key, span_of("\"path\"")) && json_is_array(value))
            put_path(out, value);
        else if (is_either(key, "\"start\"", "\"goal\""))
            put_point(out, value);
        else if (flat && is_table_key(key) && json_is_array(value))
            put_rows(out, value, (size_t)width);
        else
            put_span(out, value);
    }
    put_char(out, '}');
}
