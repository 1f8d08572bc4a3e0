/* A lift through a wall, a round trip past two pickups, and every cell's cost to the exit. */
#include <blurpath.h>
#include <stdio.h>

static bool print(void *names, size_t index, int worker, const bp_result *result) {
    (void)worker;
    bp_cost row[5] = {result->cost};
    if (result->table.width > 0)
        bp_result_row(result, 0, row);
    return printf("%s: cost %g\n", ((const char **)names)[index], row[0] / BP_COST_SCALE) > 0;
}

int main(void) {
    uint8_t pixels[] = {0, 0, 1, 0, 0};
    bp_image image = {5, 1, BP_PIXELS_INDEXED, pixels, .palette = {0xffffff, 0x000000}};
    bp_link lift = {.from.point = {1, 0}, .to.point = {3, 0}, .cost = 25};
    bp_settings settings = bp_default_settings();
    settings.rules.blur_radius = 0;
    settings.links = (bp_links){&lift, 1};

    bp_place pickups[] = {{.point = {4, 0}}, {.point = {1, 0}}};
    bp_job jobs[] = {bp_default_job(), bp_default_job()};
    jobs[0].goal = jobs[0].start;
    jobs[0].via = (bp_places){pickups, 2};
    jobs[0].via_order = BP_VIA_BEST;
    jobs[1].kind = BP_JOB_FIELD;
    jobs[1].goals = (bp_places){pickups, 1};

    bp_solver_options options = bp_default_solver_options();
    options.threads = 1;
    bp_map *map = NULL;
    bp_solver *solver = NULL;
    bp_error error;
    bool ok = bp_map_create(&map, &image, &settings, &error) &&
              bp_solver_create(&solver, map, &options, &error) &&
              bp_solve(solver, jobs, 2, print, (const char *[]){"tour", "field"}, &error);
    bp_solver_free(solver);
    bp_map_free(map);
    return ok ? 0 : fprintf(stderr, "%s\n", error.message) > 0;
}
