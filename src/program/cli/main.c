/* A run from start to end: open the outputs, load the scene, answer the jobs, draw, and commit. */
#include "cli/inspect.h"
#include "cli/job_warnings.h"
#include "cli/pipeline.h"
#include "geo/projections.h"
#include "system/process.h"
#include "writers/side_files.h"
#include "json/value.h"

#include <inttypes.h>

enum { EXIT_ANSWERED, EXIT_DIFFERS, EXIT_TROUBLE };

typedef struct {
    run_options options;
    run_console console;
    output_file files[MOST_SINKS], standard_output; /* the former by the options' outputs */
    run_scene scene;
    run_facts facts;
    golden_report differences;
    sink_list sinks;
} program_run;

static bool check_not_written(const run_options *options, const char *input, bp_error *error) {
    if (input)
        for (size_t i = 0; i < options->outputs.count; i++) {
            const char *name = options->outputs.items[i].name;
            bool is_raster = name && !options->outputs.items[i].type->is_text;
            if (is_raster && side_files_include(name, input))
                return FAIL(error,
                            "%s: is an input, and would be removed as a side file of %s; write to "
                            "another file",
                            input, name);
            if (name && would_overwrite(name, input))
                return FAIL(error, "%s: is also an input, and would be lost; write to another file",
                            is_standard_stream(name) ? "standard output" : name);
        }
    return true;
}

static bool check_none_written(const run_options *options, const char *const *inputs, size_t count,
                               bp_error *error) {
    for (size_t i = 0; i < count; i++)
        if (!check_not_written(options, inputs[i], error))
            return false;
    return true;
}

/* Those that other files name are known only once the scene is built. */
static bool check_inputs_are_safe(const program_run *run, bp_error *error) {
    const run_options *options = &run->options;
    const configuration *config = &run->scene.config;
    const char *const names[] = {options->map, options->jobs, options->settings,
                                 run->scene.file.image_name};
    return check_none_written(options, names, COUNT_OF(names), error) &&
           check_none_written(options, options->goldens.items, options->goldens.count, error) &&
           check_none_written(options, config->inputs.items, config->inputs.count, error);
}

static bool open_output(program_run *run, output_sink *sink, bp_error *error) {
    output_file *out = sink->file = &run->files[sink - run->options.outputs.items];
    if (!sink->name)
        return true;
    if (sink->format == &TIFF_FORMAT && !gdal_is_available(error))
        return FAIL_WITHIN(error, "%s: ", sink->name);
    if (!output_open(out, sink->name, error))
        return false;
    if (!sink->type->is_text && !(sink->type == &RASTER_SINK && sink->format == &ASC_FORMAT) &&
        out->is_terminal)
        return FAIL(error, "will not write a picture to a terminal; name a file");
    for (const output_file *other = run->files; other < out; other++)
        if (outputs_collide(out, other))
            return FAIL(error, "%s: is named for two outputs; give each a file of its own",
                        out->label);
    return true;
}

/* This is done before any job, so that a .prj in the way is refused at once. */
static bool prepare_side_files(const output_sink *sink, bp_error *error) {
    if (!sink->name || sink->type->is_text)
        return true;
    if (!remove_side_files(sink->file, error))
        return false;
    return sink->format != &ASC_FORMAT ||
           write_prj(sink->file, bands_of_grid(sink->run).crs, error);
}

static bool add_sink(program_run *run, output_sink sink, bp_error *error) {
    sink.run = &run->facts;
    if (!prepare_side_files(&sink, error))
        return false;
    sink.state = allocate_zeroed(1, sink.type->state_size);
    if (!sink.state)
        return FAIL_MEMORY(error);
    output_sink *added = &run->sinks.items[run->sinks.count++];
    *added = sink;
    return !sink.type->begin || sink.type->begin(added, error);
}

static bool begin_sinks(program_run *run, bp_error *error) {
    run_options *options = &run->options;
    const run_scene *scene = &run->scene;
    output_file *report = is_standard_output(run->files) ? run->files : &run->standard_output;
    run->facts = (run_facts){.config = &scene->config,
                             .columns = &scene->columns,
                             .profile = scene_profile(scene),
                             .map = scene->map,
                             .image = &scene->file.image,
                             .cells = scene->grid,
                             .grid = bp_grid_describe(scene->grid),
                             .format = run->files->label ? options->format : NULL,
                             .map_label = scene->map_label,
                             .jobs_label = scene->jobs.label,
                             .differences = &run->differences,
                             .goldens = options->goldens.items,
                             .golden_count = options->goldens.count,
                             .threads = options->solver.threads,
                             .console = &run->console};
    FOR_EACH_SINK (sink, &options->outputs)
        run->differences.is_wanted |= sink->type->shows_differences;
    if (!add_sink(run, (output_sink){.type = &WARNINGS_SINK, .file = &run->console.out}, error))
        return false;
    if (options->goldens.count > 0 &&
        !add_sink(run, (output_sink){.type = &GOLDEN_SINK, .file = report}, error))
        return false;
    FOR_EACH_SINK (sink, &options->outputs)
        if (sink->name && !(options->inspect && sink->type->needs_jobs) &&
            !add_sink(run, *sink, error))
            return false;
    return true;
}

static bool finish_sinks(program_run *run, bp_error *error) {
    FOR_EACH_SINK (sink, &run->sinks) {
        if (sink->file->is_terminal)
            clear_progress(&run->console);
        if (sink->name && !sink->type->is_text)
            begin_phase(&run->console,
                        sink->format->write_raster ? "writing a raster" : "drawing a picture");
        if (sink->type->finish && !sink->type->finish(sink, error))
            return false;
        if (sink->type->is_text && !output_flush(sink->file, error))
            return false;
    }
    return outputs_commit(run->files, run->options.outputs.count, error);
}

static bool answer_jobs(program_run *run, bp_error *error) {
    run_scene *scene = &run->scene;
    job_source source;
    bool ok = source_open(&source, scene, error) &&
              run_pipeline(&source, &run->facts, scene->solver, &run->sinks, error);
    source_close(&source);
    if (ok && scene->jobs.places.left_out > 0)
        say_warning(&run->console, "%s: features with no geometry give no job, and it has %zu",
                    scene->jobs.label, scene->jobs.places.left_out);
    return ok;
}

static void report_work(program_run *run) {
    const bp_statistics *done = bp_solver_statistics(run->scene.solver);
    int threads = run->options.solver.threads;
    begin_phase(&run->console, NULL);
    say_detail(&run->console, "%d thread%s, instruction set %s, %d grid%s, %d landmarks", threads,
               plural(threads), CPU_NAMES[done->cpu], done->grids, plural(done->grids),
               done->landmarks);
    say_detail(&run->console,
               "searches by engine: %" PRIu64 " tiles (%" PRIu64 " visits), %" PRIu64 " plain",
               done->tile_searches, done->tile_visits, done->plain_searches);
}

static void warn_of_unread_input(program_run *run) {
    if (!run->options.reads_standard_input && standard_input_has_bytes())
        say_warning(&run->console, "standard input was not read for jobs; to read it, give - after "
                                   "the map; to silence this, use </dev/null");
}

static void warn_of_output(program_run *run) {
    const run_options *options = &run->options;
    if (options->unwritten_extension)
        say_warning(&run->console, "%s: is written as %s, whatever its name; %s",
                    options->outputs.items->name, options->format->name,
                    options->unwritten_extension);
}

static bool perform(program_run *run, bp_error *error) {
    const run_options *options = &run->options;
    if (!check_inputs_are_safe(run, error))
        return false;
    FOR_EACH_SINK (sink, &run->options.outputs)
        if (!open_output(run, sink, error))
            return false;
    if (!scene_read(&run->scene, error))
        return false;
    if (!(options->inspect ? inspect(&run->scene, run->files, error)
                           : scene_build(&run->scene, error)))
        return false;
    if (!check_inputs_are_safe(run, error))
        return false;
    if (!begin_sinks(run, error))
        return false;
    if (!options->inspect) {
        warn_of_output(run);
        if (!answer_jobs(run, error))
            return false;
        report_work(run);
        bp_solver_economize(run->scene.solver); /* which leaves room for the outputs */
    }
    if (!finish_sinks(run, error))
        return false;
    begin_phase(&run->console, NULL);
    warn_of_unread_input(run);
    clear_progress(&run->console);
    if (summarize_run(run->sinks.items))
        note_drowned_layers(&run->scene);
    return true;
}

static bool print_about(program_run *run, bp_error *error) {
    buffer text = {0};
    if (run->options.help)
        put_help(&text);
    else
        put_format(&text, "blurpath %s\n", bp_version());
    if (!run->options.help && run->options.verbose)
        put_map_kinds(&text);
    return output_take(&run->standard_output, &text, error);
}

static void say_failure(program_run *run, const bp_error *error) {
    if (error->code != BP_ERROR_MEMORY)
        say_error(&run->console, "%s", error->message);
    else
        say_error(
            &run->console,
            "%s; allow it more memory, or use %sa larger \"cell_size\", or \"max_cost\" on fields",
            error->message, run->options.solver.threads > 1 ? "fewer threads (-j1), " : "");
}

static int run_command(program_run *run, int argc, char **argv) {
    bp_error error;
    process_init(&argc, &argv);
    json_init();
    bool ok = options_parse(&run->options, argc, argv, &error) &&
              output_open(&run->standard_output, "-", &error);
    console_open(&run->console, run->options.quiet, run->options.verbose);
    run->scene = (run_scene){&run->options, &run->console};
    if (ok && (run->options.help || run->options.version))
        ok = print_about(run, &error);
    else if (ok)
        ok = perform(run, &error);
    if (!ok)
        say_failure(run, &error);
    bool differs = run->options.strict && run->console.warnings > 0;
    FOR_EACH_SINK (sink, &run->sinks) {
        differs |= sink->faults > 0;
        if (sink->type->release)
            sink->type->release(sink);
        free(sink->state);
    }
    outputs_close(run->files, run->options.outputs.count);
    scene_free(&run->scene);
    options_free(&run->options);
    return !ok ? EXIT_TROUBLE : differs ? EXIT_DIFFERS : EXIT_ANSWERED;
}

/* Most of a run is buffers that stay unused, and fresh memory need not be cleared. */
int main(int argc, char **argv) {
    program_run *run = allocate_zeroed(1, sizeof *run);
    if (!run) {
        file_write(STANDARD_ERROR, span_of("blurpath: out of memory; allow it more\n"));
        return EXIT_TROUBLE;
    }
    int status = run_command(run, argc, argv);
    free(run);
    return status;
}
