/* How long a projected map's pixels are on the ground. Lengths are great circles on the sphere that
 * maps in degrees use, so that the two agree. */
#include "gdal/gdal_library.h"

#include "base/trigonometry.h"

#include <math.h>
#include <stdio.h>

#define NEARLY_A_PLANE 0.02

enum { SAMPLES = 17 }; /* along each side */

typedef struct {
    const map_facts *map;
    OGRCoordinateTransformationH to_angles;
    double radians, radius; /* in a unit of those angles, and of the sphere */
} ground;

/* The metres in a unit of length along x, y and the pixel's two diagonals. */
enum { ALONG_X, ALONG_Y, WAYS = 4 };
static const bp_point PIXEL_WAYS[WAYS] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};

static double metres_between(const ground *earth, bp_point a, bp_point b) {
    double north = sin((b.y - a.y) * earth->radians / 2),
           east = sin((b.x - a.x) * earth->radians / 2);
    double parallels = cos(a.y * earth->radians) * cos(b.y * earth->radians);
    return 2 * earth->radius * asin(sqrt(fmin(north * north + parallels * east * east, 1)));
}

static bp_point point_at(const map_facts *map, double column, double row) {
    affine_transform place = facts_transform(map);
    return (bp_point){place.corner.x + column * place.across.x,
                      place.corner.y + row * place.down.y};
}

/* Of a step through a pixel's middle. It is NAN off the Earth. */
static double measure_step(const ground *earth, double column, int row, bp_point way) {
    bp_point ends[] = {point_at(earth->map, column + (1 - way.x) / 2, row + (1 - way.y) / 2),
                       point_at(earth->map, column + (1 + way.x) / 2, row + (1 + way.y) / 2)};
    transform_points(earth->to_angles, ends, 2);
    return isfinite(ends[0].x + ends[1].x) ? metres_between(earth, ends[0], ends[1]) : NAN;
}

/* So that the version of PROJ does not show in results. */
static double to_six_digits(double number) {
    char text[32];
    snprintf(text, sizeof text, "%.6g", number);
    return strtod(text, NULL);
}

/* Each row is measured in its middle. One that is off the Earth there goes by the last. */
static void measure_rows(const ground *earth, bp_point *scales) {
    const map_facts *map = earth->map;
    bp_point pixel = facts_pixel_size(map), scale = {map->crs.units.unit, map->crs.units.unit};
    for (int row = 0; row < map->height; row++) {
        double across = measure_step(earth, (map->width - 1) / 2.0, row, PIXEL_WAYS[ALONG_X]);
        double down = measure_step(earth, (map->width - 1) / 2.0, row, PIXEL_WAYS[ALONG_Y]);
        if (across > 0 && down > 0)
            scale = (bp_point){to_six_digits(across / pixel.x), to_six_digits(down / pixel.y)};
        scales[row] = scale;
    }
}

/* The greatest share by which a step is out, among samples from all over the map. Without scales,
 * the map is taken as a plane. */
static double find_distortion(const ground *earth, const bp_point *scales) {
    const map_facts *map = earth->map;
    bp_point pixel = facts_pixel_size(map);
    double worst = 0;
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        int column = (map->width - 1) * (i % SAMPLES) / (SAMPLES - 1);
        int row = (map->height - 1) * (i / SAMPLES) / (SAMPLES - 1);
        bp_point scale =
            scales ? scales[row] : (bp_point){map->crs.units.unit, map->crs.units.unit};
        for (const bp_point *way = PIXEL_WAYS; way < PIXEL_WAYS + WAYS; way++) {
            double taken = hypot(way->x * pixel.x * scale.x, way->y * pixel.y * scale.y);
            double real = measure_step(earth, column, row, *way);
            if (real > 0)
                worst = fmax(worst, fabs(taken / real - 1));
        }
    }
    return worst;
}

/* Whether its left and right edges meet, within half a pixel, at the top, the middle and the
 * bottom. */
static bool spans_the_globe(const ground *earth) {
    const map_facts *map = earth->map;
    for (int i = 0; i < 3; i++) {
        int row = (map->height - 1) * i / 2;
        bp_point middles[] = {point_at(map, 0.5, row + 0.5),
                              point_at(map, map->width - 0.5, row + 0.5)};
        transform_points(earth->to_angles, middles, 2);
        double pixels = metres_between(earth, middles[0], middles[1]) /
                        measure_step(earth, 1, row, PIXEL_WAYS[ALONG_X]);
        if (map->width < 4 || !isfinite(pixels) || fabs(pixels - 1) >= 0.5)
            return false;
    }
    return true;
}

static bool measure(const ground *earth, bp_crs *units, arena *pool, double *distortion) {
    *distortion = find_distortion(earth, NULL);
    units->spans_the_globe = spans_the_globe(earth);
    if (*distortion <= NEARLY_A_PLANE)
        return true;
    bp_point *scales = arena_allocate(pool, earth->map->height, sizeof *scales);
    if (!scales)
        return false;
    measure_rows(earth, scales);
    units->row_scales = (bp_points){scales, (size_t)earth->map->height};
    *distortion = find_distortion(earth, scales);
    return true;
}

/* A local system, or one whose projection cannot be undone, is taken as a plane. */
bool measure_ground(map_facts *map, arena *pool, double *distortion, bp_error *error) {
    OGRSpatialReferenceH system = system_named(map->crs.wkt);
    OGRSpatialReferenceH angles =
        system && gdal.OSRIsProjected(system) ? gdal.OSRCloneGeogCS(system) : NULL;
    ground earth = {map};
    if (angles) {
        gdal.OSRSetAxisMappingStrategy(angles, OAMS_TRADITIONAL_GIS_ORDER);
        earth.to_angles = gdal.OCTNewCoordinateTransformation(system, angles);
        earth.radians = gdal.OSRGetAngularUnits(angles, NULL);
        earth.radius = radius_of(angles);
    }
    bool ok = !earth.to_angles || measure(&earth, &map->crs.units, pool, distortion);
    gdal.OCTDestroyCoordinateTransformation(earth.to_angles);
    gdal.OSRRelease(angles);
    gdal.OSRRelease(system);
    return ok || FAIL_MEMORY(error);
}
