/* Control groups, read from files laid out as Linux does. */
#include "base/system.h"
#include "support.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Each is a name and a content, or a folder's name and NULL. The first file is the membership. */
static int cpus_under(const char *const files[][2], size_t count) {
    char root[] = "/tmp/blurpath-test-XXXXXX", paths[8][100];
    assert_non_null(mkdtemp(root));
    for (size_t i = 0; i < count; i++) {
        snprintf(paths[i], sizeof paths[i], "%s/%s", root, files[i][0]);
        FILE *file = files[i][1] ? fopen(paths[i], "w") : NULL;
        assert_true(file ? fputs(files[i][1], file) >= 0 && !fclose(file) : !mkdir(paths[i], 0700));
    }
    int cpus = cgroup_cpus(paths[0], root);
    while (count-- > 0)
        remove(paths[count]);
    rmdir(root);
    return cpus;
}

static void the_tightest_quota_above_the_process_counts(void **state) {
    (void)state;
    const char *const files[][2] = {{"self", "0::/a/b\n"}, {"cpu.max", "max 100000\n"},
                                    {"a", NULL},           {"a/cpu.max", "250000 100000\n"},
                                    {"a/b", NULL},         {"a/b/cpu.max", "800000 100000\n"}};
    assert_int_equal(cpus_under(files, COUNT_OF(files)), 3);
    assert_int_equal(cpus_under(files, 2), INT_MAX);
}

static void a_container_of_version_1_sees_only_the_top(void **state) {
    (void)state;
    const char *const files[][2] = {{"self", "5:memory:/x\n4:cpu,cpuacct:/docker/1f\n"},
                                    {"cpu", NULL},
                                    {"cpu/cpu.cfs_period_us", "100000\n"},
                                    {"cpu/cpu.cfs_quota_us", "50000\n"}};
    assert_int_equal(cpus_under(files, COUNT_OF(files)), 1);
}

int run_system_tests(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tightest_quota_above_the_process_counts),
        cmocka_unit_test(a_container_of_version_1_sees_only_the_top)};
    return cmocka_run_group_tests_name("system", tests, NULL, NULL);
}
