/* Places from a layer of a file that GDAL reads, such as a GeoPackage or a shapefile. */
#include "gdal/gdal_library.h"

#include "places/place_files.h"
#include "json/utf8.h"
#include "json/writer.h"

#include <math.h>

enum { LAYERS_NAMED = 12 };

/* ---- Geometry ---- */

static bool add_points(place_draft *list, OGRGeometryH geometry, bp_part_kind kind) {
    size_t count = (size_t)gdal.OGR_G_GetPointCount(geometry);
    bp_point *points = add_part(list, kind, count);
    if (!points)
        return false;
    gdal.OGR_G_GetPoints(geometry, &points->x, sizeof *points, &points->y, sizeof *points, NULL, 0);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(points[i].x + points[i].y))
            return FAIL(list->in->error, "its coordinates must be numbers");
    return true;
}

/* `kind` is what a string of points is there. A polygon's rings after the first are holes. */
static bool add_geometry(place_draft *list, OGRGeometryH geometry, bp_part_kind kind) {
    OGRwkbGeometryType type = gdal.OGR_GT_Flatten(gdal.OGR_G_GetGeometryType(geometry));
    if (gdal.OGR_G_IsEmpty(geometry))
        return true;
    if (type == wkbPoint || type == wkbLineString)
        return add_points(list, geometry, type == wkbPoint ? BP_PART_POINTS : kind);
    bool is_polygon = type == wkbPolygon || type == wkbTriangle;
    for (int i = 0; i < gdal.OGR_G_GetGeometryCount(geometry); i++) {
        bp_part_kind inner = !is_polygon ? BP_PART_LINE : i == 0 ? BP_PART_RING : BP_PART_HOLE;
        if (!add_geometry(list, gdal.OGR_G_GetGeometryRef(geometry, i), inner))
            return false;
    }
    return true;
}

/* ---- Properties ---- */

/* A shapefile that names no encoding is mostly in Windows-1252. */
static void put_string(buffer *out, const char *text) {
    buffer decoded = {0};
    bool is_decoded = !is_utf8(span_of(text)) &&
                      put_as_utf8(&decoded, (span){text, strlen(text) + 1}, ENCODING_WINDOWS_1252);
    put_json_string(out, is_decoded ? decoded.items : text);
    out->failed |= decoded.failed;
    free(decoded.items);
}

static void put_key(buffer *out, const char *key) {
    put_char(out, out->count == 0 ? '{' : ',');
    put_string(out, key);
    put_char(out, ':');
}

static void put_field(buffer *out, OGRFeatureH feature, int index) {
    OGRFieldDefnH field = gdal.OGR_F_GetFieldDefnRef(feature, index);
    OGRFieldType type = gdal.OGR_Fld_GetType(field);
    double number = gdal.OGR_F_GetFieldAsDouble(feature, index);
    const char *name = gdal.OGR_Fld_GetNameRef(field);
    if (strncmp(name, HIDDEN_FIELD, strlen(HIDDEN_FIELD)) == 0)
        return;
    put_key(out, name);
    if (!gdal.OGR_F_IsFieldSetAndNotNull(feature, index) || (type == OFTReal && !isfinite(number)))
        put_text(out, "null");
    else if (gdal.OGR_Fld_GetSubType(field) == OFSTBoolean && type == OFTInteger)
        put_text(out, number != 0 ? "true" : "false");
    else if (type == OFTReal)
        put_format(out, "%.*g", gdal.OGR_Fld_GetSubType(field) == OFSTFloat32 ? 7 : 15, number);
    else if (type == OFTInteger || type == OFTInteger64)
        put_format(out, "%lld", gdal.OGR_F_GetFieldAsInteger64(feature, index));
    else
        put_string(out, gdal.OGR_F_GetFieldAsString(feature, index));
}

/* A table's key is a property too, unless it is the "fid" that GDAL gives every table. */
static void put_properties(buffer *out, OGRLayerH layer, OGRFeatureH feature) {
    const char *key = gdal.OGR_L_GetFIDColumn(layer);
    out->count = 0;
    if (*key && strcmp(key, "fid") != 0) {
        put_key(out, key);
        put_format(out, "%lld", gdal.OGR_F_GetFID(feature));
    }
    for (int i = 0; i < gdal.OGR_F_GetFieldCount(feature); i++)
        put_field(out, feature, i);
    if (out->count > 0)
        put_char(out, '}');
}

/* ---- Layers ---- */

/* GDAL passes over a part of a Shapefile that it cannot read, so that the places would lose their
 * ids or their CRS. */
static bool check_part(const gdal_file *file, const char *extension, const char *in_capitals,
                       bp_error *error) {
    if (!has_extension(file->name, "shp") || gdal_has_side_file(file, extension))
        return true;
    if (file_exists(with_extension(file->name, extension).text) ||
        file_exists(with_extension(file->name, in_capitals).text))
        return FAIL(error, "its .%s is damaged or cut short; copy or export it again", extension);
    return true;
}

static bool add_feature(place_draft *list, OGRLayerH layer, OGRFeatureH feature,
                        buffer *properties) {
    OGRGeometryH stored = gdal.OGR_F_GetGeometryRef(feature);
    OGRGeometryH straight = stored ? gdal.OGR_G_GetLinearGeometry(stored, 0, NULL) : NULL;
    bool is_read = !straight || add_geometry(list, straight, BP_PART_LINE);
    gdal.OGR_G_DestroyGeometry(straight);
    put_properties(properties, layer, feature);
    if (properties->failed)
        return FAIL_MEMORY(list->in->error);
    char fid[32] = "";
    if (list->has_row_numbers)
        snprintf(fid, sizeof fid, "%lld", gdal.OGR_F_GetFID(feature));
    return add_parts_as_feature(list, buffer_span(properties), span_of(fid), is_read);
}

static bool read_layer(place_draft *list, const gdal_file *file, OGRLayerH layer) {
    bp_error *error = list->in->error;
    crs_info crs;
    gdal_watch();
    if (!describe_file_crs(file, gdal.OGR_L_GetSpatialRef(layer), list->in->pool, &crs, error) ||
        !check_part(file, "prj", "PRJ", error) || !check_part(file, "dbf", "DBF", error))
        return false;
    /* A GeoPackage gives these names to the lack of one. */
    list->states_crs = crs.wkt && !strstr(crs.wkt, "\"Undefined ");
    list->crs = list->states_crs ? crs.name : NULL;

    list->has_row_numbers = *gdal.OGR_L_GetFIDColumn(layer) != '\0';
    buffer properties = {0};
    bool ok = true;
    gdal_watch();
    gdal.OGR_L_ResetReading(layer);
    while (ok) {
        OGRFeatureH feature = gdal.OGR_L_GetNextFeature(layer);
        if (!feature)
            break;
        ok = add_feature(list, layer, feature, &properties);
        gdal.OGR_F_Destroy(feature);
    }
    free(properties.items);
    return ok && gdal_check(true, DAMAGED, error) && check_chosen_ids(list);
}

/* The one that is named, or else the only one that has places. */
static OGRLayerH choose_layer(const place_draft *list, GDALDatasetH dataset) {
    const char *wanted = list->columns.layer;
    int count = gdal.GDALDatasetGetLayerCount(dataset), choices = 0;
    OGRLayerH chosen = NULL;
    bp_error names = {0};
    for (int i = 0; i < count; i++) {
        OGRLayerH layer = gdal.GDALDatasetGetLayer(dataset, i);
        const char *name = gdal.OGR_L_GetName(layer);
        if (wanted && strcmp(name, wanted) == 0)
            return layer;
        if (gdal.OGR_L_GetGeomType(layer) == wkbNone ||
            (count > 1 && gdal.OGR_L_GetFeatureCount(layer, true) == 0))
            continue;
        chosen = layer;
        choices++;
        if (choices <= LAYERS_NAMED)
            error_append(&names, "%s%s", choices > 1 ? ", " : "", quote(name).text);
    }
    if (choices == 0)
        error_set(list->in->error, BP_ERROR_INVALID, "has no layer of points, lines or polygons");
    else if (wanted)
        error_set(list->in->error, BP_ERROR_INVALID, "has no layer %s, only %s", quote(wanted).text,
                  names.message);
    else if (choices > 1)
        error_set(list->in->error, BP_ERROR_INVALID,
                  "has the layers %s; choose one in \"places\" with {\"file\": NAME, \"layer\": "
                  "LAYER}, or take it out with `ogr2ogr OUT.gpkg IN LAYER`",
                  names.message);
    return choices == 1 && !wanted ? chosen : NULL;
}

bool read_places_with_gdal(place_draft *list, input_file *file) {
    gdal_file source;
    OGRLayerH layer = gdal_open(&source, file, GDAL_OF_VECTOR, list->in->error)
                          ? choose_layer(list, source.dataset)
                          : NULL;
    bool ok = layer && read_layer(list, &source, layer);
    gdal_close(&source);
    return ok;
}
