/* All that the library asks of the operating system: threads, processors and large memory.
 * system_posix.c or system_windows.c provides it. */
#ifndef BASE_SYSTEM_H
#define BASE_SYSTEM_H

#include "base/common.h"

#ifdef _WIN32
typedef void *thread_lock; /* an SRWLOCK */
#else
#include <pthread.h>
typedef pthread_mutex_t thread_lock;
#endif

void lock_init(thread_lock *lock);
void lock_take(thread_lock *lock);
void lock_release(thread_lock *lock);
void lock_free(thread_lock *lock);

enum { HUGE_PAGE = 2 << 20, STACK_BYTES = 1 << 20 };

/* Both give NULL for lack of memory. With an alignment of HUGE_PAGE, it is put on such pages if it
 * can be. The first is for free(), and so may be aligned no better than malloc's. */
void *system_allocate_large(size_t alignment, size_t bytes);
void *system_allocate_aligned(size_t alignment, size_t bytes);
void system_free_aligned(void *memory);

/* Runs `body` on up to `helpers` new threads, as many as the system allows, and `own_part` on this
 * one, and waits for them all. */
void system_run_threads(size_t helpers, void *(*body)(void *), void (*own_part)(void *),
                        void *context);

/* Lets other threads run for a moment. */
void system_pause(void);

/* How many CPUs this process may use. */
int usable_cpus(void);

/* Not on Windows: how many CPUs' worth of time a Linux control group may use, rounded up; or
 * INT_MAX. The two arguments are the files that are usually /proc/self/cgroup and /sys/fs/cgroup.
 */
int cgroup_cpus(const char *membership, const char *root);

#endif
