#include "jobfile/place_jobs.h"

#include "json/value.h"
#include "json/writer.h"

bool place_jobs_read(place_jobs *jobs, json_stream *stream, csv_reader *csv,
                     const configuration *config, bp_error *error) {
    place_draft draft = {&(reading){config, &jobs->pool, error}, MOST_CORNERS,
                         .keeps_faults = true};
    bool ok = csv->delimiter ? read_place_rows(&draft, csv) : read_geojson(&draft, stream);
    jobs->left_out = draft.left_out;
    return finish_places(&draft, ok && settle_ids(&draft), &jobs->list);
}

static void put_member(buffer *out, span key, span value) {
    put_span(out, key);
    put_char(out, ':');
    put_span(out, value);
    put_char(out, ',');
}

static void close_object(buffer *out) {
    out->count -= !out->failed && out->items[out->count - 1] == ',';
    put_char(out, '}');
}

/* Those that gave the id or name the goals are not meta. */
static void put_job(buffer *out, const char *id, span properties, buffer *scratch) {
    span goals = find_property(properties, "goals"), key, value,
         as_id = find_id_property(properties, scratch);
    if (!id || !span_equals(property_text(as_id, scratch), span_of(id)))
        as_id = (span){0};
    put_char(out, '{');
    if (id) {
        put_text(out, "\"id\":");
        put_json_string(out, id);
        put_char(out, ',');
    }
    if (json_is_string(goals))
        put_member(out, span_of("\"goals\""), goals);
    size_t before = out->count;
    bool any = false;
    put_text(out, "\"meta\":{");
    for (json_cursor members = json_enter(properties); json_next_member(&members, &key, &value);)
        if (value.text != as_id.text && !(value.text == goals.text && json_is_string(goals))) {
            put_member(out, key, value);
            any = true;
        }
    close_object(out);
    out->count = any ? out->count : before;
    close_object(out);
}

bool place_jobs_next(place_jobs *jobs, json_item *job) {
    named_points *start = &jobs->start;
    *start = (named_points){0};
    if (jobs->next == jobs->list.all.points.count)
        return true;
    *start = some_places(jobs->list.all, jobs->next++, 1);
    jobs->json.count = 0;
    put_job(&jobs->json, *start->ids, properties_of(*start), &jobs->scratch);
    if (jobs->json.failed || jobs->scratch.failed ||
        !json_item_of(jobs->json.items, jobs->json.count, &jobs->members, job))
        return false;
    job->fault = jobs->list.faults[jobs->next - 1];
    return true;
}

void place_jobs_close(place_jobs *jobs) {
    free(jobs->json.items);
    free(jobs->scratch.items);
    free(jobs->members.items);
    arena_free(&jobs->pool);
}
