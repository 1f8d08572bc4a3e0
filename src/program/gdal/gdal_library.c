#include "gdal/gdal_library.h"

#include <stdio.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#else
#define __lsan_disable()
#define __lsan_enable()
#endif

enum { CACHE_BYTES = 32 << 20, OLDEST_VERSION = 3040000 };

gdal_functions gdal;
static library_path gdal_path;

/* None of these fetches anything, or takes the name of another file from the one that it reads. */
static const char DRIVERS[] =
    "|GTiff|AAIGrid|GRASSASCIIGrid|HFA|GPKG|EHdr|SAGA|RST|RRASTER|GSAG|GSBG|GS7BG|SRTMHGT|"
    "DTED|USGSDEM|PNG|JPEG|JP2OpenJPEG|BMP|GIF|WEBP|ESRI Shapefile|FlatGeobuf|LIBKML|KML|GPX|MEM|";

/* Settings of GDAL that must not vary with its version or with the user's environment. */
static const char *const CONFIGURATION[][2] = {
    {"GDAL_PYTHON_DRIVER_PATH", "disable"},
    {"AAIGRID_DATATYPE", "Float64"},
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE"},
    {"LIBKML_EXTERNAL_STYLE", "NO"}, /* A style may lie in another file. */
    {"LIBKML_RESOLVE_STYLE", "NO"},
    {"LIBKML_READ_GROUND_OVERLAY", "NO"},
    {"LIBKML_DESCRIPTION_FIELD", "Description"},
    {"LIBKML_ID_FIELD", HIDDEN_FIELD "id"},
    {"LIBKML_TIMESTAMP_FIELD", HIDDEN_FIELD "timestamp"},
    {"LIBKML_BEGIN_FIELD", HIDDEN_FIELD "begin"},
    {"LIBKML_END_FIELD", HIDDEN_FIELD "end"},
    {"LIBKML_ALTITUDEMODE_FIELD", HIDDEN_FIELD "altitudeMode"},
    {"LIBKML_TESSELLATE_FIELD", HIDDEN_FIELD "tessellate"},
    {"LIBKML_EXTRUDE_FIELD", HIDDEN_FIELD "extrude"},
    {"LIBKML_VISIBILITY_FIELD", HIDDEN_FIELD "visibility"},
    {"LIBKML_DRAWORDER_FIELD", HIDDEN_FIELD "drawOrder"},
    {"LIBKML_ICON_FIELD", HIDDEN_FIELD "icon"},
    {"LIBKML_SNIPPET_FIELD", HIDDEN_FIELD "snippet"}};

/* ---- Messages ---- */

typedef struct {
    CPLErrorNum number;
    char text[400];
} gdal_message;

static _Thread_local gdal_message fault, warning;

/* Two of libtiff's warnings can be told only by their words, which the tests check in every
 * version. A tag that cannot be read shows that the file is cut short. A JPEG strip that is taller
 * than the image has all its pixels, though the warning comes each time that it is decoded. */
static void CPL_STDCALL on_message(CPLErr level, CPLErrorNum number, const char *text) {
    bool is_fault = level > CE_Warning || (level == CE_Warning && strstr(text, "IO error"));
    gdal_message *first = is_fault ? &fault : &warning;
    bool is_harmless = level == CE_Warning && strstr(text, "JPEG strip size exceeds");
    if (level < CE_Warning || is_harmless || first->text[0])
        return;
    first->number = number;
    snprintf(first->text, sizeof first->text, "%.*s", (int)strcspn(text, "\n"), text);
}

void gdal_watch(void) {
    fault.text[0] = '\0';
    warning.text[0] = '\0';
}

bool gdal_has_warned(void) {
    if (!fault.text[0])
        fault = warning;
    return warning.text[0] != '\0';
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

/* The PROJ of conda or QGIS may not find its own database unless its environment was activated. */
static void point_proj_at_its_database(void) {
    file_name folder;
    snprintf(folder.text, sizeof folder.text, "%.*s../share/proj",
             (int)folder_length(gdal_path.text), gdal_path.text);
    if (!getenv("PROJ_DATA") && !getenv("PROJ_LIB") && is_folder(folder.text))
        gdal.OSRSetPROJSearchPaths((const char *[]){folder.text, NULL});
}

bool gdal_is_available(bp_error *error) {
    static const char *const NAMES[] = {GDAL_FUNCTIONS(FUNCTION_NAME) NULL};
    static const shared_library LIBRARY = {
        .name = "gdal",
        .oldest = 30,
        .newest = 60,
        .variable = "BLURPATH_GDAL",
        .remedy = "this needs GDAL 3.4 or later, which cannot be loaded; install it (on Debian, "
                  "gdal-bin; on Windows, QGIS or OSGeo4W), or set BLURPATH_GDAL to its library"};
    static bool is_loaded;
    if (is_loaded)
        return true;
    if (!load_shared_library(LIBRARY, NAMES, &gdal, &gdal_path, error))
        return false;
    if (strtol(gdal.GDALVersionInfo("VERSION_NUM"), NULL, 10) < OLDEST_VERSION)
        return FAIL(error, "%s. The one that was found, %s, is GDAL %s", LIBRARY.remedy,
                    gdal_path.text, gdal.GDALVersionInfo("RELEASE_NAME"));
    gdal.CPLSetErrorHandler(on_message);
    for (size_t i = 0; i < COUNT_OF(CONFIGURATION); i++)
        gdal.CPLSetConfigOption(CONFIGURATION[i][0], CONFIGURATION[i][1]);
    gdal.GDALSetCacheMax64(CACHE_BYTES);
    point_proj_at_its_database();
    __lsan_disable(); /* GDAL never frees the drivers and handlers that are taken from it */
    gdal.GDALAllRegister();
    keep_to_local_files();
    __lsan_enable();
    is_loaded = true;
    return true;
}

void put_gdal_version(buffer *out) {
    put_format(out, "uses GDAL %s, from %s\n", gdal.GDALVersionInfo("RELEASE_NAME"),
               gdal_path.text);
}

/* ---- Files ---- */

/* From 3.10, GDAL guesses how to scale a TIFF's palette. The option leaves it unscaled, and its @
 * tells other versions and drivers to pass over it. */
GDALDatasetH gdal_reopen(const gdal_file *file, unsigned kind) {
    static const char *const OPTIONS[] = {"@COLOR_TABLE_MULTIPLIER=1", NULL};
    return gdal.GDALOpenEx(file->name, kind, NULL, OPTIONS, NULL);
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

static bool is_known_kind(const gdal_file *file, unsigned kind) {
    return gdal.GDALIdentifyDriverEx(file->name, kind, NULL, NULL) != NULL;
}

bool gdal_identifies_raster(input_file *input) {
    gdal_file file = {0};
    bp_error ignored;
    if (!gdal_is_available(&ignored) || !name_for_gdal(&file, input, &ignored))
        return false;
    bool is_known = is_known_kind(&file, GDAL_OF_RASTER);
    gdal_close(&file);
    return is_known;
}

bool gdal_open(gdal_file *file, input_file *input, unsigned kind, bp_error *error) {
    *file = (gdal_file){0};
    if (!gdal_is_available(error) || !name_for_gdal(file, input, error))
        return false;
    gdal_watch();
    file->dataset = gdal_reopen(file, kind);
    if (gdal_check(file->dataset, DAMAGED, error))
        return true;
    if (file->dataset || error->code == BP_ERROR_MEMORY || is_known_kind(file, kind))
        return false;
    if (kind == GDAL_OF_RASTER)
        return FAIL(error,
                    "it is no kind of map that is read; convert it with `gdal_translate IN "
                    "OUT.tif`. A grid of numbers must be named .csv, and one of characters .txt");
    return FAIL(
        error,
        "it is no kind of file of places that is read; convert it with `ogr2ogr OUT.gpkg IN`");
}

bool gdal_has_side_file(const gdal_file *file, const char *extension) {
    char **names = gdal.GDALGetFileList(file->dataset);
    bool has_it = false;
    if (names)
        for (size_t i = 0; names[i]; i++)
            has_it |= has_extension(names[i], extension);
    gdal.CSLDestroy(names);
    return has_it;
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
