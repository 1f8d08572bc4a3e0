/* Feeding the solver whatever jobs have arrived, in bounded batches, and handing the results on in
 * order. A file and a pipe take the same way. */
#ifndef CLI_FEED_H
#define CLI_FEED_H

#include "cli/sink.h"

bool feed_jobs(scene *stage, sink *results, bp_error *error);

#endif
