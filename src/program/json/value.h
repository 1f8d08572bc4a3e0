/* Valid JSON text, as json_check leaves it: its parts without parsing, and parsing by cJSON. */
#ifndef JSON_VALUE_H
#define JSON_VALUE_H

#include "blurpath.h"
#include "json/check.h"

/* Must be called once, before anything is parsed. */
void json_init(void);

static inline bool json_is_object(span value) {
    return value.length > 0 && value.text[0] == '{';
}

static inline bool json_is_array(span value) {
    return value.length > 0 && value.text[0] == '[';
}

static inline bool json_is_string(span value) {
    return value.length > 0 && value.text[0] == '"';
}

static inline bool json_is_number(span value) {
    return value.length > 0 && (value.text[0] == '-' || is_digit(value.text[0]));
}

static inline bool json_is_null(span value) {
    return span_equals(value, span_of("null"));
}

/* A place inside an array or object. A zeroed one has nothing left. */
typedef struct {
    const char *at, *end;
} json_cursor;

/* Any other value has nothing inside. */
static inline json_cursor json_enter(span container) {
    return json_is_object(container) || json_is_array(container)
               ? (json_cursor){container.text + 1, container.text + container.length}
               : (json_cursor){0};
}

bool json_next_item(json_cursor *cursor, span *item);

static inline size_t json_count_items(span list) {
    size_t count = 0;
    span item;
    for (json_cursor items = json_enter(list); json_next_item(&items, &item);)
        count++;
    return count;
}

/* The key comes with its quotes. */
static inline bool json_next_member(json_cursor *cursor, span *key, span *value) {
    return json_next_item(cursor, key) && json_next_item(cursor, value);
}

/* The value of a key that is written exactly so, or an empty span. */
span json_find_span(span object, span key);

static inline span json_find(span object, const char *key) {
    return json_find_span(object, span_of(key));
}

/* Copies the value without the space between its tokens, and returns the copy's length. */
size_t json_compact(char *out, span value);

/* Appends a form of the value that does not depend on spacing, on how numbers and escapes are
 * written, or on the order of keys. It is for comparing only. */
void put_canonical_json(buffer *out, span value);

/* Appends the canonical form of the string that stands for a text. */
static inline void put_canonical_text(buffer *out, span text) {
    put_char(out, '"');
    put_span(out, text);
    put_char(out, '\0');
}

/* Appends the text that a JSON string stands for. What UTF-8 text cannot hold stays an escape. */
void put_unquoted(buffer *out, span string);

/* The same, as a C string in `scratch`. Returns NULL for lack of memory. */
const char *json_decode(buffer *scratch, span string);

/* NAN for any other kind of value. */
double json_number(span value);

/* A finite decimal number with nothing but spaces around it. */
bool parse_number(const char *text, double *number);

/* Reads [x, y], if that is what the value is and both are small whole numbers without a sign. */
bool json_plain_pair(span value, bp_point *point);

/* Returns a tree for cJSON_Delete, or NULL. */
struct cJSON *json_parse(span value, bp_error *error);

#endif
