/* What the fuzz targets share. */
#ifndef FUZZ_SUPPORT_H
#define FUZZ_SUPPORT_H

#include "system/input.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A file of these bytes, of which the first `early` have been read, so that a read ends there. As a
 * stream, it may name no other file. */
static inline input_file input_of(const uint8_t *data, size_t size, size_t early) {
    input_file input = {"/dev/stdin", memfd_create("fuzz", 0), .size = size, .bytes_read = early};
    put_bytes(&input.bytes, data, early);
    if (pwrite(input.fd, data + early, size - early, 0) != (ssize_t)(size - early))
        abort();
    return input;
}

#endif
