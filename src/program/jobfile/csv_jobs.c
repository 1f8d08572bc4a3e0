#include "jobfile/csv_jobs.h"

#include "jobs/job.h"
#include "places/place_files.h"
#include "json/writer.h"

enum { MOST_COLUMNS = 1024 };

static const char *const ENDS[2] = {"start", "goal"};
static const char *const COORDINATES[2][2] = {{"start_x", "start_y"}, {"goal_x", "goal_y"}};

typedef struct column_role {
    const key_spec *key; /* or NULL */
    bool is_meta;
} column_role;

size_t find_column(const csv_row *header, const char *name) {
    for (size_t i = 0; i < header->starts.count; i++)
        if (word_matches(csv_cell(header, i), name))
            return i;
    return SIZE_MAX;
}

bool check_column_is_alone(const csv_row *header, size_t column, bp_error *error) {
    const char *name = csv_cell(header, column);
    for (size_t i = column + 1; *name && i > column && i < header->starts.count; i++)
        if (strlen(name) < LONGEST_WORD ? word_matches(csv_cell(header, i), name)
                                        : strcmp(csv_cell(header, i), name) == 0)
            return FAIL(error, "two columns are named %s, which is ambiguous; rename one",
                        quote(name).text);
    return true;
}

static bool has_column(const csv_row *row, const char *name) {
    return find_column(row, name) != SIZE_MAX;
}

static bool has_end(const csv_row *row, int end) {
    return has_column(row, ENDS[end]) ||
           (has_column(row, COORDINATES[end][0]) && has_column(row, COORDINATES[end][1]));
}

static bool is_header(const csv_row *row, const void *unused) {
    (void)unused;
    return has_end(row, 0) && has_end(row, 1);
}

/* Its jobs have no column for one goal, or are no routes. */
static bool is_other_header(const csv_row *row, const void *unused) {
    (void)unused;
    bool has_lists = has_column(row, "from") || has_column(row, "goals");
    return has_end(row, 0) || has_column(row, "starts") || (has_column(row, "kind") && has_lists) ||
           is_place_header(row);
}

static column_role role_of(const csv_jobs *jobs, size_t column) {
    const char *name = csv_cell(&jobs->reader.header, column);
    const key_spec *key = *name && !key_is_remark(name) ? find_key(JOB_KEYS, IN_JOB, name) : NULL;
    for (int i = 0; i < 4; i++)
        if (jobs->coordinates[i / 2][i % 2] == column)
            return (column_role){NULL, false};
    /* With no "kind" there is no matrix, and then "from" and "to" are labels. */
    bool is_label =
        key && key->role & (ROLE_FROM | ROLE_TO) && !has_column(&jobs->reader.header, "kind");
    bool is_key = key && key->scopes & IN_CSV && !is_label;
    return (column_role){is_key ? key : NULL, !is_key};
}

bool csv_jobs_open(csv_jobs *jobs, csv_content *content, bp_error *error) {
    const csv_row *header = &jobs->reader.header;
    bool found;
    if (!csv_find_header(&jobs->reader, is_header, NULL, &found, error))
        return false;
    jobs->reader.at = found ? jobs->reader.at : 0;
    if (!found && !csv_find_header(&jobs->reader, is_other_header, NULL, &found, error))
        return false;
    if (!found)
        *content = NOT_CSV;
    else
        *content =
            is_header(header, NULL) || !is_place_header(header) ? CSV_OF_JOBS : CSV_OF_PLACES;
    if (*content != CSV_OF_JOBS)
        return true;
    if (header->starts.count > MOST_COLUMNS)
        return FAIL(error, "past the limit of %d columns", MOST_COLUMNS);
    for (int i = 0; i < 4; i++)
        jobs->coordinates[i / 2][i % 2] = find_column(header, COORDINATES[i / 2][i % 2]);
    if (!(jobs->roles = allocate_zeroed(header->starts.count, sizeof *jobs->roles)))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < header->starts.count; i++) {
        jobs->roles[i] = role_of(jobs, i);
        if (!check_column_is_alone(header, i, error))
            return false;
    }
    return true;
}

static void put_key(buffer *out, const char *key) {
    put_text(out, out->count > 0 && out->items[out->count - 1] != '{' ? "," : "");
    put_json_string(out, key);
    put_char(out, ':');
}

static bool put_coordinates(csv_jobs *jobs, int end) {
    const size_t *columns = jobs->coordinates[end];
    bp_point point;
    if (!*csv_cell(&jobs->reader.row, columns[0]) && !*csv_cell(&jobs->reader.row, columns[1]))
        return true;
    if (MAX(columns[0], columns[1]) == SIZE_MAX)
        return FAIL(&jobs->fault, "the header needs both %s and %s", COORDINATES[end][0],
                    COORDINATES[end][1]);
    if (!csv_number(&jobs->reader, columns[0], &point.x, &jobs->fault) ||
        !csv_number(&jobs->reader, columns[1], &point.y, &jobs->fault))
        return false;
    put_key(&jobs->json, ENDS[end]);
    put_format(&jobs->json, "[%.17g,%.17g]", point.x, point.y);
    return true;
}

static bool put_keyed_cell(csv_jobs *jobs, size_t column) {
    const key_spec *key = jobs->roles[column].key;
    const char *cell = csv_cell(&jobs->reader.row, column);
    double number = 0;
    if (!key || !*cell)
        return true;
    if (key->form == AS_NUMBER && !csv_number(&jobs->reader, column, &number, &jobs->fault))
        return false;
    put_key(&jobs->json, key->key);
    if (key->form == AS_NUMBER)
        put_format(&jobs->json, "%.17g", number);
    else
        put_json_string(&jobs->json, cell);
    return true;
}

bool put_cell_as_member(buffer *out, const csv_reader *reader, size_t column, bool is_first) {
    const char *name = csv_cell(&reader->header, column), *cell = csv_cell(&reader->row, column);
    if (!*name && !*cell)
        return false;
    put_char(out, is_first ? '{' : ',');
    if (*name)
        put_json_string(out, name);
    else
        put_format(out, "\"column %zu\"", column + 1);
    put_char(out, ':');
    put_json_string(out, cell);
    return true;
}

static void put_meta(csv_jobs *jobs) {
    size_t before = jobs->json.count;
    bool any = false;
    put_key(&jobs->json, "meta");
    for (size_t i = 0; i < jobs->reader.header.starts.count; i++)
        any |= jobs->roles[i].is_meta && put_cell_as_member(&jobs->json, &jobs->reader, i, !any);
    put_char(&jobs->json, '}');
    jobs->json.count = any ? jobs->json.count : before;
}

/* Goes on after a fault, so that the result still gets its id and meta. */
static const char *put_job(csv_jobs *jobs) {
    bool valid = true;
    jobs->json.count = 0;
    put_char(&jobs->json, '{');
    for (size_t i = 0; i < jobs->reader.header.starts.count; i++)
        if (jobs->roles[i].key ? jobs->roles[i].key->form == AS_NUMBER : !jobs->roles[i].is_meta)
            csv_note_number(&jobs->reader, i);
    for (size_t i = 0; i < jobs->reader.header.starts.count; i++)
        valid &= put_keyed_cell(jobs, i);
    valid = valid && put_coordinates(jobs, 0) && put_coordinates(jobs, 1);
    put_meta(jobs);
    put_char(&jobs->json, '}');
    return jobs->reader.row.fault || valid ? jobs->reader.row.fault : jobs->fault.message;
}

bool csv_jobs_next(csv_jobs *jobs, bool may_wait, json_item *job, bp_error *error) {
    csv_state state;
    if (!csv_next(&jobs->reader, may_wait, &state, error))
        return false;
    job->state = state == ROW_NOT_YET ? ITEM_NOT_YET : ITEM_NONE_LEFT;
    if (state != ROW_READY)
        return true;
    const char *fault = put_job(jobs);
    if (jobs->json.failed || !json_item_of(jobs->json.items, jobs->json.count, &jobs->members, job))
        return FAIL_MEMORY(error);
    job->position.line = jobs->reader.row.line;
    job->fault = fault;
    return true;
}

void csv_jobs_close(csv_jobs *jobs) {
    csv_free(&jobs->reader);
    free(jobs->roles);
    free(jobs->json.items);
    free(jobs->members.items);
}
