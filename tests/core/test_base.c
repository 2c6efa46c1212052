/* What the library works out for itself instead of asking the system. */
#include "model.h"

#include "base/elementary.h"
#include "base/platform/cores.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void assert_nearly(double value, long double truth) {
    assert_true(fabsl(value - truth) <= 1e-15L * fabsl(truth) + 1e-18L);
}

static void elementary_functions_are_right_to_a_few_last_places(void **state) {
    (void)state;
    const long double degree = 3.14159265358979323846264338327950288L / 180;
    seed(1);
    for (int round = 0; round < rounds(20000); round++) {
        double degrees = 720 * unit() - 360;
        double sine = round % 2 ? unit() : exp(-40 * unit());
        double power = 30 * unit();
        assert_nearly(wf_angle_of(degrees).sine, sinl(degrees * degree));
        assert_nearly(wf_angle_of(degrees).cosine, cosl(degrees * degree));
        assert_nearly(wf_arcsine(sine), asinl(sine));
        assert_nearly(wf_decay(power), expl(-power));
    }
    assert_true(wf_angle_of(90).cosine == 0 && wf_angle_of(-180).sine == 0);
    assert_true(wf_decay(0) == 1 && wf_decay(1e9) == 0 && wf_arcsine(1) == 90 * WF_DEGREE);
}

/* The quota in a folder that holds these files: names and contents in turn, and then NULL. */
static int quota_with(const char *const *files) {
    char root[] = "/tmp/wayfield-cgroup-XXXXXX";
    char paths[4][128];
    assert_non_null(mkdtemp(root));
    size_t count = 0;
    for (; files[2 * count]; count++) {
        char *path = paths[count];
        (void)snprintf(path, sizeof *paths, "%s/%s", root, files[2 * count]);
        for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
            *slash = '\0';
            mkdir(path, 0700);
            *slash = '/';
        }
        FILE *file = fopen(path, "w");
        assert_true(file && fputs(files[2 * count + 1], file) >= 0 && !fclose(file));
    }
    int quota = wf_core_quota(root);
    while (count-- > 0) {
        while (strlen(paths[count]) >= strlen(root) && !remove(paths[count])) {
            *strrchr(paths[count], '/') = '\0';
        }
    }
    return quota;
}

#define QUOTA(...) quota_with((const char *const[]){"proc/self/cgroup", __VA_ARGS__, NULL})

static void the_quota_is_the_least_of_any_group_above_rounded_up(void **state) {
    (void)state;
    assert_int_equal(QUOTA("0::/\n", "sys/fs/cgroup/cpu.max", "250000 100000\n"), 3);
    assert_int_equal(QUOTA("0::/\n", "sys/fs/cgroup/cpu.max", "max 100000\n"), INT_MAX);
    assert_int_equal(QUOTA("0::/pod/box\n", "sys/fs/cgroup/pod/cpu.max", "20000 100000\n",
                           "sys/fs/cgroup/pod/box/cpu.max", "800000 100000\n"),
                     1);
    assert_int_equal(QUOTA("5:cpuset:/\n4:cpu,cpuacct:/docker/1f\n",
                           "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "400000\n",
                           "sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"),
                     4);
    assert_int_equal(QUOTA("4:cpu:/\n", "sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"), INT_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(elementary_functions_are_right_to_a_few_last_places),
        cmocka_unit_test(the_quota_is_the_least_of_any_group_above_rounded_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
