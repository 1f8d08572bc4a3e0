/* The few facts that we need of a system that is described in well-known text, of either version.
 */
#include "geo/crs.h"

#include <limits.h>
#include <math.h>

static bool mentions(span text, const char *word) {
    return span_after(text, word).text != NULL;
}

/* What follows the last place of a word; empty if there is none. */
static span after_last(span text, const char *word) {
    span last = {0};
    while ((text = span_after(text, word)).text)
        last = text;
    return last;
}

/* The number after the next comma; 0 if there is none. */
static double next_number(span text) {
    double number = span_number(span_after(text, "\","));
    return isfinite(number) ? number : 0;
}

static double parameter(span text, const char *first_name, const char *second_name) {
    span found = span_after(text, first_name);
    return next_number(found.text ? found : span_after(text, second_name));
}

static span before(span text, const char *word) {
    span rest = span_after(text, word);
    return rest.text ? (span){text.text, (size_t)(rest.text - text.text)} : text;
}

static bp_crs units_of_wkt(span text, bool projected) {
    double radius = parameter(text, "SPHEROID[", "ELLIPSOID[");
    double unit = next_number(
        after_last(text, projected || !mentions(text, "ANGLEUNIT[") ? "UNIT[" : "ANGLEUNIT["));
    if (!projected)
        return angular_units(unit, radius);
    if (!mentions(text, "PROJECTION[\"Mercator") && !mentions(text, "METHOD[\"Mercator") &&
        !mentions(text, "[\"Popular Visualisation"))
        return (bp_crs){.unit = fmax(unit, 0)};
    return mercator_units(unit, radius, parameter(text, "scale_factor", "Scale factor"),
                          parameter(text, "standard_parallel_1", "1st standard parallel"),
                          parameter(text, "false_northing", "False northing"));
}

/* The whole system's code is the last thing in it. ESRI gives none, but has fixed names. */
static int code_of_wkt(span text, span head) {
    span code =
        after_last(text, mentions(text, "AUTHORITY[") ? "AUTHORITY[\"EPSG\",\"" : "ID[\"EPSG\",");
    span name = before(head, "\"");
    double number = span_number(code);
    if (number > 0 && number < INT_MAX && !mentions(code, "]]]") && !mentions(code, ","))
        return (int)number;
    return epsg_of_esri_name((span){name.text, name.length - (name.length > 0)});
}

static crs_info crs_of_arcinfo(span text) {
    if (!mentions(text, "Projection") || !mentions(text, "Units"))
        return (crs_info){0};
    if (mentions(text, "GEOGRAPHIC"))
        return (crs_info){.kind = CRS_GEOGRAPHIC, .units = angular_units(0, 0)};
    span line = before(span_after(text, "\nUnits"), "\n");
    return (crs_info){.kind = CRS_PROJECTED,
                      .units.unit = mentions(line, "FEET") ? unit_of_name(span_of("ftUS")) : 1};
}

crs_info crs_of_text(span text) {
    static const char *const HEADS[] = {"PROJCS[\"", "PROJCRS[\"", "GEOGCS[\"", "GEOGCRS[\""};
    text = before(text, ",VERT"); /* a compound system's heights */
    for (size_t i = 0; i < COUNT_OF(HEADS); i++) {
        span head = span_after(text, HEADS[i]);
        if (!head.text)
            continue;
        crs_info crs = {.kind = i < 2 ? CRS_PROJECTED : CRS_GEOGRAPHIC,
                        .units = units_of_wkt(text, i < 2)};
        crs_info coded = crs_of_epsg(code_of_wkt(text, head));
        return coded.epsg > 0 && !crs_differs(&crs, &coded) ? coded : crs;
    }
    return crs_of_arcinfo(text);
}
