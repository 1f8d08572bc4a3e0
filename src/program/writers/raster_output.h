/* Writing a number for each cell of a grid, as a raster that lies where the map does. */
#ifndef WRITERS_RASTER_OUTPUT_H
#define WRITERS_RASTER_OUTPUT_H

#include "blurpath.h"
#include "geo/map_facts.h"
#include "system/output.h"

typedef enum { CELLS_RGB, CELLS_UINT16, CELLS_FLOAT, CELLS_DOUBLE } cell_type;

enum { LARGEST_WHOLE_FLOAT = 1 << 24 };

typedef struct raster_bands {
    const bp_grid_info *grid;
    const crs_info *crs; /* NULL if points are pixels */
    cell_type type;      /* numbers are never negative, and have the digits of a cost */
    double no_data;      /* but for colours */
    size_t band_count;
    const char *const *names; /* of the bands; or NULL */
    const char *const *units; /* With names: each band's unit, or NULL if it has none. */
    void (*get_row)(const struct raster_bands *bands, size_t band, int y, double *row);
    const void *context;
    int threads;
} raster_bands;

/* Only a TIFF holds more than the first band. */
typedef bool raster_writer(output_file *file, const raster_bands *bands, bp_error *error);

raster_writer write_tiff, write_ascii_grid, write_npy;

#endif
