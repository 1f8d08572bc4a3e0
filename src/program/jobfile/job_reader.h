/* Turning JSON into jobs. */
#ifndef JOBFILE_JOB_READER_H
#define JOBFILE_JOB_READER_H

#include "jobfile/configuration.h"
#include "json/stream.h"

enum { MOST_STRAY_KEYS = 32 };

typedef struct {
    const configuration *config;
    bool settings_allowed; /* for a job that is also the object that holds them */
    buffer key;
    /* The distinct keys so far that mean nothing here, for the caller to warn of. */
    LIST(const char *) stray_keys;
    arena stray_pool;
} job_reader;

/* What the job points to comes from `pool`. A wrong job gets a `fault`; only a lack of memory
 * fails. */
bool job_read(job_reader *reader, const json_item *item, arena *pool, job_entry *entry,
              bp_error *error);

/* Gives a job its index, which is also its id if it has none. Fails for lack of memory. */
bool job_number(job_entry *entry, uint64_t index, arena *pool);

/* A route under the settings' defaults. */
job_entry job_between(const configuration *config, bp_point start, bp_point goal);

void job_reader_free(job_reader *reader);

/* Decodes a JSON string into `room`. Returns NULL for lack of memory. */
const char *decode_string(buffer *room, span string);

#endif
