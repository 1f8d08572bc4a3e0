#include "raster/map_file.h"

#include "base/error.h"
#include "raster/png_file.h"
#include "json/check.h"

enum { SNIFFED_BYTES = 64 };

#define BYTES(literal)                                                                             \
    { (literal), sizeof(literal) - 1 }
#define IMAGE(kind) "this is " kind ", not a PNG; convert it, as with `magick IN map.png`"
#define LOSSY(kind) IMAGE(kind) ", and set \"unknown_color\" to \"nearest\" for its shifted colours"
#define SWAPPED "the map comes first, then the jobs: blurpath MAP.png JOBS.json"

typedef struct {
    size_t offset;
    span magic;
    const char *as_map, *as_jobs; /* what to say of it in either place */
    map_reader *read;             /* in place of `as_map` */
} file_kind;

static const char AN_IMAGE[] = "this is an image, not JSON; " SWAPPED;
static const char LFS[] =
    "this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`";
static const char PACKED[] = "this is a compressed archive; unpack it first";
static const char UTF32[] = "this is UTF-32 text; save it as UTF-8";
static const char ALTERED[] = "damaged PNG: its signature was altered, as by a transfer in text "
                              "mode; copy it again as binary";
static const char UNKNOWN[] =
    "this is not a PNG, or its signature is damaged; export the map as a PNG again";
static const char JSON[] = "this looks like JSON, not a PNG; " SWAPPED;

/* The first row that fits counts. */
static const file_kind KINDS[] = {
    {0, BYTES("\x89PNG\r\n\x1a\n"), NULL, AN_IMAGE, read_png},
    {1, BYTES("PNG"), ALTERED, AN_IMAGE},
    {0, BYTES("\xff\xd8\xff"), LOSSY("a JPEG image"), AN_IMAGE},
    {8, BYTES("WEBP"), LOSSY("a WebP image"), AN_IMAGE},
    {4, BYTES("ftyp"), LOSSY("an AVIF or HEIC image"), AN_IMAGE},
    {0, BYTES("GIF8"), IMAGE("a GIF image"), AN_IMAGE},
    {0, BYTES("BM"), IMAGE("a BMP image"), AN_IMAGE},
    {0, BYTES("II*\0"), IMAGE("a TIFF image"), AN_IMAGE},
    {0, BYTES("MM\0*"), IMAGE("a TIFF image"), AN_IMAGE},
    {0, BYTES("8BPS"), IMAGE("a Photoshop file"), AN_IMAGE},
    {0, BYTES("P1"), IMAGE("a PBM image"), AN_IMAGE},
    {0, BYTES("P4"), IMAGE("a PBM image"), AN_IMAGE},
    {0, BYTES("P2"), IMAGE("a PGM image"), AN_IMAGE},
    {0, BYTES("P5"), IMAGE("a PGM image"), AN_IMAGE},
    {0, BYTES("P3"), IMAGE("a PPM image"), AN_IMAGE},
    {0, BYTES("P6"), IMAGE("a PPM image"), AN_IMAGE},
    {0, BYTES("version https://git-lfs"), LFS, LFS},
    {0, BYTES("\x1f\x8b"), PACKED, PACKED},
    {0, BYTES("PK\3\4"), PACKED, PACKED},
    {0, BYTES("<"), "this is SVG, HTML or XML, not a PNG; export or download the image itself",
     NULL},
    {0, BYTES("\xff\xfe\0\0"), JSON, UTF32},
    {0, BYTES("\0\0\xfe\xff"), JSON, UTF32},
    {0, BYTES("\xef\xbb\xbf"), JSON, NULL},
    {0, BYTES("\xff\xfe"), JSON, NULL},
    {0, BYTES("\xfe\xff"), JSON, NULL},
};

static const file_kind *recognise(span start) {
    static const file_kind EMPTY = {.as_map = "the file is empty; export the map as a PNG again"},
                           TEXT = {.as_map = JSON}, OTHER = {.as_map = UNKNOWN};
    size_t at = 0;
    while (at < start.length && json_is_space(start.text[at]))
        at++;
    if (at < start.length && start.text[at] && strchr("{[/#", start.text[at]))
        return &TEXT;
    for (const file_kind *kind = KINDS; kind < KINDS + COUNT_OF(KINDS); kind++)
        if (start.length >= kind->offset + kind->magic.length &&
            memcmp(start.text + kind->offset, kind->magic.text, kind->magic.length) == 0)
            return kind;
    return start.length == 0 ? &EMPTY : &OTHER;
}

bool read_map(input_file *file, map_file *map, bp_error *error) {
    if (!input_fill(file, SNIFFED_BYTES, error))
        return false;
    const file_kind *kind = recognise(buffer_span(&file->bytes));
    return kind->read ? kind->read(file, map, error) : FAIL(error, "%s", kind->as_map);
}

const char *explain_not_text(span start) {
    return recognise(start)->as_jobs;
}
