/* Any raster that GDAL reads: colours, or one band of numbers, with its mask and its place. */
#include "gdal/gdal_library.h"

#include "base/parallel.h"
#include "base/progress.h"
#include "image/pixels.h"
#include "readers/readers.h"
#include "readers/samples.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <strings.h>

#define TRANSLATE(options) "; convert it with `gdal_translate " options " IN OUT.tif`"

enum { MOST_READERS = 16, PIXELS_FOR_A_READER = 1 << 20 };
enum { MASK = 0 }; /* in place of a band's number */

/* What each thread reads with. */
typedef struct {
    GDALDatasetH dataset;
    uint8_t *block;
    double *samples;
    bp_error error;
} block_reader;

typedef struct {
    gdal_file file;
    map_file *map;
    sample_layout layout;
    bp_color palette[256];
    int first_band, last_band; /* of the present pass */
    int block_width, block_height;
    block_reader readers[MOST_READERS];
} raster_reader;

static GDALRasterBandH band_of(GDALDatasetH dataset, int number) {
    GDALRasterBandH band = gdal.GDALGetRasterBand(dataset, MAX(number, 1));
    return number == MASK ? gdal.GDALGetMaskBand(band) : band;
}

static const char *structure_item(GDALMajorObjectH object, const char *key) {
    const char *value = gdal.GDALGetMetadataItem(object, key, "IMAGE_STRUCTURE");
    return value ? value : "";
}

/* ---- What it says of itself ---- */

/* As GDAL gives them, which may be wider than they are stored. Before 3.7 it had no type for signed
 * bytes, and some of its drivers still mark them in the metadata instead. */
static number_type type_of(GDALRasterBandH band) {
    GDALDataType type = gdal.GDALGetRasterDataType(band);
    bool is_signed = gdal.GDALDataTypeIsSigned(type) || *structure_item(band, "PIXELTYPE") == 'S';
    return (number_type){gdal.GDALDataTypeIsFloating(type) ? NUMBER_FLOAT
                         : is_signed                       ? NUMBER_SIGNED
                                                           : NUMBER_UNSIGNED,
                         (unsigned)gdal.GDALGetDataTypeSizeBits(type)};
}

static unsigned stored_bits(GDALRasterBandH band) {
    unsigned stated = (unsigned)strtoul(structure_item(band, "NBITS"), NULL, 10);
    return stated > 0 && stated <= 16 && type_of(band).kind == NUMBER_UNSIGNED ? stated
                                                                               : type_of(band).bits;
}

static double metres_in(const char *unit) {
    static const struct {
        const char *spellings;
        double metres;
    } UNITS[] = {{"|m|metre|metres|meter|meters|", 1},
                 {"|ft|foot|feet|international foot|", 0.3048},
                 {"|ftus|us-ft|foot_us|us survey foot|us survey feet|", 1200.0 / 3937},
                 {"|dm|decimetre|decimetres|decimeter|decimeters|", 0.1},
                 {"|cm|centimetre|centimetres|centimeter|centimeters|", 0.01},
                 {"|mm|millimetre|millimetres|millimeter|millimeters|", 0.001},
                 {"|km|kilometre|kilometres|kilometer|kilometers|", 1000}};
    char entry[32];
    snprintf(entry, sizeof entry, "|%s|", unit);
    for (char *letter = entry; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    for (size_t i = 0; i < COUNT_OF(UNITS); i++)
        if (strstr(UNITS[i].spellings, entry))
            return UNITS[i].metres;
    return 0;
}

static void describe_numbers(GDALDatasetH dataset, map_facts *facts) {
    GDALRasterBandH band = band_of(dataset, 1);
    int has_no_data;
    double no_data = gdal.GDALGetRasterNoDataValue(band, &has_no_data);
    if (has_no_data)
        facts_state_no_data(facts, no_data, type_of(band).kind == NUMBER_FLOAT);
    double scale = gdal.GDALGetRasterScale(band, NULL),
           offset = gdal.GDALGetRasterOffset(band, NULL);
    if (scale != 1 || offset != 0) {
        facts->scale = scale;
        facts->offset = offset;
    }
}

/* A CRS that cannot be read is no matter to a run in pixels. */
static bool describe_crs_and_unit(const gdal_file *file, map_file *map, bp_error *error) {
    map_facts *facts = &map->facts;
    gdal_watch();
    OGRSpatialReferenceH system = gdal.GDALGetSpatialRef(file->dataset);
    bool is_read = describe_file_crs(file, system, &map->pool, &facts->crs, error);
    facts->height_unit = metres_in(gdal.GDALGetRasterUnitType(band_of(file->dataset, 1)));
    if (facts->height_unit == 0 && system && gdal.OSRIsCompound(system))
        facts->height_unit = gdal.OSRGetTargetLinearUnits(system, "VERT_CS", NULL);
    if (is_read || error->code == BP_ERROR_MEMORY)
        return is_read;
    facts_set_fault(facts, "%s", error->message);
    return true;
}

static void describe_place(GDALDatasetH dataset, map_file *map) {
    double terms[6];
    if (gdal.GDALGetGeoTransform(dataset, terms) == CE_None) {
        facts_set_transform(
            &map->facts,
            (affine_transform){{terms[0], terms[3]}, {terms[1], terms[4]}, {terms[2], terms[5]}});
    } else if (gdal.GDALGetGCPCount(dataset) > 0) {
        facts_set_fault(&map->facts, "the map is placed by control points; put it on a regular "
                                     "grid with `gdalwarp IN OUT.tif`");
    }
}

static bool has_mask(GDALDatasetH dataset) {
    return (gdal.GDALGetMaskFlags(band_of(dataset, 1)) &
            (GMF_ALL_VALID | GMF_PER_DATASET | GMF_ALPHA)) == GMF_PER_DATASET;
}

static bool choose_bands(raster_reader *in, bp_error *error) {
    GDALDatasetH dataset = in->file.dataset;
    int count = gdal.GDALGetRasterCount(dataset);
    if (count == 0)
        return FAIL(error, "it holds no raster, or several; `gdalinfo IN` lists them, and "
                           "`gdal_translate NAME OUT.tif` takes one out");
    GDALRasterBandH first = band_of(dataset, 1);
    if (gdal.GDALDataTypeIsComplex(gdal.GDALGetRasterDataType(first)))
        return FAIL(error, "its numbers are complex" TRANSLATE("-ot Float32"));

    in->layout =
        layout_of_numbers((number_type){type_of(first).kind, stored_bits(first)}, &in->map->facts);
    GDALColorInterp meaning = gdal.GDALGetRasterColorInterpretation(first);
    bool has_colors = (meaning == GCI_RedBand || meaning == GCI_Undefined) && count >= 3 &&
                      in->layout.type == SAMPLES_WHOLE;
    bool has_alpha = count > 1 && gdal.GDALGetRasterColorInterpretation(band_of(dataset, count)) ==
                                      GCI_AlphaBand;
    in->layout.channels = has_colors ? 3 : 1;
    in->layout.has_alpha = has_alpha || has_mask(dataset);
    if (count != in->layout.channels + has_alpha)
        return FAIL(
            error,
            "it has %d bands, where a map has colours or one band of numbers" TRANSLATE("%s"),
            count, has_colors ? "-b 1 -b 2 -b 3" : "-b 1");
    return true;
}

/* A TIFF's palette has 16 bits a channel, unless GDAL has scaled it or its writer broke the rule.
 */
static int palette_divisor(GDALColorTableH table) {
    for (int i = 0; i <= UINT8_MAX; i++) {
        const GDALColorEntry *entry = gdal.GDALGetColorEntry(table, i);
        if (entry && (uint16_t)(entry->c1 | entry->c2 | entry->c3) > UINT8_MAX)
            return UINT16_MAX / UINT8_MAX;
    }
    return 1;
}

static void read_palette(raster_reader *in) {
    GDALColorTableH table = gdal.GDALGetRasterColorTable(band_of(in->file.dataset, 1));
    in->map->zero_is_white =
        *structure_item(in->file.dataset, "MINISWHITE") && in->layout.white > UINT8_MAX;
    if (!table || in->layout.type != SAMPLES_WHOLE || in->layout.white > UINT8_MAX)
        return;
    int divisor = palette_divisor(table);
    for (int i = 0; i < (int)COUNT_OF(in->palette); i++) {
        const GDALColorEntry *entry = gdal.GDALGetColorEntry(table, i);
        if (entry)
            in->palette[i] = (uint16_t)entry->c1 / divisor << 16 |
                             (uint16_t)entry->c2 / divisor << 8 | (uint16_t)entry->c3 / divisor;
    }
    in->layout.palette = in->palette;
}

/* ---- Its pixels ---- */

static void store_block(const raster_reader *in, const block_reader *reader, int number, int left,
                        int top) {
    bp_image *image = &in->map->image;
    GDALRasterBandH band = band_of(reader->dataset, number);
    number_type type = type_of(band);
    bool is_alpha = number == MASK || number > in->layout.channels;
    int alpha_bits = number == MASK ? 1 : (int)stored_bits(band);
    size_t count = (size_t)MIN(in->block_width, image->width - left);
    for (int y = 0; y < MIN(in->block_height, image->height - top); y++) {
        const uint8_t *row = reader->block + (size_t)y * in->block_width * type.bits / 8;
        size_t at = (size_t)(top + y) * image->width + left;
        if (!is_alpha && type.kind == NUMBER_FLOAT && type.bits == 32) {
            samples_store_floats(image, &in->layout, at, (const float *)row, count);
            continue;
        }
        unpack_numbers(type, row, count, reader->samples);
        if (is_alpha)
            samples_store_alpha(image, alpha_bits, at, reader->samples, count);
        else
            samples_store(image, &in->layout, at, number - 1, reader->samples, count);
    }
}

/* A damaged Deflate block can pass unseen and leave some pixels unset. Each block therefore starts
 * as zeros, so that the same file always gives the same map. GDALRasterIO would not promise that.
 */
static bool decode_block(const raster_reader *in, block_reader *reader, int number, int column,
                         int row) {
    GDALRasterBandH band = band_of(reader->dataset, number);
    memset(reader->block, 0, (size_t)in->block_width * in->block_height * type_of(band).bits / 8);
    gdal_watch();
    return gdal.GDALReadBlock(band, column, row, reader->block) == CE_None;
}

/* A decoder that makes up the pixels that it lacks may only warn, but it does so every time. A
 * remark on an unusual form of file comes only once. So a block that draws a warning is decoded
 * again. */
static bool read_block(const raster_reader *in, block_reader *reader, int number, int column,
                       int row) {
    bool ok = decode_block(in, reader, number, column, row);
    if (ok && gdal_has_warned()) {
        gdal.GDALFlushCache(reader->dataset);
        ok = decode_block(in, reader, number, column, row) && !gdal_has_warned();
    }
    return gdal_check(ok, DAMAGED, &reader->error);
}

static bool read_row_of_blocks(void *context, size_t row, int worker) {
    raster_reader *in = context;
    block_reader *reader = &in->readers[worker];
    int top = (int)row * in->block_height;
    progress_tell(top, in->map->image.height);
    for (int column = 0; column * in->block_width < in->map->image.width; column++)
        for (int number = in->first_band; number <= in->last_band; number++) {
            if (!read_block(in, reader, number, column, (int)row))
                return false;
            store_block(in, reader, number, column * in->block_width, top);
        }
    return true;
}

/* Only a plain TIFF's blocks are each decoded alone, and straight into our memory. */
static int count_readers(const raster_reader *in) {
    GDALDatasetH dataset = in->file.dataset;
    bool is_plain =
        strcmp(gdal.GDALGetDescription(gdal.GDALGetDatasetDriver(dataset)), "GTiff") == 0 &&
        gdal.GDALGetRasterCount(dataset) == 1 && in->first_band != MASK &&
        !*structure_item(band_of(dataset, 1), "NBITS");
    int worthwhile = (int)(image_pixel_count(&in->map->image) / PIXELS_FOR_A_READER);
    int rows = (in->map->image.height - 1) / in->block_height + 1;
    return is_plain ? CLAMP(MIN(in->map->threads, MIN(worthwhile, rows)), 1, MOST_READERS) : 1;
}

/* The bands have blocks of one size and numbers of one type. */
static bool read_bands(raster_reader *in, int first, int last, bp_error *error) {
    in->first_band = first;
    in->last_band = last;
    GDALRasterBandH band = band_of(in->file.dataset, first);
    gdal.GDALGetBlockSize(band, &in->block_width, &in->block_height);
    for (int number = first + 1; number <= last; number++) {
        int width, height;
        gdal.GDALGetBlockSize(band_of(in->file.dataset, number), &width, &height);
        if (width != in->block_width || height != in->block_height ||
            type_of(band_of(in->file.dataset, number)).bits != type_of(band).bits)
            return FAIL(error, "its bands are not stored alike" TRANSLATE("-of GTiff"));
    }
    if (in->block_width < 1 || in->block_height < 1)
        return FAIL(error, DAMAGED);

    int count = count_readers(in);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        block_reader *reader = &in->readers[i];
        reader->dataset = i == 0 ? in->file.dataset : gdal_reopen(&in->file, GDAL_OF_RASTER);
        reader->block =
            allocate_large((size_t)in->block_width * in->block_height, type_of(band).bits / 8);
        reader->samples = allocate_zeroed(in->map->image.width, sizeof(double));
        ok = ok && reader->dataset && reader->block && reader->samples;
    }
    size_t rows = (size_t)(in->map->image.height - 1) / in->block_height + 1;
    ok = ok && parallel_for(count, rows, read_row_of_blocks, in);
    if (!ok)
        error_set_memory(error);
    for (int i = count; i-- > 0;) {
        block_reader *reader = &in->readers[i];
        if (reader->error.code)
            *error = reader->error;
        if (i > 0)
            gdal.GDALClose(reader->dataset);
        free(reader->block);
        free(reader->samples);
    }
    return ok;
}

static bool read_raster(raster_reader *in, bp_error *error) {
    GDALDatasetH dataset = in->file.dataset;
    map_facts *facts = &in->map->facts;
    facts->width = gdal.GDALGetRasterXSize(dataset);
    facts->height = gdal.GDALGetRasterYSize(dataset);
    if (!samples_check_size(facts->width, facts->height, error) || !choose_bands(in, error))
        return false;
    describe_numbers(dataset, facts);
    read_palette(in);
    if (!gdal_check(true, "it, or a file beside it, is damaged; copy or export it again", error))
        return false;
    describe_place(dataset, in->map);
    if (!describe_crs_and_unit(&in->file, in->map, error))
        return false;
    if (!samples_begin(in->map, facts->width, facts->height, &in->layout, error))
        return false;
    if (!read_bands(in, 1, gdal.GDALGetRasterCount(dataset), error))
        return false;
    return !has_mask(dataset) || read_bands(in, MASK, MASK, error);
}

bool read_with_gdal(input_file *file, map_file *map, bp_error *error) {
    raster_reader in = {.map = map};
    bool ok = gdal_open(&in.file, file, GDAL_OF_RASTER, error) && read_raster(&in, error);
    gdal_close(&in.file);
    return ok;
}
