#include "json/value.h"

#include <math.h>

#include "base/error.h"

#include <cjson/cJSON.h>
#include <stdio.h>

enum { LONGEST_NUMBER = 63 }; /* that cJSON reads */

/* cJSON's allocations become the program's own, which tests can make fail. */
void json_init(void) {
    cJSON_InitHooks(&(cJSON_Hooks){allocate_bytes, free});
}

static const char *past_string(const char *at) {
    for (at++; *at != '"'; at++)
        at += *at == '\\';
    return at + 1;
}

static bool ends_scalar(char letter) {
    return json_is_space(letter) || letter == ',' || letter == ']' || letter == '}';
}

static const char *past_value(const char *at, const char *end) {
    if (*at != '"' && *at != '[' && *at != '{') {
        while (at < end && !ends_scalar(*at))
            at++;
        return at;
    }
    static const int8_t NESTING[256] = {['['] = 1, ['{'] = 1, [']'] = -1, ['}'] = -1};
    int depth = 0;
    do {
        depth += NESTING[(unsigned char)*at];
        at = *at == '"' ? past_string(at) : at + 1;
    } while (depth > 0);
    return at;
}

bool json_next_item(json_cursor *cursor, span *item) {
    const char *at = cursor->at;
    while (at != cursor->end && (json_is_space(*at) || *at == ',' || *at == ':'))
        at++;
    if (at == cursor->end || *at == ']' || *at == '}') {
        *cursor = (json_cursor){0};
        return false;
    }
    cursor->at = past_value(at, cursor->end);
    *item = (span){at, (size_t)(cursor->at - at)};
    return true;
}

span json_find_span(span object, span key) {
    span name, value;
    for (json_cursor members = json_enter(object); json_next_member(&members, &name, &value);)
        if (span_equals((span){name.text + 1, name.length - 2}, key))
            return value;
    return (span){0};
}

size_t json_compact(char *out, span value) {
    size_t length = 0;
    for (const char *at = value.text, *next; at < value.text + value.length; at = next) {
        next = *at == '"' ? past_string(at) : at + 1;
        if (!json_is_space(*at)) {
            memcpy(out + length, at, (size_t)(next - at));
            length += (size_t)(next - at);
        }
    }
    return length;
}

static unsigned long escaped_unit(const char *escape) {
    return strtoul((char[]){escape[2], escape[3], escape[4], escape[5], 0}, NULL, 16);
}

/* The first escape that cJSON would misread or refuse: a zero, or half a surrogate pair. */
static const char *find_unreadable_escape(span value) {
    const char *end = value.text + value.length;
    for (const char *at = value.text; at < end; at += 2) {
        at = memchr(at, '\\', (size_t)(end - at));
        if (!at)
            break;
        unsigned long unit = at[1] == 'u' ? escaped_unit(at) : 1;
        if (unit >> 10 == 0xd800 >> 10 && at[6] == '\\' && at[7] == 'u' &&
            escaped_unit(at + 6) >> 10 == 0xdc00 >> 10)
            at += 6;
        else if (unit == 0 || unit >> 11 == 0xd800 >> 11)
            return at;
    }
    return NULL;
}

static bool has_long_number(span value) {
    size_t length = 0;
    for (const char *at = value.text; length <= LONGEST_NUMBER && at < value.text + value.length;) {
        length = ends_scalar(*at) || strchr("\"[{:", *at) ? 0 : length + 1;
        at = *at == '"' ? past_string(at) : at + 1;
    }
    return length > LONGEST_NUMBER;
}

static bool check_readable(span value, bp_error *error) {
    const char *escape = find_unreadable_escape(value);
    if (escape)
        return FAIL(error, "the escape %.6s is no character that a name can hold", escape);
    if (value.length > LONGEST_NUMBER && has_long_number(value))
        return FAIL(error, "a number is longer than %d characters; round it", LONGEST_NUMBER);
    return true;
}

cJSON *json_parse(span value, bp_error *error) {
    if (!check_readable(value, error))
        return NULL;
    cJSON *tree = cJSON_ParseWithLengthOpts(value.text, value.length, NULL, false);
    if (!tree) /* the text is exactly one valid value, which leaves one cause */
        (void)FAIL_MEMORY(error);
    return tree;
}

const char *json_decode(buffer *scratch, span string) {
    scratch->count = 0;
    put_unquoted(scratch, string);
    put_char(scratch, '\0');
    return scratch->failed ? NULL : scratch->items;
}

/* Most numbers in results are small and whole, and strtod is slow. */
double json_number(span value) {
    enum { EXACT_DIGITS = 15 };
    if (!json_is_number(value))
        return NAN;
    double whole = 0;
    size_t digits = 0;
    for (; digits < MIN(value.length, EXACT_DIGITS) && is_digit(value.text[digits]); digits++)
        whole = 10 * whole + (value.text[digits] - '0');
    if (digits == value.length)
        return whole;
    char text[LONGEST_NUMBER + 1] = {0};
    memcpy(text, value.text, MIN(value.length, LONGEST_NUMBER));
    return strtod(text, NULL);
}

bool parse_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end > text && !end[strspn(end, " \t")] && !text[strspn(text, " \t+-.0123456789eE")] &&
           isfinite(*number);
}

/* The number after `opener`, and what follows it; NULL if there is no such thing. */
static const char *read_plain_number(const char *at, char opener, double *number) {
    int whole = 0;
    if (!at || *at != opener)
        return NULL;
    at += 1 + (at[1] == ' ');
    const char *first = at;
    for (; is_digit(*at) && whole < 1000000; at++)
        whole = 10 * whole + *at - '0';
    *number = whole;
    return at > first ? at : NULL;
}

bool json_plain_pair(span value, bp_point *point) {
    bp_point found;
    const char *end =
        read_plain_number(read_plain_number(value.text, '[', &found.x), ',', &found.y);
    if (!end || *end != ']')
        return false;
    *point = found;
    return true;
}

void put_unquoted(buffer *out, span string) {
    assert(json_is_string(string));
    if (!memchr(string.text, '\\', string.length) || find_unreadable_escape(string)) {
        put_span(out, (span){string.text + 1, string.length - 2});
        return;
    }
    bp_error error;
    cJSON *parsed = json_parse(string, &error);
    if (parsed)
        put_text(out, parsed->valuestring);
    out->failed |= !parsed;
    cJSON_Delete(parsed);
}

/* Such numbers keep their digits, of which a double would lose some. */
static bool is_digits(span number) {
    return !memchr(number.text, '.', number.length) && !memchr(number.text, 'e', number.length) &&
           !memchr(number.text, 'E', number.length);
}

static int by_text(const void *left, const void *right) {
    return span_compare(*(const span *)left, *(const span *)right);
}

static void put_canonical_items(buffer *out, span container) {
    json_members members = {0};
    bool keyed = json_is_object(container);
    json_member next = {0};
    for (json_cursor cursor = json_enter(container);
         keyed ? json_next_member(&cursor, &next.key, &next.value)
               : json_next_item(&cursor, &next.value);)
        out->failed |= !LIST_PUSH(members, next);
    if (keyed && members.count > 1)
        qsort(members.items, members.count, sizeof next, by_text);
    put_char(out, container.text[0]);
    for (size_t i = 0; i < members.count; i++) {
        put_canonical_json(out, members.items[i].key);
        put_canonical_json(out, members.items[i].value);
        put_char(out, ',');
    }
    put_char(out, ']');
    free(members.items);
}

void put_canonical_json(buffer *out, span value) {
    if (json_is_object(value) || json_is_array(value)) {
        put_canonical_items(out, value);
    } else if (json_is_string(value)) {
        put_char(out, '"');
        put_unquoted(out, value);
        put_char(out, '\0');
    } else if (json_is_number(value) && value.length <= LONGEST_NUMBER && !is_digits(value)) {
        put_format(out, "%.17g", json_number(value));
    } else {
        put_span(out, value);
    }
}
