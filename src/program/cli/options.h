/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "results/results.h"

#include <stdio.h>

typedef enum { OUT_RESULTS, OUT_HEATMAP, OUT_PENALTIES, OUT_OVERLAY, OUTPUT_COUNT } output_role;

typedef struct {
    bp_point start, goal;
} shell_route;

typedef LIST(const char *) text_list;

/* File names are NULL where there is none, and "-" for a standard stream. */
typedef struct {
    const char *map, *jobs, *settings;
    const char *outputs[OUTPUT_COUNT];
    text_list assignments, goldens;
    LIST(shell_route) routes;
    const result_format *format;
    bool overlay_is_svg;
    bp_solver_options solver;
    uint64_t shard, shard_count; /* 0 of 0 for all jobs */
    bool inspect, quiet, verbose, help, version;
} options;

/* Fills in all that the command line leaves to a default. Free the options even after a failure. */
bool options_parse(options *given, int argc, char **argv, bp_error *error);
void options_free(options *given);

void print_help(FILE *file);

extern const char *const CPU_NAMES[];

static inline bool is_standard_stream(const char *name) {
    return name && strcmp(name, "-") == 0;
}

#endif
