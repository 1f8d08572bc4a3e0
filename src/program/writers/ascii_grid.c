/* ESRI's ASCII grid, whose first row is always the one with the greatest y. */
#include "base/error.h"
#include "writers/raster_output.h"
#include "json/writer.h"

#include <math.h>

static void put_header(buffer *out, const raster_bands *bands) {
    const bp_grid_info *grid = bands->grid;
    put_format(out, "ncols %d\nnrows %d\nxllcorner %.15g\nyllcorner %.15g\n", grid->width,
               grid->height, grid->corner.x, grid->corner.y + MIN(grid->step.y, 0) * grid->height);
    if (fabs(grid->step.x - fabs(grid->step.y)) <= 1e-10 * grid->step.x)
        put_format(out, "cellsize %.15g\n", grid->step.x);
    else /* an extension that GDAL reads */
        put_format(out, "dx %.15g\ndy %.15g\n", grid->step.x, fabs(grid->step.y));
    put_format(out, "NODATA_value %.0f\n", bands->no_data);
}

bool put_ascii_grid(buffer *out, const raster_bands *bands, bp_error *error) {
    int width = bands->grid->width, height = bands->grid->height;
    bool upside_down = bands->crs && bands->grid->step.y > 0;
    double *row = allocate_zeroed(width, sizeof *row);
    if (!row)
        return FAIL_MEMORY(error);
    put_header(out, bands);
    for (int y = 0; y < height; y++) {
        bands->get_row(bands, 0, upside_down ? height - 1 - y : y, row);
        for (int x = 0; x < width; x++) {
            put_text(out, row[x] < 0 ? "-" : "");
            double size = fabs(row[x]);
            if (size < 1)
                put_cost(out, size * BP_COST_SCALE);
            else
                put_distance(out, size);
            put_char(out, x + 1 < width ? ' ' : '\n');
        }
    }
    free(row);
    return !out->failed || FAIL_MEMORY(error);
}
