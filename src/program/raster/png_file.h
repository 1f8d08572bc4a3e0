/* PNG in and out, through libpng's classic interface, which leaves colours as they are stored. */
#ifndef RASTER_PNG_FILE_H
#define RASTER_PNG_FILE_H

#include "base/buffer.h"
#include "blurpath.h"

#include <stdio.h>

/* What a user may need to hear about a file that was read. */
typedef struct {
    bool animated, has_color_profile;
} png_notes;

/* On failure the image is left empty. */
bool read_png(FILE *file, bp_image *image, png_notes *notes, bp_error *error);

/* Appends the file's bytes. It fails only for lack of memory, which the buffer remembers. */
void put_png(buffer *out, const bp_image *image);

#endif
