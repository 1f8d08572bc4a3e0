/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "results/sink.h"
#include "system/input.h"

#define USAGE "blurpath [options] MAP [JOBS]"

typedef LIST(const char *) text_list;

/* An end of -r: a name, or if that is NULL a point. */
typedef struct {
    const char *name;
    bp_point point;
} route_end;

typedef struct {
    route_end ends[2];
} route_option;

/* File names are NULL where there is none, and "-" for a standard stream. */
typedef struct {
    const char *map, *jobs, *settings;
    sink_list outputs; /* with their types, names and formats; the first is for the results */
    text_list assignments, goldens;
    LIST(route_option) routes;
    arena pool;
    const result_format *format;
    const char *unwritten_extension; /* what to do about that of -o; or NULL */
    bool draws_map, reads_standard_input;
    bp_solver_options solver;
    uint64_t shard, shard_count; /* 0 of 0 for all jobs */
    bool inspect, strict, quiet, verbose, help, version;
} run_options;

/* Fills in all that the command line leaves to a default. Free the options even after a failure. */
bool options_parse(run_options *options, int argc, char **argv, bp_error *error);
void options_free(run_options *options);

/* The part of options_parse that chooses the standard streams and the format, and refuses a clash.
 */
bool options_settle_files(run_options *options, bp_error *error);

void put_help(buffer *out);

extern const char *const CPU_NAMES[];

#endif
