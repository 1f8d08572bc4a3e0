/* GeoTIFF in strips, a band after another, with Deflate. GDAL makes it in memory, and its threads
 * compress each strip while the next is being filled. */
#include "gdal/gdal_library.h"

#include "base/progress.h"
#include "writers/raster_output.h"
#include "writers/side_files.h"

#include <stdio.h>

#define IN_MEMORY "/vsimem/output.tif"

enum { STRIP_BYTES = 256 << 10 };

static const struct {
    GDALDataType type;
    int size;
    char *predictor;
} TYPES[] = {[CELLS_RGB] = {GDT_Byte, 1, "PREDICTOR=2"},
             [CELLS_UINT16] = {GDT_UInt16, 2, "PREDICTOR=2"},
             [CELLS_FLOAT] = {GDT_Float32, 4, "PREDICTOR=3"},
             [CELLS_DOUBLE] = {GDT_Float64, 8, "PREDICTOR=1"}};

static GDALDatasetH create(const raster_bands *bands, int strip_rows) {
    char rows[32], threads[32];
    snprintf(rows, sizeof rows, "BLOCKYSIZE=%d", strip_rows);
    snprintf(threads, sizeof threads, "NUM_THREADS=%d",
             strip_rows < bands->grid->height ? bands->threads : 1);
    char *options[] = {"COMPRESS=DEFLATE",
                       "ZLEVEL=1",
                       TYPES[bands->type].predictor,
                       "INTERLEAVE=BAND",
                       "ENDIANNESS=LITTLE",
                       "BIGTIFF=IF_SAFER",
                       bands->type == CELLS_RGB ? "PHOTOMETRIC=RGB" : "PHOTOMETRIC=MINISBLACK",
                       rows,
                       threads,
                       NULL};
    return gdal.GDALCreate(gdal.GDALGetDriverByName("GTiff"), IN_MEMORY, bands->grid->width,
                           bands->grid->height, (int)bands->band_count, TYPES[bands->type].type,
                           options);
}

static void describe(GDALDatasetH dataset, const raster_bands *bands) {
    const bp_grid_info *grid = bands->grid;
    if (bands->crs || grid->step.x != 1)
        place_dataset(dataset,
                      (affine_transform){grid->corner, {grid->step.x, 0}, {0, grid->step.y}},
                      bands->crs ? bands->crs->wkt : NULL);
    if (bands->type != CELLS_RGB) /* a TIFF has one for all its bands */
        gdal.GDALSetRasterNoDataValue(gdal.GDALGetRasterBand(dataset, 1), bands->no_data);
    if (bands->names)
        for (size_t i = 0; i < bands->band_count; i++) {
            GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, (int)i + 1);
            gdal.GDALSetDescription(band, bands->names[i]);
            if (bands->units && bands->units[i])
                gdal.GDALSetRasterUnitType(band, bands->units[i]);
        }
}

static bool write_strips(GDALDatasetH dataset, const raster_bands *bands, int strip_rows,
                         double *row, uint8_t *strip) {
    int width = bands->grid->width, height = bands->grid->height, size = TYPES[bands->type].size;
    for (size_t band = 0; band < bands->band_count; band++)
        for (int y = 0; y < height; y++) {
            bands->get_row(bands, band, y, row);
            gdal.GDALCopyWords(row, GDT_Float64, sizeof *row,
                               strip + (size_t)(y % strip_rows) * width * size,
                               TYPES[bands->type].type, size, width);
            if ((y + 1) % strip_rows != 0 && y + 1 < height)
                continue;
            progress_tell((double)band * height + y, (double)bands->band_count * height);
            if (gdal.GDALWriteBlock(gdal.GDALGetRasterBand(dataset, (int)band + 1), 0,
                                    y / strip_rows, strip) != CE_None)
                return false;
        }
    return true;
}

static bool make_tiff(const raster_bands *bands, bp_error *error) {
    size_t row_bytes = (size_t)bands->grid->width * TYPES[bands->type].size;
    int strip_rows = (int)CLAMP(STRIP_BYTES / row_bytes, 1, (size_t)bands->grid->height);
    double *row = allocate_zeroed(bands->grid->width, sizeof *row);
    uint8_t *strip = allocate_zeroed(strip_rows, row_bytes);
    bool ok = (row && strip) || FAIL_MEMORY(error);
    if (row && strip) {
        gdal_watch();
        GDALDatasetH dataset = create(bands, strip_rows);
        if (dataset)
            describe(dataset, bands);
        ok = dataset && write_strips(dataset, bands, strip_rows, row, strip);
        gdal.GDALClose(dataset);
        ok = gdal_check(ok, "cannot make the GeoTIFF", error);
    }
    free(row);
    free(strip);
    return ok;
}

/* GeoTIFF's keys cannot hold every CRS, Equal Earth for one. GDAL then puts it in a side file. */
bool write_tiff(output_file *file, const raster_bands *bands, bp_error *error) {
    bool ok = make_tiff(bands, error);
    vsi_l_offset length = 0, side_length = 0;
    GByte *bytes = gdal.VSIGetMemFileBuffer(IN_MEMORY, &length, true);
    GByte *side_bytes = gdal.VSIGetMemFileBuffer(IN_MEMORY ".aux.xml", &side_length, true);
    if (ok)
        output_write(file, (span){(const char *)bytes, (size_t)length});
    else
        error_prepend(error, "%s: ", file->label);
    if (ok && side_bytes)
        ok = write_aux_xml(file, (span){(const char *)side_bytes, (size_t)side_length}, error);
    gdal.VSIFree(bytes);
    gdal.VSIFree(side_bytes);
    return ok;
}
