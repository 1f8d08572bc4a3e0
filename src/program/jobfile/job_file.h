/* A job file: its settings, and then its jobs one at a time. */
#ifndef JOBFILE_JOB_FILE_H
#define JOBFILE_JOB_FILE_H

#include "jobfile/csv_jobs.h"
#include "jobfile/place_jobs.h"
#include "jobfile/settings_stack.h"

/* A zeroed one has no jobs. Failures name the file. */
typedef struct {
    const char *label;
    json_stream stream;
    enum { HEAD_NONE, HEAD_SETTINGS, HEAD_JOB, HEAD_LIST, HEAD_CSV, HEAD_PLACES } head;
    place_jobs places;
    csv_jobs csv; /* reads the stream's input, so an open file must not move */
} job_file;

/* With SETTINGS_ELSEWHERE, a first line that is broken is only a wrong job. */
typedef enum { SETTINGS_HERE, SETTINGS_ELSEWHERE, SETTINGS_ONLY } file_use;

/* Takes over the input, and adds its settings to the stack. Close the file even after a failure. */
bool job_file_open(job_file *file, input_file *input, file_use use, settings_stack *stack,
                   bp_error *error);

/* Must come before the jobs are read or counted, as a file of places needs the settings. */
bool job_file_begin(job_file *file, const configuration *config, bp_error *error);
void job_file_close(job_file *file);

/* As stream_next and stream_count. */
bool job_file_next(job_file *file, bool may_wait, given_job *job, bp_error *error);
bool job_file_count(job_file *file, uint64_t *count, bp_error *error);

/* The share that has been handed out; 0 if there is no telling. */
double job_file_progress(const job_file *file);

#endif
