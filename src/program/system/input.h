/* Opening the files that a run reads. Failures name the file. */
#ifndef SYSTEM_INPUT_H
#define SYSTEM_INPUT_H

#include "raster/png_file.h"
#include "json/stream.h"

const char *input_label(const char *name);

/* Returns NULL on failure. */
FILE *open_input(const char *name, bp_error *error);
void close_input(FILE *file);

bool load_png(const char *name, bp_image *image, png_notes *notes, bp_error *error);

/* Zero it to start. */
typedef struct {
    FILE *file;
    const char *label;
    json_stream stream;
} json_file;

/* As stream_open. Close it even after a failure. */
bool json_file_open(json_file *input, const char *name, bool whole, bp_error *error);
bool json_file_next(json_file *input, bool may_wait, json_item *item, bp_error *error);
void json_file_close(json_file *input);

#endif
