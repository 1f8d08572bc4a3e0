#include "geo/crs.h"

#include "base/trigonometry.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#define FOOT 0.3048
#define US_FOOT (1200.0 / 3937)
#define EARTH_MAJOR_AXIS 6378137

enum { EPSG, ESRI, IAU_2015, IGNF, OGC, NO_AUTHORITY };

typedef struct {
    int authority, first, last, units;
} code_run;

typedef struct {
    int code;
    double size;
} measure;

#include "geo/crs_table.h"

/* ---- Units ---- */

bool is_same_unit(double a, double b) {
    return fabs(a - b) <= 1e-8 * fabs(b);
}

double unit_of_code(int code) {
    for (size_t i = 0; i < COUNT_OF(MEASURES); i++)
        if (MEASURES[i].code == code)
            return MEASURES[i].size;
    return 0;
}

double unit_of_name(span name) {
    static const struct {
        const char *spellings; /* each between two bars */
        double metres;
    } LENGTHS[] = {{"|m|metre|metres|meter|meters|", 1},
                   {"|ft|foot|feet|international foot|", FOOT},
                   {"|ftus|us-ft|foot_us|us survey foot|us survey feet|", US_FOOT},
                   {"|dm|decimetre|decimetres|decimeter|decimeters|", 0.1},
                   {"|cm|centimetre|centimetres|centimeter|centimeters|", 0.01},
                   {"|mm|millimetre|millimetres|millimeter|millimeters|", 0.001},
                   {"|km|kilometre|kilometres|kilometer|kilometers|", 1000}};
    for (size_t i = 0; name.length > 0 && i < COUNT_OF(LENGTHS); i++)
        for (const char *at = LENGTHS[i].spellings; at[1]; at = strchr(at + 1, '|'))
            if (strcspn(at + 1, "|") == name.length && !strncasecmp(at + 1, name.text, name.length))
                return LENGTHS[i].metres;
    return 0;
}

bp_crs angular_units(double unit, double radius) {
    bool on_earth = !(radius > 0) || fabs(radius / BP_EARTH_RADIUS - 1) < 0.01;
    return (bp_crs){.projection = BP_ANGLES,
                    .unit = !(unit > 0) || is_same_unit(unit, DEGREE) ? DEGREE : unit,
                    .radius = on_earth ? BP_EARTH_RADIUS : radius};
}

bp_crs mercator_units(double unit, double radius, double scale, double parallel, double equator) {
    return (bp_crs){.projection = BP_MERCATOR,
                    .unit = (unit > 0 ? unit : 1) /
                            ((scale > 0 ? scale : 1) * cosine(parallel * DEGREE)),
                    .radius = radius > 0 ? radius : EARTH_MAJOR_AXIS,
                    .equator = equator};
}

bool crs_gives_metres(const crs_info *crs) {
    const bp_crs *units = &crs->units;
    if (units->projection == BP_PLANE)
        return units->unit == 0 || is_same_unit(units->unit, 1);
    return units->projection == BP_ANGLES && units->unit == DEGREE &&
           units->radius == BP_EARTH_RADIUS;
}

const char *length_unit_name(double metres) {
    return is_same_unit(metres, 1)          ? "metres"
           : fabs(metres / FOOT - 1) < 1e-4 ? "feet"
                                            : "another unit than metres";
}

const char *crs_unit_name(const crs_info *crs) {
    const bp_crs *units = &crs->units;
    if (units->projection == BP_PLANE)
        return units->unit > 0 ? length_unit_name(units->unit) : "an unstated unit";
    if (units->projection == BP_MERCATOR)
        return "Mercator's stretched units";
    return units->unit != DEGREE              ? "another angle than degrees"
           : units->radius != BP_EARTH_RADIUS ? "degrees on another body than the Earth"
                                              : "degrees";
}

/* ---- Codes and names ---- */

static crs_info crs_of_code(int authority, int code) {
    for (size_t i = 0; authority == EPSG && i < COUNT_OF(FLAT_FORMS); i++)
        code = FLAT_FORMS[i][0] == code ? FLAT_FORMS[i][1] : code;
    crs_info crs = {.kind = CRS_PROJECTED, .epsg = authority == EPSG ? code : 0, .units.unit = 1};
    for (const code_run *run = CODE_RUNS; run < CODE_RUNS + COUNT_OF(CODE_RUNS); run++)
        if (run->authority == authority && code >= run->first && code <= run->last)
            crs.units = UNITS[run->units];
    if (crs.units.projection == BP_ANGLES) {
        crs.kind = CRS_GEOGRAPHIC;
        crs.units = angular_units(crs.units.unit, crs.units.radius);
    }
    return crs;
}

crs_info crs_of_epsg(int code) {
    return crs_of_code(EPSG, code);
}

int epsg_of_esri_name(span name) {
    uint32_t hash = 2166136261U; /* FNV-1a */
    for (size_t i = 0; i < name.length; i++)
        hash = (hash ^ (unsigned char)name.text[i]) * 16777619U;
    for (size_t i = 0; i < COUNT_OF(ESRI_NAMES); i++)
        if (ESRI_NAMES[i][0] == hash)
            return (int)ESRI_NAMES[i][1];
    return 0;
}

static bool is_word(span text, const char *word) {
    return text.length == strlen(word) && strncasecmp(text.text, word, text.length) == 0;
}

/* Takes the first system out of "EPSG:32633+5773", a URN or a URL. Returns its authority. */
static int split_name(const char *name, span *code) {
    static const char *const AUTHORITIES[] = {"EPSG", "ESRI", "IAU_2015", "IGNF", "OGC"};
    int authority = NO_AUTHORITY;
    for (const char *at = name;; at += code->length + 1) {
        *code = (span){at, strcspn(at, ":/,+")};
        for (int i = 0; authority >= OGC && i < NO_AUTHORITY; i++) /* a URN starts with "ogc" */
            authority = is_word(*code, AUTHORITIES[i]) ? i : authority;
        if (!at[code->length] || (authority < OGC && strchr(",+", at[code->length])))
            return authority;
    }
}

static crs_info crs_of_name(const char *name) {
    static const struct {
        const char *name;
        int epsg;
    } OGC_NAMES[] = {{"CRS84", 4326}, {"CRS84h", 4326}, {"CRS83", 4269}, {"CRS27", 4267}};
    span code;
    int authority = split_name(name, &code);
    for (size_t i = 0; i < COUNT_OF(OGC_NAMES); i++)
        if (is_word(code, OGC_NAMES[i].name))
            return crs_of_epsg(OGC_NAMES[i].epsg);
    for (size_t i = 0; authority == IGNF && i < COUNT_OF(IGNF_ANGLES); i++)
        if (is_word(code, IGNF_ANGLES[i]))
            return (crs_info){.kind = CRS_GEOGRAPHIC, .units = angular_units(0, 0)};
    bool is_number = code.length < 9 && strspn(code.text, "0123456789") == code.length;
    int number = is_number ? (int)strtol(code.text, NULL, 10) : 0;
    return authority < IGNF && number > 0 ? crs_of_code(authority, number) : (crs_info){0};
}

crs_info crs_named(const char *name) {
    crs_info crs = strchr(name, '[') ? crs_of_text(span_of(name)) : crs_of_name(name);
    crs.name = name;
    return crs;
}

bool crs_is_well_formed(const char *name) {
    const char *first = strchr(name, ':'), *last = strrchr(name, ':');
    for (const char *at = name; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(":_.-+,", *at))
            return false;
    return last && last > name && last[1] && (first == last || strncasecmp(name, "urn:", 4) == 0);
}

bool crs_differs(const crs_info *a, const crs_info *b) {
    if (a->kind == CRS_UNKNOWN || b->kind == CRS_UNKNOWN)
        return false;
    return (a->epsg > 0 && b->epsg > 0 && a->epsg != b->epsg) ||
           a->units.projection != b->units.projection ||
           (a->units.unit > 0 && b->units.unit > 0 && !is_same_unit(a->units.unit, b->units.unit));
}
