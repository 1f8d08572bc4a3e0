/* Fuzzes CSV as jobs, and CSV and GeoJSON as places. */
#include "jobfile/csv_jobs.h"
#include "places/place_files.h"
#include "settings/configuration.h"
#include "support.h"

static void read_as_jobs(input_file file, bool counts_first) {
    text_input input = {file};
    csv_jobs jobs = {{&input}};
    given_job job;
    bp_error error;
    csv_content found;
    uint64_t counted = 0, rows = 0;
    if (csv_jobs_open(&jobs, &found, &error) && found == CSV_OF_JOBS &&
        (!counts_first || csv_count(&jobs.reader, &counted, &error))) {
        while (csv_jobs_next(&jobs, true, &job, &error) && job.item.state != ITEM_NONE_LEFT)
            rows++;
        if (counts_first && rows != counted)
            abort();
    }
    csv_jobs_close(&jobs);
    input_close(&input.file);
}

static void read_as_places(input_file file) {
    arena pool = {0};
    bp_error error;
    reading in = {.pool = &pool, .error = &error};
    map_facts map = {100, 100};
    place_draft list = {&in, 50, &map};
    named_list places;
    finish_places(&list, read_place_file(&list, &file), &places);
    input_close(&file);
    arena_free(&pool);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    size_t early = size > 0 ? data[size - 1] % size : 0;
    read_as_jobs(input_of(data, size, early), size % 2);
    read_as_places(input_of(data, size, early));
    return 0;
}
