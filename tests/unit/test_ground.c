/* Frictions, slopes and edits, against costs that are worked out by hand and maps that are
 * repainted. */
#include "support.h"

#include <math.h>
#include <string.h>

static void solve_on(sketch *drawing, const bp_job *jobs, size_t count, outcome *found) {
    bp_solver *solver = sketch_solver(drawing, BP_ENGINE_AUTO, BP_CPU_BEST, 2);
    solve_all(solver, jobs, count, found);
    bp_solver_free(solver);
    bp_map_free(drawing->map);
    drawing->map = NULL;
}

static void assert_costs(outcome found, double wanted) {
    assert_int_equal(found.status, BP_OK);
    assert_true(fabs((double)found.cost / BP_COST_SCALE - wanted) < wanted / 1000);
}

static void a_step_costs_its_length_times_the_mean_friction(void **state) {
    (void)state;
    sketch drawing;
    outcome found[2];
    sketch_begin(&drawing, 3, 2);
    drawing.settings.rules.cost_model = BP_COST_FRICTION;
    drawing.layers[1].ground.friction_source = BP_FRICTION_STATED;
    drawing.layers[1].ground.friction = 7;
    memcpy(drawing.image.pixels, (uint8_t[]){1, 1, 0, 1, 1, 1}, 6);
    solve_on(&drawing, (bp_job[]){route_between(0, 0, 2, 0), route_between(1, 1, 2, 0)}, 2, found);
    assert_costs(found[0], 7 + 4);
    assert_costs(found[1], 4 * sqrt(2));
    sketch_free(&drawing);
}

static void climbing_is_slower_than_coming_down(void **state) {
    (void)state;
    sketch drawing;
    outcome found[2];
    sketch_begin(&drawing, 41, 1);
    float *heights = sketch_add_heights(&drawing);
    for (int x = 0; x <= 40; x++)
        heights[x] = (float)x / 4;
    solve_on(&drawing, (bp_job[]){route_between(0, 0, 40, 0), route_between(40, 0, 0, 0)}, 2,
             found);
    assert_costs(found[0], 40 * 0.6 * exp(3.5 * 0.3));
    assert_costs(found[1], 40 * 0.6 * exp(3.5 * 0.2));
    sketch_free(&drawing);
}

enum { SIDE = 90, JOBS = 24 };

static void repaint(uint8_t *pixels, const bp_edit *edit) {
    const bp_point *corners = edit->points.items;
    for (int y = (int)corners[0].y; y <= corners[1].y; y++)
        memset(pixels + y * SIDE + (int)corners[0].x, edit->layer,
               (size_t)(corners[1].x - corners[0].x) + 1);
}

/* The map's one cliff lies under a wall, which every other edit takes away. */
static void a_jobs_edit_gives_what_a_repainted_map_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        uint64_t random = seed;
        sketch drawing;
        bp_point corners[JOBS][2];
        bp_edit edits[JOBS];
        bp_job jobs[JOBS];
        outcome found[JOBS], wanted;
        uint8_t original[SIDE * SIDE];
        sketch_begin(&drawing, SIDE, SIDE);
        sketch_scatter(&drawing, &random, 10, 4);
        sketch_random_rules(&drawing, &random);
        drawing.image.pixels[40 * SIDE + 40] = WALL;
        if (seed % 2)
            sketch_add_heights(&drawing)[40 * SIDE + 40] = 99;
        memcpy(original, drawing.image.pixels, sizeof original);
        for (int i = 0; i < JOBS; i++) {
            int x = random_between(&random, 34, 40),
                y = i % 2 ? 38 : random_between(&random, 0, 80);
            corners[i][0] = (bp_point){x, y};
            corners[i][1] = (bp_point){x + 6, y + 5};
            edits[i] =
                (bp_edit){.layer = i % LAYER_COUNT, .points = {corners[i], 2}, .over_any = true};
            jobs[i] = route_between(random_between(&random, 0, SIDE - 1), 7, 40, 40);
            jobs[i].snap = 2;
            jobs[i].partial = i % 3 == 0;
            jobs[i].edits = (bp_edits){&edits[i], 1};
        }
        solve_on(&drawing, jobs, JOBS, found);
        for (int i = 0; i < JOBS; i++) {
            repaint(memcpy(drawing.image.pixels, original, sizeof original), &edits[i]);
            jobs[i].edits = (bp_edits){0};
            solve_on(&drawing, &jobs[i], 1, &wanted);
            assert_true(found[i].status == wanted.status && found[i].cost == wanted.cost &&
                        found[i].digest == wanted.digest);
        }
        sketch_free(&drawing);
    }
}

int run_ground_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_costs_its_length_times_the_mean_friction),
        cmocka_unit_test(climbing_is_slower_than_coming_down),
        cmocka_unit_test(a_jobs_edit_gives_what_a_repainted_map_does)};
    return cmocka_run_group_tests_name("ground", tests, NULL, NULL);
}
