/* Geometries in Well-Known Text, such as POINT (3 4) or POLYGON ((0 0, 9 0, 4 8, 0 0)). */
#include "places/place_files.h"

#include <ctype.h>

static const char SPACES[] = " \t\r\n";

static bool fail_in_wkt(place_draft *list, const char *text) {
    return FAIL(list->in->error, "must be WKT, such as POINT (3 4), not %s", quote(text).text);
}

/* It may name a type, which sets the kind of the parts that follow. */
static bool take_word(span word, int *kind) {
    static const char *const OTHERS[] = {"z", "m", "zm", "empty", "geometrycollection"};
    if (span_after(word, "point").text)
        *kind = BP_PART_POINTS;
    else if (span_after(word, "linestring").text)
        *kind = BP_PART_LINE;
    else if (span_after(word, "polygon").text)
        *kind = BP_PART_RING;
    else {
        for (size_t i = 0; i < COUNT_OF(OTHERS); i++)
            if (word.length == strlen(OTHERS[i]) && span_after(word, OTHERS[i]).text)
                return true;
        return false;
    }
    return !span_after(word, "curve").text;
}

/* Reads a position, and passes over any height and measure. Returns what follows, or NULL. */
static const char *read_position(const char *at, bp_point *point) {
    char *after_x, *after_y;
    point->x = strtod(at, &after_x);
    point->y = strtod(after_x, &after_y);
    if (after_x == at || after_y == after_x || !isfinite(point->x + point->y))
        return NULL;
    return after_y + strspn(after_y, " \t\r\n+-.0123456789eE");
}

/* Reads the positions up to a closing bracket, and moves to that. */
static bool read_part(place_draft *list, const char *text, bp_part_kind kind, const char **at) {
    size_t count = 1;
    for (const char *letter = *at; *letter && *letter != ')'; letter++)
        count += *letter == ',';
    bp_point *points = add_part(list, kind, count);
    if (points)
        for (size_t i = 0; i < count; i++) {
            *at = read_position(*at + (i > 0), &points[i]);
            if (!*at || **at != (i + 1 < count ? ',' : ')'))
                return fail_in_wkt(list, text);
        }
    return points != NULL;
}

/* A polygon's rings after the first are holes, and only those follow a comma. */
bool read_wkt(place_draft *list, const char *text) {
    int kind = BP_UNSET, depth = 0;
    char last = '\0', before_last = '\0'; /* of the brackets and commas */
    for (const char *at = text + strspn(text, SPACES); *at; at += strspn(at, SPACES)) {
        span word = {at, 0};
        while (isalpha((unsigned char)at[word.length]))
            word.length++;
        if (word.length > 0 && take_word(word, &kind)) {
            at += word.length;
        } else if (strchr("(),", *at)) {
            depth += (*at == '(') - (*at == ')');
            before_last = last;
            last = *at++;
        } else if (last == '(' && kind != BP_UNSET) {
            bool is_hole = kind == BP_PART_RING && before_last == ',';
            if (!read_part(list, text, is_hole ? BP_PART_HOLE : (bp_part_kind)kind, &at))
                return false;
        } else {
            return fail_in_wkt(list, text);
        }
    }
    if (depth != 0 || !*text)
        return fail_in_wkt(list, text);
    return true;
}
