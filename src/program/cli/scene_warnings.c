#include "cli/scene_warnings.h"

static bool any_has_speed(const run_scene *scene) {
    const bp_settings *settings = &scene->config.settings;
    for (int profile = BP_UNSET; profile < (int)settings->profile_count; profile++)
        for (int layer = 0; layer < (int)settings->layer_count; layer++) {
            bp_friction_source source = bp_map_ground(scene->map, profile, layer)->friction_source;
            if (source == BP_SPEED_STATED || source == BP_SPEED_OF_PIXEL)
                return true;
        }
    return false;
}

static void warn_of_times(const run_scene *scene) {
    const configuration *config = &scene->config;
    bool has_speeds = any_has_speed(scene), costs_are_times = false;
    for (int profile = BP_UNSET; profile < (int)config->settings.profile_count; profile++)
        costs_are_times |= bp_map_costs_are_times(scene->map, profile);
    if (has_speeds && !config->georeference.is_georeferenced &&
        !stack_states(&scene->stack, "world"))
        say_warning(scene->console,
                    "%s: has no scale, so the speeds take a pixel as one metre; give its size in "
                    "metres, as with -D world.resolution=30",
                    scene->map_label);
    if (!costs_are_times && config->settings.time_unit != 1)
        say_warning(scene->console, "\"time_unit\" does not change frictions, and no layer has a "
                                    "\"speed\"; give one, such as 5 for walking");
}

static void append_list_item(bp_error *text, const bp_settings *settings, int profile,
                             const char *key, size_t index) {
    if (profile != BP_UNSET)
        error_append(text, "profiles[%s].", quote(settings->profiles[profile].name).text);
    error_append(text, "%s[%zu]", key, index);
}

static void warn_of_edits(const run_scene *scene) {
    const bp_settings *settings = &scene->config.settings;
    bp_error first = {0};
    size_t idle = 0;
    for (int i = BP_UNSET; i < (int)settings->profile_count; i++) {
        bp_edits edits = i == BP_UNSET ? settings->edits : settings->profiles[i].edits;
        for (size_t k = 0; k < edits.count; k++) {
            bool paints = bp_map_edit_paints(scene->map, i, k);
            idle += !paints;
            if (paints || idle > 1)
                continue;
            append_list_item(&first, settings, i, "edits", k);
            error_append(&first, ": paints nothing");
        }
    }
    if (idle > 1)
        error_append(&first, ", nor do %zu more", idle - 1);
    if (idle > 0)
        say_warning(scene->console,
                    "%s; check that it lies on the map, and what \"over\" or \"value\" says",
                    first.message);
}

/* Those of the settings are judged under the run's own profile. */
bool warn_of_shut_links(const run_scene *scene, bp_error *error) {
    const configuration *config = &scene->config;
    bp_error first = {0};
    size_t shut = 0, count, common = config->settings.links.count;
    for (int i = BP_UNSET; i < (int)config->settings.profile_count; i++) {
        size_t start = i == BP_UNSET ? 0 : common;
        size_t own = i == BP_UNSET ? common : config->settings.profiles[i].links.count;
        const bp_link_ends *ends = NULL;
        if (own > 0 && !bp_solver_links(scene->solver, i == BP_UNSET ? scene_profile(scene) : i,
                                        &ends, &count, error))
            return false;
        for (size_t k = start; k < start + own; k++) {
            const char *name = link_at(&config->settings, i, k)->name;
            shut += ends[k].is_shut;
            if (!ends[k].is_shut || shut > 1)
                continue;
            append_list_item(&first, &config->settings, i, "links", k - start);
            error_append(&first, "%s%s, from %.15g,%.15g to %.15g,%.15g, has a blocked end",
                         name ? " " : "", name ? quote(name).text : "", ends[k].from.x,
                         ends[k].from.y, ends[k].to.x, ends[k].to.y);
        }
    }
    if (shut > 0)
        say_warning(
            scene->console,
            "%s (%zu such link%s in all). No path takes it; move that end to walkable ground",
            first.message, shut, plural(shut));
    return true;
}

bool warn_of_scene(const run_scene *scene, bp_error *error) {
    buffer warnings = {.failed = scene->config.warnings.failed};
    pass_on_warnings(&warnings, &scene->file.warnings, scene->map_label);
    put_span(&warnings, buffer_span(&scene->config.warnings));
    for (size_t at = 0; !warnings.failed && at < warnings.count;
         at += strlen(warnings.items + at) + 1)
        say_warning(scene->console, "%s", warnings.items + at);
    free(warnings.items);
    warn_of_times(scene);
    warn_of_edits(scene);
    return !warnings.failed || FAIL_MEMORY(error);
}
