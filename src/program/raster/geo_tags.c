#include "raster/geo_tags.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

/* The key directory is rows of four: a header, and then a key, where its value is, a count, and the
 * value itself if it is in the row. */
enum { KEY_ROW = 4 };
enum { MODEL_TYPE = 1024, RASTER_TYPE = 1025, GEOGRAPHIC_CRS = 2048, PROJECTED_CRS = 3072 };
enum { MODEL_PROJECTED = 1, MODEL_GEOGRAPHIC = 2, PIXEL_IS_AREA = 1, PIXEL_IS_POINT = 2 };
enum { USER_DEFINED = 32767 };

#define NEAR_FLOAT_MAX 3.4028e38 /* some writers give a float's extreme to six digits */

/* The offset in bytes of a key's value, or 0. */
static size_t find_key(span keys, int key) {
    uint16_t row[KEY_ROW];
    for (size_t at = sizeof row; at + sizeof row <= keys.length; at += sizeof row) {
        memcpy(row, keys.text + at, sizeof row);
        if (row[0] == key && row[1] == 0)
            return at + sizeof row - sizeof *row;
    }
    return 0;
}

static int key_value(span keys, int key) {
    uint16_t value = 0;
    if (find_key(keys, key))
        memcpy(&value, keys.text + find_key(keys, key), sizeof value);
    return value;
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

static bool find_crs(const geo_tags *tags, arena *pool, crs_info *crs) {
    span keys = tags->values[GEO_KEYS];
    int model = key_value(keys, MODEL_TYPE), projected = key_value(keys, PROJECTED_CRS);
    int geographic = key_value(keys, GEOGRAPHIC_CRS);
    crs->kind = model == MODEL_GEOGRAPHIC || (!model && !projected && geographic) ? CRS_DEGREES
                : model == MODEL_PROJECTED || projected                           ? CRS_PROJECTED
                                                                                  : CRS_UNKNOWN;
    int code = crs->kind == CRS_DEGREES ? geographic : projected;
    char name[16];
    if (code > 0 && code < USER_DEFINED &&
        !(crs->name =
              arena_copy_text(pool, name, (size_t)snprintf(name, sizeof name, "EPSG:%d", code))))
        return false;
    return keep_span(pool, keys, &crs->keys) &&
           keep_span(pool, tags->values[GEO_DOUBLES], &crs->doubles) &&
           keep_span(pool, tags->values[GEO_TEXT], &crs->text);
}

bool geo_tags_place(const geo_tags *tags, int height, arena *pool, placement *place) {
    affine_transform transform;
    if (find_transform(tags, &transform))
        place_by_transform(place, transform, height);
    else if (tags->values[GEO_TIE_POINTS].length > 0)
        *place = (placement){true, .fault = "the map is placed by control points; put it on a "
                                            "regular grid with `gdalwarp IN OUT.tif`"};
    bool ok = find_crs(tags, pool, &place->crs);
    place->world.in_degrees = place->crs.kind == CRS_DEGREES;
    return ok;
}

bool geo_tags_no_data(const geo_tags *tags, bool of_floats, bp_range *samples) {
    span tag = tags->values[GDAL_NO_DATA];
    char text[512], *end;
    snprintf(text, sizeof text, "%.*s", (int)MIN(tag.length, sizeof text),
             tag.length ? tag.text : "");
    double number = strtod(text, &end);
    if (of_floats && fabs(number) >= NEAR_FLOAT_MAX && isfinite(number))
        *samples = number > 0 ? (bp_range){NEAR_FLOAT_MAX, FLT_MAX}
                              : (bp_range){-FLT_MAX, -NEAR_FLOAT_MAX};
    else
        *samples =
            of_floats ? (bp_range){(float)number, (float)number} : (bp_range){number, number};
    return end > text;
}

/* The map's own keys if it has any, but our corner is always that of an area. */
static bool describe_crs(geo_tags *tags, const crs_info *crs, arena *pool) {
    span *keys = &tags->values[GEO_KEYS];
    int code = crs->name ? crs_epsg_code(crs->name) : 0;
    bool degrees = crs->kind == CRS_DEGREES;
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
    if (find_key(*keys, RASTER_TYPE))
        memcpy((char *)keys->text + find_key(*keys, RASTER_TYPE), &(uint16_t){PIXEL_IS_AREA},
               sizeof(uint16_t));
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
