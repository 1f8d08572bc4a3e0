#include "compare/differences.h"

#include "base/color.h"
#include "results/results.h"
#include "json/value.h"

#include <math.h>

enum { LONGEST_VALUE = 100 }; /* that is quoted whole */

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

static void put_value(buffer *out, const char *lead, span value) {
    put_text(out, lead);
    char *room = buffer_room(out, value.length);
    size_t length = room && value.length > 0 ? json_compact(room, value) : 0;
    out->count += MIN(length, LONGEST_VALUE);
    put_text(out, value.length == 0 ? "none" : length > LONGEST_VALUE ? "..." : "");
}

static span status_of(span result) {
    span status = json_member(result, "status");
    return json_is_string(status) ? (span){status.text + 1, status.length - 2} : status;
}

static void put_outcome(buffer *out, const char *lead, span result) {
    put_text(out, lead);
    put_span(out, status_of(result));
    if (json_member(result, "cost").text)
        put_value(out, " at cost ", json_member(result, "cost"));
}

static double number_of(span value) {
    char text[64] = "";
    if (json_is_number(value))
        memcpy(text, value.text, MIN(value.length, sizeof text - 1));
    return strtod(text, NULL);
}

static void put_change(buffer *out, span key, span before, span after) {
    put_span(out, key);
    put_value(out, " changed from ", before);
    put_value(out, " to ", after);
    if (!json_is_number(before) || !json_is_number(after))
        return;
    double old = number_of(before), gain = number_of(after) - old;
    put_format(out, " (%+.12g", (double)llround(CLAMP(gain, -1e15, 1e15) * 1000) / 1000);
    if (old > 0)
        put_format(out, ", %+.3g%%", 100 * gain / old);
    put_char(out, ')');
}

/* Narrows two arrays to their first items that differ, and returns the index of those. */
static size_t find_first_change(buffer *out, span *before, span *after) {
    json_cursor cursors[] = {json_enter(*before), json_enter(*after)};
    for (size_t index = 0;; index++) {
        *before = *after = (span){0};
        json_next_item(&cursors[0], before);
        json_next_item(&cursors[1], after);
        if (before->length == 0 || !same_value(out, *before, *after))
            return index;
    }
}

static void put_path_change(buffer *out, span before, span after) {
    size_t index = find_first_change(out, &before, &after);
    put_format(out, "same cost by other cells: point %zu", index);
    put_value(out, " was ", before);
    put_value(out, " and is ", after);
}

static void put_table_change(buffer *out, span key, span before, span after) {
    put_span(out, key);
    put_format(out, " changed, first in row %zu", find_first_change(out, &before, &after));
    if (!json_is_array(before) || !json_is_array(after))
        return;
    put_format(out, ", column %zu,", find_first_change(out, &before, &after));
    put_value(out, " from ", before);
    put_value(out, " to ", after);
}

/* Returns whether the key's value changed. */
static bool put_member_change(buffer *out, const char *key, span before, span after) {
    span old = json_member(before, key), new = json_member(after, key);
    bool arrays = json_is_array(old) && json_is_array(new);
    if (same_value(out, old, new))
        return false;
    put_text(out, out->count > 0 ? "; " : "");
    if (arrays && strcmp(key, "path") == 0)
        put_path_change(out, old, new);
    else if (arrays && (strcmp(key, "costs") == 0 || strcmp(key, "moves") == 0))
        put_table_change(out, span_of(key), old, new);
    else
        put_change(out, span_of(key), old, new);
    return true;
}

static size_t count_failures(span result) {
    span failed = json_member(result, "failed"), item;
    size_t count = 0;
    for (json_cursor items = json_is_array(failed) ? json_enter(failed) : (json_cursor){0};
         json_next_item(&items, &item);)
        count++;
    return count;
}

/* A change early in this list explains those after it. Messages are not compared. */
static void put_content_change(buffer *out, span before, span after) {
    static const char *const KEYS[] = {"cost",      "goal_index", "start", "goal",
                                       "path",      "length",     "steps", "layers",
                                       "clearance", "window",     "costs", "moves"};
    for (size_t i = 0; i < COUNT_OF(KEYS) && !put_member_change(out, KEYS[i], before, after);)
        i++;
    put_member_change(out, "meta", before, after);
    if (count_failures(before) != count_failures(after))
        put_format(out, "%sfailed expectations changed from %zu to %zu", out->count > 0 ? "; " : "",
                   count_failures(before), count_failures(after));
}

void describe_result_change(buffer *out, span before, span after) {
    if (span_equals(before, after))
        return;
    if (before.length == 0) {
        put_outcome(out, "added: ", after);
    } else if (after.length == 0) {
        put_outcome(out, "gone: it was ", before);
    } else if (!span_equals(status_of(before), status_of(after))) {
        put_outcome(out, "status changed from ", before);
        put_outcome(out, " to ", after);
    } else {
        put_content_change(out, before, after);
    }
}

void describe_grid_change(buffer *out, span before, const bp_grid_info *grid) {
    static const char *const KEYS[] = {"width", "height", "penalty_min", "penalty_max"};
    buffer after = {0}, changes = {0};
    put_grid_json(&after, grid);
    for (size_t i = 0; !after.failed && i < COUNT_OF(KEYS); i++)
        put_member_change(&changes, KEYS[i], before, buffer_span(&after));
    put_text(out, changes.count > 0 ? "grid: " : "");
    put_span(out, buffer_span(&changes));
    out->failed |= after.failed || changes.failed;
    free(after.items);
    free(changes.items);
}

static bool holds_penalties(const bp_image *image) {
    return image->format == BP_PIXELS_GRAY16;
}

static uint32_t value_at(const bp_image *image, int x, int y) {
    return holds_penalties(image) ? (uint32_t)bp_image_value(image, x, y)
                                  : bp_image_color(image, x, y);
}

static void put_pixel(buffer *out, const char *lead, const bp_image *image, int x, int y) {
    uint32_t value = value_at(image, x, y);
    put_text(out, lead);
    if (!holds_penalties(image))
        put_text(out, name_color(value).text);
    else if (value == UINT16_MAX)
        put_text(out, "blocked");
    else
        put_format(out, "%u", value);
}

static void put_pixel_changes(buffer *out, const bp_image *before, const bp_image *after,
                              const char *subject) {
    size_t count = 0;
    int first_x = 0, left = after->width, right = 0, top = 0, bottom = 0;
    for (int y = 0; y < after->height; y++)
        for (int x = 0; x < after->width; x++) {
            if (value_at(before, x, y) == value_at(after, x, y))
                continue;
            if (count++ == 0) {
                first_x = x;
                top = y;
            }
            left = MIN(left, x);
            right = MAX(right, x);
            bottom = y;
        }
    if (count == 0)
        return;
    put_format(out, "%s changed in %zu cell%s between %d,%d and %d,%d; first at %d,%d", subject,
               count, plural(count), left, top, right, bottom, first_x, top);
    put_pixel(out, ", from ", before, first_x, top);
    put_pixel(out, " to ", after, first_x, top);
}

void describe_picture_change(buffer *out, const bp_image *before, const bp_grid *grid) {
    const char *subject = holds_penalties(before) ? "the penalties" : "the heatmap";
    bp_image after;
    bp_error error;
    if (!(holds_penalties(before) ? bp_render_penalties : bp_render_heatmap)(grid, &after, &error))
        out->failed = true;
    else if (before->width != after.width || before->height != after.height)
        put_format(out, "%s changed size from %d x %d to %d x %d", subject, before->width,
                   before->height, after.width, after.height);
    else
        put_pixel_changes(out, before, &after, subject);
    bp_image_free(&after);
}
