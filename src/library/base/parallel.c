#include "base/parallel.h"

#include "base/progress.h"
#include "base/system.h"

#include <stdatomic.h>

void wait_a_little(int *tries) {
    enum { SPINS = 50000 };
#ifdef __x86_64__
    __builtin_ia32_pause();
#endif
    if (*tries == SPINS)
        system_pause();
    else
        ++*tries;
}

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

static void run_as_first_worker(void *loop) {
    take_tasks(loop, 0);
}

bool parallel_for(int threads, size_t count, parallel_task *task, void *context) {
    size_t workers = CLAMP(count, 1, (size_t)threads);
    /* Long loops hand out a few indexes at a time, so that workers seldom meet at the counter. */
    parallel_loop loop = {.task = task,
                          .context = context,
                          .count = count,
                          .stride = 1 + count / (256 * workers),
                          .next_worker = 1};
    system_run_threads(workers - 1, run_helper, run_as_first_worker, &loop);
    return !loop.failed;
}

typedef struct {
    band_task *task;
    void *context;
    int rows, height;
} band_loop;

static bool run_band(void *context, size_t index, int worker) {
    const band_loop *loop = context;
    int first = (int)index * loop->rows;
    (void)worker;
    if (first > 0)
        progress_tell(first, loop->height);
    return loop->task(loop->context, first, MIN(first + loop->rows, loop->height));
}

bool parallel_bands(int threads, int width, int height, band_task *task, void *context) {
    enum { BAND_CELLS = 1 << 20 };
    band_loop loop = {
        .task = task, .context = context, .rows = MAX(BAND_CELLS / width, 1), .height = height};
    return parallel_for(MAX(threads, 1), (size_t)(height - 1) / loop.rows + 1, run_band, &loop);
}
