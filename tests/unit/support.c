#include "support.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int random_between(uint64_t *state, int low, int high) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return low + (int)((*state >> 33) % (uint64_t)(high - low + 1));
}

void sketch_begin(sketch *drawing, int width, int height) {
    bp_error error;
    *drawing = (sketch){.settings = bp_default_settings()};
    assert_true(bp_image_create(&drawing->image, width, height, BP_PIXELS_INDEXED, &error));
    memset(drawing->image.pixels, 0, (size_t)width * height);
    for (int i = 0; i < LAYER_COUNT; i++) {
        drawing->image.palette[i] = (bp_color)i;
        drawing->layers[i] = bp_default_layer();
        drawing->layers[i].colors = &drawing->image.palette[i];
        drawing->layers[i].color_count = 1;
        drawing->layers[i].ground.walkable = i != WALL;
    }
    drawing->settings.layers = drawing->layers;
    drawing->settings.layer_count = LAYER_COUNT;
    drawing->settings.rules.blur_radius = 0;
}

void sketch_scatter(sketch *drawing, uint64_t *random, int wall_percent, int patch_size) {
    int width = drawing->image.width;
    uint8_t *pixels = drawing->image.pixels;
    for (int y = 0; y < drawing->image.height; y++)
        for (int x = 0; x < width; x++) {
            int first = (y - y % patch_size) * width + x - x % patch_size;
            if (first == y * width + x)
                pixels[first] = (uint8_t)(random_between(random, 1, 100) <= wall_percent
                                              ? WALL
                                              : random_between(random, 0, GROUNDS - 1));
            pixels[y * width + x] = pixels[first];
        }
}

void sketch_random_rules(sketch *drawing, uint64_t *random) {
    static const int DEAREST[] = {0, 3, 60, 60, BP_MAX_PENALTY},
                     STRAIGHT[] = {1, 10, 10, 70, BP_MAX_STRAIGHT_COST};
    bp_rules *rules = &drawing->settings.rules;
    int dearest = DEAREST[random_between(random, 0, 4)];
    for (int i = 0; i < LAYER_COUNT; i++)
        drawing->layers[i].ground.penalty = random_between(random, BP_UNSET, dearest);
    if (random_between(random, 0, 1))
        drawing->layers[WALL].ground.penalty = BP_UNSET;
    rules->blur_radius = random_between(random, 0, 2);
    rules->blur_rounding = (bp_rounding)random_between(random, 0, BP_ROUND_FLOOR);
    rules->obstacle_penalty = random_between(random, 0, dearest);
    rules->diagonals = (bp_diagonals)random_between(random, 0, BP_DIAGONALS_NEVER);
    rules->cost_model = (bp_cost_model)random_between(random, BP_COST_ENTRY, BP_COST_DISTANCE);
    rules->straight_cost = STRAIGHT[random_between(random, 0, 4)];
    rules->diagonal_cost = random_between(random, rules->straight_cost, 2 * rules->straight_cost);
}

float *sketch_add_heights(sketch *drawing) {
    const bp_image *image = &drawing->image;
    assert_true(bp_image_create(&drawing->heights, image->width, image->height, BP_PIXELS_FLOAT32,
                                &(bp_error){0}));
    drawing->settings.elevation.image = &drawing->heights;
    drawing->settings.rules.cost_model = BP_COST_FRICTION;
    drawing->settings.rules.diagonal_cost = BP_UNSET;
    return memset(drawing->heights.pixels, 0, sizeof(float) * image->width * image->height);
}

bp_solver *sketch_solver(sketch *drawing, bp_engine engine, bp_cpu cpu, int threads) {
    bp_error error;
    bp_solver *solver;
    bp_solver_options options = bp_default_solver_options();
    options.engine = engine;
    options.cpu = cpu;
    options.threads = threads;
    if (!drawing->map)
        assert_true(bp_map_create(&drawing->map, &drawing->image, &drawing->settings, &error));
    assert_true(bp_solver_create(&solver, drawing->map, &options, &error));
    return solver;
}

void sketch_free(sketch *drawing) {
    bp_map_free(drawing->map);
    bp_image_free(&drawing->image);
    bp_image_free(&drawing->heights);
}

bp_job route_between(int x0, int y0, int x1, int y1) {
    bp_job job = bp_default_job();
    job.start = (bp_point){x0, y0};
    job.goal = (bp_point){x1, y1};
    return job;
}

bp_job job_of_kind(bp_job_kind kind) {
    bp_job job = bp_default_job();
    job.kind = kind;
    return job;
}

static uint64_t digest(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; bytes && i < size; i++)
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

static bool keep_outcome(void *context, size_t index, int worker, const bp_result *result) {
    (void)worker;
    size_t entries = result->table.width * result->table.height;
    uint64_t hash =
        digest(result->goal.index + 1, result->path.items, result->path.count * sizeof(bp_point));
    bp_cost *row = calloc(result->table.width + 1, sizeof *row);
    for (size_t y = 0; y < result->table.height; y++) {
        bp_result_row(result, y, row);
        hash = digest(hash, row, result->table.width * sizeof *row);
    }
    free(row);
    ((outcome *)context)[index] =
        (outcome){result->status, result->cost, digest(hash, result->table.moves, entries)};
    return true;
}

void solve_all(bp_solver *solver, const bp_job *jobs, size_t count, outcome *outcomes) {
    bp_error error;
    assert_true(bp_solve(solver, jobs, count, keep_outcome, outcomes, &error));
}

int main(void) {
    alarm(600); /* no test may wait for ever */
    return run_system_tests() + run_grid_tests() + run_engine_tests() + run_lane_tests() +
               run_swatch_tests() + run_solver_tests() + run_ground_tests() >
           0;
}
