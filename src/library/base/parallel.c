#include "base/parallel.h"

#include "blurpath.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { STACK_BYTES = 1 << 20 };

typedef struct {
    parallel_task *task;
    void *context;
    size_t count, stride;
    atomic_size_t next_index;
    atomic_int next_worker;
    atomic_bool failed;
} parallel_loop;

static void take_tasks(parallel_loop *loop, int worker) {
    while (!loop->failed) {
        size_t first = atomic_fetch_add(&loop->next_index, loop->stride);
        if (first >= loop->count)
            return;
        for (size_t i = first; i < MIN(first + loop->stride, loop->count); i++)
            if (loop->failed || !loop->task(loop->context, i, worker))
                loop->failed = true;
    }
}

static void *run_helper(void *argument) {
    parallel_loop *loop = argument;
    take_tasks(loop, atomic_fetch_add(&loop->next_worker, 1));
    return NULL;
}

/* Starts as many helpers as the system allows. They block all signals, which leaves the handling
 * of those to the application's own threads. */
static size_t start_helpers(pthread_t *helpers, size_t wanted, parallel_loop *loop) {
    pthread_attr_t attributes;
    if (wanted == 0 || pthread_attr_init(&attributes) != 0)
        return 0;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    size_t started = 0;
    while (started < wanted && !pthread_create(&helpers[started], &attributes, run_helper, loop))
        started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return started;
}

bool parallel_for(int threads, size_t count, parallel_task *task, void *context) {
    size_t workers = CLAMP(count, 1, (size_t)threads);
    /* Long loops hand out a few indexes at a time, so that workers seldom meet at the counter. */
    parallel_loop loop = {.task = task,
                          .context = context,
                          .count = count,
                          .stride = 1 + count / (256 * workers),
                          .next_worker = 1};
    pthread_t helpers[BP_MAX_THREADS];
    size_t started = start_helpers(helpers, workers - 1, &loop);
    take_tasks(&loop, 0);
    for (size_t i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
    return !loop.failed;
}

int usable_cpus(void) {
    long count = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        count = CPU_COUNT(&allowed);
#endif
    return (int)CLAMP(count, 1, BP_MAX_THREADS);
}
