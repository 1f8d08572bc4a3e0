/* Read, solve, write: the program's one loop. A file and a pipe take the same way through it. */
#ifndef CLI_PIPELINE_H
#define CLI_PIPELINE_H

#include "cli/delivery.h"
#include "cli/job_source.h"

bool run_pipeline(job_source *source, const batch_recipe *recipe, result_delivery *delivery,
                  bp_error *error);

#endif
