#include "tiff/tiff_file.h"

#include "base/error.h"

static const uint16_t TAG_NUMBERS[GEO_TAG_COUNT] = {
    [GEO_PIXEL_SCALE] = 33550, [GEO_TIE_POINTS] = 33922, [GEO_TRANSFORM] = 34264,
    [GEO_KEYS] = 34735,        [GEO_DOUBLES] = 34736,    [GEO_TEXT] = 34737,
    [GDAL_METADATA] = 42112,   [GDAL_NO_DATA] = 42113};

static bool load(tiff_file *file, bp_error *error) {
    return LOAD_LIBRARY(&file->library, TIFF_FUNCTIONS, error, "libtiff.so.6", "libtiff.so.5",
                        "libtiff.so") ||
           fail_loading(error,
                        "TIFF needs libtiff 4.1 or later, which cannot be loaded; install it (on "
                        "Debian, libtiff6)");
}

bool tiff_is_available(bp_error *error) {
    return load(&(tiff_file){0}, error);
}

__attribute__((format(PRINTF_STYLE, 3, 0))) static void
on_error(thandle_t context, const char *module, const char *format, va_list arguments) {
    tiff_file *file = context;
    (void)module;
    if (file && !file->fault[0])
        vsnprintf(file->fault, sizeof file->fault, format, arguments);
}

/* A decoder that only warns has made up the pixels that it lacked. Old-style LZW is sound, and so
 * are JPEG strips that are padded or progressive. */
__attribute__((format(PRINTF_STYLE, 3, 0))) static void
on_warning(thandle_t context, const char *module, const char *format, va_list arguments) {
    if (context && ((tiff_file *)context)->strict && !strstr(format, "Old-style") &&
        !strstr(format, "JPEG strip size exceeds") && !strstr(format, "progressive"))
        on_error(context, module, format, arguments);
}

static tmsize_t on_read(thandle_t context, void *bytes, tmsize_t size) {
    tiff_file *file = context;
    size_t count = file->input ? input_read_at(file->input, file->at, bytes, (size_t)size) : 0;
    file->cut_short |= file->input && count < (size_t)size;
    file->at += count;
    return (tmsize_t)count;
}

static tmsize_t on_write(thandle_t context, void *bytes, tmsize_t size) {
    tiff_file *file = context;
    buffer *out = file->output;
    size_t end = (size_t)file->at + (size_t)size;
    if (!out || !buffer_reserve(out, end - MIN(end, out->count)))
        return 0;
    if (file->at > out->count)
        memset(out->items + out->count, 0, (size_t)file->at - out->count);
    memcpy(out->items + file->at, bytes, (size_t)size);
    out->count = MAX(out->count, end);
    file->at = end;
    return size;
}

static toff_t on_size(thandle_t context) {
    const tiff_file *file = context;
    return file->input ? file->input->size : file->output->count;
}

static toff_t on_seek(thandle_t context, toff_t offset, int whence) {
    tiff_file *file = context;
    return file->at = offset + (whence == SEEK_CUR   ? file->at
                                : whence == SEEK_END ? on_size(file)
                                                     : 0);
}

static int on_close(thandle_t context) {
    (void)context;
    return 0;
}

static bool open_handle(tiff_file *file, const char *mode) {
    file->handle = file->library.TIFFClientOpen("it", mode, file, on_read, on_write, on_seek,
                                                on_close, on_size, NULL, NULL);
    if (!file->handle || file->cut_short)
        return tiff_fail(file);
    file->fault[0] = '\0'; /* it has got over whatever that was */
    return true;
}

bool tiff_open(tiff_file *file, const char *mode) {
    if (!load(file, file->error) || (file->input && !input_allow_seeking(file->input, file->error)))
        return false;
    file->library.TIFFSetErrorHandler(NULL);
    file->library.TIFFSetWarningHandler(NULL);
    file->library.TIFFSetErrorHandlerExt(on_error);
    file->library.TIFFSetWarningHandlerExt(on_warning);
    return open_handle(file, mode);
}

bool tiff_reopen(tiff_file *file, const tiff_file *first, int directory) {
    *file = (tiff_file){.input = first->input,
                        .output = file->output,
                        .error = file->error,
                        .library = first->library};
    return open_handle(file, file->input ? "rm" : "wl8") &&
           (directory == 0 || file->library.TIFFSetDirectory(file->handle, (tdir_t)directory) ||
            tiff_fail(file));
}

void tiff_close(tiff_file *file) {
    if (file->handle)
        file->library.TIFFClose(file->handle);
}

bool tiff_fail(const tiff_file *file) {
    if (file->cut_short)
        return FAIL(file->error, "damaged TIFF: " CUT_SHORT);
    if (file->output)
        return file->output->failed || !file->fault[0] || strstr(file->fault, "No space")
                   ? FAIL_MEMORY(file->error)
                   : FAIL(file->error, "libtiff cannot write it: %s", file->fault);
    return FAIL(
        file->error,
        "damaged TIFF: %s; copy it again, or see whether `gdal_translate IN OUT.tif` mends it",
        file->fault[0] ? file->fault : "its pixels cannot be decoded");
}

static TIFFDataType type_of(geo_tag tag) {
    return tag <= GEO_DOUBLES ? TIFF_DOUBLE : tag == GEO_KEYS ? TIFF_SHORT : TIFF_ASCII;
}

static size_t item_size(geo_tag tag) {
    return tag <= GEO_DOUBLES ? sizeof(double) : tag == GEO_KEYS ? sizeof(uint16_t) : 1;
}

/* How a tag's count is passed depends on whether this version of libtiff knows the tag. */
static span get_geo_tag(const tiff_file *file, geo_tag tag) {
    const TIFFField *field = file->library.TIFFFindField(file->handle, TAG_NUMBERS[tag], TIFF_ANY);
    const char *items = NULL;
    uint32_t count = 0;
    uint16_t short_count = 0;
    if (!field || file->library.TIFFFieldDataType(field) != type_of(tag))
        return (span){0};
    if (file->library.TIFFFieldPassCount(field))
        file->library.TIFFGetField(file->handle, TAG_NUMBERS[tag],
                                   file->library.TIFFFieldReadCount(field) == TIFF_VARIABLE2
                                       ? (void *)&count
                                       : (void *)&short_count,
                                   &items);
    else if (type_of(tag) == TIFF_ASCII &&
             file->library.TIFFGetField(file->handle, TAG_NUMBERS[tag], &items))
        count = (uint32_t)strlen(items);
    return (span){items, items ? (count + short_count) * item_size(tag) : 0};
}

geo_tags tiff_get_geo_tags(const tiff_file *file) {
    geo_tags tags;
    for (int tag = 0; tag < GEO_TAG_COUNT; tag++)
        tags.values[tag] = get_geo_tag(file, (geo_tag)tag);
    return tags;
}

/* Text has a zero byte after it. */
static bool set_geo_tag(const tiff_file *file, geo_tag tag, span value) {
    bool is_text = type_of(tag) == TIFF_ASCII;
    TIFFFieldInfo info = {TAG_NUMBERS[tag], TIFF_VARIABLE, TIFF_VARIABLE, type_of(tag),
                          FIELD_CUSTOM,     true,          !is_text,      "GeoTIFF"};
    const TIFFField *field = file->library.TIFFFindField(file->handle, info.field_tag, TIFF_ANY);
    if (!field && file->library.TIFFMergeFieldInfo(file->handle, &info, 1) != 0)
        return false;
    if (field ? !file->library.TIFFFieldPassCount(field) : is_text)
        return file->library.TIFFSetField(file->handle, info.field_tag, value.text);
    size_t count = is_text ? strlen(value.text) + 1 : value.length / item_size(tag);
    return file->library.TIFFSetField(file->handle, info.field_tag, (uint32_t)count, value.text);
}

bool tiff_set_geo_tags(const tiff_file *file, const geo_tags *tags) {
    for (int tag = 0; tag < GEO_TAG_COUNT; tag++)
        if (tags->values[tag].length > 0 && !set_geo_tag(file, (geo_tag)tag, tags->values[tag]))
            return false;
    return true;
}
