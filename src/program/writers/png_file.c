/* PNG, with bands of rows that are deflated apart, on every thread. Terrain mostly repeats the row
 * above, so the filter Up and runs alone are small, and far faster than libpng's defaults. libpng
 * deflates on one thread: even with these choices, it makes a run with a large heatmap a quarter
 * longer. */
#include "writers/png_file.h"

#include "base/parallel.h"
#include "base/progress.h"

#include <png.h>
#include <zlib.h>

enum { BAND_BYTES = 1 << 20, RAW_DEFLATE = -15, MEMORY_LEVEL = 8 };

typedef struct {
    buffer bytes;
    uLong checksum, length; /* of what they inflate to */
} deflated_band;

typedef struct {
    const bp_image *image;
    size_t row_bytes;
    int rows; /* in a band */
    deflated_band *bands;
} png_writer;

static void filter_row(const png_writer *out, int y, uint8_t *restrict line) {
    const uint8_t *row = out->image->pixels + y * out->row_bytes;
    *line++ = y > 0 ? PNG_FILTER_VALUE_UP : PNG_FILTER_VALUE_NONE;
    if (y == 0)
        memcpy(line, row, out->row_bytes);
    else
        for (size_t i = 0, count = out->row_bytes; i < count; i++)
            line[i] = (uint8_t)(row[i] - (row - count)[i]);
}

static bool deflate_band(void *context, size_t index, int worker) {
    const png_writer *out = context;
    deflated_band *band = &out->bands[index];
    int first = (int)index * out->rows, end = MIN(first + out->rows, out->image->height);
    z_stream stream = {0};
    band->length = (end - first) * (out->row_bytes + 1);
    uint8_t *lines = allocate_bytes(band->length);
    bool ok = lines && deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, RAW_DEFLATE, MEMORY_LEVEL,
                                    Z_RLE) == Z_OK;
    (void)worker;
    progress_tell(first, out->image->height);
    for (int y = first; ok && y < end; y++)
        filter_row(out, y, lines + (y - first) * (out->row_bytes + 1));
    band->checksum = ok ? adler32(1, lines, (uInt)band->length) : 0;
    stream.next_in = lines;
    stream.avail_in = (uInt)band->length;
    while (ok && stream.avail_out == 0) {
        stream.next_out = (Bytef *)buffer_reserve(&band->bytes, UINT16_MAX);
        ok = stream.next_out != NULL;
        if (!ok)
            break;
        stream.avail_out = UINT16_MAX;
        deflate(&stream, end == out->image->height ? Z_FINISH : Z_SYNC_FLUSH);
        band->bytes.count = stream.total_out;
    }
    deflateEnd(&stream);
    free(lines);
    return ok;
}

static void put_chunk(buffer *out, const char *name, const void *bytes, size_t size) {
    png_byte length[4], check[4];
    png_save_uint_32(length, (png_uint_32)size);
    png_save_uint_32(check,
                     (png_uint_32)crc32(crc32(0, (const Bytef *)name, 4), bytes, (uInt)size));
    put_bytes(out, length, 4);
    put_bytes(out, name, 4);
    put_bytes(out, bytes, size);
    put_bytes(out, check, 4);
}

static void put_header(buffer *out, const bp_image *image) {
    png_byte header[13] = {[8] = image->format == BP_PIXELS_GRAY16 ? 16 : 8}, colors[256][3];
    header[9] = image->format == BP_PIXELS_GRAY16 ? PNG_COLOR_TYPE_GRAY
                : image->format == BP_PIXELS_RGB  ? PNG_COLOR_TYPE_RGB
                                                  : PNG_COLOR_TYPE_PALETTE;
    png_save_uint_32(header, image->width);
    png_save_uint_32(header + 4, image->height);
    put_text(out, "\x89PNG\r\n\x1a\n");
    put_chunk(out, "IHDR", header, sizeof header);
    for (size_t i = 0; i < sizeof colors; i++)
        colors[i / 3][i % 3] = (png_byte)(image->palette[i / 3] >> (16 - i % 3 * 8));
    if (image->format == BP_PIXELS_INDEXED)
        put_chunk(out, "PLTE", colors, sizeof colors);
}

void put_png(buffer *out, const bp_image *image, int threads) {
    png_writer writer = {.image = image, .row_bytes = image->width * bp_pixel_size(image->format)};
    writer.rows = (int)(BAND_BYTES / writer.row_bytes);
    size_t count = (size_t)(image->height - 1) / writer.rows + 1;
    png_byte ending[4];
    uLong checksum = 1;
    writer.bands = allocate_zeroed(count, sizeof *writer.bands);
    out->failed |= !writer.bands || !parallel_for(threads, count, deflate_band, &writer);
    put_header(out, image);
    put_chunk(out, "IDAT", "\x78\x01", 2); /* zlib's header */
    if (writer.bands)
        for (deflated_band *band = writer.bands; band < writer.bands + count; band++) {
            put_chunk(out, "IDAT", band->bytes.items, band->bytes.count);
            checksum = adler32_combine(checksum, band->checksum, (z_off_t)band->length);
            free(band->bytes.items);
        }
    png_save_uint_32(ending, (png_uint_32)checksum);
    put_chunk(out, "IDAT", ending, sizeof ending);
    put_chunk(out, "IEND", "", 0);
    free(writer.bands);
}

bool write_png(output_file *file, const bp_image *image, int threads, bp_error *error) {
    buffer bytes = {0};
    put_png(&bytes, image, threads);
    return output_take(file, &bytes, error);
}

void put_deflated(buffer *out, span bytes) {
    uLongf length = compressBound((uLong)bytes.length);
    char *tail = buffer_reserve(out, length);
    out->failed |= !tail || compress2((Bytef *)tail, &length, (const Bytef *)bytes.text,
                                      (uLong)bytes.length, Z_BEST_SPEED) != Z_OK;
    out->count += out->failed ? 0 : length;
}
