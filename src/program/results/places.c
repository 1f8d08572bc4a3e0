#include "results/places.h"

#include "json/writer.h"

#include <stdlib.h>

static const bp_listing *listing_of(const bp_result *result, place_key key) {
    const bp_listing *listings[] = {&result->starts, &result->goals, &result->via, &result->from,
                                    &result->to};
    return listings[key];
}

bp_place answer_place(const answer *done, place_key key, size_t index) {
    return bp_listing_place(listing_of(done->result, key), index);
}

bool has_several(const answer *done, place_key key) {
    bool is_listed = key == OF_STARTS ? done->entry->lists_starts : done->entry->lists_goals;
    return is_listed || listing_of(done->result, key)->count > 1;
}

static int by_index(const void *left, const void *right) {
    return COMPARE(((const bp_misplaced *)left)->index, ((const bp_misplaced *)right)->index);
}

bool is_misplaced(const answer *done, bool is_column, size_t index) {
    const bp_result *result = done->result;
    bp_misplaced wanted = {index + (is_column && result->to.count > 0 ? result->from.count : 0)};
    return result->misplaced_count > 0 &&
           bsearch(&wanted, result->misplaced, result->misplaced_count, sizeof wanted, by_index);
}

void put_place_name(buffer *out, const answer *done, place_key key, size_t index) {
    bp_place place = answer_place(done, key, index);
    bp_point point = bp_place_point(&place);
    if (place_id(&place))
        put_json_string(out, place_id(&place));
    else
        put_format(out, "\"%.15g,%.15g\"", point.x, point.y);
}

void put_place_names(buffer *out, const answer *done, place_key key, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_char(out, i == 0 ? '[' : ',');
        put_place_name(out, done, key, i);
    }
    put_char(out, ']');
}

static void put_id(buffer *out, const bp_place *place) {
    if (place_id(place))
        put_format(out, " %s", quote(place_id(place)).text);
}

void put_matrix_place(buffer *out, const answer *done, bool is_column, size_t index) {
    bp_place place = answer_place(done, is_column ? key_of_columns(done) : OF_FROM, index);
    put_format(out, "%s[%zu]", is_column ? "to" : "from", index);
    put_id(out, &place);
    if (place.kind == BP_PLACE_LAYER)
        put_format(out, " at %.15g,%.15g", place.point.x, place.point.y);
}

void put_misplaced(buffer *out, const answer *done) {
    static const char *const KEYS[] = {"starts", "goals", "via", "from", "to"};
    const bp_result *result = done->result;
    bp_misplaced first = result->misplaced[0];
    place_key key = OF_VIA;
    if (result->status == BP_INVALID) {
        key = first.status == BP_GOAL_BLOCKED ? OF_GOALS : OF_STARTS;
    } else if (done->entry->job.kind == BP_JOB_FIELD) {
        key = result->goals.count > 0 ? OF_GOALS : OF_STARTS;
    } else if (done->entry->job.kind == BP_JOB_MATRIX) {
        key = first.index < result->from.count ? OF_FROM : OF_TO;
        first.index -= key == OF_TO ? result->from.count : 0;
    }

    bp_place place = answer_place(done, key, first.index);
    bp_point point = bp_place_point(&place);
    if (key == OF_STARTS && !has_several(done, key))
        put_text(out, "start");
    else
        put_format(out, "%s[%zu]", KEYS[key], first.index);
    put_id(out, &place);
    put_format(out, ", at %.15g,%.15g, ", point.x, point.y);
    if (first.status == BP_NO_PATH)
        put_text(out, "cannot be reached");
    else if (first.status == BP_START_OUTSIDE || first.status == BP_VIA_OUTSIDE)
        put_text(out, "is outside the map");
    else
        put_text(out, "is blocked");
}
