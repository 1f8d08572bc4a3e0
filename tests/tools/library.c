/* Solves one route through blurpath.h alone, under the settings that its argument names. A test
 * gives the command the same ones. The map is 24 x 16 cells of three layers, and has a diagonal
 * wall. */
#include "blurpath.h"

#include <stdio.h>
#include <string.h>

enum { WIDTH = 24, HEIGHT = 16 };

static bool print_cost(void *context, size_t index, int worker, const bp_result *result) {
    (void)context, (void)index, (void)worker;
    return printf("%.3f %zu\n", result->cost / BP_COST_SCALE, result->steps) > 0;
}

static void change(const char *name, bp_settings *settings, bp_layer *layers,
                   const bp_image *image) {
    if (strstr(name, "friction")) {
        layers[1].ground.friction_source = BP_FRICTION_STATED;
        layers[1].ground.friction = 3;
    }
    if (strstr(name, "speed"))
        for (int i = 0; i < 2; i++) {
            layers[i].ground.friction_source = BP_SPEED_STATED;
            layers[i].ground.friction = i == 0 ? 5 : 2;
        }
    if (strstr(name, "heights"))
        settings->elevation = (bp_elevation){.image = image, .scale = 0.1};
    if (strstr(name, "directions"))
        settings->rules.directions = 16;
    if (strstr(name, "diagonal"))
        settings->rules.diagonal_cost = 17;
}

int main(int argc, char **argv) {
    uint8_t pixels[HEIGHT][WIDTH];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels[y][x] = x == y + 4 && y < 12 ? 2 : (x * y) % 5 == 1;
    bp_image image = {WIDTH, HEIGHT, BP_PIXELS_INDEXED, &pixels[0][0], {0, 1, 2}};
    bp_layer layers[3];
    for (int i = 0; i < 3; i++) {
        layers[i] = bp_default_layer();
        layers[i].colors = &image.palette[i];
        layers[i].color_count = 1;
    }
    layers[1].ground.penalty = 30;
    layers[2].ground.walkable = false;

    bp_settings settings = bp_default_settings();
    settings.layers = layers;
    settings.layer_count = 3;
    change(argc > 1 ? argv[1] : "", &settings, layers, &image);
    bp_profile profile = bp_default_profile(&settings);
    bp_job job = bp_default_job();
    job.goal = (bp_point){23, 2};
    if (argc > 2) {
        profile.rules.directions = strstr(argv[2], "directions") ? 32 : profile.rules.directions;
        profile.rules.max_slope = strstr(argv[2], "max_slope") ? 5 : profile.rules.max_slope;
        settings.profiles = &profile;
        settings.profile_count = 1;
        job.profile = 0;
    }

    bp_solver_options options = bp_default_solver_options();
    bp_map *map = NULL;
    bp_solver *solver = NULL;
    bp_error error;
    bool ok = bp_map_create(&map, &image, &settings, &error) &&
              bp_solver_create(&solver, map, &options, &error) &&
              bp_solve(solver, &job, 1, print_cost, NULL, &error);
    if (!ok)
        puts(error.message);
    bp_solver_free(solver);
    bp_map_free(map);
    return !ok;
}
