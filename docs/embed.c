/* Finds a path round a wall in a picture that is held in memory. */
#include <blurpath.h>

#include <stdio.h>

static bool print_result(void *context, size_t index, int worker, const bp_result *result) {
    (void)context, (void)index, (void)worker;
    printf("%s, cost %g:", bp_status_name(result->status), (double)result->cost / BP_COST_SCALE);
    for (size_t i = 0; i < result->path.count; i++)
        printf(" %g,%g", result->path.items[i].x, result->path.items[i].y);
    return putchar('\n') != EOF;
}

int main(void) {
    uint8_t pixels[2][3] = {{0, 1, 0}, {0, 0, 0}};
    bp_image image = {.width = 3,
                      .height = 2,
                      .format = BP_PIXELS_INDEXED,
                      .pixels = &pixels[0][0],
                      .palette = {0xffffff, 0x000000}};
    bp_settings settings = bp_default_settings();
    settings.rules.blur_radius = 0;
    bp_solver_options options = bp_default_solver_options();
    bp_job job = bp_default_job();
    job.goal = (bp_point){2, 0};

    bp_map *map = NULL;
    bp_solver *solver = NULL;
    bp_error error;
    bool ok = bp_map_create(&map, &image, &settings, &error) &&
              bp_solver_create(&solver, map, &options, &error) &&
              bp_solve(solver, &job, 1, print_result, NULL, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    bp_solver_free(solver);
    bp_map_free(map);
    return !ok;
}
