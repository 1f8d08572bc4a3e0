/* What GDAL knows of coordinate systems, and moving things from one to another. In a build without
 * GDAL, each of these fails with what to install. */
#ifndef GEO_PROJECTIONS_H
#define GEO_PROJECTIONS_H

#include "base/buffer.h"
#include "geo/map_facts.h"
#include "system/input.h"

#define DEGREES "OGC:CRS84"

bool gdal_is_available(bp_error *error);

/* Appends a line with the version and the file of the GDAL that is available. */
void put_gdal_version(buffer *out);

/* Whether a file is of a kind that GDAL reads for us, sound or not. Without GDAL, none is. */
bool gdal_identifies_raster(input_file *file);

/* Reads AUTHORITY:CODE, a URN, WKT or a PROJ string, and keeps that as the name. */
bool crs_from_name(const char *name, arena *pool, crs_info *crs, bp_error *error);

/* Whether both are known, and not the same but for heights and the order of the axes. */
bool crs_differs(const crs_info *a, const crs_info *b);

/* The text of a .prj for a CRS that has WKT, and whether some such text means that CRS. */
void put_prj(buffer *out, const crs_info *crs);
bool prj_means(const char *text, const crs_info *crs);

/* Finds how a placed map in a projected CRS lies on the ground: whether it spans the globe, and the
 * scale of each row unless it is a plane. `distortion` is the share by which a length is then still
 * out, at the worst. */
bool measure_ground(map_facts *map, arena *pool, double *distortion, bp_error *error);

/* A point that has no place in the other system becomes infinite. */
bool reproject_points(const crs_info *from, const crs_info *to, bp_point *points, size_t count,
                      bp_error *error);

/* Fills an image of one placed map's size from that of another, in the same format. Unless it
 * interpolates, it goes by the nearest pixel. Where there is none, a float is NAN and an index 0.
 */
bool resample(const map_facts *from, const bp_image *source, const map_facts *to, bool interpolates,
              bp_image *target, bp_error *error);

#endif
