/* Turning what a file gives into jobs. */
#ifndef JOBS_JOB_READER_H
#define JOBS_JOB_READER_H

#include "base/hash_table.h"
#include "jobs/job.h"
#include "settings/configuration.h"
#include "json/stream.h"

/* A job that is no JSON: a row of CSV, a place of a file, or a route of -r. */
typedef struct {
    span id, meta; /* as JSON; each may be empty */
    uint64_t keys; /* a bit for each of these that it has, by the rows of JOB_KEYS */
    cJSON values[MOST_KEYS];
    bp_place ends[2]; /* its start and its goal, where they are no values */
    bool has_end[2];
} job_row;

void row_clear(job_row *row);

/* The text must last until the row has been read. */
void row_set_text(job_row *row, const key_spec *key, const char *text);
void row_set_number(job_row *row, const key_spec *key, double number);

/* It lasts until its source gives the next. */
typedef struct {
    json_item item;     /* its state, position and any fault; and its JSON, */
    const job_row *row; /* unless it has this */
    bool holds_settings;
} given_job;

/* What the settings say of every job. */
typedef struct {
    job_form form;
    uint64_t stated;         /* A bit for each row of JOB_KEYS that the settings state. */
    unsigned column_reports; /* that "columns" asks for */
} job_defaults;

bool read_job_defaults(configuration *config, const key_values *given, job_defaults *defaults,
                       bp_error *error);

typedef struct {
    const configuration *config;
    const job_defaults *defaults;
    name_book names;
    job_form form, blank;
    buffer key, warnings;
    hash_table strays; /* The hashes of the keys that were found to mean nothing. */
} job_reader;

/* It must not move afterwards. */
void job_reader_init(job_reader *reader, const configuration *config, const job_defaults *defaults,
                     const bp_map *map);
void job_reader_free(job_reader *reader);

/* `index` is also the job's id if it has none. What the entry points to comes from `pool`. A wrong
 * job gets a `fault`; only a lack of memory fails. */
bool job_read(job_reader *reader, const given_job *given, uint64_t index, arena *pool,
              job_entry *entry, bp_error *error);

#endif
