/* A file of places as jobs. Each place is a route's start, and gives it its id and meta. */
#ifndef JOBFILE_PLACE_JOBS_H
#define JOBFILE_PLACE_JOBS_H

#include "jobs/job_reader.h"
#include "places/place_files.h"

/* Zero it to start. */
typedef struct {
    named_list list;
    size_t next, left_out;
    job_row row;
    buffer id, meta, goals, scratch;
    arena pool;
} place_jobs;

/* It reads the CSV if that has found a header, and else the stream. */
bool place_jobs_read(place_jobs *jobs, json_stream *stream, csv_reader *csv,
                     const configuration *config, bp_error *error);

/* Fails for lack of memory. */
bool place_jobs_next(place_jobs *jobs, given_job *job);
void place_jobs_close(place_jobs *jobs);

#endif
