/* The formats that results are written in. */
#ifndef RESULTS_RESULTS_H
#define RESULTS_RESULTS_H

#include "jobfile/configuration.h"

/* A job with all that came of it. */
typedef struct {
    const configuration *config;
    const job_entry *entry;
    const bp_result *result;
    span failed; /* the expectations that do not hold: messages, each ending in a zero byte */
} answer;

typedef struct {
    const char *name, *other_extension;
    bool holds_tables; /* matrices and fields */
    void (*put_header)(buffer *out, const configuration *config, const bp_grid_info *grid);
    void (*put_answer)(buffer *out, const answer *done);
    const char *before_first, *before_next, *after_each, *footer;
} result_format;

extern const result_format JSON_FORMAT, JSONL_FORMAT, CSV_FORMAT, GEOJSON_FORMAT;

/* The table of them all. */
static const result_format *const RESULT_FORMATS[] = {&JSON_FORMAT, &JSONL_FORMAT, &CSV_FORMAT,
                                                      &GEOJSON_FORMAT};

static inline bool has_path(const answer *done) {
    return kind_of(done->entry)->has_path && bp_status_has_path(done->result->status);
}

/* The parts that formats share. */
void put_grid_json(buffer *out, const bp_grid_info *grid);
void put_answer_json(buffer *out, const answer *done, bool with_path);

/* A line string needs two points, so a path of one has it twice. `room` holds those. */
static inline bp_points as_line_string(bp_points path, bp_point room[2]) {
    if (path.count != 1)
        return path;
    room[0] = room[1] = path.items[0];
    return (bp_points){room, 2};
}

/* Appends a message, ending in a zero byte, for each expectation that does not hold. */
void put_failed_expectations(buffer *out, const answer *done);

#endif
