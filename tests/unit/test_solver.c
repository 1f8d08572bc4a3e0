/* The promises of blurpath.h, and how much work a job takes. */
#include "support.h"

#include <math.h>
#include <string.h>

typedef struct {
    sketch drawing;
    bp_profile profiles[2];
    bp_solver *solver;
    outcome found[64];
} fixture;

/* 100 x 40 cells with a penalty of 1, and a wall down column 90. The ground past it is cheaper. */
static int set_up(void **state) {
    static fixture f;
    sketch_begin(&f.drawing, 100, 40);
    f.drawing.layers[0].ground.penalty = 1;
    for (int i = 0; i < 100 * 40; i++)
        f.drawing.image.pixels[i] = i % 100 == 90 ? WALL : i % 100 > 90;
    f.profiles[0] = f.profiles[1] = bp_default_profile(&f.drawing.settings);
    f.drawing.settings.profiles = f.profiles;
    f.drawing.settings.profile_count = 2;
    f.solver = sketch_solver(&f.drawing, BP_ENGINE_AUTO, BP_CPU_BEST, 1);
    *state = &f;
    return 0;
}

static int tear_down(void **state) {
    fixture *f = *state;
    bp_solver_free(f->solver);
    sketch_free(&f->drawing);
    return 0;
}

static uint64_t searches_for(fixture *f, const bp_job *jobs, size_t count) {
    uint64_t before = bp_solver_statistics(f->solver)->tile_searches;
    solve_all(f->solver, jobs, count, f->found);
    return bp_solver_statistics(f->solver)->tile_searches - before;
}

static void no_path_takes_no_search(void **state) {
    fixture *f = *state;
    bp_job job = route_between(0, 0, 99, 0);
    assert_int_equal(searches_for(f, &job, 1), 0);
    assert_int_equal(f->found[0].status, BP_NO_PATH);
}

static void a_straight_way_over_the_cheapest_ground_takes_no_search(void **state) {
    fixture *f = *state;
    bp_job job = route_between(91, 0, 99, 30);
    assert_int_equal(searches_for(f, &job, 1), 0);
    assert_int_equal(f->found[0].cost, (8 * 14 + 22 * 10) * BP_COST_SCALE);
}

static void jobs_with_one_goal_share_a_search(void **state) {
    fixture *f = *state;
    bp_job jobs[64];
    for (int i = 0; i < 64; i++)
        jobs[i] = route_between(i, i % 2, 80, i % 2);
    assert_int_equal(searches_for(f, jobs, 64), 2);
    for (int i = 0; i < 64; i++)
        assert_int_equal(f->found[i].cost, (80 - i) * 11 * BP_COST_SCALE);
}

/* Two lists of starts take turns. Each list has one search, and then each route its own leg. */
static void jobs_with_the_same_starts_share_a_search(void **state) {
    fixture *f = *state;
    bp_place starts[2][40];
    bp_job jobs[40];
    for (int i = 0; i < 40; i++) {
        starts[0][i] = (bp_place){.point = {2, i}};
        starts[1][i] = (bp_place){.point = {5, i}};
        jobs[i] = route_between(0, 0, 80, i);
        jobs[i].starts = (bp_places){starts[i % 2], 40};
    }
    assert_int_equal(searches_for(f, jobs, 40), 2 + 40);
    for (int i = 0; i < 40; i++)
        assert_int_equal(f->found[i].cost, (i % 2 ? 75 : 78) * 11 * BP_COST_SCALE);
}

static void shapes_with_one_goal_share_its_search(void **state) {
    fixture *f = *state;
    bp_point ends[40][2];
    bp_part lines[40];
    bp_place shapes[40];
    bp_job jobs[40];
    for (int i = 0; i < 40; i++) {
        ends[i][0] = (bp_point){i, 0};
        ends[i][1] = (bp_point){i, 39};
        lines[i] = (bp_part){BP_PART_LINE, {ends[i], 2}};
        shapes[i] = (bp_place){BP_PLACE_SHAPE, .shape = {&lines[i], 1}};
        jobs[i] = route_between(0, 0, 80, 7);
        jobs[i].starts = (bp_places){&shapes[i], 1};
    }
    assert_int_equal(searches_for(f, jobs, 40), 1);
    for (int i = 0; i < 40; i++)
        assert_int_equal(f->found[i].cost, (80 - i) * 11 * BP_COST_SCALE);
}

static void many_points_take_few_searches(void **state) {
    fixture *f = *state;
    bp_place points[30];
    for (int i = 0; i < 30; i++)
        points[i] = (bp_place){.point = {80 - i, i}};
    bp_job job = bp_default_job();
    job.goals = (bp_places){points, 30};
    assert_int_equal(searches_for(f, &job, 1), 1);
    job = job_of_kind(BP_JOB_MATRIX);
    job.from = (bp_places){points, 30};
    job.to = (bp_places){points, 9};
    assert_int_equal(searches_for(f, &job, 1), 9);
    job.from.count = 3;
    assert_int_equal(searches_for(f, &job, 1), 3);
}

static void a_goal_behind_a_wall_does_not_hide_a_near_one(void **state) {
    (void)state;
    sketch drawing;
    outcome found;
    sketch_begin(&drawing, 600, 300);
    for (int x = 0; x < 599; x++)
        drawing.image.pixels[150 * 600 + x] = WALL;
    bp_place goals[] = {{.point = {0, 151}}, {.point = {20, 149}}};
    bp_job job = bp_default_job();
    job.start = (bp_point){0, 149};
    job.goals = (bp_places){goals, 2};
    bp_solver *solver = sketch_solver(&drawing, BP_ENGINE_TILES, BP_CPU_BEST, 1);
    solve_all(solver, &job, 1, &found);
    assert_int_equal(found.cost, 200 * BP_COST_SCALE);
    assert_in_range(bp_solver_statistics(solver)->tile_visits, 1, 12);
    bp_solver_free(solver);
    sketch_free(&drawing);
}

static void max_cost_stops_the_search_early(void **state) {
    fixture *f = *state;
    bp_job job = route_between(0, 5, 80, 5);
    job.max_cost = 100;
    searches_for(f, &job, 1);
    assert_int_equal(f->found[0].status, BP_OVER_MAX_COST);
    assert_int_equal(bp_solver_statistics(f->solver)->tile_visits, 1);
}

static void a_grid_is_built_once_and_only_if_used(void **state) {
    fixture *f = *state;
    bp_job job = route_between(0, 0, 5, 5);
    job.profile = 1;
    searches_for(f, &job, 1);
    searches_for(f, &job, 1);
    assert_int_equal(bp_solver_statistics(f->solver)->grids, 1);
}

static void a_wrong_job_is_a_result(void **state) {
    fixture *f = *state;
    bp_job jobs[6];
    for (int i = 0; i < 6; i++)
        jobs[i] = route_between(0, 0, 5, 5);
    jobs[0].profile = 2;
    jobs[1].start.x = NAN;
    jobs[2].max_cost = -1;
    jobs[3].kind = BP_JOB_MATRIX;
    jobs[4].path = (bp_path_form)9;
    searches_for(f, jobs, 6);
    for (int i = 0; i < 6; i++)
        assert_int_equal(f->found[i].status, i < 5 ? BP_INVALID : BP_OK);
}

static void a_member_that_a_kind_does_not_use_is_an_error(void **state) {
    fixture *f = *state;
    const bp_places one = {&(bp_place){.point = {5, 5}}, 1};
    bp_job jobs[] = {job_of_kind(BP_JOB_FIELD),  route_between(0, 0, 5, 5),
                     job_of_kind(BP_JOB_MATRIX), job_of_kind(BP_JOB_FIELD),
                     route_between(0, 0, 5, 5),  bp_default_job()};
    jobs[0].goal = (bp_point){5, 5};
    jobs[1].from = one;
    jobs[2].from = jobs[2].via = one;
    jobs[3].path = BP_PATH_SMOOTH;
    jobs[4].goals = one;
    searches_for(f, jobs, COUNT_OF(jobs));
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        assert_int_equal(f->found[i].status, BP_INVALID);
}

static void a_corridor_snaps(void **state) {
    fixture *f = *state;
    bp_job job = route_between(0, 3, 90, 3);
    job.kind = BP_JOB_CORRIDOR;
    job.snap = 1;
    searches_for(f, &job, 1);
    assert_int_equal(f->found[0].cost, 89 * 11 * BP_COST_SCALE);
}

static bool refuse(void *calls, size_t index, int worker, const bp_result *result) {
    (void)index, (void)worker, (void)result;
    ++*(int *)calls;
    return false;
}

static void the_callback_can_stop_a_batch(void **state) {
    fixture *f = *state;
    bp_job jobs[] = {route_between(0, 0, 5, 5), route_between(0, 0, 6, 6)};
    bp_error error;
    int calls = 0;
    assert_false(bp_solve(f->solver, jobs, 2, refuse, &calls, &error));
    assert_int_equal(error.code, BP_ERROR_STOPPED);
    assert_int_equal(calls, 1);
}

static void note_progress(void *furthest, double share) {
    *(double *)furthest = MAX(*(double *)furthest, share);
}

static void a_large_matrix_tells_its_progress(void **state) {
    fixture *f = *state;
    bp_place points[10] = {0};
    bp_job job = job_of_kind(BP_JOB_MATRIX);
    job.from = (bp_places){points, 10};
    double furthest = 0;
    bp_watch_progress(note_progress, &furthest);
    solve_all(f->solver, &job, 1, f->found);
    bp_watch_progress(NULL, NULL);
    assert_true(furthest == 0.9);
}

static void wrong_settings_are_named(void **state) {
    fixture *f = *state;
    bp_map *map;
    bp_error error;
    f->drawing.layers[2].ground.penalty = BP_MAX_PENALTY + 1;
    assert_false(bp_map_create(&map, &f->drawing.image, &f->drawing.settings, &error));
    assert_null(map);
    assert_string_equal(error.key, "layers");
    assert_int_equal(error.key_length, strlen("layers[2].penalty"));
    assert_memory_equal(error.message, "layers[2].penalty: ", error.key_length + 2);
}

#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int run_solver_tests(void) {
    const struct CMUnitTest tests[] = {
        WITH_FIXTURE(no_path_takes_no_search),
        WITH_FIXTURE(a_straight_way_over_the_cheapest_ground_takes_no_search),
        WITH_FIXTURE(a_goal_behind_a_wall_does_not_hide_a_near_one),
        WITH_FIXTURE(jobs_with_one_goal_share_a_search),
        WITH_FIXTURE(jobs_with_the_same_starts_share_a_search),
        WITH_FIXTURE(many_points_take_few_searches),
        WITH_FIXTURE(max_cost_stops_the_search_early),
        WITH_FIXTURE(a_grid_is_built_once_and_only_if_used),
        WITH_FIXTURE(a_wrong_job_is_a_result),
        WITH_FIXTURE(a_member_that_a_kind_does_not_use_is_an_error),
        WITH_FIXTURE(a_corridor_snaps),
        WITH_FIXTURE(shapes_with_one_goal_share_its_search),
        WITH_FIXTURE(the_callback_can_stop_a_batch),
        WITH_FIXTURE(a_large_matrix_tells_its_progress),
        WITH_FIXTURE(wrong_settings_are_named)};
    return cmocka_run_group_tests_name("solver", tests, NULL, NULL);
}
