/* Linked with --wrap, this fails the allocation that FAIL_ALLOCATION numbers, counting from 1. With
 * 0 it fails none, and prints their count at the end. */
#include <errno.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static atomic_long count;
static long doomed;

__attribute__((constructor)) static void read_environment(void) {
    const char *number = getenv("FAIL_ALLOCATION");
    doomed = number ? strtol(number, NULL, 10) : 0;
}

__attribute__((destructor)) static void print_count(void) {
    if (doomed == 0)
        fprintf(stderr, "allocations: %ld\n", (long)count);
}

#define WRAP(type, name, parameters, arguments, failure)                                           \
    type __real_##name parameters;                                                                 \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return ++count == doomed ? (failure) : __real_##name arguments;                            \
    }

WRAP(void *, malloc, (size_t size), (size), NULL)
WRAP(void *, calloc, (size_t items, size_t size), (items, size), NULL)
WRAP(void *, realloc, (void *old, size_t size), (old, size), NULL)
WRAP(int, posix_memalign, (void **out, size_t alignment, size_t size), (out, alignment, size),
     ENOMEM)
