/* A run's jobs in order: the file's, then those of -r. */
#ifndef CLI_JOB_SOURCE_H
#define CLI_JOB_SOURCE_H

#include "cli/scene.h"
#include "jobfile/job_reader.h"

typedef struct {
    scene *stage;
    job_reader reader;
    size_t routes_taken, keys_warned_of;
    uint64_t next_index;
    uint64_t first, end; /* the indexes that -S leaves to this run */
} job_source;

typedef enum { JOB_READY, JOB_NOT_YET, JOB_NONE_LEFT } job_supply;

/* Close it even after a failure. */
bool source_open(job_source *source, scene *stage, bp_error *error);
void source_close(job_source *source);

/* Jobs of other blocks come too if there are golden files, which must know of them. */
bool source_next(job_source *source, bool may_wait, arena *pool, job_entry *entry,
                 job_supply *supply, bp_error *error);

static inline bool source_owns(const job_source *source, uint64_t index) {
    return index >= source->first && index < source->end;
}

/* Estimates how many of this run's jobs are still to come; false if there is no telling. */
bool source_forecast(const job_source *source, uint64_t *count);

#endif
