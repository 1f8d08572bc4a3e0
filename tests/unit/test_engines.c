/* The tile engine against the plain one, on every instruction set that the processor has. */
#include "support.h"

enum { MOST_JOBS = 400, POINTS = 9 };

typedef struct {
    bp_job jobs[MOST_JOBS];
    bp_place points[MOST_JOBS][POINTS];
    size_t count;
} job_set;

static void add_random_job(job_set *set, const bp_image *image, uint64_t *random,
                           bool only_routes) {
    bp_place *points = set->points[set->count];
    bp_job *job = &set->jobs[set->count++];
    for (int i = 0; i < POINTS; i++) {
        points[i].point.x = random_between(random, 0, image->width - 1);
        points[i].point.y = random_between(random, 0, image->height - 1);
    }
    bp_point goal = random_between(random, 0, 5) ? points[1].point : set->points[0][1].point;
    int variety = only_routes ? 0 : random_between(random, 0, 11);
    bp_places several = {points + 1, (size_t)random_between(random, 1, POINTS - 1)};
    *job = job_of_kind(variety == 1                   ? BP_JOB_MATRIX
                       : variety == 2 || variety == 3 ? BP_JOB_FIELD
                                                      : BP_JOB_ROUTE);
    if (variety == 1)
        job->from = several;
    else if (variety != 3)
        job->start = points[0].point;
    if (variety == 3 || variety == 4)
        job->goals = several;
    else if (job->kind == BP_JOB_ROUTE)
        job->goal = goal;
    job->snap = 3;
    job->report_moves = variety == 3;
    job->via = (bp_places){points + 2, variety == 5 ? 2 : 0};
    job->partial = variety == 6;
    if (!only_routes && random_between(random, 0, 2) == 0)
        job->max_cost = random_between(random, 0, 1 << random_between(random, 4, 22));
}

static void fill_jobs(job_set *set, size_t count, const bp_image *image, uint64_t *random,
                      bool only_routes) {
    for (set->count = 0; set->count < count;)
        add_random_job(set, image, random, only_routes);
}

/* Returns the work of the last tile solver. */
static bp_statistics compare_engines(sketch *drawing, const job_set *set) {
    static outcome wanted[MOST_JOBS], found[MOST_JOBS];
    bp_statistics work = {0};
    bp_solver *plain = sketch_solver(drawing, BP_ENGINE_PLAIN, BP_CPU_BEST, 1);
    solve_all(plain, set->jobs, set->count, wanted);
    bp_solver_free(plain);
    for (int cpu = BP_CPU_PORTABLE; cpu <= BP_CPU_AVX512; cpu++) {
        bp_solver *tiles = sketch_solver(drawing, BP_ENGINE_TILES, (bp_cpu)cpu, 3 - cpu);
        bp_solver_expect(tiles, 1000000); /* so that it builds every landmark that it can use */
        solve_all(tiles, set->jobs, set->count, found);
        for (size_t i = 0; i < set->count; i++) {
            assert_int_equal(found[i].status, wanted[i].status);
            assert_int_equal(found[i].cost, wanted[i].cost);
            assert_int_equal(found[i].digest, wanted[i].digest);
        }
        work = *bp_solver_statistics(tiles);
        bp_solver_free(tiles);
    }
    sketch_free(drawing);
    return work;
}

static bp_statistics compare_on_random_map(uint64_t seed, int width, int height, size_t jobs,
                                           bool only_routes) {
    static job_set set;
    uint64_t random = seed;
    sketch drawing;
    sketch_begin(&drawing, width, height);
    sketch_scatter(&drawing, &random, (int)(seed % 5) * 9, seed % 3 ? 1 : 5);
    sketch_random_rules(&drawing, &random);
    fill_jobs(&set, jobs, &drawing.image, &random, only_routes);
    return compare_engines(&drawing, &set);
}

static void engines_agree_on_sides_around_the_tile_size(void **state) {
    (void)state;
    static const int SIDES[] = {1, 2, 3, 13, 14, 15, 16, 17, 28, 29, 30, 31, 32, 46};
    const size_t count = COUNT_OF(SIDES);
    for (size_t seed = 0; seed < 2 * count * count; seed++)
        compare_on_random_map(seed, SIDES[seed % count], SIDES[seed / count % count], 12, false);
}

static void landmarks_change_no_result(void **state) {
    (void)state;
    int with_landmarks = 0;
    for (uint64_t seed = 0; seed < 24; seed++)
        with_landmarks += compare_on_random_map(seed, 150, 61, 50, seed % 4 > 0).landmarks > 0;
    assert_true(with_landmarks >= 12);
}

static void engines_agree_on_frictions_and_slopes(void **state) {
    (void)state;
    static job_set set;
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t random = seed;
        sketch drawing;
        int width = random_between(&random, 1, 100), height = random_between(&random, 1, 70);
        sketch_begin(&drawing, width, height);
        sketch_scatter(&drawing, &random, (int)(seed % 3) * 9, 1 + (int)(seed % 4));
        sketch_random_rules(&drawing, &random);
        float *heights = sketch_add_heights(&drawing);
        for (int i = 0; i < width * height; i++)
            heights[i] = (float)random_between(&random, 0, (int)(seed % 5) * 40) / 100;
        for (int i = 0; i < GROUNDS; i++) {
            drawing.layers[i].ground.friction_source = BP_FRICTION_STATED;
            drawing.layers[i].ground.friction =
                (float)random_between(&random, 1, seed % 2 ? 9 : 9000) / 7;
        }
        drawing.settings.rules.straight_cost = BP_MAX_STRAIGHT_COST;
        fill_jobs(&set, 40, &drawing.image, &random, seed % 4 == 0);
        compare_engines(&drawing, &set);
    }
}

/* A maze that is all dead ends, unless some of its walls are gone. */
static void draw_maze(sketch *drawing, uint64_t *random, int percent_gone) {
    int width = drawing->image.width;
    uint8_t *pixels = drawing->image.pixels;
    sketch_scatter(drawing, random, 0, 1);
    for (int y = 1; y < drawing->image.height; y += 2)
        for (int x = 1; x < width; x += 2) {
            int shut = random_between(random, 0, 1) ? y * width + x - 1 : (y - 1) * width + x;
            pixels[y * width + x] = WALL;
            if (random_between(random, 1, 100) > percent_gone)
                pixels[shut] = WALL;
        }
}

static void skipping_dead_ends_changes_no_result(void **state) {
    (void)state;
    static job_set set;
    int skipped = 0;
    for (uint64_t seed = 0; seed < 24; seed++) {
        uint64_t random = seed;
        sketch drawing;
        sketch_begin(&drawing, 121, 41);
        draw_maze(&drawing, &random, seed % 2 ? 0 : 5);
        sketch_random_rules(&drawing, &random);
        fill_jobs(&set, 60, &drawing.image, &random, seed % 3 > 0);
        bp_statistics work = compare_engines(&drawing, &set);
        skipped += work.tile_searches < set.count / 2;
    }
    assert_true(skipped >= 3);
}

static void walking_straight_changes_no_result(void **state) {
    (void)state;
    static job_set set;
    uint64_t searches = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        uint64_t random = seed;
        sketch drawing;
        sketch_begin(&drawing, 40, 30);
        sketch_random_rules(&drawing, &random);
        for (int i = 0; i < 8; i++)
            drawing.image.pixels[random_between(&random, 0, 40 * 30 - 1)] = i % 2 ? WALL : 1;
        fill_jobs(&set, 40, &drawing.image, &random, true);
        searches += compare_engines(&drawing, &set).tile_searches;
    }
    assert_in_range(searches, 100 * 40 / 10, 100 * 40 * 3 / 4);
}

/* 99 steps of 2,000 x (4,000 + 60,000) are past 2^32, though each one fits. */
static void costs_past_32_bits_stay_on_the_tile_engine(void **state) {
    (void)state;
    static job_set set = {.count = 2};
    sketch drawing;
    outcome found[2];
    sketch_begin(&drawing, 101, 1);
    drawing.layers[0].ground.penalty = BP_MAX_PENALTY;
    drawing.layers[1].ground.penalty = 0;
    drawing.image.pixels[100] = 1;
    drawing.settings.rules.cost_model = BP_COST_DISTANCE;
    drawing.settings.rules.straight_cost = 2000;
    drawing.settings.rules.diagonal_cost = 2001;
    set.jobs[0] = route_between(0, 0, 99, 0);
    set.jobs[1] = route_between(3, 0, 0, 0);
    bp_solver *solver = sketch_solver(&drawing, BP_ENGINE_TILES, BP_CPU_BEST, 1);
    solve_all(solver, set.jobs, 2, found);
    assert_int_equal(found[0].cost, INT64_C(99) * (2000 + BP_MAX_PENALTY) * BP_COST_SCALE);
    assert_int_equal(found[1].cost, INT64_C(3) * (2000 + BP_MAX_PENALTY) * BP_COST_SCALE);
    bp_solver_free(solver);
    set.jobs[1].kind = BP_JOB_FIELD;
    bp_statistics work = compare_engines(&drawing, &set);
    assert_true(work.plain_searches == 0 && work.tile_searches > 0);
}

/* The others then run a narrower kernel twice, and this says so. */
static void the_processor_has_every_instruction_set(void **state) {
    (void)state;
    sketch drawing;
    sketch_begin(&drawing, 1, 1);
    bp_solver *solver = sketch_solver(&drawing, BP_ENGINE_TILES, BP_CPU_BEST, 1);
    bp_cpu best = bp_solver_statistics(solver)->cpu;
    bp_solver_free(solver);
    sketch_free(&drawing);
    assert_in_range(best, BP_CPU_PORTABLE, BP_CPU_AVX512);
    if (best != BP_CPU_AVX512) {
        print_message("This processor lacks %s, so that kernel is not tested.\n",
                      best == BP_CPU_AVX2 ? "AVX-512" : "AVX2");
        skip();
    }
}

int run_engine_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_processor_has_every_instruction_set),
        cmocka_unit_test(engines_agree_on_sides_around_the_tile_size),
        cmocka_unit_test(landmarks_change_no_result),
        cmocka_unit_test(engines_agree_on_frictions_and_slopes),
        cmocka_unit_test(skipping_dead_ends_changes_no_result),
        cmocka_unit_test(walking_straight_changes_no_result),
        cmocka_unit_test(costs_past_32_bits_stay_on_the_tile_engine)};
    return cmocka_run_group_tests_name("engines", tests, NULL, NULL);
}
