/* Grids against their definitions, computed the slow way. */
#include "grid/distance.h"
#include "grid/grid.h"
#include "support.h"

static int direct_mean(const sketch *drawing, int x, int y) {
    const bp_rules *rules = &drawing->settings.rules;
    int radius = rules->blur_radius, width = drawing->image.width, height = drawing->image.height;
    int64_t sum = 0, counted = 0, walls = 0, area = 0;
    if (drawing->image.pixels[y * width + x] == WALL)
        return BLOCKED;
    for (int row = y - radius; row <= y + radius; row++)
        for (int column = x - radius; column <= x + radius; column++) {
            int layer =
                drawing->image
                    .pixels[CLAMP(row, 0, height - 1) * width + CLAMP(column, 0, width - 1)];
            int penalty = drawing->layers[layer].ground.penalty;
            sum += MAX(penalty, 0);
            counted += layer != WALL || penalty != BP_UNSET;
            walls += layer == WALL;
            area++;
        }
    int64_t above = sum * area + rules->obstacle_penalty * walls * counted,
            below = MAX(counted * area, 1);
    return (int)(above / below +
                 (rules->blur_rounding == BP_ROUND_NEAREST && 2 * (above % below) >= below));
}

static void check_blur(sketch *drawing) {
    bp_error error;
    const bp_grid *grid;
    bp_solver *solver = sketch_solver(drawing, BP_ENGINE_AUTO, BP_CPU_BEST, 1);
    assert_true(bp_solver_grid(solver, BP_UNSET, &grid, &error));
    for (int y = 0; y < drawing->image.height; y++)
        for (int x = 0; x < drawing->image.width; x++)
            assert_int_equal(grid_penalty(grid, (cell){x, y}), direct_mean(drawing, x, y));
    bp_solver_free(solver);
    sketch_free(drawing);
}

static void blur_equals_a_direct_mean(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 300; seed++) {
        uint64_t random = seed;
        sketch drawing;
        int width = random_between(&random, 1, 20);
        sketch_begin(&drawing, width, random_between(&random, 1, 20));
        sketch_scatter(&drawing, &random, (int)(seed % 4) * 25, 1 + (int)(seed % 3));
        sketch_random_rules(&drawing, &random);
        drawing.settings.rules.blur_radius = random_between(&random, 0, seed % 8 ? 4 : 25);
        check_blur(&drawing);
    }
}

static void blur_holds_the_largest_sums(void **state) {
    (void)state;
    static const int RADII[] = {94, 95, BP_MAX_BLUR_RADIUS}; /* either side of 32 bits; the limit */
    for (size_t i = 0; i < 2 * COUNT_OF(RADII); i++) {
        sketch drawing;
        sketch_begin(&drawing, 2, 2);
        drawing.image.pixels[0] = drawing.image.pixels[1] = drawing.image.pixels[2] = WALL;
        drawing.layers[0].ground.penalty = BP_MAX_PENALTY;
        drawing.layers[WALL].ground.penalty = i % 2 ? BP_MAX_PENALTY : BP_UNSET;
        drawing.settings.rules.obstacle_penalty = BP_MAX_PENALTY;
        drawing.settings.rules.blur_radius = RADII[i / 2];
        check_blur(&drawing);
    }
}

static uint64_t direct_distance(const bp_image *labels, int index) {
    uint64_t least = NO_DISTANCE;
    int width = labels->width;
    for (int other = 0; other < width * labels->height; other++)
        if (labels->pixels[other] != labels->pixels[index])
            least = MIN(least, squared_distance((cell){index % width, index / width},
                                                (cell){other % width, other / width}));
    return labels->pixels[index] == WALL ? 0 : least;
}

static void distances_equal_a_direct_search(void **state) {
    (void)state;
    enum { SIDE = 30 };
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t random = seed;
        uint32_t distances[SIDE * SIDE];
        sketch drawing;
        int width = random_between(&random, 1, SIDE), height = random_between(&random, 1, SIDE);
        sketch_begin(&drawing, width, height);
        if (seed % 2)
            sketch_scatter(&drawing, &random, 20, random_between(&random, 1, 12));
        for (uint64_t specks = seed % 7; specks > 0; specks--)
            drawing.image.pixels[random_between(&random, 0, width * height - 1)] = WALL;
        assert_true(distance_transform(
            (label_sheet){drawing.image.pixels, width, height, .ignored = WALL}, distances));
        for (int i = 0; i < width * height; i++)
            assert_int_equal(distances[i], direct_distance(&drawing.image, i));
        sketch_free(&drawing);
    }
}

static void a_chessboard_is_one_region_only_when_corners_connect(void **state) {
    (void)state;
    for (int corners = 0; corners <= 1; corners++) {
        region_set labels;
        assert_true(regions_begin(&labels, 3));
        for (int y = 0; y < 3; y++) {
            for (int x = y % 2; x < 3; x += 2)
                assert_true(regions_add_run(&labels, x, x));
            labels.row_starts[y + 1] = (uint32_t)labels.runs.count;
            if (y > 0)
                regions_join_to_row_above(&labels, y, corners);
        }
        assert_true(regions_number(&labels));
        assert_int_equal(labels.count, corners ? 1 : 5);
        regions_free(&labels);
    }
}

int run_grid_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blur_equals_a_direct_mean), cmocka_unit_test(blur_holds_the_largest_sums),
        cmocka_unit_test(distances_equal_a_direct_search),
        cmocka_unit_test(a_chessboard_is_one_region_only_when_corners_connect)};
    return cmocka_run_group_tests_name("grid", tests, NULL, NULL);
}
