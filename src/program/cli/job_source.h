/* A run's jobs in order: the file's, then those of -r; and of them all, the block that -S asks for.
 */
#ifndef CLI_JOB_SOURCE_H
#define CLI_JOB_SOURCE_H

#include "cli/batch.h"
#include "cli/options.h"
#include "cli/scene.h"
#include "jobfile/job_file.h"
#include "jobs/job_reader.h"

typedef struct {
    const run_options *options;
    job_file *file;
    job_reader reader;
    job_row route;
    size_t routes_taken;
    uint64_t next_index;
    uint64_t first, end; /* the indexes of the block */
    bool ended;
} job_source;

/* Close it even after a failure. */
bool source_open(job_source *source, run_scene *scene, bp_error *error);
void source_close(job_source *source);

/* Fills an empty batch with the jobs that have arrived, up to `most`. With `may_wait` it waits for
 * the first. Other blocks' jobs come too if there are golden files, which must know of them. */
bool source_fill(job_source *source, job_batch *batch, size_t most, bool may_wait, bp_error *error);

/* Estimates how many of the block's jobs are still to come; false if there is no telling. */
bool source_forecast(const job_source *source, uint64_t *count);

#endif
