/* The formats that results are written in. */
#ifndef RESULTS_RESULTS_H
#define RESULTS_RESULTS_H

#include "jobs/job.h"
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
    const struct column_list *columns;
    int profile; /* that jobs have unless they name another */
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
    bool as_properties; /* whether it goes beside a geometry or into columns, and not alone */
    span failed; /* the expectations that do not hold: messages, each ending in a zero byte */
} answer;

#define KIND_BIT(kind) (1U << (kind))

typedef struct result_format {
    const char *name, *other_extension;
    void (*put_header)(buffer *out, const run_facts *run, bp_job_kind kind);
    void (*put_answer)(buffer *out, const answer *done);
    /* Where the kind of the run's first valid job sets the columns: the rest of the text of a job
     * that could not be read. */
    const char *(*end_of_fault)(const run_facts *run, bp_job_kind kind);
    const char *before_first, *before_next, *after_each, *footer; /* each may be NULL */
    unsigned kinds;    /* that it holds, one of them in a run; 0 for any mix */
    const char *holds; /* those in words */
    bool drops_meta, drops_report;
    raster_writer *write_raster; /* in place of all the text: it is given every field at the end */
    size_t most_bands;
} result_format;

extern const result_format JSON_FORMAT, JSONL_FORMAT, CSV_FORMAT, GEOJSON_FORMAT, TIFF_FORMAT,
    ASC_FORMAT, NPY_FORMAT, JUNIT_FORMAT;

/* The table of them all. */
static const result_format *const RESULT_FORMATS[] = {&JSON_FORMAT,    &JSONL_FORMAT, &CSV_FORMAT,
                                                      &GEOJSON_FORMAT, &TIFF_FORMAT,  &ASC_FORMAT,
                                                      &NPY_FORMAT,     &JUNIT_FORMAT};

bool check_format_holds(const result_format *format, const job_entry *entry, bool is_other_kind,
                        bp_error *error);

static inline bool has_path(const answer *done) {
    return kind_of(done->entry)->has_path && bp_status_has_path(done->result->status);
}

static inline bool has_curve(const answer *done) {
    return has_path(done) && done->entry->job.path == BP_PATH_CURVE;
}

static inline bool has_cost(const answer *done) {
    return kind_of(done->entry)->has_cost && bp_status_has_path(done->result->status);
}

static inline bool has_table(const answer *done) {
    return done->result->table.width > 0;
}

static inline bool costs_are_times(const answer *done) {
    return done->result->grid && bp_grid_describe(done->result->grid)->costs_are_times;
}

static inline bool writes_path(const answer *done) {
    return has_path(done) && done->entry->job.path != BP_PATH_NONE;
}

/* The parts that formats share. */
INLINE void put_key(buffer *out, const char *key) {
    put_text(out, ",\"");
    put_text(out, key);
    put_text(out, "\":");
}

void put_grid_json(buffer *out, const bp_grid_info *grid);

void put_answer_json(buffer *out, const answer *done);

/* Appends a path as line strings, each between `open` and `close`. Jumps cut it. */
void put_line_strings(buffer *out, const bp_result *result, void (*put_points)(buffer *, bp_points),
                      char open, char close);

/* Appends a message, ending in a zero byte, for each expectation that does not hold. */
void put_failed_expectations(buffer *out, const answer *done);

/* Gives a table's costs a row at a time. Start with the result set, and free `costs` afterwards. */
typedef struct {
    const bp_result *result;
    bp_cost *costs;
    size_t y; /* of the row that they are */
} row_reader;

/* Returns whether there was another. For lack of memory it marks `out` as failed. */
bool next_row(row_reader *rows, buffer *out);

/* That of an entry in the present row of a matrix. Where there are no penalties it is its cost, and
 * where costs are no times, BP_NO_COST. */
bp_cost time_in_row(const row_reader *rows, size_t x);

#endif
