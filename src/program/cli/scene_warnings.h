/* The warnings about a run's map and settings. */
#ifndef CLI_SCENE_WARNINGS_H
#define CLI_SCENE_WARNINGS_H

#include "cli/scene.h"

/* The settings must have been resolved, and the images must still be there. */
void put_scene_warnings(buffer *warnings, const run_scene *scene);

/* For a map whose numbers may be heights, before anything says so. */
void warn_of_voids(buffer *warnings, const map_file *file, const char *key, const char *label);

/* Gives a warning for each that the settings do not settle. The map must have been made. */
bool warn_of_scene(const run_scene *scene, bp_error *error);

/* It needs the solver. */
bool warn_of_shut_links(const run_scene *scene, bp_error *error);

#endif
