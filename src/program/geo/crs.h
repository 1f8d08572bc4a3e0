/* Coordinate reference systems, as far as they matter without reprojecting. */
#ifndef GEO_CRS_H
#define GEO_CRS_H

#include "base/buffer.h"
#include "blurpath.h"

typedef enum { CRS_UNKNOWN, CRS_PROJECTED, CRS_GEOGRAPHIC } crs_kind;

/* A zeroed one is a plane of which nothing is known. */
typedef struct {
    const char *name; /* or NULL */
    crs_kind kind;
    int epsg;                 /* the code of its 2D form, or 0 */
    bp_crs units;             /* `unit` is 0 if nothing says what it is */
    span keys, doubles, text; /* a GeoTIFF's three tags, which hold a system that has no name too */
} crs_info;

crs_info crs_named(const char *name);

/* Neither gives it a name. The second reads well-known text, or ArcInfo's older .prj. */
crs_info crs_of_epsg(int code);
crs_info crs_of_text(span text);

/* The code of the system that ESRI calls so, if that is not in metres; or 0. */
int epsg_of_esri_name(span name);

/* Metres or radians in the unit with an EPSG code, or metres in one with a name; 0 if unknown. */
double unit_of_code(int code);
double unit_of_name(span name);

/* Of a geographic system, from its unit in radians and its semi-major axis. 0 is the usual one. */
bp_crs angular_units(double unit, double radius);

/* Of a Mercator projection with this scale along a parallel, whose latitude is in degrees. */
bp_crs mercator_units(double unit, double radius, double scale, double parallel, double equator);

/* Whether lengths are metres with no conversion: on a plane, or in degrees on the Earth. */
bool crs_gives_metres(const crs_info *crs);

/* For messages: "feet", "degrees" and so on. */
const char *crs_unit_name(const crs_info *crs);
const char *length_unit_name(double metres);

/* Whether both are known, and evidently not the same on the ground. */
bool crs_differs(const crs_info *a, const crs_info *b);

/* Whether a name is AUTHORITY:CODE or a URN. */
bool crs_is_well_formed(const char *name);

/* Whether two units are one, though written with different digits. */
bool is_same_unit(double a, double b);

#endif
