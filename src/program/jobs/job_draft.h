/* A job on its way through the reader. */
#ifndef JOBS_JOB_DRAFT_H
#define JOBS_JOB_DRAFT_H

#include "jobs/job_reader.h"

typedef struct {
    job_reader *reader;
    reading in;
    job_form *form;
    job_entry *entry; /* the form's */
    bool holds_settings;
    key_values values;
    uint64_t seen, stated; /* a bit for each key; the latter leaves out nulls */
    bool has_given_start;  /* from a file of places */
} job_draft;

/* Once its keys are read: holds them to its kind, adds the defaults that the kind takes, and
 * completes the bp_job. */
bool settle_job(job_draft *job);

#endif
