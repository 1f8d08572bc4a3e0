/* What a run works on: the image, the settings, and the map and solver made of them. */
#ifndef CLI_SCENE_H
#define CLI_SCENE_H

#include "cli/console.h"
#include "cli/options.h"
#include "jobfile/settings_stack.h"
#include "system/input.h"

/* Start with the first two members set. */
typedef struct {
    const options *given;
    console *messages;
    bp_image image;
    png_notes notes;
    json_file jobs;
    settings_stack stack;
    configuration config;
    bp_map *map;
    bp_solver *solver;
    const bp_grid *grid; /* under the settings' own profile */
} scene;

/* These three go in this order. */
bool scene_read_image(scene *stage, bp_error *error);
bool scene_read_settings(scene *stage, bp_error *error);
bool scene_build(scene *stage, bp_error *error);

void scene_free(scene *stage);

#endif
