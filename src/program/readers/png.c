/* PNG, through libpng's classic interface, which leaves colours as they are stored. */
#include "base/error.h"
#include "image/color.h"
#include "readers/readers.h"

#include <png.h>

enum { BEST_COMPRESSION = 1032 }; /* deflate can do no better than this to one */

/* Lives in the caller of setjmp, so that it is intact after a longjmp. */
typedef struct {
    input_file *file;
    size_t taken; /* of its bytes */
    png_structp png;
    png_infop info;
    map_file *map;
    bp_image *image;
    bp_error *error;
    bool out_of_memory;
} reader;

static void on_error(png_structp png, png_const_charp message) {
    reader *in = png_get_error_ptr(png);
    error_set(in->error, BP_ERROR_INVALID, "damaged PNG: %s; export or copy it again", message);
    png_longjmp(png, 1);
}

/* libpng would drop a damaged tRNS chunk and go on, which changes the terrain. One that is needless
 * is harmless, and so are bits above the image's depth, which the standard says to mask. */
static void on_warning(png_structp png, png_const_charp message) {
    if (strncmp(message, "tRNS", 4) == 0 && !strstr(message, "alpha channel") &&
        !strstr(message, "out-of-range"))
        on_error(png, message);
}

static png_voidp on_allocate(png_structp png, png_alloc_size_t size) {
    void *memory = allocate_bytes(size);
    ((reader *)png_get_mem_ptr(png))->out_of_memory |= !memory;
    return memory;
}

static void note_chunk(map_file *map, const png_byte *name) {
    if (memcmp(name, "acTL", 4) == 0 && map->warnings.count == 0)
        PUT_WARNING(&map->warnings, "this PNG is animated; only its first image is the map");
    map->has_color_profile |= memcmp(name, "iCCP", 4) == 0 || memcmp(name, "cICP", 4) == 0;
}

static void on_read(png_structp png, png_bytep bytes, size_t size) {
    reader *in = png_get_io_ptr(png);
    if (in->taken + size > in->file->bytes.count) {
        input_drop(in->file, in->taken);
        in->taken = 0;
        if (!input_fill(in->file, size, in->error))
            png_longjmp(png, 1);
        if (size > in->file->bytes.count)
            png_error(png, "the file is cut short");
    }
    memcpy(bytes, in->file->bytes.items + in->taken, size);
    in->taken += size;
    if (png_get_io_state(png) & PNG_IO_CHUNK_HDR && size == 8)
        note_chunk(in->map, bytes + 4);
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
            (bp_color)(colors[i].red << 16 | colors[i].green << 8 | colors[i].blue) |
            (i < alpha_count && alphas[i] < least_alpha(in->map) ? BP_TRANSPARENT : 0);
    return count;
}

static int make_gray_palette(const reader *in, int depth) {
    png_color_16p clear = NULL;
    int count = 1 << depth;
    for (int i = 0; i < count; i++)
        in->image->palette[i] = (bp_color)(i * 255 / (count - 1)) * GRAY_STEP;
    if (png_get_tRNS(in->png, in->info, NULL, NULL, &clear) && least_alpha(in->map) > 0)
        in->image->palette[clear->gray % count] |= BP_TRANSPARENT;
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
    uint64_t width = png_get_image_width(in->png, in->info);
    uint64_t height = png_get_image_height(in->png, in->info);
    uint64_t bytes = png_get_rowbytes(in->png, in->info) * height;
    bool within_limits = MAX(width, height) <= BP_MAX_SIDE && width * height <= BP_MAX_PIXELS;
    if (within_limits && in->file->size > 0 && bytes / BEST_COMPRESSION > in->file->size)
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

bool read_png(input_file *file, map_file *map, bp_error *error) {
    reader in = {file, .map = map, .image = &map->image, .error = error};
    in.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &in, on_error, on_warning, &in,
                                      on_allocate, NULL);
    in.info = png_create_info_struct(in.png);
    bool ok = in.info && decode_or_jump(&in);
    if (!in.info || in.out_of_memory)
        ok = FAIL_MEMORY(error);
    png_destroy_read_struct(&in.png, &in.info, NULL);
    return ok;
}
