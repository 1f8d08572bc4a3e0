/* How results and messages name a job's places. */
#include "results/results.h"

#include "base/error.h"

typedef struct {
    const char *name;
    const place_set *given; /* or NULL */
    bp_places resolved;
    bp_points points;
} job_key;

static job_key key_of(const answer *done, place_key key) {
    const bp_job *job = done->result->job;
    const bp_job_extension *more = job->extension;
    const job_key keys[] = {
        [KEY_START] = {"start", .resolved = more->start, .points = {&job->start, 1}},
        [KEY_STARTS] = {"starts", .resolved = more->starts, .points = done->result->starts},
        [KEY_GOAL] = {"goal", .resolved = more->goal, .points = {&job->goal, 1}},
        [KEY_GOALS] = {"goals", .resolved = more->goals, .points = job->goals},
        [KEY_VIA] = {"via", .resolved = more->via, .points = job->via},
        [KEY_FROM] = {"from", .resolved = more->from, .points = job->from},
        [KEY_TO] = {"to", .resolved = more->to, .points = job->to}};
    job_key found = keys[key];
    const job_places *places = done->entry->places;
    found.given = places ? &places->start + key : NULL;
    if (places && (key == KEY_STARTS || key == KEY_GOALS) && found.given->points.count == 0)
        found.given--; /* the job's one start or goal names several */
    return found;
}

/* Finds a place's slot among the ids, and says whether it is a cell of a layer. */
static bool is_of_layer(const job_key *key, size_t index, size_t *slot) {
    *slot = 0;
    for (size_t i = 0; i < key->resolved.count; i++) {
        size_t count = key->resolved.items[i].points.count,
               slots = key->given->places.items[i].points.count;
        if (index < count)
            return (*slot += index), slots == 0;
        index -= count;
        *slot += MAX(slots, 1);
    }
    *slot = index;
    return false;
}

const char *place_id(const answer *done, place_key key, size_t index) {
    job_key found = key_of(done, key);
    size_t slot;
    return found.given && found.given->ids && !is_of_layer(&found, index, &slot)
               ? found.given->ids[slot]
               : NULL;
}

static void put_key_and_id(buffer *out, const answer *done, place_key key, const char *name,
                           size_t index) {
    const char *id = place_id(done, key, index);
    put_format(out, key == KEY_START || key == KEY_GOAL ? "%s" : "%s[%zu]", name, index);
    put_format(out, "%s%s", id ? " " : "", id ? quote(id).text : "");
}

void put_matrix_place(buffer *out, const answer *done, int side, size_t index) {
    job_key found = key_of(done, matrix_key(done, side));
    size_t slot;
    put_key_and_id(out, done, matrix_key(done, side), side ? "to" : "from", index);
    if (found.given && is_of_layer(&found, index, &slot))
        put_format(out, " at %.15g,%.15g", found.points.items[index].x,
                   found.points.items[index].y);
}

void put_place_and_point(buffer *out, const answer *done, place_key key, size_t index) {
    job_key found = key_of(done, key);
    put_key_and_id(out, done, key, found.name, index);
    put_format(out, ", at %.15g,%.15g,", found.points.items[index].x, found.points.items[index].y);
}

void put_misplaced_point(buffer *out, const answer *done, size_t index) {
    const bp_job *job = done->result->job;
    bool is_column = job->kind == BP_JOB_MATRIX && index >= job->from.count;
    place_key key = job->kind == BP_JOB_MATRIX       ? (is_column ? KEY_TO : KEY_FROM)
                    : job->goals.count > 0           ? KEY_GOALS
                    : done->result->starts.count > 0 ? KEY_STARTS
                                                     : KEY_START;
    put_place_and_point(out, done, key, index - (is_column ? job->from.count : 0));
    put_text(out, done->result->point_statuses[index] == BP_START_OUTSIDE ? " is outside the map"
                                                                          : " is blocked");
}
