/* Fuzzes a job file from its bytes to its results, on a small map. */
#include "cli/scene.h"
#include "compare/differences.h"
#include "jobfile/job_file.h"
#include "jobs/job_reader.h"
#include "results/results.h"
#include "support.h"
#include "json/value.h"

enum { SIDE = 18, MOST_CELLS = 1 << 14 };

typedef struct {
    answer done;
    span job; /* stands in for a golden result */
} fuzzed_job;

static bool write_answer(void *context, size_t index, int worker, const bp_result *result) {
    (void)index, (void)worker;
    fuzzed_job *job = context;
    buffer json = {0}, other = {0}, changes = {0};
    job->done.result = result;
    put_failed_expectations(&other, &job->done);
    JSON_FORMAT.put_answer(&json, &job->done);
    if (!kind_of(job->done.entry)->has_window)
        CSV_FORMAT.put_answer(&other, &job->done);
    GEOJSON_FORMAT.put_answer(&other, &job->done);
    json_checker checker = {json.items, json.items + json.count};
    if (!json_check(&checker) || checker.at < checker.end)
        abort(); /* a result must be sound JSON, whatever the job held */
    describe_result_change(&changes, job->done.run, job->job, buffer_span(&json));
    free(json.items);
    free(other.items);
    free(changes.items);
    return true;
}

static void run_jobs(job_file *file, run_scene *scene, bp_solver *solver) {
    job_reader reader;
    given_job given;
    job_entry entry;
    bp_error error;
    const bp_grid *grid;
    if (!bp_solver_grid(solver, BP_UNSET, &grid, &error))
        return;
    run_facts run = {.config = &scene->config,
                     .columns = &scene->columns,
                     .map = scene->map,
                     .grid = bp_grid_describe(grid)};
    job_reader_init(&reader, &scene->config, &scene->defaults, scene->map);
    bool has_begun = job_file_begin(file, &scene->config, &error);
    while (has_begun && job_file_next(file, true, &given, &error) &&
           given.item.state != ITEM_NONE_LEFT) {
        if (!job_read(&reader, &given, 0, &scene->config.pool, &entry, &error))
            break;
        bool is_object = given.item.state == ITEM_READY && json_is_object(given.item.text);
        fuzzed_job job = {{&run, &entry}, is_object ? given.item.text : (span){0}};
        if (entry.fault)
            write_answer(&job, 0, 0, &(bp_result){.error = entry.fault});
        else
            bp_solve(solver, &entry.job, 1, write_answer, &job, &error);
    }
    job_reader_free(&reader);
}

static bool is_small(const bp_map *map) {
    bp_point low, high;
    int left, right, top, bottom;
    bp_map_extent(map, &low, &high);
    bp_map_locate(map, low, &left, &top);
    bp_map_locate(map, high, &right, &bottom);
    return (int64_t)abs(right - left) * abs(bottom - top) <= MOST_CELLS;
}

static void run_on_map(job_file *file, run_scene *scene) {
    bp_settings *settings = &scene->config.settings;
    bp_solver *solver = NULL;
    bp_solver_options options = bp_default_solver_options();
    bp_error error;
    options.threads = 1;
    if (settings->unknown_color == BP_UNKNOWN_ERROR)
        settings->unknown_color = BP_UNKNOWN_WALKABLE;
    if (bp_map_create(&scene->map, &scene->file.image, settings, &error) && is_small(scene->map) &&
        bp_solver_create(&solver, scene->map, &options, &error))
        run_jobs(file, scene, solver);
    bp_solver_free(solver);
    bp_map_free(scene->map);
}

/* Text that starts with a letter is tried as an assignment of -D, unless it could name a file
 * elsewhere. */
static bool add_settings(settings_stack *stack, job_file *file, const uint8_t *data, size_t size) {
    bp_error error;
    if (size == 0 || data[0] < 'a' || data[0] > 'z') {
        input_file input = input_of(data, size, size > 0 ? data[size - 1] % size : 0);
        uint64_t count;
        return job_file_open(file, &input, (file_use)(size % 3), stack, &error) &&
               (size % 5 || job_file_count(file, &count, &error));
    }
    char *assignment = strndup((const char *)data, size);
    bool ok = !strchr(assignment, '/') && stack_assign(stack, assignment, &error);
    free(assignment);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    job_file file = {0};
    bp_error error;
    uint8_t pixels[SIDE * SIDE];
    run_scene scene = {
        .file = {.image = {SIDE, SIDE, BP_PIXELS_INDEXED, pixels, {0xffffff, 0x808080, 0}},
                 .facts = {SIDE, SIDE}}};
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = i % 7 == 3 || i % SIDE == 14 ? 2 : i % 5 == 1;
    if (add_settings(&scene.stack, &file, data, size) && scene_resolve(&scene, &error))
        run_on_map(&file, &scene);
    configuration_free(&scene.config);
    stack_free(&scene.stack);
    job_file_close(&file);
    return 0;
}
