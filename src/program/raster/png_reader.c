#include "base/error.h"
#include "raster/png_file.h"
#include "raster/sniff.h"

#include <errno.h>
#include <png.h>
#include <sys/stat.h>

enum {
    SNIFFED_BYTES = 32,
    BEST_COMPRESSION = 1032 /* deflate can do no better than this to one */
};

/* Lives in the caller of setjmp, so that it is intact after a longjmp. */
typedef struct {
    FILE *file;
    span unread; /* of the bytes that were sniffed */
    png_structp png;
    png_infop info;
    bp_image *image;
    png_notes *notes;
    bp_error *error;
    bool out_of_memory;
} reader;

static void on_error(png_structp png, png_const_charp message) {
    reader *in = png_get_error_ptr(png);
    if (ferror(in->file))
        error_set(in->error, BP_ERROR_INVALID, "cannot read: %s", strerror(errno));
    else
        error_set(in->error, BP_ERROR_INVALID, "damaged PNG: %s; export or copy it again", message);
    png_longjmp(png, 1);
}

/* libpng would drop a damaged tRNS chunk and go on, which changes the terrain. */
static void on_warning(png_structp png, png_const_charp message) {
    if (strncmp(message, "tRNS", 4) == 0 && !strstr(message, "alpha channel"))
        on_error(png, message);
}

static png_voidp on_allocate(png_structp png, png_alloc_size_t size) {
    void *memory = malloc(size);
    ((reader *)png_get_mem_ptr(png))->out_of_memory |= !memory;
    return memory;
}

static void note_chunk(reader *in, const png_byte *name) {
    in->notes->animated |= memcmp(name, "acTL", 4) == 0;
    in->notes->has_color_profile |= memcmp(name, "iCCP", 4) == 0 || memcmp(name, "cICP", 4) == 0;
}

static void on_read(png_structp png, png_bytep bytes, size_t size) {
    reader *in = png_get_io_ptr(png);
    size_t early = MIN(size, in->unread.length);
    memcpy(bytes, in->unread.text, early);
    in->unread = (span){in->unread.text + early, in->unread.length - early};
    if (fread(bytes + early, 1, size - early, in->file) != size - early)
        png_error(png, "the file is cut short");
    if (png_get_io_state(png) & PNG_IO_CHUNK_HDR && size == 8)
        note_chunk(in, bytes + 4);
}

/* Returns how many entries there are. */
static int read_palette(const reader *in) {
    png_colorp colors = NULL;
    png_bytep alphas = NULL;
    int count = 0, alpha_count = 0;
    png_get_PLTE(in->png, in->info, &colors, &count);
    png_get_tRNS(in->png, in->info, &alphas, &alpha_count, NULL);
    for (int i = 0; i < count; i++)
        in->image->palette[i] =
            i < alpha_count && alphas[i] < 128
                ? BP_TRANSPARENT
                : (bp_color)(colors[i].red << 16 | colors[i].green << 8 | colors[i].blue);
    return count;
}

static int make_gray_palette(const reader *in, int depth) {
    png_color_16p clear = NULL;
    int count = 1 << depth;
    for (int i = 0; i < count; i++)
        in->image->palette[i] = (bp_color)(i * 255 / (count - 1)) * 0x010101;
    if (png_get_tRNS(in->png, in->info, NULL, NULL, &clear) && clear->gray < count)
        in->image->palette[clear->gray] = BP_TRANSPARENT;
    return count;
}

/* Asks libpng for the narrowest format that loses nothing that matters. */
static bp_pixel_format choose_format(png_structp png, png_infop info) {
    int type = png_get_color_type(png, info), depth = png_get_bit_depth(png, info);
    if (type == PNG_COLOR_TYPE_PALETTE || (type == PNG_COLOR_TYPE_GRAY && depth <= 8)) {
        png_set_packing(png);
        return BP_PIXELS_INDEXED;
    }
    bool alpha = type & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS);
    png_set_tRNS_to_alpha(png);
    if (!(type & PNG_COLOR_MASK_COLOR) && depth == 16)
        return alpha ? BP_PIXELS_GRAY_ALPHA16 : BP_PIXELS_GRAY16;
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    return alpha ? BP_PIXELS_RGBA : BP_PIXELS_RGB;
}

/* Spares the memory that a tiny file with a huge header would claim. */
static void check_file_size(const reader *in) {
    uint64_t width = png_get_image_width(in->png, in->info),
             height = png_get_image_height(in->png, in->info);
    uint64_t bytes = png_get_rowbytes(in->png, in->info) * height;
    struct stat file;
    bool within_limits = MAX(width, height) <= BP_MAX_SIDE && width * height <= BP_MAX_PIXELS;
    if (within_limits && fstat(fileno(in->file), &file) == 0 && S_ISREG(file.st_mode) &&
        bytes / BEST_COMPRESSION > (uint64_t)file.st_size)
        png_error(in->png, "the file is cut short, too small for the image that it declares");
}

static void check_indexes(const reader *in, int palette_size) {
    const uint8_t *pixels = in->image->pixels;
    uint8_t highest = 0;
    for (size_t i = 0, count = (size_t)in->image->width * in->image->height; i < count; i++)
        highest = MAX(highest, pixels[i]);
    if (highest >= palette_size)
        png_error(in->png, "a pixel's index is past the end of the palette");
}

static void read_pixels(const reader *in) {
    const bp_image *image = in->image;
    size_t row_bytes = image->width * bp_pixel_size(image->format);
    int passes = png_set_interlace_handling(in->png);
    png_read_update_info(in->png, in->info);
    if (png_get_rowbytes(in->png, in->info) != row_bytes)
        png_error(in->png, "its rows have an unexpected size");
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < image->height; y++)
            png_read_row(in->png, image->pixels + y * row_bytes, NULL);
}

static bool decode(reader *in) {
    png_structp png = in->png;
    png_set_read_fn(png, in, on_read);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* ours have a better message */
    png_set_chunk_malloc_max(png, 0);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL,
                                -1); /* all but tRNS are skipped */
    png_read_info(png, in->info);
    check_file_size(in);
    if (!bp_image_create(in->image, (int)png_get_image_width(png, in->info),
                         (int)png_get_image_height(png, in->info), choose_format(png, in->info),
                         in->error))
        return false;
    int palette_size = 0;
    if (png_get_color_type(png, in->info) == PNG_COLOR_TYPE_PALETTE)
        palette_size = read_palette(in);
    else if (in->image->format == BP_PIXELS_INDEXED)
        palette_size = make_gray_palette(in, png_get_bit_depth(png, in->info));
    read_pixels(in);
    if (in->image->format == BP_PIXELS_INDEXED)
        check_indexes(in, palette_size);
    png_read_end(png, in->info);
    return true;
}

static bool decode_or_jump(reader *in) {
    if (setjmp(png_jmpbuf(in->png)))
        return false;
    return decode(in);
}

bool read_png(FILE *file, bp_image *image, png_notes *notes, bp_error *error) {
    char start[SNIFFED_BYTES];
    reader in = {file,
                 {start, fread(start, 1, sizeof start, file)},
                 .image = image,
                 .notes = notes,
                 .error = error};
    *image = (bp_image){0};
    *notes = (png_notes){0};
    if (ferror(file))
        return FAIL(error, "cannot read: %s", strerror(errno));
    if (!is_png(in.unread))
        return FAIL(error, "%s", explain_not_png(in.unread));
    in.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &in, on_error, on_warning, &in,
                                      on_allocate, NULL);
    in.info = png_create_info_struct(in.png);
    bool ok = in.info && decode_or_jump(&in);
    if (!in.info || in.out_of_memory)
        ok = FAIL_MEMORY(error);
    png_destroy_read_struct(&in.png, &in.info, NULL);
    if (!ok)
        bp_image_free(image);
    return ok;
}
