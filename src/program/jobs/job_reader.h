/* Turning JSON into jobs. */
#ifndef JOBS_JOB_READER_H
#define JOBS_JOB_READER_H

#include "places/names.h"
#include "settings/configuration.h"
#include "json/stream.h"

enum { STRAY_SLOTS = 4096 };

typedef struct {
    const configuration *config;
    name_book names;
    job_form form, blank;
    named_points start; /* of the next job, if it comes from a file of places; else empty */
    buffer key, warnings;
    uint64_t stray_hashes[STRAY_SLOTS]; /* of the keys that were found to mean nothing */
    size_t stray_count;
} job_reader;

void job_reader_init(job_reader *reader, const configuration *config, const bp_map *map);
void job_reader_free(job_reader *reader);

/* `index` is also the job's id if it has none, and `holds_settings` lets it have those too. What it
 * points to comes from `pool`. A wrong job gets a `fault`; only a lack of memory fails. */
bool job_read(job_reader *reader, const json_item *item, uint64_t index, bool holds_settings,
              arena *pool, job_entry *entry, bp_error *error);

#endif
