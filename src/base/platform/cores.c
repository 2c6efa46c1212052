/* A container sees all of its host's cores, and is throttled if it keeps more of them busy than its
 * quota allows. The quota is so much time in each period, and any group above ours may set one. */
#include "base/platform/cores.h"

#include "base/arithmetic.h"

#include <limits.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_LINE = 1024 };

/* Reads up to two numbers from a group's file. They stay 0 for "max", or without the file. */
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
    char path[2 * LONGEST_LINE];
    char text[64] = "";
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path) {
        return;
    }
    FILE *file = fopen(path, "re");
    if (file) {
        char *rest = fgets(text, sizeof text, file);
        for (int i = 0; rest && i < 2; i++) {
            numbers[i] = strtoll(rest, &rest, 10);
        }
        (void)fclose(file);
    }
}

static int quota_of(const char *folder, bool unified) {
    long long time[2] = {0};
    long long period[2] = {0};
    read_numbers(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", time);
    if (time[0] > 0 && !unified) {
        read_numbers(folder, "cpu.cfs_period_us", period);
        time[1] = period[0];
    }
    long long cores = time[0] > 0 && time[1] > 0 ? (time[0] - 1) / time[1] + 1 : INT_MAX;
    return cores < INT_MAX ? (int)cores : INT_MAX;
}

/* In a container the group's own folder is often mounted as the top one. */
static int least_quota_above(const char *root, const char *group, bool unified) {
    char folder[2 * LONGEST_LINE];
    int top = snprintf(folder, LONGEST_LINE, "%s/sys/fs/cgroup%s", root, unified ? "" : "/cpu");
    if (top >= LONGEST_LINE) {
        return INT_MAX;
    }
    (void)snprintf(folder + top, LONGEST_LINE, "%s", strcmp(group, "/") ? group : "");
    int least = INT_MAX;
    for (char *end = strchr(folder, '\0'); end; end = strrchr(folder + top, '/')) {
        *end = '\0';
        least = wf_min_int(least, quota_of(folder, unified));
    }
    return least;
}

/* Each line is "NUMBER:CONTROLLERS:GROUP", with no controllers in the unified hierarchy. */
int wf_core_quota(const char *root) {
    char line[LONGEST_LINE];
    (void)snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    int least = INT_MAX;
    while (file && fgets(line, sizeof line, file)) {
        char *controllers = strchr(line, ':');
        char *group = controllers ? strchr(controllers + 1, ':') : NULL;
        if (group) {
            group[strcspn(group, "\n")] = '\0';
            bool unified = group == controllers + 1;
            *controllers = *group = ',';
            const char *cpu = strstr(controllers, ",cpu,");
            if (unified || (cpu && cpu < group)) {
                least = wf_min_int(least, least_quota_above(root, group + 1, unified));
            }
        }
    }
    if (file) {
        (void)fclose(file);
    }
    return least;
}

/* Reading the files takes as long as a small siting, so a reading serves for its second. */
static int present_quota(void) {
    static atomic_int quota;
    static _Atomic time_t read_at;
    time_t now = time(NULL);
    if (quota == 0 || read_at != now) {
        quota = wf_core_quota("");
        read_at = now;
    }
    return quota;
}

int wf_core_count(void) {
    long cores = 0;
#ifdef CPU_COUNT
    cpu_set_t allowed;
    cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0;
#endif
    cores = cores > 0 ? cores : sysconf(_SC_NPROCESSORS_ONLN);
    return cores > 1 ? wf_min_int((int)cores, present_quota()) : 1;
}
