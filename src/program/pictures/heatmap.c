/* The outputs that show the grid alone: its heatmap, and its penalties. */
#include "results/sink.h"
#include "system/input.h"
#include "writers/png_file.h"

static void get_row(const raster_bands *bands, size_t band, int y, double *row) {
    const bp_image *image = bands->context;
    for (int x = 0; x < image->width; x++)
        row[x] = bands->type == CELLS_RGB ? bp_image_color(image, x, y) >> (16 - 8 * band) & 255
                                          : bp_image_value(image, x, y);
}

/* The image has a pixel for each cell: a colour, or a 16-bit number whose greatest is no-data. */
static bool write_image(output_sink *sink, const bp_image *image, bp_error *error) {
    raster_bands bands = bands_of_grid(sink->run);
    bands.type = image->format == BP_PIXELS_GRAY16 ? CELLS_UINT16 : CELLS_RGB;
    bands.no_data = UINT16_MAX;
    bands.band_count = bands.type == CELLS_RGB ? 3 : 1;
    bands.get_row = get_row;
    bands.context = image;
    return sink->format->write_raster ? sink->format->write_raster(sink->file, &bands, error)
                                      : write_png(sink->file, image, sink->run->threads, error);
}

static bool finish(output_sink *sink, bp_error *error) {
    bp_image image = {0};
    const bp_grid *grid = sink->run->cells;
    bool ok = sink->type == &HEATMAP_SINK ? bp_render_heatmap(grid, &image, error)
                                          : bp_render_penalties(grid, &image, error);
    ok = ok && write_image(sink, &image, error);
    bp_image_free(&image);
    return ok;
}

static bool is_png(const char *name) {
    return !*extension_of(name) || has_extension(name, "png");
}

static bool check_heatmap_name(const char *name, bp_error *error) {
    if (is_png(name) || format_of_name(name) == &TIFF_FORMAT)
        return true;
    return FAIL(error, "%s must end in .png, .tif or .tiff%s", quote(name).text,
                format_of_name(name)->write_raster ? "; -P writes the penalties as numbers" : "");
}

bool check_raster_name(const char *name, bp_error *error) {
    if (!is_png(name) && !format_of_name(name)->write_raster)
        return FAIL(error, "%s must end in .png, .tif, .tiff, .asc or .npy", quote(name).text);
    return true;
}

const sink_type HEATMAP_SINK = {.check_name = check_heatmap_name, .finish = finish};
const sink_type PENALTIES_SINK = {.check_name = check_raster_name, .finish = finish};
