#include "geo/geo_tags.h"

#include <math.h>
#include <stdio.h>

/* The key directory is rows of four: a header, and then a key, where its value is, a count, and the
 * value itself if it is in the row. */
enum { KEY_ROW = 4 };
enum {
    MODEL_TYPE = 1024,
    RASTER_TYPE = 1025,
    GEOGRAPHIC_CRS = 2048,
    ANGULAR_UNIT = 2054,
    SEMI_MAJOR_AXIS = 2057,
    PROJECTED_CRS = 3072,
    PROJECTION_METHOD = 3075,
    LINEAR_UNIT = 3076,
    STANDARD_PARALLEL = 3078,
    FALSE_NORTHING = 3083,
    SCALE_AT_ORIGIN = 3092,
    VERTICAL_CRS = 4096,
    VERTICAL_UNIT = 4099
};
enum { MODEL_PROJECTED = 1, MODEL_GEOGRAPHIC = 2, PIXEL_IS_AREA = 1, PIXEL_IS_POINT = 2 };
enum { METHOD_MERCATOR = 7, USER_DEFINED = 32767, IN_ROW = 0, IN_DOUBLES = 34736 };

/* The offset in bytes of a key's value, or 0. */
static size_t find_key(span keys, int key, int where) {
    uint16_t row[KEY_ROW];
    for (size_t at = sizeof row; at + sizeof row <= keys.length; at += sizeof row) {
        memcpy(row, keys.text + at, sizeof row);
        if (row[0] == key && row[1] == where)
            return at + sizeof row - sizeof *row;
    }
    return 0;
}

static int value_at(span keys, size_t offset) {
    uint16_t value = 0;
    if (offset)
        memcpy(&value, keys.text + offset, sizeof value);
    return value;
}

/* These give 0 for a key that is not there. */
static int key_value(span keys, int key) {
    return value_at(keys, find_key(keys, key, IN_ROW));
}

static int key_code(span keys, int key) {
    return key_value(keys, key) < USER_DEFINED ? key_value(keys, key) : 0;
}

static double key_number(const geo_tags *tags, int key) {
    span keys = tags->values[GEO_KEYS], doubles = tags->values[GEO_DOUBLES];
    size_t offset = find_key(keys, key, IN_DOUBLES), at = value_at(keys, offset) * sizeof(double);
    double number = 0;
    if (offset && at + sizeof number <= doubles.length)
        memcpy(&number, doubles.text + at, sizeof number);
    return isfinite(number) ? number : 0;
}

/* A unit of the writer's own has its size in the next key. */
static double key_unit(const geo_tags *tags, int key) {
    int code = key_code(tags->values[GEO_KEYS], key);
    return code ? unit_of_code(code) : fmax(key_number(tags, key + 1), 0);
}

/* Copies the first `count` doubles of a tag, if it has as many. */
static bool get_doubles(span tag, double *numbers, size_t count) {
    return tag.length >= count * sizeof *numbers &&
           memcpy(numbers, tag.text, count * sizeof *numbers);
}

static bool find_transform(const geo_tags *tags, affine_transform *transform) {
    double scale[2], tie[6], matrix[16];
    if (get_doubles(tags->values[GEO_PIXEL_SCALE], scale, 2) && scale[0] != 0 && scale[1] != 0 &&
        get_doubles(tags->values[GEO_TIE_POINTS], tie, 6)) {
        double down = -fabs(scale[1]); /* as GDAL does, since some writers have the sign wrong */
        *transform = (affine_transform){
            {tie[3] - tie[0] * scale[0], tie[4] - tie[1] * down}, {scale[0], 0}, {0, down}};
    } else if (get_doubles(tags->values[GEO_TRANSFORM], matrix, 16)) {
        *transform = (affine_transform){
            {matrix[3], matrix[7]}, {matrix[0], matrix[4]}, {matrix[1], matrix[5]}};
    } else {
        return false;
    }
    if (key_value(tags->values[GEO_KEYS], RASTER_TYPE) == PIXEL_IS_POINT) {
        transform->corner.x -= (transform->across.x + transform->down.x) / 2;
        transform->corner.y -= (transform->across.y + transform->down.y) / 2;
    }
    return true;
}

static bool keep(arena *pool, const void *bytes, size_t size, span *copy) {
    *copy = (span){arena_copy_text(pool, bytes, size), size};
    return copy->text != NULL;
}

static bool keep_span(arena *pool, span bytes, span *copy) {
    return keep(pool, bytes.text, bytes.length, copy);
}

/* GeoTIFF 1.1 leaves out what a code implies. A unit that differs from the code's makes another
 * system, which has no name. */
static crs_info projected_crs(const geo_tags *tags, int code) {
    double unit = key_unit(tags, LINEAR_UNIT);
    crs_info crs = code ? crs_of_epsg(code) : crs_of_text(tags->values[GEO_TEXT]);
    bool in_mercator = crs.units.projection == BP_MERCATOR;
    if (crs.kind == CRS_PROJECTED &&
        (!code || unit == 0 || is_same_unit(unit, in_mercator ? 1 : crs.units.unit)))
        return crs;
    bp_crs units = {.unit = unit};
    if (in_mercator)
        units =
            mercator_units(unit * crs.units.unit, crs.units.radius, 1, 0, crs.units.equator / unit);
    else if (key_value(tags->values[GEO_KEYS], PROJECTION_METHOD) == METHOD_MERCATOR)
        units = mercator_units(
            unit, key_number(tags, SEMI_MAJOR_AXIS), key_number(tags, SCALE_AT_ORIGIN),
            key_number(tags, STANDARD_PARALLEL), key_number(tags, FALSE_NORTHING));
    return (crs_info){.kind = CRS_PROJECTED, .units = units};
}

static crs_info geographic_crs(const geo_tags *tags, int code) {
    double unit = key_unit(tags, ANGULAR_UNIT);
    crs_info crs = code ? crs_of_epsg(code) : crs_of_text(tags->values[GEO_TEXT]);
    if (crs.kind == CRS_GEOGRAPHIC && (unit == 0 || is_same_unit(unit, crs.units.unit)))
        return crs;
    return (crs_info){.kind = CRS_GEOGRAPHIC,
                      .epsg = crs.kind == CRS_GEOGRAPHIC ? 0 : code, /* newer than our table */
                      .units = angular_units(unit, key_number(tags, SEMI_MAJOR_AXIS))};
}

/* ESRI's flavour of keys has no model of the standard's, and the whole system in its text. */
static crs_kind find_kind(const geo_tags *tags) {
    span keys = tags->values[GEO_KEYS];
    int model = key_value(keys, MODEL_TYPE);
    crs_kind described = crs_of_text(tags->values[GEO_TEXT]).kind;
    if (model == MODEL_GEOGRAPHIC)
        return CRS_GEOGRAPHIC;
    if (model == MODEL_PROJECTED || key_value(keys, PROJECTED_CRS) || described == CRS_PROJECTED)
        return CRS_PROJECTED;
    return key_value(keys, GEOGRAPHIC_CRS) ? CRS_GEOGRAPHIC : described;
}

static bool find_crs(const geo_tags *tags, arena *pool, crs_info *crs) {
    span keys = tags->values[GEO_KEYS];
    crs_kind kind = find_kind(tags);
    int code = key_code(keys, kind == CRS_GEOGRAPHIC ? GEOGRAPHIC_CRS : PROJECTED_CRS);
    *crs = kind == CRS_GEOGRAPHIC  ? geographic_crs(tags, code)
           : kind == CRS_PROJECTED ? projected_crs(tags, code)
                                   : (crs_info){.units.unit = key_unit(tags, LINEAR_UNIT)};
    char name[16];
    int length = snprintf(name, sizeof name, "EPSG:%d", code ? code : crs->epsg);
    if (crs->epsg > 0 && !(crs->name = arena_copy_text(pool, name, (size_t)length)))
        return false;
    return keep_span(pool, keys, &crs->keys) &&
           keep_span(pool, tags->values[GEO_DOUBLES], &crs->doubles) &&
           keep_span(pool, tags->values[GEO_TEXT], &crs->text);
}

/* The text of an item that GDAL keeps of the first band. */
static span band_item(const geo_tags *tags, const char *role_and_end) {
    span start = span_after(tags->values[GDAL_METADATA], role_and_end),
         rest = span_after(start, "<");
    return (span){start.text, rest.text ? start.length - rest.length - 1 : 0};
}

static double find_height_unit(const geo_tags *tags) {
    double of_band = unit_of_name(band_item(tags, "role=\"unittype\">"));
    int unit = key_code(tags->values[GEO_KEYS], VERTICAL_UNIT);
    int system = key_code(tags->values[GEO_KEYS], VERTICAL_CRS);
    crs_info vertical = crs_of_epsg(system);
    return of_band > 0                                ? of_band
           : unit                                     ? unit_of_code(unit)
           : system && vertical.kind == CRS_PROJECTED ? vertical.units.unit
                                                      : 0;
}

bool geo_tags_read(const geo_tags *tags, bool of_floats, arena *pool, map_facts *facts) {
    affine_transform transform;
    if (find_transform(tags, &transform)) {
        facts_set_transform(facts, transform);
    } else if (tags->values[GEO_TIE_POINTS].length > 0) {
        facts->is_georeferenced = true;
        facts->fault = "the map is placed by control points; put it on a regular grid with "
                       "`gdalwarp IN OUT.tif`";
    }
    span none = tags->values[GDAL_NO_DATA];
    if (!isnan(span_number(none)) || span_after(none, "nan").text)
        facts_state_no_data(facts, span_number(none), of_floats);
    facts->is_scaled = fabs(span_number(band_item(tags, "role=\"scale\">")) - 1) > 0 ||
                       fabs(span_number(band_item(tags, "role=\"offset\">"))) > 0;
    facts->height_unit = find_height_unit(tags);
    return find_crs(tags, pool, &facts->crs);
}

/* The map's own keys if it has any, but our corner is always that of an area. */
static bool describe_crs(geo_tags *tags, const crs_info *crs, arena *pool) {
    span *keys = &tags->values[GEO_KEYS];
    int code = crs->epsg;
    bool degrees = crs->kind == CRS_GEOGRAPHIC;
    const uint16_t by_code[][KEY_ROW] = {
        {1, 1, 0, 3},
        {MODEL_TYPE, 0, 1, degrees ? MODEL_GEOGRAPHIC : MODEL_PROJECTED},
        {RASTER_TYPE, 0, 1, PIXEL_IS_AREA},
        {degrees ? GEOGRAPHIC_CRS : PROJECTED_CRS, 0, 1, (uint16_t)code}};
    if (crs->keys.length == 0)
        return code == 0 || code >= USER_DEFINED || keep(pool, by_code, sizeof by_code, keys);
    tags->values[GEO_DOUBLES] = crs->doubles;
    tags->values[GEO_TEXT] = crs->text;
    if (!keep_span(pool, crs->keys, keys))
        return false;
    size_t type = find_key(*keys, RASTER_TYPE, IN_ROW);
    if (type)
        memcpy((char *)keys->text + type, &(uint16_t){PIXEL_IS_AREA}, sizeof(uint16_t));
    return true;
}

bool geo_tags_describe(geo_tags *tags, bp_point corner, bp_point step, const crs_info *crs,
                       arena *pool) {
    const double scale[] = {step.x, -step.y, 0}, tie[] = {0, 0, 0, corner.x, corner.y, 0};
    const double matrix[16] = {step.x, 0, 0, corner.x, 0, step.y, 0, corner.y, [15] = 1};
    bool north_up = step.y < 0;
    return describe_crs(tags, crs, pool) &&
           (north_up ? keep(pool, scale, sizeof scale, &tags->values[GEO_PIXEL_SCALE]) &&
                           keep(pool, tie, sizeof tie, &tags->values[GEO_TIE_POINTS])
                     : keep(pool, matrix, sizeof matrix, &tags->values[GEO_TRANSFORM]));
}
