#include "results/columns.h"
#include "results/places.h"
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
    if (!has_columns(run)) {
        if (kind == BP_JOB_MATRIX)
            put_text(out, run->grid->has_times ? "id,from,to,cost,time\n" : "id,from,to,cost\n");
        else
            put_text(out, "id,status,cost,length,steps,path\n");
        return;
    }
    for (size_t i = 0; i < run->config->columns.count; i++) {
        if (i > 0)
            put_char(out, ',');
        put_cell(out, span_of(run->config->columns.names[i]));
    }
    put_char(out, '\n');
}

static void put_place(buffer *out, const answer *done, place_key key, size_t index) {
    bp_place place = answer_place(done, key, index);
    if (place_id(&place))
        put_cell(out, span_of(place_id(&place)));
    else
        put_count(out, index);
}

static const char *end_of_fault(const run_facts *run, bp_job_kind kind) {
    if (has_columns(run))
        return "";
    if (kind != BP_JOB_MATRIX)
        return ",invalid,,,,";
    return run->grid->has_times ? ",,,," : ",,,";
}

/* An invalid job has one row, with nothing but its id. */
static void put_matrix(buffer *out, const answer *done) {
    if (!has_table(done)) {
        put_id(out, done->entry);
        put_text(out, end_of_fault(done->run, BP_JOB_MATRIX));
        return;
    }
    row_reader rows = {done->result};
    while (next_row(&rows, out))
        for (size_t x = 0; x < done->result->table.width; x++) {
            if (x > 0 || rows.y > 0)
                put_char(out, '\n');
            put_id(out, done->entry);
            put_char(out, ',');
            put_place(out, done, OF_FROM, rows.y);
            put_char(out, ',');
            put_place(out, done, key_of_columns(done), x);
            put_char(out, ',');
            put_costs(out, &rows.costs[x], 1, "");
            if (done->run->grid->has_times) {
                put_char(out, ',');
                put_costs(out, &(bp_cost){time_in_row(&rows, x)}, 1, "");
            }
        }
    free(rows.costs);
}

static void put_wkt(buffer *out, const answer *done) {
    if (!writes_path(done))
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

/* One line. In a matrix, it is that of column x of a row. */
static void put_columns(buffer *out, const answer *done, column_values *found,
                        const row_reader *row, size_t x) {
    const configuration *config = done->run->config;
    for (size_t i = 0; i < config->columns.count; i++) {
        const char *name = config->columns.names[i];
        if (i > 0)
            put_char(out, ',');
        if (strcmp(name, "path") == 0)
            put_wkt(out, done);
        else if (row && strcmp(name, "from") == 0)
            put_place(out, done, OF_FROM, row->y);
        else if (row && strcmp(name, "to") == 0)
            put_place(out, done, key_of_columns(done), x);
        else if (row && strcmp(name, "cost") == 0)
            put_costs(out, &row->costs[x], 1, "");
        else if (row && strcmp(name, "time") == 0)
            put_costs(out, &(bp_cost){time_in_row(row, x)}, 1, "");
        else
            put_json_value(out, found->values[i], &found->scratch);
    }
}

static void put_chosen_columns(buffer *out, const answer *done) {
    column_values found;
    row_reader rows = {done->result};
    if (!find_column_values(done, &found))
        out->failed = true;
    else if (!has_table(done))
        put_columns(out, done, &found, NULL, 0);
    else
        while (next_row(&rows, out))
            for (size_t x = 0; x < done->result->table.width; x++) {
                if (x > 0 || rows.y > 0)
                    put_char(out, '\n');
                put_columns(out, done, &found, &rows, x);
            }
    out->failed |= found.scratch.failed;
    free(rows.costs);
    column_values_free(&found);
}

static void put_answer(buffer *out, const answer *done) {
    if (has_columns(done->run))
        put_chosen_columns(out, done);
    else if (done->entry->fault)
        put_id(out, done->entry);
    else if (done->entry->job.kind == BP_JOB_MATRIX)
        put_matrix(out, done);
    else
        put_route(out, done);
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
