/* Sinks: where a run's results go. Each output is one, and so are the golden files and the warnings
 * about jobs. A sink packs what it needs of a result on the thread that solved it, and takes that
 * later, in the order of the jobs. */
#ifndef RESULTS_SINK_H
#define RESULTS_SINK_H

#include "base/error.h"
#include "results/results.h"

typedef struct {
    const struct sink_type *type;
    const char *name;            /* of its file; or NULL */
    const result_format *format; /* that the name or -f gives */
    const run_facts *run;
    output_file *file;
    void *state;
    uint64_t faults; /* for any, the run exits with 1 */
} output_sink;

typedef struct {
    const job_entry *entry;
    bool skipped;   /* it belongs to another block, and has no bytes */
    span bytes;     /* aligned for any number */
    buffer *holder; /* of those; it may be taken over if it holds nothing else */
} packed_result;

/* What a sink may need to be told beside a result. None of it changes what the job itself gives. */
enum { NEEDS_MOVES = 1, NEEDS_CELLS = 2, NEEDS_LINE = 4, NEEDS_REACH = 8 };

/* Any function may be NULL. */
typedef struct sink_type {
    size_t state_size;
    unsigned needs;
    bool needs_jobs, draws_map, is_text, takes_skipped, shows_differences, is_repeatable;
    bool (*check_name)(const char *name, bp_error *error);
    bool (*begin)(output_sink *sink, bp_error *error);
    bool (*admit)(output_sink *sink, const job_entry *entry,
                  bp_error *error); /* before it is solved */
    void (*pack)(buffer *out, const output_sink *sink, const answer *done);
    bool (*take)(output_sink *sink, const packed_result *packed); /* fails for lack of memory */
    bool (*finish)(output_sink *sink, bp_error *error);
    void (*release)(output_sink *sink); /* whether or not it has begun */
} sink_type;

extern const sink_type WARNINGS_SINK, GOLDEN_SINK, TEXT_SINK, RASTER_SINK, JUNIT_SINK, OVERLAY_SINK,
    TRAFFIC_SINK, HEATMAP_SINK, PENALTIES_SINK;

/* There is a sink for each output that the options name, one for the warnings and one for the
 * golden files. */
enum { MOST_OUTPUTS = 12, MOST_SINKS = MOST_OUTPUTS + 2 };

typedef struct {
    output_sink items[MOST_SINKS];
    size_t count;
} sink_list;

#define FOR_EACH_SINK(sink, list)                                                                  \
    for (output_sink *sink = (list)->items; sink < (list)->items + (list)->count; sink++)

/* By its extension, and else JSON. */
const result_format *format_of_name(const char *name);

/* For an output that may be a PNG or any raster. */
bool check_raster_name(const char *name, bp_error *error);

/* The place and size of any raster of a run. */
raster_bands bands_of_grid(const run_facts *run);

/* A field as bytes that outlast its result. What they give is empty if they are. */
typedef struct {
    bp_table table;
    bool in_floats;    /* or else in doubles */
    const void *costs; /* as results show them, and -1 for none */
} kept_field;

void pack_field(buffer *out, const answer *done, bool in_floats);
kept_field unpack_field(span packed);

static inline double kept_cost(const kept_field *field, size_t index) {
    return field->in_floats ? ((const float *)field->costs)[index]
                            : ((const double *)field->costs)[index];
}

#endif
