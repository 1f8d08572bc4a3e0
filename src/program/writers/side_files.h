/* The files that GDAL keeps beside a raster. They are written and removed with the run's other
 * outputs, all or none. A raster that goes to a pipe or a device has none. */
#ifndef WRITERS_SIDE_FILES_H
#define WRITERS_SIDE_FILES_H

#include "geo/map_facts.h"
#include "system/output.h"

/* Whether replacing a raster would remove or overwrite an input that lies beside it. */
bool side_files_include(const char *raster, const char *input);

/* Removes the statistics, overviews and masks of a raster that is being replaced, since GDAL would
 * take them for those of the new one. */
bool remove_side_files(const output_file *raster, bp_error *error);

/* Call it after remove_side_files. */
bool write_aux_xml(const output_file *raster, span xml, bp_error *error);

/* Gives an ASCII grid its .prj. One that is there already may belong to another file of the same
 * stem, so it is kept if it means this CRS, and refused if not. The CRS may be NULL. */
bool write_prj(const output_file *raster, const crs_info *crs, bp_error *error);

#endif
