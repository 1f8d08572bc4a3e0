#include "cli/scene_warnings.h"

#include "base/trigonometry.h"
#include "readers/numbers.h"

#include <math.h>
#include <stdio.h>

static const bp_ground *ground_of(const bp_settings *settings, int profile, size_t layer) {
    return profile == BP_UNSET ? &settings->layers[layer].ground
                               : &settings->profiles[profile].grounds[layer];
}

static bool has_speed(const bp_ground *ground) {
    return ground->friction_source == BP_SPEED_STATED ||
           ground->friction_source == BP_SPEED_OF_PIXEL;
}

static bool has_speeds(const bp_settings *settings) {
    for (int i = BP_UNSET; i < (int)settings->profile_count; i++)
        for (size_t k = 0; k < settings->layer_count; k++)
            if (has_speed(ground_of(settings, i, k)))
                return true;
    return false;
}

static bool is_in_metres(const bp_settings *settings) {
    return settings->units == BP_UNITS_METRES || has_speeds(settings);
}

static bool any_has_friction(const bp_settings *settings) {
    for (int i = BP_UNSET; i < (int)settings->profile_count; i++)
        if (bp_settings_rules(settings, i).cost_model == BP_COST_FRICTION)
            return true;
    return false;
}

static void warn_of_file(buffer *warnings, const run_scene *scene) {
    input_warning found;
    for (span list = buffer_span(&scene->file.warnings); next_warning(&list, &found);)
        if (scene->config.georeference.is_georeferenced || strcmp(found.key, "world.crs") != 0)
            put_warning(warnings, found.key, found.remedy, "%s: %s", scene->map_label,
                        found.message);
}

static void warn_of_crs(buffer *warnings, const run_scene *scene) {
    const configuration *config = &scene->config;
    const map_facts *georeference = &config->georeference;
    const bp_crs *units = &georeference->crs.units;
    if (georeference->crs.name && !crs_is_well_formed(georeference->crs.name))
        put_warning(warnings, "", "",
                    "world.crs: %s is neither AUTHORITY:CODE, such as \"EPSG:32633\", nor a URN; "
                    "GDAL and QGIS may take the points as degrees",
                    quote(georeference->crs.name).text);
    if (georeference->crs.kind == CRS_GEOGRAPHIC && !is_in_metres(&config->settings) &&
        bp_settings_rules(&config->settings, scene_profile(scene)).cost_model != BP_COST_FRICTION)
        put_warning(warnings, "cost_model", "friction",
                    "%s: is in degrees, which the costs and lengths take as flat",
                    scene->map_label);
    double turn = 2 * PI * (units->projection == BP_MERCATOR ? units->radius : 1) / units->unit;
    if (units->projection != BP_PLANE &&
        (georeference->width + 0.5) * georeference->world.resolution + georeference->world.size.x >=
            turn)
        put_warning(warnings, "wrap", "x",
                    "%s: spans 360 degrees, but no path crosses its left and right edges",
                    scene->map_label);
}

static void warn_of_units(buffer *warnings, const run_scene *scene, const map_file *heights) {
    const configuration *config = &scene->config;
    const crs_info *crs = &config->georeference.crs;
    bool unscaled = heights && !stack_states(&scene->stack, "elevation.scale");
    double unit = unscaled ? heights->facts.height_unit : 0;
    char feet[32];
    snprintf(feet, sizeof feet, "%.12g", crs->units.unit);
    if (!crs_gives_metres(crs) && any_has_friction(&config->settings))
        put_warning(warnings, "units", "metres", "%s: is in %s, which the costs take as %s",
                    scene->map_label, crs_unit_name(crs),
                    crs->kind == CRS_GEOGRAPHIC ? "the Earth's degrees" : "metres");
    else if (unit > 0 && !is_same_unit(unit, 1))
        put_warning(warnings, "units", "metres", "the heights are in %s, but are taken as metres",
                    length_unit_name(unit));
    if (is_in_metres(&config->settings) && unscaled && unit == 0 &&
        crs->units.projection == BP_PLANE && !crs_gives_metres(crs))
        put_warning(
            warnings, "elevation.scale", feet,
            "the heights state no unit, and are taken to be in %s, as the CRS is; a scale of "
            "1 would say metres",
            crs_unit_name(crs));
}

void warn_of_voids(buffer *warnings, const map_file *file, const char *key, const char *label) {
    bp_range voids = find_voids(file);
    char value[80];
    snprintf(value, sizeof value, voids.low < voids.high ? "[%.9g,%.9g]" : "%.9g", voids.low,
             voids.high);
    if (!isnan(voids.low))
        put_warning(warnings, key, value,
                    "%s: holds %.9g, which is likely a mark for voids, not a height", label,
                    voids.low);
}

static void warn_of_numbers(buffer *warnings, const run_scene *scene, const map_file *heights) {
    bool are_own = heights == &scene->file;
    if (heights && !stack_states(&scene->stack, "elevation.no_data") &&
        !(are_own && stack_states(&scene->stack, "no_data")))
        warn_of_voids(warnings, heights, are_own ? "no_data" : "elevation.no_data",
                      are_own ? scene->map_label : "elevation");
    double zeros = scene->config.values == VALUES_FRICTION ? share_of_zeros(&scene->file.image) : 0;
    if (zeros > 0.1)
        put_warning(
            warnings, "no_data", "0",
            "%s: %.0f%% of it has the friction 0, which is free to cross, but often marks the sea",
            scene->map_label, 100 * zeros);
}

static void warn_of_tobler(buffer *warnings, const bp_settings *settings) {
    for (int i = BP_UNSET; settings->elevation.image && i < (int)settings->profile_count; i++)
        for (size_t k = 0; !bp_settings_rules(settings, i).slope.kind && k < settings->layer_count;
             k++) {
            const bp_ground *ground = ground_of(settings, i, k);
            if (bp_settings_rules(settings, i).cost_model != BP_COST_FRICTION ||
                ground->friction_source == BP_FRICTION_ONE || has_speed(ground) ||
                ground->slope.kind)
                continue;
            put_warning(warnings, "slope", "",
                        "with heights, the frictions are multiplied by Tobler's function, which is "
                        "0.715 on the flat; if that is meant, add -D slope=tobler, or else give "
                        "\"slope\" a table such as [[-1, 2], [0, 1], [1, 8]]");
            return;
        }
}

static void warn_of_speeds(buffer *warnings, const run_scene *scene) {
    const configuration *config = &scene->config;
    if (has_speeds(&config->settings) && !config->georeference.is_georeferenced)
        put_warning(warnings, "world", "",
                    "%s: has no scale, so the speeds take a pixel as one metre; give its size in "
                    "metres, as with -D world.resolution=30",
                    scene->map_label);
    if (!has_speeds(&config->settings) && config->settings.time_unit != 1)
        put_warning(
            warnings, "", "",
            "\"time_unit\" changes nothing, as no layer has a \"speed\"; give one, such as 5 "
            "for walking");
}

void put_scene_warnings(buffer *warnings, const run_scene *scene) {
    const map_file *heights = heights_of(&scene->config);
    warn_of_file(warnings, scene);
    put_span(warnings, buffer_span(&scene->config.warnings));
    warnings->failed |= scene->config.warnings.failed;
    warn_of_crs(warnings, scene);
    warn_of_units(warnings, scene, heights);
    warn_of_numbers(warnings, scene, heights);
    warn_of_tobler(warnings, &scene->config.settings);
    warn_of_speeds(warnings, scene);
}

static void append_list_item(bp_error *text, const bp_settings *settings, int profile,
                             const char *key, size_t index) {
    if (profile != BP_UNSET)
        error_append(text, "profiles[%s].", quote(settings->profiles[profile].name).text);
    error_append(text, "%s[%zu]", key, index);
}

static void warn_of_edits(buffer *warnings, const run_scene *scene) {
    const bp_settings *settings = &scene->config.settings;
    bp_error first = {0};
    size_t idle = 0;
    for (int i = BP_UNSET; i < (int)settings->profile_count; i++) {
        bp_edits edits = i == BP_UNSET ? settings->edits : settings->profiles[i].edits;
        for (size_t k = 0; k < edits.count; k++) {
            if (bp_map_edit_paints(scene->map, i, k) || idle++ > 0)
                continue;
            append_list_item(&first, settings, i, "edits", k);
            error_append(&first, ": paints nothing");
        }
    }
    if (idle > 1)
        error_append(&first, ", nor do %zu more", idle - 1);
    if (idle > 0)
        put_warning(warnings, "", "",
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
            if (!ends[k].is_shut || shut++ > 0)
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
    buffer warnings = {0};
    input_warning found;
    put_scene_warnings(&warnings, scene);
    warn_of_edits(&warnings, scene);
    for (span list = buffer_span(&warnings); !warnings.failed && next_warning(&list, &found);) {
        if (stack_states(&scene->stack, found.key))
            continue;
        if (*found.remedy)
            say_warning(scene->console, "%s. Add -D '%s=%s', or state another %s", found.message,
                        found.key, found.remedy, quote(found.key).text);
        else
            say_warning(scene->console, "%s", found.message);
    }
    free(warnings.items);
    return !warnings.failed || FAIL_MEMORY(error);
}
