/* Times that a whole process cannot show.
 *
 * usage: bench-library decode MAP.png        seconds for libpng alone to decode it
 *        bench-library solve MAP.png JOBS    seconds for the library to answer the jobs on one
 *                                            thread, with no loading and no text */
#include "jobfile/job_reader.h"
#include "jobfile/settings_stack.h"
#include "raster/png_file.h"

#include <fcntl.h>
#include <png.h>
#include <time.h>

static bp_error error;

static void require(bool ok) {
    if (!ok) {
        fprintf(stderr, "bench-library: failed. %s\n", error.message);
        exit(2);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

/* Every row goes to the same place, so this is the least that decoding can take. */
static double time_decoding(FILE *file) {
    static png_byte row[8 * BP_MAX_SIDE];
    double began = now();
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_read_info(png, info);
    for (png_uint_32 y = 0; y < png_get_image_height(png, info); y++)
        png_read_row(png, row, NULL);
    png_read_end(png, NULL);
    return now() - began;
}

static bool check_result(void *context, size_t index, int worker, const bp_result *result) {
    (void)context, (void)index, (void)worker;
    return result->status == BP_OK;
}

static bp_solver *load_solver(FILE *file, const bp_settings *settings) {
    bp_image image;
    bp_map *map;
    bp_solver *solver = NULL;
    const bp_grid *grid;
    bp_solver_options options = bp_default_solver_options();
    options.threads = 1;
    require(read_png(file, &image, &(png_notes){0}, &error) &&
            bp_map_create(&map, &image, settings, &error) &&
            bp_solver_create(&solver, map, &options, &error) &&
            bp_solver_grid(solver, BP_UNSET, &grid, &error));
    return solver;
}

static double time_solving(FILE *file, const char *jobs_name) {
    static LIST(bp_job) jobs;
    static settings_stack stack;
    static configuration config;
    json_stream stream;
    json_item item;
    job_entry entry;
    job_reader reader = {&config};
    require(stream_open(&stream, open(jobs_name, O_RDONLY), (span){0}, false, &error) &&
            stack_add_file(&stack, &stream, jobs_name, &error) &&
            stack_resolve(&stack, &config, &error));
    while (stream_next(&stream, true, &item, &error) && item.state == ITEM_READY)
        require(job_read(&reader, &item, &config.pool, &entry, &error) && !entry.fault &&
                LIST_PUSH(jobs, entry.job));
    bp_solver *solver = load_solver(file, &config.settings);
    double began = now();
    require(bp_solve(solver, jobs.items, jobs.count, check_result, NULL, &error));
    return now() - began;
}

int main(int argc, char **argv) {
    require(argc >= 3);
    bool decode = strcmp(argv[1], "decode") == 0;
    FILE *file = fopen(argv[2], "rb");
    require(file && argc == (decode ? 3 : 4));
    printf("%.6f\n", decode ? time_decoding(file) : time_solving(file, argv[3]));
    return fclose(file);
}
