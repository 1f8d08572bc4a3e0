#include "cli/scene.h"

#include "base/error.h"

bool scene_read_image(scene *stage, bp_error *error) {
    if (!load_png(stage->given->map, &stage->image, &stage->notes, error))
        return false;
    if (stage->notes.animated)
        say_warning(stage->messages, "%s: this PNG is animated; only its first image is the map",
                    input_label(stage->given->map));
    say_phase(stage->messages, "reading the image");
    return true;
}

static bool add_file(scene *stage, json_file *input, const char *name, bool whole,
                     bp_error *error) {
    return json_file_open(input, name, whole, error) &&
           (stack_add_file(&stage->stack, &input->stream, input->label, error) ||
            FAIL_WITHIN(error, "%s: ", input->label));
}

/* Its jobs are not run, but a fault among them may be a setting that was cut off. */
static bool add_settings_file(scene *stage, bp_error *error) {
    json_file input;
    json_item item = {ITEM_READY};
    bool ok = add_file(stage, &input, stage->given->settings, false, error);
    while (ok && item.state != ITEM_NONE_LEFT)
        ok = json_file_next(&input, true, &item, error);
    json_file_close(&input);
    return ok;
}

bool scene_read_settings(scene *stage, bp_error *error) {
    const options *given = stage->given;
    if (given->settings && !add_settings_file(stage, error))
        return false;
    if (given->jobs && !add_file(stage, &stage->jobs, given->jobs, given->shard > 0, error))
        return false;
    if (given->jobs && stage->jobs.stream.head.length == 0)
        say_warning(stage->messages, "%s: is empty, so there are no jobs in it", stage->jobs.label);
    for (size_t i = 0; i < given->assignments.count; i++)
        if (!stack_assign(&stage->stack, given->assignments.items[i], error))
            return FAIL_WITHIN(error, "-D %.200s: ", given->assignments.items[i]);
    return true;
}

static void hint_at_colors(const scene *stage, bp_error *error) {
    bool default_layers = !stack_has(&stage->stack, "layers");
    if (default_layers)
        error_append(error, "\nWithout \"layers\", only white and black are known; blurpath -i "
                            "writes layers for a map.");
    if (default_layers && json_is_array(stage->jobs.stream.head))
        error_append(error, "\nA bare list holds only jobs; give the settings with -s.");
    if (stage->notes.has_color_profile)
        error_append(
            error,
            "\nThe file has a colour profile, so an editor may show other numbers than it stores; "
            "name the colours above, or convert it to sRGB.");
}

static bool explain_map_failure(const scene *stage, bp_error *error) {
    if (error->code == BP_ERROR_UNKNOWN_COLOR)
        hint_at_colors(stage, error);
    if (!stack_blame(&stage->stack, error))
        error_prepend(error, "%s: ", input_label(stage->given->map));
    return false;
}

bool scene_build(scene *stage, bp_error *error) {
    if (!stack_resolve(&stage->stack, &stage->config, error))
        return false;
    say_phase(stage->messages, "reading the settings");
    if (!bp_map_create(&stage->map, &stage->image, &stage->config.settings, error))
        return explain_map_failure(stage, error);
    if (!stage->given->outputs[OUT_OVERLAY])
        bp_image_free(&stage->image);
    say_phase(stage->messages, "sorting pixels into layers");
    bp_solver_options solving = stage->given->solver;
    solving.heartbeat = show_progress;
    solving.heartbeat_context = stage->messages;
    if (!bp_solver_create(&stage->solver, stage->map, &solving, error) ||
        !bp_solver_grid(stage->solver, stage->config.defaults.job.profile, &stage->grid, error))
        return false;
    say_phase(stage->messages, "building the grid");
    return true;
}

void scene_free(scene *stage) {
    bp_solver_free(stage->solver);
    bp_map_free(stage->map);
    arena_free(&stage->config.pool);
    stack_free(&stage->stack);
    json_file_close(&stage->jobs);
    bp_image_free(&stage->image);
}
