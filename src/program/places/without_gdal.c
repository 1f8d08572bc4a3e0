/* Stands in for every gdal_*.c in a build that has no GDAL. */
#include "places/place_files.h"
#include "readers/readers.h"
#include "writers/raster_output.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters)

bool gdal_is_available(bp_error *error) {
    return FAIL(error, "this needs GDAL, and blurpath was built without it; install its headers "
                       "(on Debian, libgdal-dev), and build again");
}

bool crs_differs(const crs_info *a, const crs_info *b) {
    return false;
}

void put_gdal_version(buffer *out) {
}

void put_prj(buffer *out, const crs_info *crs) {
}

bool prj_means(const char *text, const crs_info *crs) {
    return false;
}

bool gdal_identifies_raster(input_file *file) {
    return false;
}

bool crs_from_name(const char *name, arena *pool, crs_info *crs, bp_error *error) {
    return gdal_is_available(error);
}

bool measure_ground(map_facts *map, arena *pool, double *distortion, bp_error *error) {
    return gdal_is_available(error);
}

bool reproject_points(const crs_info *from, const crs_info *to, bp_point *points, size_t count,
                      bp_error *error) {
    return gdal_is_available(error);
}

bool resample(const map_facts *from, const bp_image *source, const map_facts *to, bool interpolates,
              bp_image *target, bp_error *error) {
    return gdal_is_available(error);
}

bool read_with_gdal(input_file *file, map_file *map, bp_error *error) {
    return gdal_is_available(error);
}

bool read_places_with_gdal(place_draft *list, input_file *file) {
    return gdal_is_available(list->in->error);
}

bool write_tiff(output_file *file, const raster_bands *bands, bp_error *error) {
    return gdal_is_available(error);
}

// NOLINTEND(misc-unused-parameters)
