/* Programs built against release 1.0 rely on these places and sizes, on 64-bit machines. */
#include "support.h"

static void structs_keep_their_layout(void **state) {
    (void)state;
    if (sizeof(void *) != 8)
        skip();
    assert_int_equal(sizeof(bp_ground), 32);
    assert_int_equal(offsetof(bp_ground, barrier), 28); /* in what was reserved, not in padding */
    assert_int_equal(sizeof(bp_layer), 80);
    assert_int_equal(sizeof(bp_rules), 72);
    assert_int_equal(offsetof(bp_rules, blur_mode), 40);
    assert_int_equal(sizeof(bp_profile), 104);
    assert_int_equal(sizeof(bp_world), 88);
    assert_int_equal(sizeof(bp_settings), 152);
    assert_int_equal(sizeof(bp_job), 160);
    assert_int_equal(offsetof(bp_job, ties), 128);
    assert_int_equal(offsetof(bp_job, edits), 136);
    assert_int_equal(offsetof(bp_settings, has_no_data), 148);
    assert_int_equal(offsetof(bp_world, in_degrees), 85);
    assert_int_equal(sizeof(bp_solver_options), 64);
    assert_int_equal(sizeof(bp_error), 2048);
    assert_int_equal(sizeof(bp_table), 40);
}

int run_header_tests(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(structs_keep_their_layout)};
    return cmocka_run_group_tests_name("header", tests, NULL, NULL);
}
