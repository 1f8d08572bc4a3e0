/* The warnings about a run's map and settings. */
#ifndef CLI_SCENE_WARNINGS_H
#define CLI_SCENE_WARNINGS_H

#include "cli/scene.h"

/* The map must have been made. */
bool warn_of_scene(const run_scene *scene, bp_error *error);

/* It needs the solver. */
bool warn_of_shut_links(const run_scene *scene, bp_error *error);

#endif
