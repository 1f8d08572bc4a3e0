/* What the library's tests share. */
#ifndef TESTS_SUPPORT_H
#define TESTS_SUPPORT_H

#include "base/common.h"
#include "blurpath.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

/* From low to high, both included. The same seed gives the same numbers everywhere. */
int random_between(uint64_t *state, int low, int high);

enum { GROUNDS = 4, WALL = GROUNDS, LAYER_COUNT };

/* A map under construction, whose pixels are the indexes of its layers. It must not be moved. */
typedef struct {
    bp_image image, heights; /* the latter may have no pixels */
    bp_layer layers[LAYER_COUNT];
    bp_settings settings;
    bp_map *map;
} sketch;

/* All of layer 0, with no penalties and no blur. */
void sketch_begin(sketch *drawing, int width, int height);
void sketch_scatter(sketch *drawing, uint64_t *random, int wall_percent, int patch_size);
void sketch_random_rules(sketch *drawing, uint64_t *random);
/* Makes the model "friction", with heights that are all 0. */
float *sketch_add_heights(sketch *drawing);
bp_solver *sketch_solver(sketch *drawing, bp_engine engine, bp_cpu cpu, int threads);
void sketch_free(sketch *drawing);

bp_job route_between(int x0, int y0, int x1, int y1);
bp_job job_of_kind(bp_job_kind kind);

/* What is kept of a result: `digest` covers every point, cost and move. */
typedef struct {
    bp_status status;
    bp_cost cost;
    uint64_t digest;
} outcome;

void solve_all(bp_solver *solver, const bp_job *jobs, size_t count, outcome *outcomes);

int run_system_tests(void);
int run_grid_tests(void);
int run_engine_tests(void);
int run_lane_tests(void);
int run_swatch_tests(void);
int run_solver_tests(void);
int run_ground_tests(void);

#endif
