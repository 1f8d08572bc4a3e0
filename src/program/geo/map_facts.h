/* What a map's file says of itself. Every reader fills one, and whoever lays one file over another
 * compares theirs. */
#ifndef GEO_MAP_FACTS_H
#define GEO_MAP_FACTS_H

#include "base/common.h"
#include "blurpath.h"

/* A coordinate reference system. A zeroed one is none. */
typedef struct {
    const char *name; /* as results give it: AUTHORITY:CODE, or else its WKT */
    const char *wkt;  /* NULL if there is no GDAL to say what the name means */
    bp_crs units;
} crs_info;

/* Or in any other unit than metres. */
static inline bool is_projected_in_feet(const crs_info *crs) {
    return crs->units.kind == BP_PROJECTED && crs->units.unit != 1;
}

/* A zeroed one leaves points in pixels. */
typedef struct {
    int width, height; /* in pixels */
    bool is_georeferenced;
    bool is_in_metres; /* Whether its format says so, though it has no CRS. */
    bp_world world;
    char fault[700]; /* Why its place cannot be used, or empty. A run in pixels does not mind. */
    crs_info crs;
    double height_unit;   /* the metres in a unit of its numbers, or 0 */
    double scale, offset; /* that make its numbers what they stand for; both 0 if it has none */
    bool has_no_data;     /* whether that is what its transparent pixels are */
    bool states_no_data;
    bp_range no_data; /* the samples that stand for it, if it states any */
} map_facts;

/* From pixels to the world: the top left corner, and the step to the next column and row. */
typedef struct {
    bp_point corner, across, down;
} affine_transform;

/* Gives the map a place that cannot be used, for this reason. */
void facts_set_fault(map_facts *facts, const char *format, ...) PRINTF_LIKE(2);

/* The size must be known. */
void facts_set_transform(map_facts *facts, affine_transform transform);

/* In floats it matches within a few units in the last place, as in GDAL: it was written as rounded
 * text. */
void facts_state_no_data(map_facts *facts, double number, bool in_floats);

static inline bool facts_mean_no_data(const map_facts *facts, double sample) {
    return facts->states_no_data && sample >= facts->no_data.low && sample <= facts->no_data.high;
}

/* The rest need placed maps. */
bp_point facts_pixel_size(const map_facts *facts);
bp_point facts_low_corner(const map_facts *facts);
bp_point facts_far_corner(const map_facts *facts);
affine_transform facts_transform(const map_facts *facts);
bool facts_cover_same_ground(const map_facts *a, const map_facts *b);

/* If two maps have pixels of one size that lie in line, this gives a map of such pixels that covers
 * both. Returns false if they do not, or if that map would be too large. */
bool facts_join(const map_facts *a, const map_facts *b, map_facts *both);

/* The column, or else the row, of one map under the middle of another's; -1 if there is none. */
int facts_index_under(const map_facts *below, const map_facts *above, bool is_row, int index);

#endif
