/* The readers behind the table in map_file.c. Each is shown only files that start as its kind does.
 */
#ifndef READERS_READERS_H
#define READERS_READERS_H

#include "readers/map_file.h"

map_reader read_png, read_pnm, read_with_gdal, read_ros_map, read_npy, read_csv_grid,
    read_text_grid;

/* For the kinds that have no signature. */
bool starts_like_ros_map(span start);
bool starts_like_moving_ai(span start);

#endif
