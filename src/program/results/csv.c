#include "results/results.h"
#include "json/value.h"
#include "json/writer.h"

static bool has_any_of(span text, const char *letters) {
    for (size_t i = 0; i < text.length; i++)
        if (strchr(letters, text.text[i]))
            return true;
    return false;
}

/* An apostrophe in front stops a spreadsheet from running the text as a formula. */
static void put_cell(buffer *out, span text) {
    size_t indent = 0;
    while (indent + 1 < text.length && text.text[indent] == ' ')
        indent++;
    bool formula = text.length > 0 && strchr("=+-@\t\r\n", text.text[indent]);
    bool in_quotes = has_any_of(text, ",;\"\t\r\n");
    put_text(out, in_quotes ? "\"" : "");
    put_text(out, formula ? "'" : "");
    for (size_t i = 0; i < text.length; i++)
        put_span(out, text.text[i] == '"' ? span_of("\"\"") : (span){&text.text[i], 1});
    put_text(out, in_quotes ? "\"" : "");
}

static void put_id(buffer *out, const job_entry *entry) {
    if (json_is_string(entry->id))
        put_cell(out, entry->id_text);
    else
        put_span(out, entry->id);
}

static void put_header(buffer *out, const configuration *config, const bp_grid_info *grid) {
    (void)config;
    (void)grid;
    put_text(out, "id,status,cost,length,steps,path\n");
}

static void put_answer(buffer *out, const answer *done) {
    const bp_result *result = done->result;
    put_id(out, done->entry);
    put_format(out, ",%s,", bp_status_name(result->status));
    if (!has_path(done)) {
        put_text(out, ",,,");
        return;
    }
    put_cost(out, result->cost);
    put_char(out, ',');
    put_distance(out, result->length);
    put_format(out, ",%zu,", result->steps);
    if (done->entry->job.path == BP_PATH_NONE)
        return;
    bp_point room[2];
    put_text(out, "\"LINESTRING (");
    put_wkt_points(out, as_line_string(result->path, room));
    put_text(out, ")\"");
}

const result_format CSV_FORMAT = {"csv", NULL, false, put_header, put_answer, "", "", "\n", ""};
