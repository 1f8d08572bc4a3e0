/* Fuzzes a job file from its bytes to its results, on a small map. */
#include "jobfile/job_reader.h"
#include "jobfile/settings_stack.h"
#include "results/results.h"
#include "json/check.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { SIDE = 18, MOST_CELLS = 1 << 14 };

static bool write_answer(void *context, size_t index, int worker, const bp_result *result) {
    (void)index, (void)worker;
    answer *done = context;
    buffer json = {0}, other = {0};
    done->result = result;
    JSON_FORMAT.put_answer(&json, done);
    CSV_FORMAT.put_answer(&other, done);
    GEOJSON_FORMAT.put_answer(&other, done);
    if (json_check(json.items, json.count).message)
        abort(); /* a result must be sound JSON, whatever the job held */
    put_canonical_json(&other, buffer_span(&json));
    free(json.items);
    free(other.items);
    return true;
}

static void run_jobs(json_stream *stream, configuration *config, bp_solver *solver) {
    job_reader reader = {config, true};
    json_item item;
    job_entry entry;
    answer done = {config, &entry};
    bp_error error;
    while (stream_next(stream, true, &item, &error) && item.state != ITEM_NONE_LEFT &&
           job_read(&reader, &item, &config->pool, &entry, &error) &&
           job_number(&entry, 0, &config->pool)) {
        if (entry.fault)
            write_answer(&done, 0, 0, &(bp_result){.error = entry.fault});
        else
            bp_solve(solver, &entry.job, 1, write_answer, &done, &error);
    }
    job_reader_free(&reader);
}

static bool is_small(const bp_map *map) {
    uint32_t counts[BP_UNKNOWN_LAYER + 1], total = 0;
    bp_map_count_layers(map, counts);
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        total += counts[i];
    return total <= MOST_CELLS;
}

static void run_on_map(json_stream *stream, configuration *config) {
    uint8_t pixels[SIDE * SIDE];
    bp_image image = {SIDE, SIDE, BP_PIXELS_INDEXED, pixels, {0xffffff, 0x808080, 0}};
    for (int i = 0; i < SIDE * SIDE; i++)
        pixels[i] = i % 7 == 3 || i % SIDE == 14 ? 2 : i % 5 == 1;
    bp_map *map = NULL;
    bp_solver *solver = NULL;
    bp_solver_options options = bp_default_solver_options();
    bp_error error;
    options.threads = 1;
    if (config->settings.unknown_color == BP_UNKNOWN_ERROR)
        config->settings.unknown_color = BP_UNKNOWN_WALKABLE;
    if (bp_map_create(&map, &image, &config->settings, &error) && is_small(map) &&
        bp_solver_create(&solver, map, &options, &error))
        run_jobs(stream, config, solver);
    bp_solver_free(solver);
    bp_map_free(map);
}

/* Text that starts with a letter is tried as an assignment of -D. */
static bool add_settings(settings_stack *stack, json_stream *stream, span text, int fd) {
    bp_error error;
    if (text.length == 0 || text.text[0] < 'a' || text.text[0] > 'z')
        return stream_open(stream, fd, (span){0}, false, &error) &&
               stack_add_file(stack, stream, "fuzz", &error);
    char *assignment = strndup(text.text, text.length);
    bool ok = stack_assign(stack, assignment, &error);
    free(assignment);
    stream->input.ended = true;
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int fd = memfd_create("jobs", 0);
    if (pwrite(fd, data, size, 0) != (ssize_t)size)
        abort();
    json_stream stream = {0};
    settings_stack stack = {0};
    configuration config = {0};
    bp_error error;
    if (add_settings(&stack, &stream, (span){(const char *)data, size}, fd) &&
        stack_resolve(&stack, &config, &error))
        run_on_map(&stream, &config);
    arena_free(&config.pool);
    stack_free(&stack);
    stream_close(&stream);
    close(fd);
    return 0;
}
