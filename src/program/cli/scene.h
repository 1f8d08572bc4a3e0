/* Loading what a run works on: the map's file, the settings, and the map and solver made of them.
 */
#ifndef CLI_SCENE_H
#define CLI_SCENE_H

#include "cli/options.h"
#include "jobfile/job_file.h"
#include "readers/map_file.h"
#include "results/columns.h"
#include "system/console.h"

/* Start with the first two members set. */
typedef struct {
    const run_options *options;
    run_console *console;
    const char *map_label;
    map_file file;
    job_file jobs;
    settings_stack stack;
    configuration config;
    job_defaults defaults;
    column_list columns;
    bp_map *map;
    bp_solver *solver;
    const bp_grid *grid; /* under the settings' own profile */
} run_scene;

/* These two go in this order; between them the settings may still change. */
bool scene_read(run_scene *scene, bp_error *error);
bool scene_build(run_scene *scene, bp_error *error);
void scene_free(run_scene *scene);

/* The first steps of scene_build, which may be repeated. One only parses the settings, and the
 * other takes them through every stage. */
bool scene_parse(run_scene *scene, bp_error *error);
bool scene_resolve(run_scene *scene, bp_error *error);

/* The one that jobs have unless they name another. */
static inline int scene_profile(const run_scene *scene) {
    return scene->defaults.form.entry.job.profile;
}

#endif
