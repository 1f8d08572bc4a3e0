/* Jobs in CSV. Each row becomes the JSON of a job, and is read as any other is. */
#ifndef JOBFILE_CSV_JOBS_H
#define JOBFILE_CSV_JOBS_H

#include "csv/csv_reader.h"
#include "json/stream.h"

#define CSV_JOBS_HEADER "start_x, start_y, goal_x and goal_y, or start and goal"

/* Start with the reader's input set. */
typedef struct {
    csv_reader reader;
    struct column_role *roles;
    size_t coordinates[2][2]; /* the columns of x and y, of the start and the goal; or SIZE_MAX */
    buffer json;
    json_members members;
    bp_error fault;
} csv_jobs;

bool csv_jobs_open(csv_jobs *jobs, bool *found, bp_error *error);
bool csv_jobs_next(csv_jobs *jobs, bool may_wait, json_item *job, bp_error *error);
void csv_jobs_close(csv_jobs *jobs);

/* The first column with this name, in any spelling; or SIZE_MAX. */
size_t find_column(const csv_row *header, const char *name);

/* Fails if a later column has the name of this one. */
bool check_column_is_alone(const csv_row *header, size_t column, bp_error *error);

#endif
