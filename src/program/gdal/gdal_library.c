#include "gdal/gdal_library.h"

#include <stdio.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#else
#define __lsan_disable()
#define __lsan_enable()
#endif

enum { CACHE_BYTES = 32 << 20 };

gdal_functions gdal;

/* None of these fetches anything, or takes the name of another file from the one that it reads. */
static const char DRIVERS[] =
    "|GTiff|AAIGrid|GRASSASCIIGrid|HFA|GPKG|EHdr|SAGA|RST|GSBG|GS7BG|SRTMHGT|DTED|USGSDEM|"
    "PNG|JPEG|JP2OpenJPEG|BMP|GIF|WEBP|ESRI Shapefile|FlatGeobuf|KML|GPX|MEM|";

/* ---- Messages ---- */

static _Thread_local struct {
    bool reads_pixels;
    CPLErrorNum number;
    char text[400];
} fault;

/* A decoder that only warns has made up the pixels that it lacked, but for three harmless forms. A
 * tag that cannot be read is that of a file which is cut short. */
static bool is_fault(CPLErr level, const char *text) {
    if (level != CE_Warning)
        return level > CE_Warning;
    if (!fault.reads_pixels)
        return strstr(text, "IO error") != NULL;
    return !strstr(text, "Old-style") && !strstr(text, "JPEG strip size exceeds") &&
           !strstr(text, "progressive");
}

static void CPL_STDCALL on_message(CPLErr level, CPLErrorNum number, const char *text) {
    if (fault.text[0] || !is_fault(level, text))
        return;
    fault.number = number;
    snprintf(fault.text, sizeof fault.text, "%.*s", (int)strcspn(text, "\n"), text);
}

void gdal_watch(bool reads_pixels) {
    fault.reads_pixels = reads_pixels;
    fault.text[0] = '\0';
}

bool gdal_check(bool ok, const char *what, bp_error *error) {
    if (!fault.text[0])
        return ok || FAIL(error, "%s", what);
    if (fault.number == CPLE_OutOfMemory)
        return FAIL_MEMORY(error);
    return FAIL(error, "%s. GDAL says: %s", what, fault.text);
}

/* ---- Loading ---- */

static void *open_nothing(void *context, const char *name, const char *access) {
    (void)context, (void)name, (void)access;
    return NULL;
}

static int stat_nothing(void *context, const char *name, VSIStatBufL *status, int flags) {
    (void)context, (void)name, (void)status, (void)flags;
    return -1;
}

/* A file beside a raster may name another, or be of any kind, so it is not enough to check the
 * names that we pass. GDAL keeps the prefixes and the callbacks. */
static void keep_to_local_files(void) {
    static VSIFilesystemPluginCallbacksStruct *nothing;
    static char **prefixes;
    nothing = gdal.VSIAllocFilesystemPluginCallbacksStruct();
    nothing->open = open_nothing;
    nothing->stat = stat_nothing;
    prefixes = gdal.VSIGetFileSystemsPrefixes();
    for (char **prefix = prefixes; *prefix; prefix++)
        if (strcmp(*prefix, "/vsimem/") != 0)
            gdal.VSIInstallPluginHandler(*prefix, nothing);
    gdal.VSIInstallPluginHandler("/vsicurl?", nothing);
    gdal.OSRSetPROJEnableNetwork(false);

    for (int i = gdal.GDALGetDriverCount(); i-- > 0;) {
        char entry[64];
        snprintf(entry, sizeof entry, "|%s|", gdal.GDALGetDescription(gdal.GDALGetDriver(i)));
        if (!strstr(DRIVERS, entry))
            gdal.GDALDeregisterDriver(gdal.GDALGetDriver(i));
    }
}

bool gdal_is_available(bp_error *error) {
    static const char *const NAMES[] = {GDAL_FUNCTIONS(FUNCTION_NAME) NULL};
    static const shared_library LIBRARY = {
        "gdal", 30, 48,
        "this needs GDAL 3.4 or later, which cannot be loaded; install it (on Debian, gdal-bin; on "
        "Windows, QGIS or OSGeo4W)"};
    static bool is_loaded;
    if (is_loaded)
        return true;
    if (!load_shared_library(LIBRARY, NAMES, &gdal, error))
        return false;
    gdal.CPLSetErrorHandler(on_message);
    gdal.CPLSetConfigOption("GDAL_DRIVER_PATH", "disable");
    gdal.CPLSetConfigOption("GDAL_PYTHON_DRIVER_PATH", "disable");
    gdal.CPLSetConfigOption("AAIGRID_DATATYPE", "Float64");
    gdal.CPLSetConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
    gdal.GDALSetCacheMax64(CACHE_BYTES);
    __lsan_disable(); /* GDAL never frees the drivers and handlers that are taken from it */
    gdal.GDALAllRegister();
    keep_to_local_files();
    __lsan_enable();
    is_loaded = true;
    return true;
}

/* ---- Files ---- */

GDALDatasetH gdal_reopen(const gdal_file *file, unsigned kind) {
    return gdal.GDALOpenEx(file->name, kind, NULL, NULL, NULL);
}

/* A dot in front keeps a name such as GTIFF_DIR:1:x or /vsizip/x from meaning more than a file. */
static bool name_for_gdal(gdal_file *file, input_file *input, bp_error *error) {
    const char *name = input->label;
    if (input_has_folder(input)) {
        const char *prefix = !is_absolute(name) ? "./" : strncmp(name, "/vsi", 4) == 0 ? "/." : "";
        snprintf(file->name, sizeof file->name, "%s%s", prefix, name);
        return true;
    }
    if (!input_fill(input, SIZE_MAX, error))
        return false;
    snprintf(file->name, sizeof file->name, "/vsimem/input");
    VSILFILE *copy = gdal.VSIFileFromMemBuffer(file->name, (GByte *)input->bytes.items,
                                               input->bytes.count, false);
    if (!copy)
        return FAIL_MEMORY(error);
    gdal.VSIFCloseL(copy);
    return true;
}

bool gdal_open(gdal_file *file, input_file *input, unsigned kind, bp_error *error) {
    *file = (gdal_file){0};
    if (!gdal_is_available(error) || !name_for_gdal(file, input, error))
        return false;
    gdal_watch(false);
    file->dataset = gdal_reopen(file, kind);
    return gdal_check(file->dataset,
                      kind == GDAL_OF_RASTER
                          ? "it is damaged, or no kind of map that is read; export it again, or "
                            "convert it with `gdal_translate IN OUT.tif`"
                          : "it is damaged, or holds no places; export it again, or convert it "
                            "with `ogr2ogr OUT.gpkg IN`",
                      error);
}

void gdal_close(gdal_file *file) {
    if (file->dataset)
        gdal.GDALClose(file->dataset);
    if (strncmp(file->name, "/vsimem/", 8) == 0)
        gdal.VSIUnlink(file->name);
}

bool place_dataset(GDALDatasetH dataset, affine_transform place, const char *wkt) {
    double terms[] = {place.corner.x, place.across.x, place.down.x,
                      place.corner.y, place.across.y, place.down.y};
    if (gdal.GDALSetGeoTransform(dataset, terms) != CE_None)
        return false;
    return !wkt || gdal.GDALSetProjection(dataset, wkt) == CE_None;
}
