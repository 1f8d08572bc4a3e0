/* The formats that results are written in. */
#ifndef RESULTS_RESULTS_H
#define RESULTS_RESULTS_H

#include "settings/configuration.h"
#include "system/console.h"
#include "writers/raster_output.h"

/* A path, and where it jumps. */
typedef struct {
    bp_points points;
    const bp_jump *jumps;
    size_t jump_count;
} cut_path;

typedef struct {
    const char *id, *said;
    cut_path path;     /* the golden one; it may be empty, */
    bp_points blocked; /* as may this, its first blocked point */
} golden_change;

/* What the golden files' sink tells those after it, if any `shows_differences`. */
typedef struct {
    bool is_wanted, has_results;
    LIST(golden_change) changes; /* of the job just taken, or at the end of those that are gone */
    buffer of_the_map;           /* lines of text, and then a zero byte that is not counted */
    uint8_t *changed_cells;      /* 1 where a golden picture differs; or NULL */
} golden_report;

/* What the results of a run have in common. */
typedef struct {
    const configuration *config;
    const bp_map *map;
    const bp_image *image;              /* if any output draws the map */
    const bp_grid *cells;               /* under the settings' own profile, */
    const bp_grid_info *grid;           /* and what it is like */
    const struct result_format *format; /* NULL if no results are written */
    const char *map_label, *jobs_label;
    golden_report *differences;
    const char *const *goldens;
    size_t golden_count;
    int threads;
    run_console *console;
} run_facts;

/* A job with all that came of it. */
typedef struct {
    const run_facts *run;
    const job_entry *entry;
    const bp_result *result;
    span failed; /* the expectations that do not hold: messages, each ending in a zero byte */
} answer;

#define KIND_BIT(kind) (1U << (kind))

typedef struct result_format {
    const char *name, *other_extension;
    void (*put_header)(buffer *out, const run_facts *run, bp_job_kind kind);
    void (*put_answer)(buffer *out, const answer *done);
    /* Where the kind of the run's first sound job sets the columns: the rest of the text of a job
     * that could not be read. */
    const char *(*end_of_fault)(const run_facts *run, bp_job_kind kind);
    const char *before_first, *before_next, *after_each, *footer; /* each may be NULL */
    unsigned kinds;    /* that it holds, one of them in a run; 0 for any mix */
    const char *holds; /* those in words */
    bool drops_meta, drops_report;
    raster_writer *put_raster; /* in place of all the text: it is given every field at the end */
    size_t most_bands;
} result_format;

extern const result_format JSON_FORMAT, JSONL_FORMAT, CSV_FORMAT, GEOJSON_FORMAT, TIFF_FORMAT,
    ASC_FORMAT, NPY_FORMAT;

/* The table of them all. */
static const result_format *const RESULT_FORMATS[] = {&JSON_FORMAT,    &JSONL_FORMAT, &CSV_FORMAT,
                                                      &GEOJSON_FORMAT, &TIFF_FORMAT,  &ASC_FORMAT,
                                                      &NPY_FORMAT};

bool check_format_holds(const result_format *format, const job_entry *entry, bool is_other_kind,
                        bp_error *error);

static inline bool has_path(const answer *done) {
    return kind_of(done->entry)->has_path && bp_status_has_path(done->result->status);
}

/* The result may have a path that the job did not ask for, as a picture needs one. */
static inline bool writes_path(const answer *done) {
    return has_path(done) && done->entry->job.path != BP_PATH_NONE;
}

/* The parts that formats share. */
INLINE void put_key(buffer *out, const char *key) {
    put_text(out, ",\"");
    put_text(out, key);
    put_text(out, "\":");
}

void put_route_reports(buffer *out, const answer *done);
void put_grid_json(buffer *out, const bp_grid_info *grid);

/* The bulk of a result is its path or its table. */
void put_answer_json(buffer *out, const answer *done, bool with_bulk);

/* Appends a path as line strings, each between `open` and `close`. Jumps cut it. */
void put_line_strings(buffer *out, const bp_result *result, void (*put_points)(buffer *, bp_points),
                      char open, char close);

/* Appends the words for a matrix's or field's point that is outside or blocked. The index is one of
 * a result's point_statuses. */
void put_misplaced_point(buffer *out, const answer *done, size_t index);

/* In the order of job_places. Indexes count a key's places as results do. */
typedef enum { KEY_START, KEY_STARTS, KEY_GOAL, KEY_GOALS, KEY_VIA, KEY_FROM, KEY_TO } place_key;

/* NULL if it has none. */
const char *place_id(const answer *done, place_key key, size_t index);

/* The side is 0 for rows, and 1 for columns. */
static inline place_key matrix_key(const answer *done, int side) {
    return side && done->entry->job.to.count > 0 ? KEY_TO : KEY_FROM;
}

/* These append a place's key, index and any id. The first adds the point only of a layer's cell. */
void put_matrix_place(buffer *out, const answer *done, int side, size_t index);
void put_place_and_point(buffer *out, const answer *done, place_key key, size_t index);

/* Appends a message, ending in a zero byte, for each expectation that does not hold. */
void put_failed_expectations(buffer *out, const answer *done);

#endif
