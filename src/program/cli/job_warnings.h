/* What the sink that warns about jobs shares with the rest of the command. */
#ifndef CLI_JOB_WARNINGS_H
#define CLI_JOB_WARNINGS_H

#include "results/sink.h"

/* Puts a job's file, line and id in front of a message. Returns false. */
bool fail_in_job(const run_facts *run, const job_entry *entry, bp_error *error);

/* Appends "x from .. to .., y from .. to ..". */
void append_extent(bp_error *text, const bp_map *map);

/* On a terminal, says how many jobs have each status. Returns whether it did. */
bool summarize_run(const output_sink *sink);

#endif
