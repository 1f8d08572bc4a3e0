/* All that the settings say, and the tables of their keys. */
#ifndef JOBFILE_CONFIGURATION_H
#define JOBFILE_CONFIGURATION_H

#include "jobfile/job.h"

typedef enum { AXES_UNSTATED = -1, AXES_XY, AXES_XZ } world_axes;

typedef struct configuration {
    bp_settings settings;
    world_axes axes;
    const char *crs; /* or NULL */
    job_entry defaults;
    arena pool;
} configuration;

/* The index of the layer or profile with this name, or a failure that suggests one. */
bool find_layer(const bp_settings *settings, const char *name, int *index, bp_error *error);
bool find_profile(const bp_settings *settings, const char *name, int *index, bp_error *error);

/* How results name a layer: by name, else by index, or "unknown". */
typedef struct {
    char digits[4];
} label_room;

const char *layer_label(const bp_settings *settings, int index, label_room *room);

#endif
