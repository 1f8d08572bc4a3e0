#include "results/results.h"
#include "json/writer.h"

static void put_header(buffer *out, const configuration *config, const bp_grid_info *grid) {
    (void)grid;
    put_text(out, "{\"type\":\"FeatureCollection\",");
    if (config->crs) {
        put_text(out, "\"crs\":{\"type\":\"name\",\"properties\":{\"name\":");
        put_json_string(out, config->crs);
        put_text(out, "}},");
    }
    put_text(out, "\"features\":[");
}

static void put_answer(buffer *out, const answer *done) {
    put_text(out, "{\"type\":\"Feature\",\"properties\":");
    put_answer_json(out, done, false);
    if (!has_path(done) || done->entry->job.path == BP_PATH_NONE) {
        put_text(out, ",\"geometry\":null}");
        return;
    }
    bp_point room[2];
    put_text(out, ",\"geometry\":{\"type\":\"LineString\",\"coordinates\":[");
    put_json_points(out, as_line_string(done->result->path, room));
    put_text(out, "]}}");
}

const result_format GEOJSON_FORMAT = {"geojson", NULL,  false, put_header, put_answer,
                                      "\n",      ",\n", "",    "\n]}\n"};
