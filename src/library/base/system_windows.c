#include "base/system.h"

#include "blurpath.h"

#include <malloc.h>
#include <process.h>
#include <stdlib.h>
#include <windows.h>

enum { MOST_ALIGNMENT = 4096 }; /* there are no huge pages to be had */

void lock_init(thread_lock *lock) {
    InitializeSRWLock((SRWLOCK *)lock);
}

void lock_take(thread_lock *lock) {
    AcquireSRWLockExclusive((SRWLOCK *)lock);
}

void lock_release(thread_lock *lock) {
    ReleaseSRWLockExclusive((SRWLOCK *)lock);
}

void lock_free(thread_lock *lock) {
    (void)lock;
}

void *system_allocate_large(size_t alignment, size_t bytes) {
    (void)alignment;
    return malloc(bytes);
}

void *system_allocate_aligned(size_t alignment, size_t bytes) {
    return _aligned_malloc(bytes, MIN(alignment, MOST_ALIGNMENT));
}

void system_free_aligned(void *memory) {
    _aligned_free(memory);
}

typedef struct {
    void *(*body)(void *);
    void *context;
} thread_start;

static unsigned __stdcall run_thread(void *argument) {
    const thread_start *start = argument;
    start->body(start->context);
    return 0;
}

void system_run_threads(size_t helpers, void *(*body)(void *), void (*own_part)(void *),
                        void *context) {
    thread_start start = {body, context};
    uintptr_t threads[BP_MAX_THREADS];
    size_t started = 0;
    for (; started < helpers; started++) {
        threads[started] = _beginthreadex(NULL, STACK_BYTES, run_thread, &start,
                                          STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
        if (!threads[started])
            break;
    }
    own_part(context);
    for (size_t i = 0; i < started; i++) {
        WaitForSingleObject((HANDLE)threads[i], INFINITE);
        CloseHandle((HANDLE)threads[i]);
    }
}

void system_pause(void) {
    Sleep(1);
}

int usable_cpus(void) {
    DWORD_PTR allowed = 0, all;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all);
    int count = allowed ? __builtin_popcountll(allowed)
                        : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return CLAMP(count, 1, BP_MAX_THREADS);
}
