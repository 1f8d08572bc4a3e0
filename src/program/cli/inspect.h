/* -i: a summary of the map, and a job file to start from. */
#ifndef CLI_INSPECT_H
#define CLI_INSPECT_H

#include "cli/scene.h"
#include "system/output.h"

/* Takes a scene whose image and settings have been read, and builds it. */
bool inspect(scene *stage, const output *out, bp_error *error);

#endif
