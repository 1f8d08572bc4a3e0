#include "cli/scene.h"

#include "cli/scene_warnings.h"
#include "image/color.h"
#include "readers/numbers.h"
#include "survey/number_survey.h"

#define MOST_DISTORTION 0.05

static bool read_map_file(run_scene *scene, bp_error *error) {
    const char *name = scene->options->map;
    scene->map_label = is_standard_stream(name) ? "standard input" : name;
    scene->file.threads = scene->options->solver.threads;
    if (!read_named_map(name, &scene->file, error))
        return false;
    if (!scene->file.layers)
        return true;
    bool ok = stack_set(&scene->stack, find_setting("layers"), span_of(scene->file.layers),
                        scene->map_label, false, error);
    scene->stack.settings[0].is_maps_own = true;
    return ok;
}

/* A title over a CSV's header may start as some image does, so that is said only of a failure. */
static bool open_job_file(run_scene *scene, job_file *file, const char *name, file_use use,
                          bp_error *error) {
    input_file input;
    bool ok = open_named_input(&input, name, error);
    const char *problem = ok ? explain_not_text(buffer_span(&input.bytes)) : NULL;
    ok = ok && job_file_open(file, &input, use, &scene->stack, error);
    input_close(&input);
    return ok || (problem && FAIL(error, "%s: %s", file->label, problem));
}

/* Its jobs are not run, but a fault among them may be a setting that was cut off. */
static bool read_settings_file(run_scene *scene, bp_error *error) {
    job_file file = {0};
    given_job job = {.item.state = ITEM_READY};
    bool ok =
        open_job_file(scene, &file, scene->options->settings, SETTINGS_ONLY, error) &&
        ((file.head != HEAD_CSV && file.head != HEAD_PLACES) ||
         FAIL(error, "%s: CSV holds only jobs, as does GeoJSON; name it after the map, without -s",
              file.label));
    while (ok && job.item.state != ITEM_NONE_LEFT)
        ok = job_file_next(&file, true, &job, error);
    job_file_close(&file);
    return ok;
}

bool scene_read(run_scene *scene, bp_error *error) {
    const run_options *options = scene->options;
    begin_phase(scene->console, "reading the image");
    if (!read_map_file(scene, error))
        return false;
    begin_phase(scene->console, "reading the settings");
    if (options->settings && !read_settings_file(scene, error))
        return false;
    if (options->jobs &&
        !open_job_file(scene, &scene->jobs, options->jobs,
                       options->settings ? SETTINGS_ELSEWHERE : SETTINGS_HERE, error))
        return false;
    if (options->jobs && scene->jobs.head == HEAD_NONE)
        say_warning(scene->console, "%s: is empty, so there are no jobs in it", scene->jobs.label);
    for (size_t i = 0; i < options->assignments.count; i++) {
        const char *text = options->assignments.items[i];
        if (!stack_assign(&scene->stack, text, error))
            return FAIL_WITHIN(error, "-D %.*s: ", whole_characters(text, strlen(text), 200), text);
    }
    return true;
}

static void hint_at_colors(const run_scene *scene, bp_error *error) {
    bool default_layers = !stack_has(&scene->stack, "layers");
    if (default_layers)
        error_append(error, "\nWithout \"layers\", only white and black are known; blurpath -i "
                            "writes layers for a map.");
    if (default_layers && image_is_plain_numbers(&scene->file.image))
        error_append(error, "\nIf its numbers are no classes, say what they are with \"values\": "
                            "-D values=friction, -D values=speed or -D values=elevation.");
    if (default_layers && scene->jobs.head == HEAD_LIST)
        error_append(error, "\nA bare list holds only jobs; give the settings with -s.");
    if (scene->config.settings.layers[0].value.count > 0 && !image_is_one_band(&scene->file.image))
        error_append(
            error,
            "\nThis map has colours, where \"value\" needs one band of numbers or a palette.");
    if (scene->file.has_color_profile)
        error_append(
            error,
            "\nThe file has a colour profile, so an editor may show other numbers than it stores; "
            "name the colours above, or convert it to sRGB.");
}

/* A name as a shell takes it. */
static void append_shell_word(bp_error *text, const char *word) {
    if (strspn(word, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_./:+") ==
        strlen(word)) {
        error_append(text, "%s", word);
        return;
    }
    error_append(text, *word == '-' ? "'./" : "'");
    for (const char *at = word; *at; at++)
        error_append(text, *at == '\'' ? "'\\'%c" : "%c", *at);
    error_append(text, "'");
}

static bool needs_true_lengths(const run_scene *scene) {
    for (int i = BP_UNSET; i < (int)scene->config.settings.profile_count; i++)
        if (bp_map_rules(scene->map, i)->cost_model == BP_COST_FRICTION)
            return true;
    return false;
}

/* A grid in degrees that has lost its CRS would take a degree for a metre. */
static bool check_unit_is_known(const run_scene *scene, bp_error *error) {
    const configuration *config = &scene->config;
    const map_facts *place = &config->georeference;
    if (!scene->file.facts.is_georeferenced || scene->file.image_name || !config->settings.world ||
        place->crs.name || config->settings.units != BP_UNITS_UNSET || !needs_true_lengths(scene))
        return true;
    bp_point low = facts_low_corner(place), high = facts_far_corner(place);
    bp_point side = facts_pixel_size(place);
    if (MAX(side.x, side.y) >= 0.5 || MAX(-low.x, high.x) > 360 + side.x ||
        MAX(-low.y, high.y) > 90 + side.y)
        return true;
    return FAIL(error,
                "has no CRS, and its pixels of %.3g may be degrees. If they are, add -D "
                "world.crs=EPSG:4326; if they are metres, add -D units=metres",
                side.x);
}

static bool check_distortion(const run_scene *scene, bp_error *error) {
    const configuration *config = &scene->config;
    if (config->distortion <= MOST_DISTORTION || !needs_true_lengths(scene) ||
        config->settings.units == BP_UNITS_MAP)
        return true;
    error_set(error, BP_ERROR_INVALID,
              "its projection would put lengths out by up to %.0f%%; turn it into degrees with "
              "`gdalwarp -t_srs EPSG:4326 ",
              100 * config->distortion);
    if (config->world.crs) {
        error_append(error, "-s_srs ");
        append_shell_word(error, config->world.crs);
        error_append(error, " ");
    }
    if (!scene->file.facts.states_no_data)
        error_append(error, "-dstalpha ");
    append_shell_word(error, is_standard_stream(scene->options->map) ? "IN" : scene->options->map);
    error_append(error, " OUT.tif`, or measure in the map's own units with -D units=map");
    return false;
}

/* The default layers would take all of some small 16-bit numbers for black. */
static bool check_numbers_show(const run_scene *scene, bp_error *error) {
    const bp_image *image = &scene->file.image;
    if (!image_is_gray16(image) || stack_has(&scene->stack, "layers") ||
        scene->config.values != VALUES_UNSTATED)
        return true;
    double most = 0;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++) {
            bp_color color = bp_image_color(image, x, y);
            if (color != 0 && color != BP_TRANSPARENT)
                return true;
            most = fmax(most, bp_image_value(image, x, y));
        }
    if (most == 0)
        return true;
    error_set(error, BP_ERROR_UNKNOWN_COLOR,
              "its 16-bit numbers, up to %.0f, would all count as black", most);
    return false;
}

static bool create_map(run_scene *scene, bp_error *error) {
    const configuration *config = &scene->config;
    if (config->georeference.fault[0])
        return FAIL(error, "%s: %s, or ignore its coordinates with -D world=pixels",
                    scene->map_label, config->georeference.fault);
    bool is_text = scene->file.content == OF_CHARACTERS;
    if (is_text && config->settings.unknown_color == BP_UNKNOWN_NEAREST)
        return FAIL(error,
                    "%s: no character is nearest to another, so \"unknown_color\" must be "
                    "\"surroundings\", \"walkable\" or \"blocked\" for a map drawn in text",
                    scene->map_label);
    if (config->values == VALUES_UNSTATED)
        strip_tile_flags(&scene->file, config->settings.layers, config->settings.layer_count);
    if (!has_value_layers(&config->settings))
        show_greys(&scene->file);
    if (bp_map_create(&scene->map, &scene->file.image, &config->settings, error) &&
        check_numbers_show(scene, error) && check_unit_is_known(scene, error) &&
        check_distortion(scene, error))
        return true;
    if (error->code == BP_ERROR_UNKNOWN_COLOR && is_text)
        explain_unknown_characters(config, error);
    else if (error->code == BP_ERROR_UNKNOWN_COLOR)
        hint_at_colors(scene, error);
    if (!stack_blame(&scene->stack, error))
        error_prepend(error, "%s: ", scene->map_label);
    return false;
}

bool scene_parse(run_scene *scene, bp_error *error) {
    key_values settings = stack_values(&scene->stack, SETTING_KEYS);
    configuration_free(&scene->config);
    bool ok = settings_parse(&scene->config, &settings, &scene->file, error);
    scene->config.states_no_data = stack_states(&scene->stack, "no_data");
    scene->config.states_heights_no_data = stack_states(&scene->stack, "elevation.no_data");
    return ok;
}

bool scene_resolve(run_scene *scene, bp_error *error) {
    configuration *config = &scene->config;
    key_values defaults = stack_values(&scene->stack, JOB_KEYS);
    bool ok = scene_parse(scene, error) && settings_load(config, error) &&
              settings_resolve(config, error) &&
              read_job_defaults(config, &defaults, &scene->defaults, error) &&
              list_columns(config, &scene->columns, error);
    if (!ok)
        stack_blame(&scene->stack, error);
    scene->defaults.column_reports = scene->columns.reports;
    return ok;
}

bool scene_build(run_scene *scene, bp_error *error) {
    if (!scene_resolve(scene, error))
        return false;
    begin_phase(scene->console, "sorting pixels into layers");
    scene->config.settings.threads = scene->file.threads;
    scene->config.settings.lends_numbers = true;
    if (!create_map(scene, error) || !warn_of_scene(scene, error))
        return false;
    if (!scene->options->draws_map && !bp_map_borrows(scene->map, &scene->config.heights.image))
        bp_image_free(&scene->config.heights.image);
    if (!scene->options->draws_map && !bp_map_borrows(scene->map, &scene->file.image))
        bp_image_free(&scene->file.image);
    begin_phase(scene->console, "building the grid");
    if (!bp_solver_create(&scene->solver, scene->map, &scene->options->solver, error) ||
        !bp_solver_grid(scene->solver, scene_profile(scene), &scene->grid, error)) {
        if (!stack_blame(&scene->stack, error))
            error_prepend(error, "%s: building its grid: ", scene->map_label);
        return false;
    }
    if (!warn_of_shut_links(scene, error))
        return false;
    begin_phase(scene->console, "solving and writing");
    return true;
}

void scene_free(run_scene *scene) {
    bp_solver_free(scene->solver);
    bp_map_free(scene->map);
    configuration_free(&scene->config);
    stack_free(&scene->stack);
    job_file_close(&scene->jobs);
    map_file_free(&scene->file);
}
