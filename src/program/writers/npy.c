/* NumPy's .npy, as little-endian float64 with infinity for no-data. */
#include "base/error.h"
#include "writers/raster_output.h"

#include <math.h>

enum { HEADER_SIZE = 128 };

bool write_npy(output_file *file, const raster_bands *bands, bp_error *error) {
    size_t width = bands->grid->width, height = bands->grid->height;
    double *row = allocate_zeroed(width, sizeof *row);
    buffer header = {.failed = !row};
    put_format(&header, "\x93NUMPY\1%c%c%c", 0, HEADER_SIZE - 10, 0);
    put_format(&header, "{'descr': '<f8', 'fortran_order': False, 'shape': (%zu, %zu), }", height,
               width);
    put_format(&header, "%*s\n", HEADER_SIZE - 1 - (int)header.count, "");
    bool ok = output_take(file, &header, error);
    if (row)
        for (size_t y = 0; ok && y < height; y++) {
            bands->get_row(bands, 0, (int)y, row);
            uint8_t *bytes = (uint8_t *)row; /* each number is put back in its own place */
            for (size_t x = 0; x < width; x++) {
                uint64_t bits;
                memcpy(&bits, &(double){row[x] == bands->no_data ? INFINITY : row[x]}, sizeof bits);
                for (int shift = 0; shift < 64; shift += 8)
                    *bytes++ = (uint8_t)(bits >> shift);
            }
            output_write(file, (span){(const char *)row, width * sizeof *row});
        }
    free(row);
    return ok;
}
