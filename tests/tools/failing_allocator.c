/* Linked with --wrap, this runs the program again and again in one process. For each number on
 * standard input, it fails the allocation which that numbers, counting from 1; with 0 it fails
 * none. After each run it adds a line to the standard error: "ended", the exit code, and the count
 * of allocations. */
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static atomic_long count;
static long doomed;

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

int __real_main(int argc, char **argv);
int __wrap_main(int argc, char **argv);

int __wrap_main(int argc, char **argv) {
    char line[32];
    while (fgets(line, sizeof line, stdin)) {
        doomed = strtol(line, NULL, 10);
        count = 0;
        optind = 1;
        int code = __real_main(argc, argv);
        fprintf(stderr, "ended %d %ld\n", code, (long)count);
    }
    return 0;
}
