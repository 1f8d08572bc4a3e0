/* PNG in and out, through libpng's classic interface, which leaves colours as they are stored. */
#ifndef RASTER_PNG_FILE_H
#define RASTER_PNG_FILE_H

#include "raster/map_file.h"

map_reader read_png;

/* Appends the file's bytes. It fails only for lack of memory, which the buffer remembers. */
void put_png(buffer *out, const bp_image *image);

#endif
