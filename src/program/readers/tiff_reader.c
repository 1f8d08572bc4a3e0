/* TIFF and GeoTIFF: the first image, with its mask if it has one. Overviews are passed over. */
#include "base/error.h"
#include "readers/readers.h"
#include "readers/tiff_blocks.h"

enum { MOST_DIRECTORIES = 64 }; /* that are searched for the mask */

typedef struct {
    tiff_file file;
    map_file *map;
    tiff_directory image;
    sample_layout layout;
    bp_color palette[256];
} tiff_reader;

/* Gives the index of the mask's directory, or 0, and goes back to the image. */
static bool find_mask(tiff_reader *in, int *index) {
    tiff_file *file = &in->file;
    *index = 0;
    for (int i = 1;
         !*index && i < MOST_DIRECTORIES && file->library.TIFFReadDirectory(file->handle); i++) {
        uint32_t type = 0;
        tiff_directory mask = tiff_describe(file);
        file->library.TIFFGetField(file->handle, TIFFTAG_SUBFILETYPE, &type);
        if (type == FILETYPE_MASK && mask.bands == 1 && mask.width == in->image.width &&
            mask.height == in->image.height)
            *index = i;
    }
    file->fault[0] = '\0';
    return (file->library.TIFFSetDirectory(file->handle, 0) && !file->cut_short) || tiff_fail(file);
}

static bool ends_with_alpha(const tiff_file *file) {
    uint16_t count = 0, *kinds = NULL;
    file->library.TIFFGetField(file->handle, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    return count == 1 && kinds[0] != EXTRASAMPLE_UNSPECIFIED;
}

static bool choose_bands(tiff_reader *in) {
    const tiff_directory *image = &in->image;
    tiff_file *file = &in->file;
    bool from_jpeg = in->image.from_jpeg = image->photometric == PHOTOMETRIC_YCBCR &&
                                           image->compression == COMPRESSION_JPEG &&
                                           image->planar == PLANARCONFIG_CONTIG;
    if (!from_jpeg && image->photometric > PHOTOMETRIC_PALETTE)
        return FAIL(file->error, "its colours are CMYK, Lab or another kind than RGB" TRANSLATE(
                                     "-b 1 -b 2 -b 3 -co PHOTOMETRIC=RGB"));
    bool colors =
        (from_jpeg || image->photometric == PHOTOMETRIC_RGB) && in->layout.type == SAMPLES_WHOLE;
    in->layout.channels = colors ? 3 : 1;
    in->layout.has_alpha = ends_with_alpha(file);
    return image->bands == in->layout.channels + in->layout.has_alpha ||
           FAIL(file->error,
                "it has %d bands, where a map has colours or one band of numbers" TRANSLATE("%s"),
                image->bands, colors ? "-b 1 -b 2 -b 3" : "-b 1");
}

/* A palette has 16 bits a channel, though some writers fill only the low eight. */
static void read_palette(tiff_reader *in) {
    uint16_t *channels[3] = {NULL}, highest = 0;
    int count = (int)in->layout.white + 1;
    in->map->zero_is_white = in->image.photometric == PHOTOMETRIC_MINISWHITE && count > 256;
    if (in->layout.type != SAMPLES_WHOLE || count > 256)
        return;
    bool mapped = in->image.photometric == PHOTOMETRIC_PALETTE &&
                  in->file.library.TIFFGetField(in->file.handle, TIFFTAG_COLORMAP, &channels[0],
                                                &channels[1], &channels[2]);
    for (int i = 0; mapped && i < 3 * count; i++)
        highest = MAX(highest, channels[i % 3][i / 3]);
    for (int i = 0; i < 3 * count; i++) {
        unsigned sample = mapped ? channels[i % 3][i / 3] >> (highest > UINT8_MAX ? 8 : 0)
                                 : 255 - 255 * (i / 3) / MAX(count - 1, 1);
        in->palette[i / 3] = in->palette[i / 3] << 8 | sample;
    }
    in->layout.palette =
        mapped || in->image.photometric == PHOTOMETRIC_MINISWHITE ? in->palette : NULL;
}

static bool read_tags(tiff_reader *in) {
    geo_tags tags = tiff_get_geo_tags(&in->file);
    map_facts *facts = &in->map->facts;
    uint16_t orientation = ORIENTATION_TOPLEFT;
    facts->height = (int)in->image.height;
    in->layout.facts = facts;
    if (!geo_tags_read(&tags, in->image.format == SAMPLEFORMAT_IEEEFP, &in->map->pool, facts))
        return FAIL_MEMORY(in->file.error);
    in->file.library.TIFFGetField(in->file.handle, TIFFTAG_ORIENTATION, &orientation);
    if (orientation != ORIENTATION_TOPLEFT && !facts->is_georeferenced) /* GDAL ignores it too */
        put_warning(
            &in->map->warnings, "world", "",
            "its orientation tag makes image viewers flip or turn it, but it is read as "
            "stored; save it again as a PNG from a viewer, or keep it so with -D world=pixels");
    return true;
}

static bool read_mask(tiff_reader *in, int index) {
    if (!in->file.library.TIFFSetDirectory(in->file.handle, (tdir_t)index))
        return tiff_fail(&in->file);
    tiff_directory mask = tiff_describe(&in->file);
    mask.index = index;
    return tiff_check_blocks(&in->file, &mask) &&
           tiff_read_blocks(&in->file, &mask, 0, &in->layout, in->map);
}

static bool read_image(tiff_reader *in) {
    int mask;
    in->image = tiff_describe(&in->file);
    in->layout =
        layout_of_numbers((number_type){in->image.format, in->image.bits}, &in->map->facts);
    if (!samples_check_size(in->image.width, in->image.height, in->file.error) ||
        !find_mask(in, &mask) || !choose_bands(in) || !tiff_check_blocks(&in->file, &in->image) ||
        !read_tags(in))
        return false;
    read_palette(in);
    in->layout.has_alpha |= mask > 0;
    return samples_begin(in->map, (int)in->image.width, (int)in->image.height, &in->layout,
                         in->file.error) &&
           tiff_read_blocks(&in->file, &in->image, in->layout.channels, &in->layout, in->map) &&
           (mask == 0 || read_mask(in, mask));
}

bool read_tiff(input_file *file, map_file *map, bp_error *error) {
    tiff_reader in = {{file, .error = error}, map};
    bool ok = tiff_open(&in.file, "rm") && read_image(&in);
    tiff_close(&in.file);
    return ok;
}
