/* Jobs in CSV. Other columns than a job's keys go to its meta. */
#ifndef JOBFILE_CSV_JOBS_H
#define JOBFILE_CSV_JOBS_H

#include "csv/csv_reader.h"
#include "jobs/job_reader.h"

#define CSV_JOBS_HEADER "start_x, start_y, goal_x and goal_y, start and goal, or x and y"

/* Start with the reader's input set. */
typedef struct {
    csv_reader reader;
    struct column_role *roles;
    size_t coordinates[2][2]; /* the columns of x and y, of the start and the goal; or SIZE_MAX */
    job_row row;
    buffer id, meta;
    bp_error fault;
} csv_jobs;

/* A header with no column for starts may be that of a file of places, which is left to be read. */
typedef enum { NOT_CSV, CSV_OF_JOBS, CSV_OF_PLACES } csv_content;

bool csv_jobs_open(csv_jobs *jobs, csv_content *found, bp_error *error);
bool csv_jobs_next(csv_jobs *jobs, bool may_wait, given_job *job, bp_error *error);
void csv_jobs_close(csv_jobs *jobs);

#endif
