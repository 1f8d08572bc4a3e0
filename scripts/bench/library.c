/* Times that a whole process cannot show.
 *
 * usage: bench-library decode MAP.png        seconds for libpng alone to decode it
 *        bench-library solve MAP.png JOBS    seconds for the library to answer the jobs on one
 *                                            thread, with no loading and no text
 *        bench-library rebuild MAP.png JOBS  the same with a new grid for each job, unedited
 *        bench-library flood MAP JOBS N      the same on N threads, leaving fields in the search */
#include "cli/scene.h"
#include "jobfile/job_file.h"
#include "jobs/job_reader.h"
#include "readers/map_file.h"
#include "system/process.h"

#include <png.h>

static bp_error error;
static int flood_threads;

static void require(bool ok) {
    if (!ok) {
        fprintf(stderr, "bench-library: failed. %s\n", error.message);
        exit(2);
    }
}

/* Every row goes to the same place, so this is the least that decoding can take. */
static double time_decoding(const char *name) {
    FILE *file = fopen(name, "rb");
    require(file);
    static png_byte row[8 * BP_MAX_SIDE];
    double began = seconds_now();
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_info(png, info);
    for (png_uint_32 y = 0; y < png_get_image_height(png, info); y++)
        png_read_row(png, row, NULL);
    png_read_end(png, NULL);
    fclose(file);
    return seconds_now() - began;
}

static bool check_result(void *context, size_t index, int worker, const bp_result *result) {
    const bp_job *job = (const bp_job *)context + index;
    static bp_cost costs[BP_MAX_SIDE];
    (void)worker;
    for (size_t row = 0; !flood_threads && row < result->table.height; row++)
        bp_result_row(result, row, costs);
    return job->edits.count > 0 ? result->status != BP_INVALID
                                : bp_status_has_path(result->status); /* a wall may shut it in */
}

static bp_solver *make_solver(const bp_map *map) {
    bp_solver *solver = NULL;
    const bp_grid *grid;
    bp_solver_options options = bp_default_solver_options();
    options.threads = MAX(flood_threads, 1);
    options.cpu = BP_CPU_AVX2;
    require(bp_solver_create(&solver, map, &options, &error) &&
            bp_solver_grid(solver, BP_UNSET, &grid, &error));
    return solver;
}

static double time_jobs(const bp_map *map, const bp_job *jobs, size_t count) {
    bp_solver *solver = make_solver(map);
    double began = seconds_now();
    require(bp_solve(solver, jobs, count, check_result, (void *)jobs, &error));
    return seconds_now() - began;
}

static double time_rebuilding(const bp_map *map, const bp_job *jobs, size_t count) {
    double began = seconds_now();
    for (size_t i = 0; i < count; i++) {
        bp_solver *solver = make_solver(map);
        bp_job job = jobs[i];
        job.edits = (bp_edits){0};
        require(bp_solve(solver, &job, 1, check_result, &job, &error));
        bp_solver_free(solver);
    }
    return seconds_now() - began;
}

static double time_solving(const char *map_name, const char *jobs_name, bool rebuilds) {
    static LIST(bp_job) jobs;
    static run_scene scene;
    static job_reader reader;
    input_file input;
    given_job given;
    job_entry entry;
    require(read_named_map(map_name, &scene.file, &error) &&
            input_open(&input, jobs_name, &error) &&
            job_file_open(&scene.jobs, &input, SETTINGS_HERE, &scene.stack, &error) &&
            scene_resolve(&scene, &error));
    job_reader_init(&reader, &scene.config, &scene.defaults, NULL);
    while (job_file_next(&scene.jobs, true, &given, &error) && given.item.state == ITEM_READY)
        require(job_read(&reader, &given, 0, &scene.config.pool, &entry, &error) && !entry.fault &&
                LIST_PUSH(jobs, entry.job));
    bp_map *sorted;
    require(bp_map_create(&sorted, &scene.file.image, &scene.config.settings, &error));
    return (rebuilds ? time_rebuilding : time_jobs)(sorted, jobs.items, jobs.count);
}

int main(int argc, char **argv) {
    require(argc >= 3);
    bool decode = strcmp(argv[1], "decode") == 0;
    require(argc == (decode ? 3 : 4) + (strcmp(argv[1], "flood") == 0));
    flood_threads = argc == 5 ? (int)strtol(argv[4], NULL, 10) : 0;
    printf("%.6f\n", decode ? time_decoding(argv[2])
                            : time_solving(argv[2], argv[3], strcmp(argv[1], "rebuild") == 0));
    return 0;
}
