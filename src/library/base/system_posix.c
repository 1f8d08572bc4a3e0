#include "base/system.h"

#include "blurpath.h"

#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LONGEST_PATH = 1024 };

void lock_init(thread_lock *lock) {
    *lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
}

void lock_take(thread_lock *lock) {
    pthread_mutex_lock(lock);
}

void lock_release(thread_lock *lock) {
    pthread_mutex_unlock(lock);
}

void lock_free(thread_lock *lock) {
    pthread_mutex_destroy(lock);
}

void *system_allocate_aligned(size_t alignment, size_t bytes) {
    void *memory;
    if (posix_memalign(&memory, alignment, bytes) != 0)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (alignment == HUGE_PAGE)
        madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return memory;
}

void *system_allocate_large(size_t alignment, size_t bytes) {
    return system_allocate_aligned(alignment, bytes);
}

void system_free_aligned(void *memory) {
    free(memory);
}

/* Helpers block all signals, which leaves the handling of those to the application's threads. */
static size_t start_helpers(pthread_t *helpers, size_t wanted, void *(*body)(void *),
                            void *context) {
    pthread_attr_t attributes;
    if (wanted == 0 || pthread_attr_init(&attributes) != 0)
        return 0;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    size_t started = 0;
    while (started < wanted && !pthread_create(&helpers[started], &attributes, body, context))
        started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

void system_run_threads(size_t helpers, void *(*body)(void *), void (*own_part)(void *),
                        void *context) {
    pthread_t threads[BP_MAX_THREADS];
    size_t started = start_helpers(threads, helpers, body, context);
    own_part(context);
    for (size_t i = 0; i < started; i++)
        pthread_join(threads[i], NULL);
}

void system_pause(void) {
    usleep(50);
}

/* Reads the one or two numbers in a group's file; those that are not there become 0. */
static void read_numbers(const char *root, const char *group, const char *name, double numbers[2]) {
    char text[3 * LONGEST_PATH], *rest;
    snprintf(text, sizeof text, "%s%s/%s", root, group, name);
    FILE *file = fopen(text, "r");
    if (!file || !fgets(text, sizeof text, file))
        text[0] = '\0';
    if (file)
        fclose(file);
    numbers[0] = (double)strtol(text, &rest, 10);
    numbers[1] = (double)strtol(rest, NULL, 10);
}

/* Version 2 keeps the quota and its period in one file, and version 1 in two. */
static int quota_of(const char *root, const char *group) {
    char version_1[LONGEST_PATH];
    double quota[2], period[2];
    snprintf(version_1, sizeof version_1, "%s/cpu", root);
    read_numbers(root, group, "cpu.max", quota);
    if (quota[0] <= 0) {
        read_numbers(version_1, group, "cpu.cfs_quota_us", quota);
        read_numbers(version_1, group, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] > 0 && quota[1] > 0 ? (int)MIN((quota[0] + quota[1] - 1) / quota[1], INT_MAX)
                                        : INT_MAX;
}

/* Every group above the process's own limits it too. A container may see only the top one. */
int cgroup_cpus(const char *membership, const char *root) {
    int least = INT_MAX;
    char line[LONGEST_PATH];
    FILE *file = fopen(membership, "r");
    while (file && fgets(line, sizeof line, file)) {
        char *group = strchr(line, '/');
        if (!group || !(strstr(line, "::") || strstr(line, "cpu:") || strstr(line, "cpu,")))
            continue;
        for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
            *end = '\0';
            int quota = quota_of(root, group);
            least = MIN(least, quota);
        }
    }
    if (file)
        fclose(file);
    return least;
}

int usable_cpus(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    int quota = cgroup_cpus("/proc/self/cgroup", "/sys/fs/cgroup");
    return (int)CLAMP(count, 1, MIN(quota, BP_MAX_THREADS));
}
