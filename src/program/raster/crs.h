/* Coordinate reference systems, as far as they matter without reprojecting. */
#ifndef RASTER_CRS_H
#define RASTER_CRS_H

#include "base/buffer.h"

typedef enum { CRS_UNKNOWN, CRS_PROJECTED, CRS_DEGREES } crs_kind;

typedef struct {
    const char *name; /* or NULL */
    crs_kind kind;
    span keys, doubles, text; /* a GeoTIFF's three tags, which hold a system that has no name too */
} crs_info;

crs_info crs_named(const char *name);

/* Whether a name is AUTHORITY:CODE or a URN. */
bool crs_is_well_formed(const char *name);

/* 0 if the name has none. */
int crs_epsg_code(const char *name);

#endif
