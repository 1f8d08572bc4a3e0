#include "readers/map_file.h"

#include "base/error.h"
#include "geo/projections.h"
#include "image/pixels.h"
#include "readers/readers.h"
#include "readers/tokens.h"
#include "readers/yaml.h"
#include "json/check.h"
#include "json/utf8.h"

#include <strings.h>

enum { SNIFFED_BYTES = 16 << 10 }; /* a YAML file may start with many comments */

#define BYTES(literal)                                                                             \
    { (literal), sizeof(literal) - 1 }
#define IMAGE(kind) "this is " kind ", which is not read; convert it, as with `magick IN map.png`"
#define LOSSY(kind) IMAGE(kind) ", and set \"unknown_color\" to \"nearest\" for its shifted colours"
#define RASTER(kind)                                                                               \
    "this is " kind ", which is not read; convert it with `gdal_translate IN OUT.tif`"
#define SWAPPED "the map comes first, then the jobs: blurpath MAP JOBS"

/* One sign of a file's kind: some bytes at an offset, a test of its start, or its extension. */
typedef struct {
    size_t offset;
    span magic;
    const char *as_map, *as_jobs; /* What to say of such a file in the place of either. */
    map_reader *read;             /* A kind that is read has this in place of `as_map`. */
    bool (*starts_like)(span start);
    const char *name; /* For -v -V. Each reader has it in one row. */
    bool (*is_available)(bp_error *error);
    const char *extensions[2];
    bool is_sure; /* No raster of GDAL's could have this sign by chance. */
} file_kind;

static const char AN_IMAGE[] = "this is an image, not JSON; " SWAPPED;
static const char LFS[] =
    "this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`";
static const char PACKED[] = "this is a compressed archive; unpack it first";
static const char UTF32[] = "this is UTF-32 text; save it as UTF-8";
static const char ALTERED[] = "damaged PNG: its signature was altered, as by a transfer in text "
                              "mode; copy it again as binary";
static const char VRT[] = "this is a GDAL virtual raster, which names other files and is not read; "
                          "convert it with `gdal_translate IN OUT.tif`";
static const char JSON[] = "this looks like JSON, not a map; " SWAPPED;

static const char TILED[] =
    "this is a Tiled map; export a layer as CSV, with File > Export As, or the map as an image";
static const char LDTK[] = "this is an LDtk project; turn on its \"Super simple export\", and use "
                           "a level's CSV or PNG";
static const char TEXT_GRID[] = "this looks like a map drawn in text; give it as a file named .txt";

/* Comments may come first. */
static bool starts_like_json(span start) {
    json_checker text = {(char *)start.text, (char *)start.text + start.length,
                         .keeps_comments = true};
    json_skip_space(&text, true);
    return text.at < text.end && *text.at && strchr("{[/", *text.at);
}

static bool starts_like_ldtk(span start) {
    return starts_like_json(start) && span_after(start, "\"LDtk Project JSON\"").text;
}

static bool starts_like_tiled(span start) {
    return span_after(start, "<map version=").text ||
           (starts_like_json(start) && span_after(start, "\"compressionlevel\"").text);
}

static bool starts_like_text_grid(span start) {
    return start.text[0] == '#';
}

static bool starts_like_json_with_keys(span start) {
    return starts_like_json(start) && span_after(start, "\":").text;
}

static bool starts_like_ascii_grid(span start) {
    start = span_from(start, byte_order_mark_length(start));
    return start.length > 5 &&
           (!strncasecmp(start.text, "ncols", 5) || !strncasecmp(start.text, "nrows", 5));
}

/* GDAL takes any word in such a grid for 0, and passes over numbers that are left at the end. */
static bool read_ascii_grid(input_file *file, map_file *map, bp_error *error) {
    if (byte_order_mark_length(buffer_span(&file->bytes)) > 0)
        return FAIL(error, "it starts with a byte-order mark, which GDAL does not take; save it as "
                           "UTF-8 without one");
    if (!read_with_gdal(file, map, error))
        return false;
    return check_grid_of_numbers(file, image_pixel_count(&map->image), &map->warnings, error);
}

static bool starts_like_vrt(span start) {
    return start.text[0] == '<' && span_after(start, "<VRTDataset").text;
}

static bool starts_like_other_ascii_grid(span start) {
    return start.length > 6 &&
           (!strncasecmp(start.text, "north:", 6) || !strncmp(start.text, "DSAA", 4));
}

static bool starts_like_pnm(span start) {
    return start.length > 2 && start.text[0] == 'P' && start.text[1] >= '1' &&
           start.text[1] <= '6' && (json_is_space(start.text[2]) || start.text[2] == '#');
}

/* The first row that fits counts. Below the extensions are the signs that a grid may have by
 * chance. A file that fits no row is left to GDAL. */
static const file_kind KINDS[] = {
    {0, BYTES("\x89PNG\r\n\x1a\n"), NULL, AN_IMAGE, read_png, .name = "PNG", .is_sure = true},
    {0, {0}, NULL, AN_IMAGE, read_pnm, starts_like_pnm, "PBM, PGM and PPM"},
    {0,
     {0},
     NULL,
     AN_IMAGE,
     read_ascii_grid,
     starts_like_ascii_grid,
     "GeoTIFF, JPEG and other rasters, through GDAL",
     gdal_is_available,
     .is_sure = true},
    {0, {0}, NULL, AN_IMAGE, read_with_gdal, starts_like_other_ascii_grid, .is_sure = true},
    {0, {0}, NULL, NULL, read_ros_map, starts_like_ros_map, "ROS map (YAML)", yaml_is_available},
    {0, BYTES("\x93NUMPY"), NULL, AN_IMAGE, read_npy, .name = "NumPy array (.npy)"},
    {0, {0}, NULL, AN_IMAGE, read_text_grid, starts_like_moving_ai},
    {0, {0}, LDTK, NULL, NULL, starts_like_ldtk},
    {0, {0}, TILED, NULL, NULL, starts_like_tiled},
    {0, {0}, JSON, NULL, NULL, starts_like_json_with_keys},
    {0, BYTES("\x89HDF"), RASTER("a netCDF or HDF file"), AN_IMAGE},
    {0, {0}, VRT, AN_IMAGE, NULL, starts_like_vrt, .is_sure = true},
    {0, BYTES("version https://git-lfs"), LFS, LFS},
    {0, BYTES("\x1f\x8b"), PACKED, PACKED},
    {0, BYTES("PK\3\4"), PACKED, PACKED},
    {.read = read_csv_grid, .name = "grid of numbers (.csv, .tsv)", .extensions = {"csv", "tsv"}},
    {.read = read_text_grid,
     .name = "grid of characters (.txt, .map)",
     .extensions = {"txt", "map"}},
    {0, {0}, JSON, NULL, NULL, starts_like_json},
    {0, {0}, TEXT_GRID, NULL, NULL, starts_like_text_grid},
    {1, BYTES("PNG"), ALTERED, AN_IMAGE},
    {4, BYTES("ftyp"), LOSSY("an AVIF or HEIC image"), AN_IMAGE},
    {0, BYTES("8BPS"), IMAGE("a Photoshop file"), AN_IMAGE},
    {0, BYTES("CDF"), RASTER("a netCDF file"), AN_IMAGE},
    {0, BYTES("<"), "this is SVG, HTML or XML, not a map; export or download the image itself",
     NULL},
    {0, BYTES("\xff\xfe\0\0"), JSON, UTF32},
    {0, BYTES("\0\0\xfe\xff"), JSON, UTF32},
    {0, BYTES("\xef\xbb\xbf"), JSON, NULL},
    {0, BYTES("\xff\xfe"), JSON, NULL},
    {0, BYTES("\xfe\xff"), JSON, NULL},
};

static bool fits(const file_kind *kind, span start, const char *name) {
    if (kind->extensions[0])
        return has_extension(name, kind->extensions[0]) || has_extension(name, kind->extensions[1]);
    return kind->starts_like
               ? kind->starts_like(start)
               : start.length >= kind->offset + kind->magic.length &&
                     memcmp(start.text + kind->offset, kind->magic.text, kind->magic.length) == 0;
}

static const file_kind *recognise(span start, const char *name) {
    static const file_kind EMPTY = {.as_map = "the file is empty; export the map again",
                                    .is_sure = true};
    static const file_kind OTHER = {.read = read_with_gdal, .is_sure = true};
    start.length = MIN(start.length, SNIFFED_BYTES);
    if (start.length > 0)
        for (const file_kind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++)
            if (fits(kind, start, name))
                return kind;
    return start.length == 0 ? &EMPTY : &OTHER;
}

/* Some rasters, such as .bil and .hgt, have no header, so their first bytes can look like anything.
 * GDAL is asked about a file that we cannot read, before it is refused. */
static bool read_as_kind(const file_kind *kind, input_file *file, map_file *map, bp_error *error) {
    if (kind->read ? kind->read(file, map, error) : FAIL(error, "%s", kind->as_map))
        return true;
    if (kind->is_sure || error->code == BP_ERROR_MEMORY || !input_has_folder(file) ||
        !gdal_identifies_raster(file))
        return false;
    map_file_free(map);
    *map = (map_file){.alpha = map->alpha, .threads = map->threads};
    return read_with_gdal(file, map, error);
}

bool read_map(input_file *file, map_file *map, bp_error *error) {
    if (!input_fill(file, SNIFFED_BYTES, error))
        return false;
    if (!read_as_kind(recognise(buffer_span(&file->bytes), file->label), file, map, error))
        return false;
    map->facts.width = map->image.width;
    map->facts.height = map->image.height;
    return !map->warnings.failed || FAIL_MEMORY(error);
}

bool read_named_map(const char *name, map_file *map, bp_error *error) {
    input_file input;
    bool ok = (input_open(&input, name, error) && read_map(&input, map, error)) ||
              FAIL_WITHIN(error, "%s: ", input.label);
    input_close(&input);
    return ok;
}

void map_file_free(map_file *map) {
    bp_image_free(&map->image);
    free(map->warnings.items);
    arena_free(&map->pool);
}

void put_map_kinds(buffer *out) {
    bp_error why;
    for (const file_kind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++)
        if (kind->name && (!kind->is_available || kind->is_available(&why)))
            put_format(out, "reads %s\n", kind->name);
        else if (kind->name)
            put_format(out, "%s\n", why.message);
    if (gdal_is_available(&why))
        put_gdal_version(out);
}

/* Text has no zero byte, and in UTF-16 no zero unit. */
static bool is_binary(span start) {
    for (size_t i = 0; i + 1 < start.length; i += 2)
        if (start.text[i] == '\0' && start.text[i + 1] == '\0')
            return true;
    return false;
}

const char *explain_not_text(span start) {
    if (starts_like_json(start))
        return NULL;
    const char *known = recognise(start, NULL)->as_jobs;
    return known || !is_binary(start) ? known
                                      : "this is an image or other binary file, not JSON; " SWAPPED;
}
