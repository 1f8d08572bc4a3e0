/* GeoTIFF in strips, a band after another, with Deflate. */
#include "base/error.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "tiff/tiff_file.h"
#include "writers/raster_output.h"

enum { STRIP_BYTES = 256 << 10, FASTEST = 1 };

#define LARGEST_CLASSIC 3.5e9 /* bytes, before a compression that might not help */

static const struct {
    size_t size;
    int format, predictor;
} TYPES[] = {[CELLS_RGB] = {1, SAMPLEFORMAT_UINT, PREDICTOR_HORIZONTAL},
             [CELLS_UINT16] = {2, SAMPLEFORMAT_UINT, PREDICTOR_HORIZONTAL},
             [CELLS_FLOAT] = {4, SAMPLEFORMAT_IEEEFP, PREDICTOR_FLOATINGPOINT},
             [CELLS_DOUBLE] = {8, SAMPLEFORMAT_IEEEFP, PREDICTOR_NONE}};

typedef struct {
    tiff_file file;
    const raster_bands *bands;
    size_t row_bytes;
    int strip_rows;
    arena pool;
} tiff_writer;

static bool set_layout(tiff_writer *out, int predictor) {
    const raster_bands *bands = out->bands;
    bool colors = bands->type == CELLS_RGB;
    const int VALUES[][2] = {
        {TIFFTAG_IMAGEWIDTH, bands->grid->width},
        {TIFFTAG_IMAGELENGTH, bands->grid->height},
        {TIFFTAG_ROWSPERSTRIP, out->strip_rows},
        {TIFFTAG_SAMPLESPERPIXEL, (int)bands->band_count},
        {TIFFTAG_BITSPERSAMPLE, 8 * (int)TYPES[bands->type].size},
        {TIFFTAG_SAMPLEFORMAT, TYPES[bands->type].format},
        {TIFFTAG_PLANARCONFIG, bands->band_count > 1 ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG},
        {TIFFTAG_PHOTOMETRIC, colors ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE},
        {TIFFTAG_ZIPQUALITY, FASTEST},
        {TIFFTAG_PREDICTOR, predictor}};
    for (size_t i = 0; i < COUNT_OF(VALUES); i++)
        if (!out->file.library.TIFFSetField(out->file.handle, VALUES[i][0], VALUES[i][1]))
            return false;
    uint16_t *unspecified = arena_allocate(&out->pool, bands->band_count, sizeof *unspecified);
    return unspecified && (colors || bands->band_count == 1 ||
                           out->file.library.TIFFSetField(out->file.handle, TIFFTAG_EXTRASAMPLES,
                                                          (int)bands->band_count - 1, unspecified));
}

/* GDAL unescapes a band's name twice. */
static void put_band_names(buffer *xml, const raster_bands *bands) {
    put_text(xml, "<GDALMetadata>\n");
    for (size_t i = 0; i < bands->band_count; i++) {
        put_format(xml, "<Item name=\"DESCRIPTION\" sample=\"%zu\" role=\"description\">", i);
        for (const char *at = bands->names[i]; *at; at++)
            if (strchr("<>&\"", *at))
                put_format(xml, "&amp;#%d;", *at);
            else
                put_char(xml, (unsigned char)*at < ' ' ? ' ' : *at);
        put_text(xml, "</Item>\n");
    }
    put_format(xml, "</GDALMetadata>%c", '\0');
}

static bool set_geo_tags(tiff_writer *out) {
    const raster_bands *bands = out->bands;
    const bp_grid_info *grid = bands->grid;
    geo_tags tags = {0};
    buffer names = {0};
    char no_data[32];
    snprintf(no_data, sizeof no_data, "%.0f", bands->no_data);
    tags.values[GDAL_NO_DATA] = span_of(bands->type == CELLS_RGB ? "" : no_data);
    if (bands->names)
        put_band_names(&names, bands);
    tags.values[GDAL_METADATA] = buffer_span(&names);
    bool placed = bands->crs || grid->step.x != 1;
    bool ok =
        !names.failed &&
        (!placed || geo_tags_describe(&tags, grid->corner, grid->step,
                                      bands->crs ? bands->crs : &(crs_info){0}, &out->pool)) &&
        tiff_set_geo_tags(&out->file, &tags);
    free(names.items);
    return ok;
}

/* TIFF's predictor for floats, which libtiff does a byte at a time: the highest bytes of all the
 * numbers come first, and each byte is less the one before. The row is spoilt. */
static void predict_floats(double *row, size_t count, void *packed) {
    float *floats = packed;
    uint8_t *planes = (uint8_t *)row, *out = packed;
    for (size_t x = 0; x < count; x++)
        floats[x] = (float)row[x];
    for (size_t x = 0; x < count; x++) {
        uint32_t bits;
        memcpy(&bits, &floats[x], sizeof bits);
        for (size_t i = 0; i < sizeof bits; i++)
            planes[i * count + x] = (uint8_t)(bits >> (24 - 8 * i));
    }
    out[0] = planes[0];
    for (size_t i = 1; i < count * sizeof(float); i++)
        out[i] = (uint8_t)(planes[i] - planes[i - 1]);
}

static void pack(cell_type type, double *row, size_t count, void *out) {
    if (type == CELLS_DOUBLE)
        memcpy(out, row, count * sizeof *row);
    if (type == CELLS_FLOAT)
        predict_floats(row, count, out);
    for (size_t x = 0; type == CELLS_UINT16 && x < count; x++)
        ((uint16_t *)out)[x] = (uint16_t)row[x];
    for (size_t x = 0; type == CELLS_RGB && x < count; x++)
        ((uint8_t *)out)[x] = (uint8_t)row[x];
}

static tiff_writer writer_for(const raster_bands *bands, buffer *out, bp_error *error) {
    size_t row_bytes = bands->grid->width * TYPES[bands->type].size;
    return (tiff_writer){.file = {.output = out, .error = error},
                         .bands = bands,
                         .row_bytes = row_bytes,
                         .strip_rows =
                             (int)CLAMP(STRIP_BYTES / row_bytes, 1, (size_t)bands->grid->height)};
}

static size_t strip_count(const tiff_writer *out) {
    return (size_t)(out->bands->grid->height - 1) / out->strip_rows + 1;
}

static void writer_close(tiff_writer *out) {
    tiff_close(&out->file);
    arena_free(&out->pool);
}

/* ---- Compressing. Each thread writes to a TIFF of its own, from which the strips are taken. ----
 */

/* In a compressed band, each strip follows one of these. They come in any order. */
typedef struct {
    uint32_t index, bytes;
} strip_header;

typedef struct {
    tiff_writer writer;
    buffer bytes;
    bp_error error;
    bool failed;
    double *row;
    uint8_t *strip;
} strip_worker;

typedef struct {
    strip_worker *workers;
    size_t band;
    thread_lock lock;
    buffer *out;
} band_compression;

static bool compress_strip(void *context, size_t index, int worker) {
    band_compression *all = context;
    strip_worker *self = &all->workers[worker];
    tiff_writer *own = &self->writer;
    const raster_bands *bands = own->bands;
    int top = (int)index * own->strip_rows, rows = MIN(own->strip_rows, bands->grid->height - top);
    progress_tell(top, bands->grid->height);
    for (int y = 0; y < rows; y++) {
        bands->get_row(bands, all->band, top + y, self->row);
        pack(bands->type, self->row, bands->grid->width, self->strip + y * own->row_bytes);
    }
    size_t start = self->bytes.count;
    if (own->file.library.TIFFWriteEncodedStrip(own->file.handle, (uint32_t)index, self->strip,
                                                (tmsize_t)(rows * own->row_bytes)) < 0)
        return !(self->failed = !tiff_fail(&own->file));
    lock_take(&all->lock);
    put_bytes(all->out, &(strip_header){(uint32_t)index, (uint32_t)(self->bytes.count - start)},
              sizeof(strip_header));
    put_bytes(all->out, self->bytes.items + start, self->bytes.count - start);
    lock_release(&all->lock);
    self->bytes.count = start;
    return true;
}

static bool open_worker(strip_worker *self, const raster_bands *bands, const strip_worker *first) {
    tiff_writer *own = &self->writer;
    *own = writer_for(bands, &self->bytes, &self->error);
    self->row = arena_allocate(&own->pool, bands->grid->width, sizeof *self->row);
    self->strip = arena_allocate(&own->pool, own->strip_rows, own->row_bytes);
    self->failed = !((self->row && self->strip) || FAIL_MEMORY(&self->error)) ||
                   !(self == first ? tiff_open(&own->file, "wl8")
                                   : tiff_reopen(&own->file, &first->writer.file, 0)) ||
                   !(set_layout(own, bands->type == CELLS_FLOAT ? PREDICTOR_NONE
                                                                : TYPES[bands->type].predictor) ||
                     tiff_fail(&own->file));
    return !self->failed;
}

bool compress_band(buffer *out, const raster_bands *bands, size_t band, bp_error *error) {
    tiff_writer layout = writer_for(bands, NULL, NULL);
    int threads = (int)CLAMP((size_t)bands->threads, 1, strip_count(&layout));
    band_compression all = {
        .workers = allocate_zeroed(threads, sizeof(strip_worker)), .band = band, .out = out};
    lock_init(&all.lock);
    bool ok = all.workers || FAIL_MEMORY(error);
    for (int i = 0; ok && i < threads; i++)
        ok = open_worker(&all.workers[i], bands, all.workers);
    ok = ok && parallel_for(threads, strip_count(&layout), compress_strip, &all) &&
         (!out->failed || FAIL_MEMORY(error));
    for (strip_worker *self = all.workers; all.workers && self < all.workers + threads; self++) {
        *error = self->failed ? self->error : *error;
        writer_close(&self->writer);
        free(self->bytes.items);
    }
    free(all.workers);
    return ok;
}

/* ---- The file ---- */

static bool write_band(tiff_writer *out, size_t band, span compressed) {
    size_t count = strip_count(out);
    span *strips = allocate_zeroed(count, sizeof *strips);
    bool ok = strips || FAIL_MEMORY(out->file.error);
    for (size_t at = 0; ok && at < compressed.length;) {
        strip_header header;
        memcpy(&header, compressed.text + at, sizeof header);
        strips[header.index] = (span){compressed.text + at + sizeof header, header.bytes};
        at += sizeof header + header.bytes;
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = out->file.library.TIFFWriteRawStrip(out->file.handle, (uint32_t)(band * count + i),
                                                 (void *)strips[i].text,
                                                 (tmsize_t)strips[i].length) >= 0 ||
             tiff_fail(&out->file);
    free(strips);
    return ok;
}

bool put_tiff(buffer *out, const raster_bands *bands, bp_error *error) {
    tiff_writer writer = writer_for(bands, out, error);
    buffer fresh = {0};
    double bytes = (double)writer.row_bytes * bands->grid->height * (double)bands->band_count;
    bool ok = tiff_open(&writer.file, bytes > LARGEST_CLASSIC ? "wl8" : "wl") &&
              ((set_layout(&writer, TYPES[bands->type].predictor) && set_geo_tags(&writer)) ||
               tiff_fail(&writer.file));
    for (size_t band = 0; ok && band < bands->band_count; band++) {
        bool is_ready = bands->compressed && bands->compressed[band].length > 0;
        fresh.count = 0;
        ok = (is_ready || compress_band(&fresh, bands, band, error)) &&
             write_band(&writer, band, is_ready ? bands->compressed[band] : buffer_span(&fresh));
    }
    ok = ok && (writer.file.library.TIFFFlush(writer.file.handle) || tiff_fail(&writer.file));
    writer_close(&writer);
    free(fresh.items);
    return ok;
}
