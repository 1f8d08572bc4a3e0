#include "jobfile/place_jobs.h"

#include "json/value.h"
#include "json/writer.h"

bool place_jobs_read(place_jobs *jobs, json_stream *stream, csv_reader *csv,
                     const configuration *config, bp_error *error) {
    reading in = reading_of(config, NULL, &jobs->pool, error);
    place_draft draft = {&in, MOST_CORNERS, &config->georeference, .keeps_faults = true};
    bool ok;
    if (needs_gdal_for_places(&stream->input.file))
        ok = read_places_with_gdal(&draft, &stream->input.file);
    else
        ok = csv->delimiter ? read_place_rows(&draft, csv) : read_geojson(&draft, stream);
    ok = ok && reproject_places(&draft);
    jobs->left_out = draft.left_out;
    return finish_places(&draft, ok, &jobs->list);
}

/* The properties, but for the two whose values these are. */
static void put_meta(buffer *out, span properties, span id, span goals) {
    span key, value;
    for (json_cursor members = json_enter(properties); json_next_member(&members, &key, &value);) {
        if (value.text == id.text || value.text == goals.text)
            continue;
        put_char(out, out->count == 0 ? '{' : ',');
        put_span(out, key);
        put_char(out, ':');
        put_span(out, value);
    }
    if (out->count > 0)
        put_char(out, '}');
}

static bool fill_row(place_jobs *jobs, const bp_place *place) {
    const char *id = place_id(place);
    span properties = place_properties(place);
    span goals = find_property(properties, "goals");
    span as_id = find_id_property(properties, &jobs->scratch);
    if (!id || !span_equals(property_text(as_id, &jobs->scratch), span_of(id)))
        as_id = (span){0};

    row_clear(&jobs->row);
    jobs->row.ends[0] = *place;
    jobs->row.has_end[0] = true;
    if (json_is_string(goals)) {
        const char *name = json_decode(&jobs->goals, goals);
        if (!name)
            return false;
        if (*name)
            row_set_text(&jobs->row, find_key(JOB_KEYS, IN_JOB, "goals"), name);
    }
    jobs->id.count = jobs->meta.count = 0;
    if (id)
        put_json_string(&jobs->id, id);
    put_meta(&jobs->meta, properties, as_id, json_is_string(goals) ? goals : (span){0});
    jobs->row.id = buffer_span(&jobs->id);
    jobs->row.meta = buffer_span(&jobs->meta);
    return !jobs->id.failed && !jobs->meta.failed && !jobs->scratch.failed;
}

bool place_jobs_next(place_jobs *jobs, given_job *job) {
    if (jobs->next == jobs->list.places.count)
        return true;
    const bp_place *place = &jobs->list.places.items[jobs->next++];
    job->item = (json_item){ITEM_READY, .fault = ((const place_tag *)place->tag)->fault};
    job->row = &jobs->row;
    return fill_row(jobs, place);
}

void place_jobs_close(place_jobs *jobs) {
    free(jobs->id.items);
    free(jobs->meta.items);
    free(jobs->goals.items);
    free(jobs->scratch.items);
    arena_free(&jobs->pool);
}
