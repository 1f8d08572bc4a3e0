/* NumPy's .npy, as little-endian float64 with infinity for no-data. */
#include "base/error.h"
#include "writers/raster_output.h"

#include <math.h>

enum { HEADER_SIZE = 128 };

bool put_npy(buffer *out, const raster_bands *bands, bp_error *error) {
    size_t width = bands->grid->width, height = bands->grid->height;
    double *row = allocate_zeroed(width, sizeof *row);
    if (!row)
        return FAIL_MEMORY(error);
    put_format(out, "\x93NUMPY\1%c%c%c", 0, HEADER_SIZE - 10, 0);
    put_format(out, "{'descr': '<f8', 'fortran_order': False, 'shape': (%zu, %zu), }", height,
               width);
    put_format(out, "%*s\n", HEADER_SIZE - 1 - (int)out->count, "");
    uint8_t *bytes = (uint8_t *)buffer_reserve(out, width * height * sizeof *row);
    for (size_t y = 0; bytes && y < height; y++, out->count += width * sizeof *row) {
        bands->get_row(bands, 0, (int)y, row);
        for (size_t x = 0; x < width; x++) {
            uint64_t bits;
            memcpy(&bits, &(double){row[x] == bands->no_data ? INFINITY : row[x]}, sizeof bits);
            for (int shift = 0; shift < 64; shift += 8)
                *bytes++ = (uint8_t)(bits >> shift);
        }
    }
    free(row);
    return !out->failed || FAIL_MEMORY(error);
}
