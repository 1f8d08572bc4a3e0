/* Coordinate systems, and moving points and rasters between them. */
#include "gdal/gdal_library.h"

#include "base/trigonometry.h"
#include "image/pixels.h"

#include <stdio.h>
#include <strings.h>

enum { SURE_MATCH = 90 }; /* in hundredths, as PROJ rates it */

/* How far from its true place a resampled pixel may be taken, in pixels. It is gdalwarp's default.
 */
#define WARP_TOLERANCE 0.125

/* ---- Naming and describing ---- */

static bool starts_with(const char *text, const char *start) {
    return strncasecmp(text, start, strlen(start)) == 0;
}

/* OSRSetFromUserInput would also take the name of a file, so it gets only codes. */
static OGRErr import_name(OGRSpatialReferenceH system, const char *name) {
    if (strchr(name, '['))
        return gdal.OSRImportFromWkt(system, &(char *){(char *)name});
    if (starts_with(name, "+proj="))
        return gdal.OSRImportFromProj4(system, name);
    if (starts_with(name, "EPSG:") || starts_with(name, "urn:ogc:def:crs:") ||
        starts_with(name, "urn:ogc:def:crs,crs:") ||
        starts_with(name, "http://www.opengis.net/def/crs/"))
        return gdal.OSRSetFromUserInput(system, name);
    char urn[128];
    int authority = (int)strcspn(name, ":");
    snprintf(urn, sizeof urn, "urn:ogc:def:crs:%.*s:%s", authority, name, name + authority);
    return gdal.OSRSetFromUserInput(system, urn);
}

OGRSpatialReferenceH system_named(const char *name) {
    OGRSpatialReferenceH system = gdal.OSRNewSpatialReference(NULL);
    gdal.OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    if (import_name(system, name) == OGRERR_NONE)
        return system;
    gdal.OSRRelease(system);
    return NULL;
}

double radius_of(OGRSpatialReferenceH system) {
    double radius = gdal.OSRGetSemiMajor(system, NULL);
    return fabs(radius / BP_EARTH_RADIUS - 1) < 0.01 ? BP_EARTH_RADIUS : radius;
}

static bp_crs units_of(OGRSpatialReferenceH system) {
    if (!gdal.OSRIsGeographic(system))
        return (bp_crs){.kind = BP_PROJECTED, .unit = gdal.OSRGetLinearUnits(system, NULL)};
    double unit = gdal.OSRGetAngularUnits(system, NULL);
    return (bp_crs){.kind = BP_ANGLES,
                    .unit = fabs(unit / DEGREE - 1) < 1e-8 ? DEGREE : unit,
                    .radius = radius_of(system)};
}

/* Without its database, PROJ only warns, and takes any CRS for a plane in metres. */
static bool check_proj_database(bp_error *error) {
    gdal_watch();
    OGRSpatialReferenceH system = system_named("EPSG:4326");
    gdal.OSRRelease(system);
    if (system)
        return true;
    gdal_check(false, "PROJ's database of coordinate systems cannot be used", error);
    if (error->code != BP_ERROR_MEMORY)
        error_append(error, ". Unset PROJ_DATA and PROJ_LIB, or set them to the folder of the "
                            "proj.db that came with this GDAL");
    return false;
}

static void put_own_code(buffer *out, OGRSpatialReferenceH system) {
    const char *authority = gdal.OSRGetAuthorityName(system, NULL);
    const char *code = gdal.OSRGetAuthorityCode(system, NULL);
    if (authority && code)
        put_format(out, "%s:%s", authority, code);
}

/* ESRI's files state no code, though most of their systems have one. */
static void put_code(buffer *out, OGRSpatialReferenceH system) {
    put_own_code(out, system);
    if (out->count > 0)
        return;
    int count = 0, *confidences = NULL;
    OGRSpatialReferenceH *matches = gdal.OSRFindMatches(system, NULL, &count, &confidences);
    if (count > 0 && confidences[0] >= SURE_MATCH)
        put_own_code(out, matches[0]);
    gdal.OSRFreeSRSArray(matches);
    gdal.VSIFree(confidences);
}

static bool describe_crs(OGRSpatialReferenceH system, arena *pool, crs_info *crs, bp_error *error) {
    OGRSpatialReferenceH flat = gdal.OSRClone(system);
    buffer code = {0};
    char *wkt = NULL;
    gdal.OSRDemoteTo2D(flat, NULL);
    gdal.OSRExportToWktEx(flat, &wkt, (const char *[]){"FORMAT=WKT2_2018", "MULTILINE=NO", NULL});
    put_code(&code, flat);
    crs->units = units_of(flat);
    crs->wkt = arena_copy_text(pool, wkt, strlen(wkt));
    crs->name = code.count > 0 ? arena_copy_text(pool, code.items, code.count) : crs->wkt;
    free(code.items);
    gdal.VSIFree(wkt);
    gdal.OSRRelease(flat);
    return (crs->wkt && crs->name && !code.failed) || FAIL_MEMORY(error);
}

bool describe_file_crs(const gdal_file *file, OGRSpatialReferenceH system, arena *pool,
                       crs_info *crs, bp_error *error) {
    *crs = (crs_info){0};
    bool lost_its_prj = !system && gdal_has_side_file(file, "prj");
    bool is_sound = gdal_check(!lost_its_prj,
                               lost_its_prj ? "its .prj is damaged; copy or export it again"
                                            : "its CRS is damaged; copy or export it again",
                               error);
    if (is_sound && !system)
        return true;
    return check_proj_database(error) && is_sound && describe_crs(system, pool, crs, error);
}

bool crs_from_name(const char *name, arena *pool, crs_info *crs, bp_error *error) {
    if (!gdal_is_available(error) || !check_proj_database(error))
        return false;
    OGRSpatialReferenceH system = system_named(name);
    if (!system)
        return FAIL(
            error,
            "GDAL knows no CRS %s; give one as AUTHORITY:CODE, such as \"EPSG:32633\", or as WKT",
            quote(name).text);
    bool ok = describe_crs(system, pool, crs, error);
    gdal.OSRRelease(system);
    if (!starts_with(name, "+proj="))
        crs->name = name;
    return ok;
}

/* Releases both. Either may be NULL, which is the same as nothing. */
static bool are_same_systems(OGRSpatialReferenceH first, OGRSpatialReferenceH second) {
    static const char *const LOOSELY[] = {"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES",
                                          "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS", NULL};
    bool are_same = first && second && gdal.OSRIsSameEx(first, second, LOOSELY);
    gdal.OSRRelease(first);
    gdal.OSRRelease(second);
    return are_same;
}

bool crs_differs(const crs_info *a, const crs_info *b) {
    if (!a->wkt || !b->wkt || strcmp(a->name, b->name) == 0)
        return false;
    return !are_same_systems(system_named(a->wkt), system_named(b->wkt));
}

/* ---- ESRI's .prj ---- */

/* ESRI's dialect of WKT cannot state every CRS. Those keep the WKT that they have. */
void put_prj(buffer *out, const crs_info *crs) {
    OGRSpatialReferenceH system = system_named(crs->wkt);
    char *text = NULL;
    bool is_exported =
        system && gdal.OSRExportToWktEx(system, &text,
                                        (const char *[]){"FORMAT=WKT1_ESRI", NULL}) == OGRERR_NONE;
    put_text(out, is_exported ? text : crs->wkt);
    gdal.VSIFree(text);
    gdal.OSRRelease(system);
}

/* The dialect drops details such as the order of the axes, so both are compared in it. */
bool prj_means(const char *text, const crs_info *crs) {
    buffer theirs = {0}, ours = {0};
    put_prj(&theirs, &(crs_info){.wkt = text});
    put_prj(&ours, crs);
    put_char(&theirs, '\0');
    put_char(&ours, '\0');
    bool agrees = !theirs.failed && !ours.failed &&
                  are_same_systems(system_named(theirs.items), system_named(ours.items));
    free(theirs.items);
    free(ours.items);
    return agrees;
}

/* ---- Points ---- */

void transform_points(OGRCoordinateTransformationH transformation, bp_point *points, size_t count) {
    enum { BATCH = 1024 };
    double x[BATCH], y[BATCH];
    int succeeded[BATCH];
    for (size_t first = 0; first < count; first += BATCH) {
        size_t batch = MIN(count - first, BATCH);
        for (size_t i = 0; i < batch; i++) {
            x[i] = points[first + i].x;
            y[i] = points[first + i].y;
        }
        gdal.OCTTransformEx(transformation, (int)batch, x, y, NULL, succeeded);
        for (size_t i = 0; i < batch; i++)
            points[first + i] =
                succeeded[i] ? (bp_point){x[i], y[i]} : (bp_point){INFINITY, INFINITY};
    }
}

bool reproject_points(const crs_info *from, const crs_info *to, bp_point *points, size_t count,
                      bp_error *error) {
    gdal_watch();
    OGRSpatialReferenceH source = system_named(from->wkt), target = system_named(to->wkt);
    OGRCoordinateTransformationH transformation =
        source && target ? gdal.OCTNewCoordinateTransformation(source, target) : NULL;
    gdal.OSRRelease(source);
    gdal.OSRRelease(target);
    if (!transformation)
        return gdal_check(false, "its CRS cannot be turned into the map's", error);
    transform_points(transformation, points, count);
    gdal.OCTDestroyCoordinateTransformation(transformation);
    return true;
}

/* ---- Rasters ---- */

/* A dataset whose pixels are the image's own. */
static GDALDatasetH lend_image(const bp_image *image, const map_facts *facts, bool with_crs) {
    GDALDataType type = image->format == BP_PIXELS_FLOAT32   ? GDT_Float32
                        : image->format == BP_PIXELS_FLOAT64 ? GDT_Float64
                                                             : GDT_Byte;
    char pointer[64];
    snprintf(pointer, sizeof pointer, "DATAPOINTER=0x%llx",
             (unsigned long long)(uintptr_t)image->pixels);
    GDALDatasetH dataset = gdal.GDALCreate(gdal.GDALGetDriverByName("MEM"), "", image->width,
                                           image->height, 0, type, NULL);
    if (!dataset)
        return NULL;
    gdal.GDALAddBand(dataset, type, (char *[]){pointer, NULL});
    place_dataset(dataset, facts_transform(facts), with_crs ? facts->crs.wkt : NULL);
    if (image_has_floats(image))
        gdal.GDALSetRasterNoDataValue(gdal.GDALGetRasterBand(dataset, 1), NAN);
    return dataset;
}

bool resample(const map_facts *from, const bp_image *source, const map_facts *to, bool interpolates,
              bp_image *target, bp_error *error) {
    if (!gdal_is_available(error))
        return false;
    bool has_floats = image_has_floats(source), both_have_crs = from->crs.wkt && to->crs.wkt;
    memset(target->pixels, has_floats ? 0xff : 0,
           image_pixel_count(target) * bp_pixel_size(target->format));
    gdal_watch();
    GDALDatasetH input = lend_image(source, from, both_have_crs),
                 output = lend_image(target, to, both_have_crs);
    bool ok = input && output &&
              gdal.GDALReprojectImage(input, NULL, output, NULL,
                                      interpolates ? GRA_Bilinear : GRA_NearestNeighbour, 0,
                                      WARP_TOLERANCE, NULL, NULL, NULL) == CE_None;
    gdal.GDALClose(input);
    gdal.GDALClose(output);
    return ok || gdal_check(false, "it cannot be brought to the map's grid", error);
}
