/* A run from start to end: open the outputs, load the scene, answer the jobs, draw, and commit. */
#include "cli/inspect.h"
#include "cli/pipeline.h"
#include "raster/png_file.h"
#include "system/process.h"
#include "json/value.h"

#include <inttypes.h>

enum { EXIT_ANSWERED, EXIT_DIFFERS, EXIT_TROUBLE };

typedef struct {
    run_options options;
    run_console console;
    output_file outputs[OUTPUT_COUNT], standard_output;
    run_scene scene;
    golden_set goldens;
    overlay picture;
    result_delivery delivery;
} program_run;

static bool is_an_input(const run_options *options, const char *output) {
    const char *const names[] = {options->map, options->jobs, options->settings};
    for (size_t i = 0; i < COUNT_OF(names) + options->goldens.count; i++) {
        const char *name =
            i < COUNT_OF(names) ? names[i] : options->goldens.items[i - COUNT_OF(names)];
        if (name && would_overwrite(output, name))
            return true;
    }
    return false;
}

static bool open_output(program_run *run, output_role role, bp_error *error) {
    output_file *out = &run->outputs[role];
    const char *name = run->options.outputs[role];
    if (is_an_input(&run->options, name))
        return FAIL(error, "%s: is also an input, and would be lost; write to another file",
                    is_standard_stream(name) ? "standard output" : name);
    if (!output_open(out, name, error))
        return false;
    if (role != OUT_RESULTS && out->is_terminal)
        return FAIL(error, "will not write a picture to a terminal; name a file");
    for (const output_file *other = run->outputs; other < out; other++)
        if (outputs_collide(out, other))
            return FAIL(error, "%s: is named for two outputs; give each a file of its own",
                        out->label);
    return true;
}

static bool load_goldens(program_run *run, bp_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < run->options.goldens.count; i++) {
        input_file input;
        ok = open_named_input(&input, run->options.goldens.items[i], error) &&
             goldens_add(&run->goldens, &input, error);
        input_close(&input);
    }
    return ok;
}

static bool answer_jobs(program_run *run, bp_error *error) {
    const run_options *options = &run->options;
    run_scene *scene = &run->scene;
    output_file *results = &run->outputs[OUT_RESULTS];
    run->goldens.out = is_standard_output(results) ? results : &run->standard_output;
    run->goldens.map = scene->map;
    run->picture = (overlay){&scene->file.image, scene->map, &scene->config};
    run->delivery = (result_delivery){options->format,
                                      &scene->config,
                                      bp_grid_describe(scene->grid),
                                      scene->jobs.label,
                                      &run->console,
                                      results,
                                      &run->goldens,
                                      options->outputs[OUT_OVERLAY] ? &run->picture : NULL};
    batch_recipe recipe = {scene->solver,
                           options->solver.threads,
                           &scene->config,
                           results->label ? options->format : NULL,
                           options->goldens.count > 0,
                           run->delivery.picture != NULL,
                           &run->console};
    job_source source;
    bool ok = source_open(&source, options, &scene->jobs, &scene->config, error) &&
              (goldens_check_grid(&run->goldens, scene->grid) || FAIL_MEMORY(error)) &&
              run_pipeline(&source, &recipe, &run->delivery, error);
    source_close(&source);
    return ok;
}

static void report_work(program_run *run) {
    const bp_statistics *done = bp_solver_statistics(run->scene.solver);
    int threads = run->options.solver.threads;
    say_phase(&run->console, "solving and writing");
    say_detail(&run->console, "%d thread%s, instruction set %s, %d grid%s, %d landmarks", threads,
               plural(threads), CPU_NAMES[done->cpu], done->grids, plural(done->grids),
               done->landmarks);
    say_detail(&run->console,
               "searches by engine: %" PRIu64 " tiles (%" PRIu64 " visits), %" PRIu64 " plain",
               done->tile_searches, done->tile_visits, done->plain_searches);
}

static bool draw(program_run *run, output_role role, bp_error *error) {
    bp_image image = {0};
    buffer bytes = {0};
    if (role == OUT_OVERLAY)
        (run->options.overlay_is_svg ? put_overlay_svg : put_overlay_png)(&bytes, &run->picture);
    else if ((role == OUT_HEATMAP ? bp_render_heatmap : bp_render_penalties)(run->scene.grid,
                                                                             &image, error))
        put_png(&bytes, &image);
    else
        return false;
    bp_image_free(&image);
    say_phase(&run->console, "drawing a picture");
    return output_take(&run->outputs[role], &bytes, error);
}

/* An open pipe with nothing in it yet is suspect only if no other jobs were named. */
static void warn_of_unread_input(program_run *run) {
    const run_options *options = &run->options;
    stdin_state state = options->reads_standard_input ? STDIN_EMPTY : standard_input_state();
    if (state == STDIN_HAS_BYTES ||
        (state == STDIN_OPEN_PIPE && !options->jobs && !options->inspect))
        say_warning(&run->console, "standard input was not read for jobs; to read it, give - after "
                                   "the map, and else use </dev/null");
}

static bool perform(program_run *run, bp_error *error) {
    const run_options *options = &run->options;
    for (int role = 0; role < OUTPUT_COUNT; role++)
        if (options->outputs[role] && !open_output(run, (output_role)role, error))
            return false;
    if (!scene_read(&run->scene, error) ||
        !(options->inspect ? inspect(&run->scene, &run->outputs[OUT_RESULTS], error)
                           : load_goldens(run, error) && scene_build(&run->scene, error) &&
                                 answer_jobs(run, error)))
        return false;
    if (!options->inspect)
        report_work(run);
    for (int role = OUT_RESULTS + 1; role < OUTPUT_COUNT; role++)
        if (options->outputs[role] && !draw(run, (output_role)role, error))
            return false;
    if (!outputs_commit(run->outputs, OUTPUT_COUNT, error))
        return false;
    warn_of_unread_input(run);
    clear_progress(&run->console);
    delivery_summarize(&run->delivery);
    return true;
}

static bool print_about(program_run *run, bp_error *error) {
    buffer text = {0};
    if (run->options.help)
        put_help(&text);
    else
        put_format(&text, "blurpath %s\n", bp_version());
    return output_take(&run->standard_output, &text, error);
}

int main(int argc, char **argv) {
    static program_run run;
    bp_error error;
    process_init();
    json_init();
    bool ok = options_parse(&run.options, argc, argv, &error) &&
              output_open(&run.standard_output, "-", &error);
    console_open(&run.console, run.options.quiet, run.options.verbose);
    run.scene = (run_scene){&run.options, &run.console};
    ok = ok && (run.options.help || run.options.version ? print_about : perform)(&run, &error);
    if (!ok)
        say_error(&run.console, "%s%s", error.message,
                  error.code != BP_ERROR_MEMORY
                      ? ""
                      : "; allow it more memory, or use fewer threads (-j1), a larger "
                        "\"cell_size\", or \"max_cost\" on fields");
    overlay_free(&run.picture);
    goldens_free(&run.goldens);
    outputs_close(run.outputs, OUTPUT_COUNT);
    scene_free(&run.scene);
    options_free(&run.options);
    if (!ok)
        return EXIT_TROUBLE;
    return run.goldens.differences > 0 || run.delivery.complaints > 0 ? EXIT_DIFFERS
                                                                      : EXIT_ANSWERED;
}
