#include "jobfile/csv_jobs.h"

#include "csv/columns.h"
#include "places/place_files.h"
#include "json/writer.h"

enum { MOST_COLUMNS = 1024 };

static const char *const ENDS[2] = {"start", "goal"};
static const char *const COORDINATES[2][2] = {{"start_x", "start_y"}, {"goal_x", "goal_y"}};

typedef struct column_role {
    const key_spec *key; /* or NULL */
    bool is_meta;
} column_role;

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
    bool is_label = key && (!strcmp(key->key, "from") || !strcmp(key->key, "to")) &&
                    !has_column(&jobs->reader.header, "kind");
    bool is_key = key && key->scopes & IN_CSV && !is_label;
    return (column_role){is_key ? key : NULL, !is_key};
}

bool csv_jobs_open(csv_jobs *jobs, csv_content *content, bp_error *error) {
    const csv_row *header = &jobs->reader.header;
    bool found;
    if (!csv_find_header(&jobs->reader, is_header, NULL, &found, error))
        return false;
    if (!found)
        jobs->reader.at = 0;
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
    jobs->roles = allocate_zeroed(header->starts.count, sizeof *jobs->roles);
    if (!jobs->roles)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < header->starts.count; i++) {
        jobs->roles[i] = role_of(jobs, i);
        if (!check_column_is_alone(header, i, error))
            return false;
    }
    return true;
}

static bool take_coordinates(csv_jobs *jobs, int end) {
    const size_t *columns = jobs->coordinates[end];
    if (!*csv_cell(&jobs->reader.row, columns[0]) && !*csv_cell(&jobs->reader.row, columns[1]))
        return true;
    if (MAX(columns[0], columns[1]) == SIZE_MAX)
        return FAIL(&jobs->fault, "the header needs both %s and %s", COORDINATES[end][0],
                    COORDINATES[end][1]);
    bp_point *point = &jobs->row.ends[end].point;
    jobs->row.has_end[end] = true;
    return csv_number(&jobs->reader, columns[0], &point->x, &jobs->fault) &&
           csv_number(&jobs->reader, columns[1], &point->y, &jobs->fault);
}

static bool take_cell(csv_jobs *jobs, size_t column) {
    const key_spec *key = jobs->roles[column].key;
    const char *cell = csv_cell(&jobs->reader.row, column);
    if (jobs->roles[column].is_meta)
        put_cell_as_member(&jobs->meta, &jobs->reader, column, jobs->meta.count == 0);
    if (!key || !*cell)
        return true;

    double number;
    if (!key->read) /* the id */
        put_json_string(&jobs->id, cell);
    else if (key->form != AS_NUMBER)
        row_set_text(&jobs->row, key, cell);
    else if (csv_number(&jobs->reader, column, &number, &jobs->fault))
        row_set_number(&jobs->row, key, number);
    else
        return false;
    return true;
}

/* Gives the row's fault, or NULL. It goes on after one, so that the result still gets its id and
 * meta. */
static const char *take_row(csv_jobs *jobs) {
    size_t columns = jobs->reader.header.starts.count;
    for (size_t i = 0; i < columns; i++) {
        column_role role = jobs->roles[i];
        if (role.key ? role.key->form == AS_NUMBER : !role.is_meta)
            csv_note_number(&jobs->reader, i);
    }
    row_clear(&jobs->row);
    jobs->id.count = jobs->meta.count = 0;
    bool is_valid = true;
    for (size_t i = 0; i < columns; i++)
        is_valid &= take_cell(jobs, i);
    is_valid = is_valid && take_coordinates(jobs, 0) && take_coordinates(jobs, 1);
    if (jobs->meta.count > 0)
        put_char(&jobs->meta, '}');
    jobs->row.id = buffer_span(&jobs->id);
    jobs->row.meta = buffer_span(&jobs->meta);
    if (jobs->reader.row.fault)
        return jobs->reader.row.fault;
    return is_valid ? NULL : jobs->fault.message;
}

bool csv_jobs_next(csv_jobs *jobs, bool may_wait, given_job *job, bp_error *error) {
    csv_state state;
    if (!csv_next(&jobs->reader, may_wait, &state, error))
        return false;
    if (state != ROW_READY) {
        job->item.state = state == ROW_NOT_YET ? ITEM_NOT_YET : ITEM_NONE_LEFT;
        return true;
    }
    job->item =
        (json_item){ITEM_READY, .position.line = jobs->reader.row.line, .fault = take_row(jobs)};
    job->row = &jobs->row;
    if (jobs->id.failed || jobs->meta.failed)
        return FAIL_MEMORY(error);
    return true;
}

void csv_jobs_close(csv_jobs *jobs) {
    csv_free(&jobs->reader);
    free(jobs->roles);
    free(jobs->id.items);
    free(jobs->meta.items);
}
