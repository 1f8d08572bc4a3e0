#include "base/error.h"
#include "cli/inspect.h"
#include "cli/pipeline.h"

#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

enum { EXIT_ANSWERED, EXIT_DIFFERS, EXIT_TROUBLE };

typedef struct {
    scene stage;
    output_set outputs;
    golden_set goldens;
    sink results;
    bool differs;
} run;

static bool write_picture(run *work, output_role role, bp_error *error) {
    bp_image image;
    buffer png = {0};
    if (!work->stage.given->outputs[role])
        return true;
    const bp_grid *grid = work->stage.grid;
    if (role == OUT_HEATMAP ? !bp_render_heatmap(grid, &image, error)
                            : !bp_render_penalties(grid, &image, error))
        return false;
    put_png(&png, &image);
    bp_image_free(&image);
    say_phase(work->stage.messages,
              role == OUT_HEATMAP ? "drawing the heatmap" : "drawing the penalties");
    return output_take(&work->outputs.files[role], &png, error);
}

static void report_work(const scene *stage) {
    const bp_statistics *done = bp_solver_statistics(stage->solver);
    int threads = stage->given->solver.threads;
    say_phase(stage->messages, "solving and writing");
    say_detail(stage->messages, "%d thread%s, instruction set %s, %d grid%s, %d landmarks", threads,
               plural(threads), CPU_NAMES[done->cpu], done->grids, plural(done->grids),
               done->landmarks);
    say_detail(stage->messages,
               "searches by engine: %" PRIu64 " tiles (%" PRIu64 " visits), %" PRIu64 " plain",
               done->tile_searches, done->tile_visits, done->plain_searches);
}

static bool solve(run *work, bp_error *error) {
    scene *stage = &work->stage;
    if (!goldens_load(&work->goldens, &stage->given->goldens, error) || !scene_build(stage, error))
        return false;
    clear_progress(stage->messages);
    work->results = sink_open(stage, &work->outputs, &work->goldens);
    if (!goldens_check_grid(&work->goldens, stage->grid, error) ||
        !feed_jobs(stage, &work->results, error) || !sink_finish(&work->results, error))
        return false;
    if (!goldens_finish(&work->goldens, &work->differs))
        return FAIL_MEMORY(error);
    report_work(stage);
    return true;
}

static bool perform(run *work, bp_error *error) {
    scene *stage = &work->stage;
    return outputs_open(&work->outputs, stage->given, error) && scene_read_image(stage, error) &&
           scene_read_settings(stage, error) &&
           (stage->given->inspect ? inspect(stage, &work->outputs.files[OUT_RESULTS], error)
                                  : solve(work, error)) &&
           write_picture(work, OUT_HEATMAP, error) && write_picture(work, OUT_PENALTIES, error) &&
           outputs_commit(&work->outputs, error);
}

static int perform_and_clean_up(const options *given, console *messages, bp_error *error) {
    run work = {.stage = {given, messages}};
    bool ok = perform(&work, error);
    clear_progress(messages);
    if (ok && work.results.stage)
        sink_summarize(&work.results);
    sink_close(&work.results);
    goldens_free(&work.goldens);
    outputs_close(&work.outputs);
    scene_free(&work.stage);
    if (!ok)
        return EXIT_TROUBLE;
    return work.differs || work.results.complaints > 0 ? EXIT_DIFFERS : EXIT_ANSWERED;
}

static int print_about(const options *given, bp_error *error) {
    if (given->help)
        print_help(stdout);
    else
        printf("blurpath %s\n", bp_version());
    return flush_standard_output(error) ? EXIT_ANSWERED : EXIT_TROUBLE;
}

/* A file opened later would otherwise take the place of a standard stream that was closed. Opened
 * the wrong way round, the stand-in fails as that stream would have. */
static void prepare_standard_streams(void) {
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", fd == STDIN_FILENO ? O_WRONLY : O_RDONLY);
    setvbuf(stderr, NULL, _IOLBF, 0);
}

int main(int argc, char **argv) {
    options given;
    bp_error error;
    prepare_standard_streams();
    json_init();
    int status = options_parse(&given, argc, argv, &error) ? EXIT_ANSWERED : EXIT_TROUBLE;
    console messages = console_open(given.quiet, given.verbose);
    if (status == EXIT_ANSWERED)
        status = given.help || given.version ? print_about(&given, &error)
                                             : perform_and_clean_up(&given, &messages, &error);
    if (status == EXIT_TROUBLE)
        say_error(&messages, "%s", error.message);
    options_free(&given);
    return status;
}
