/* The files that lie beside a map. None is obeyed unless the settings name it, so that a result
 * depends only on the files that are named. */
#ifndef READERS_SIDE_FILES_H
#define READERS_SIDE_FILES_H

#include "readers/map_file.h"

/* Leaves all but the place as it is. */
bool read_world_file(input_file *file, map_facts *facts, bp_error *error);

/* The name of a world file that lies beside a map, in `scratch`; or NULL. */
const char *find_world_file(buffer *scratch, const char *map_name);

/* Adds a doubt for each file that would make GDAL read the map differently. */
void warn_of_side_files(map_file *map, const char *map_name);

/* Removes what GDAL remembers of a raster that has been replaced. */
void forget_raster(const char *name);

#endif
