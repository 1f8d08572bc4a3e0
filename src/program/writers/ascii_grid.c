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

bool write_ascii_grid(output_file *file, const raster_bands *bands, bp_error *error) {
    int width = bands->grid->width, height = bands->grid->height;
    bool upside_down = bands->crs && bands->grid->step.y > 0;
    double *row = allocate_zeroed(width, sizeof *row);
    buffer text = {.failed = !row};
    put_header(&text, bands);
    if (row)
        for (int y = 0; !text.failed && y < height; y++) {
            bands->get_row(bands, 0, upside_down ? height - 1 - y : y, row);
            for (int x = 0; x < width; x++) {
                put_text(&text, row[x] < 0 ? "-" : "");
                double size = fabs(row[x]);
                if (size < 1)
                    put_cost(&text, size * BP_COST_SCALE);
                else
                    put_distance(&text, size);
                put_char(&text, x + 1 < width ? ' ' : '\n');
            }
            output_write(file, buffer_span(&text));
            text.count = 0;
        }
    free(row);
    return output_take(file, &text, error);
}
