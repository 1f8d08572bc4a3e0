/* Feeding the solver whatever jobs have arrived, in bounded batches, and handing the results on in
 * order. A file and a pipe take the same way. */
#ifndef CLI_PIPELINE_H
#define CLI_PIPELINE_H

#include "cli/delivery.h"

bool feed_jobs(scene *stage, sink *results, bp_error *error);

#endif
