/* A job file: its settings, and then its jobs one at a time. */
#ifndef JOBFILE_JOB_FILE_H
#define JOBFILE_JOB_FILE_H

#include "jobfile/csv_jobs.h"
#include "jobfile/settings_stack.h"

/* A zeroed one has no jobs. Failures name the file. */
typedef struct {
    const char *label;
    json_stream stream;
    enum { HEAD_NONE, HEAD_SETTINGS, HEAD_JOB, HEAD_LIST, HEAD_CSV } head;
    csv_jobs csv; /* reads the stream's input, so an open file must not move */
} job_file;

/* Takes over the input, and adds its settings to the stack. If the settings `are_elsewhere`, a
 * first line that is broken is only a wrong job. Close the file even after a failure. */
bool job_file_open(job_file *file, input_file *input, bool are_elsewhere, settings_stack *stack,
                   bp_error *error);
void job_file_close(job_file *file);

/* As stream_next and stream_count. */
bool job_file_next(job_file *file, bool may_wait, json_item *job, bp_error *error);
bool job_file_count(job_file *file, uint64_t *count, bp_error *error);

/* The share that has been handed out; 0 if there is no telling. */
double job_file_progress(const job_file *file);

#endif
