#include "results/columns.h"
#include "json/writer.h"

static void put_header(buffer *out, const run_facts *run, bp_job_kind kind) {
    (void)kind;
    put_text(out, "{\"type\":\"FeatureCollection\",");
    if (run->config->georeference.crs.name) {
        put_text(out, "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":");
        put_json_string(out, run->config->georeference.crs.name);
        put_text(out, "}},");
    }
    put_text(out, "\"features\":[");
}

/* A line string needs two points, so a stretch of one has it twice. */
void put_line_strings(buffer *out, const bp_result *result, void (*put_points)(buffer *, bp_points),
                      char open, char close) {
    const bp_point *points = result->path.items;
    put_bytes(out, &open, result->jump_count > 0);
    for (size_t i = 0, first = 0; i <= result->jump_count; i++) {
        size_t end = i < result->jump_count ? result->jumps[i].at + 1 : result->path.count;
        bp_point twice[] = {points[first], points[first]};
        if (i > 0)
            put_char(out, ',');
        put_char(out, open);
        put_points(out, end - first > 1 ? (bp_points){points + first, end - first}
                                        : (bp_points){twice, 2});
        put_char(out, close);
        first = end;
    }
    put_bytes(out, &close, result->jump_count > 0);
}

static void put_chosen_properties(buffer *out, const answer *done) {
    const configuration *config = done->run->config;
    column_values found;
    out->failed |= !find_column_values(done, &found);
    for (size_t i = 0; !out->failed && i < config->columns.count; i++) {
        put_char(out, i > 0 ? ',' : '{');
        put_json_string(out, config->columns.names[i]);
        put_char(out, ':');
        put_span(out, found.values[i].length > 0 ? found.values[i] : span_of("null"));
    }
    put_char(out, '}');
    column_values_free(&found);
}

static void put_answer(buffer *out, const answer *done) {
    answer properties = *done;
    properties.as_properties = true;
    put_text(out, "{\"type\":\"Feature\",\"properties\":");
    if (has_columns(done->run))
        put_chosen_properties(out, done);
    else
        put_answer_json(out, &properties);
    if (!writes_path(done)) {
        put_text(out, ",\"geometry\":null}");
        return;
    }
    put_text(out, done->result->jump_count > 0 ? ",\"geometry\":{\"type\":\"Multi"
                                               : ",\"geometry\":{\"type\":\"");
    put_text(out, "LineString\",\"coordinates\":");
    put_line_strings(out, done->result, put_json_points, '[', ']');
    put_text(out, "}}");
}

const result_format GEOJSON_FORMAT = {.name = "geojson",
                                      .put_header = put_header,
                                      .put_answer = put_answer,
                                      .before_first = "\n",
                                      .before_next = ",\n",
                                      .footer = "\n]}\n",
                                      .kinds = KIND_BIT(BP_JOB_ROUTE),
                                      .holds = "routes"};
