/* A parallel for. */
#ifndef BASE_PARALLEL_H
#define BASE_PARALLEL_H

#include "base/common.h"
#include "base/system.h"

/* For a loop that waits for another thread, and counts its tries. It sleeps once they are many. */
void wait_a_little(int *tries);

typedef bool parallel_task(void *context, size_t index, int worker);

/* Runs `task` for each index below `count` on up to `threads` workers, the caller being worker 0.
 * Stops early, and returns false, if a task does. */
bool parallel_for(int threads, size_t count, parallel_task *task, void *context);

typedef bool band_task(void *context, int first_row, int end_row);

/* The same for bands of rows, which are each worth a thread. They do not depend on the threads. */
bool parallel_bands(int threads, int width, int height, band_task *task, void *context);

#endif
