#include "results/columns.h"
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

static void put_header(buffer *out, const run_facts *run, bp_job_kind kind) {
    for (size_t i = 0; i < run->config->columns.count; i++) {
        put_bytes(out, ",", i > 0);
        put_cell(out, span_of(run->config->columns.names[i]));
    }
    put_text(out, has_columns(run)        ? "\n"
                  : kind == BP_JOB_MATRIX ? "id,from,to,cost\n"
                                          : "id,status,cost,length,steps,path\n");
}

static void put_matrix_point(buffer *out, const answer *done, int side, size_t index) {
    const char *id = place_id(done, matrix_key(done, side), index);
    if (id)
        put_cell(out, span_of(id));
    else
        put_count(out, index);
}

/* An invalid job has one row, with nothing but its id. */
static void put_matrix(buffer *out, const answer *done) {
    const bp_table *table = &done->result->table;
    put_id(out, done->entry);
    put_text(out, table->costs ? "" : ",,,");
    for (size_t i = 0; table->costs && i < table->width * table->height; i++) {
        if (i > 0) {
            put_char(out, '\n');
            put_id(out, done->entry);
        }
        put_char(out, ',');
        put_matrix_point(out, done, 0, i / table->width);
        put_char(out, ',');
        put_matrix_point(out, done, 1, i % table->width);
        put_char(out, ',');
        put_costs(out, &table->costs[i], 1, "");
    }
}

static void put_wkt(buffer *out, const answer *done) {
    if (!has_path(done) || done->entry->job.path == BP_PATH_NONE)
        return;
    put_text(out, done->result->jump_count > 0 ? "\"MULTILINESTRING " : "\"LINESTRING ");
    put_line_strings(out, done->result, put_wkt_points, '(', ')');
    put_char(out, '"');
}

static void put_route(buffer *out, const answer *done) {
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
    put_wkt(out, done);
}

/* ---- The user's own columns ---- */

static void put_json_value(buffer *out, span value, buffer *scratch) {
    scratch->count = 0;
    if (json_is_string(value))
        put_unquoted(scratch, value);
    if (json_is_number(value))
        put_span(out, value);
    else if (!json_is_null(value))
        put_cell(out, json_is_string(value) ? buffer_span(scratch) : value);
}

/* `entry` counts those of a matrix. */
static void put_column(buffer *out, const answer *done, span json, const char *name, size_t entry,
                       buffer *scratch) {
    const bp_table *table = &done->result->table;
    if (strcmp(name, "path") == 0)
        put_wkt(out, done);
    else if (table->costs && strcmp(name, "from") == 0)
        put_matrix_point(out, done, 0, entry / table->width);
    else if (table->costs && strcmp(name, "to") == 0)
        put_matrix_point(out, done, 1, entry % table->width);
    else if (table->costs && strcmp(name, "cost") == 0)
        put_costs(out, &table->costs[entry], 1, "");
    else
        put_json_value(out, find_column_value(json, name, scratch), scratch);
}

static void put_chosen_columns(buffer *out, const answer *done) {
    const configuration *config = done->run->config;
    buffer json = {0}, scratch = {0};
    size_t rows = MAX(done->result->table.width * done->result->table.height, 1);
    put_answer_json(&json, done, false);
    for (size_t row = 0; !json.failed && row < rows; row++)
        for (size_t i = 0; i < config->columns.count; i++) {
            put_text(out, i > 0 ? "," : row > 0 ? "\n" : "");
            put_column(out, done, buffer_span(&json), config->columns.names[i], row, &scratch);
        }
    out->failed |= json.failed || scratch.failed;
    free(json.items);
    free(scratch.items);
}

static void put_answer(buffer *out, const answer *done) {
    if (has_columns(done->run))
        put_chosen_columns(out, done);
    else if (!done->entry->fault)
        (done->entry->job.kind == BP_JOB_MATRIX ? put_matrix : put_route)(out, done);
    else
        put_id(out, done->entry);
}

static const char *end_of_fault(const run_facts *run, bp_job_kind kind) {
    return has_columns(run) ? "" : kind == BP_JOB_MATRIX ? ",,," : ",invalid,,,,";
}

const result_format CSV_FORMAT = {.name = "csv",
                                  .put_header = put_header,
                                  .put_answer = put_answer,
                                  .end_of_fault = end_of_fault,
                                  .after_each = "\n",
                                  .kinds = KIND_BIT(BP_JOB_ROUTE) | KIND_BIT(BP_JOB_MATRIX),
                                  .holds = "routes, or only matrices",
                                  .drops_meta = true,
                                  .drops_report = true};
