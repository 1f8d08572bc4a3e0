#include "system/input.h"

#include "base/error.h"
#include "cli/options.h"

#include <errno.h>

const char *input_label(const char *name) {
    return is_standard_stream(name) ? "standard input" : name;
}

FILE *open_input(const char *name, bp_error *error) {
    FILE *file = strcmp(name, "-") == 0 ? stdin : fopen(name, "rb");
    if (!file)
        error_set(error, BP_ERROR_INVALID, "%s: cannot open: %s", name, strerror(errno));
    return file;
}

void close_input(FILE *file) {
    if (file && file != stdin)
        fclose(file);
}

bool load_png(const char *name, bp_image *image, png_notes *notes, bp_error *error) {
    FILE *file = open_input(name, error);
    bool ok = file && (read_png(file, image, notes, error) ||
                       FAIL_WITHIN(error, "%s: ", input_label(name)));
    close_input(file);
    return ok;
}

bool json_file_open(json_file *input, const char *name, bool whole, bp_error *error) {
    *input = (json_file){open_input(name, error), input_label(name)};
    return input->file &&
           (stream_open(&input->stream, fileno(input->file), (span){0}, whole, error) ||
            FAIL_WITHIN(error, "%s: ", input->label));
}

bool json_file_next(json_file *input, bool may_wait, json_item *item, bp_error *error) {
    item->state = ITEM_NONE_LEFT;
    return !input->file || stream_next(&input->stream, may_wait, item, error) ||
           FAIL_WITHIN(error, "%s: ", input->label);
}

void json_file_close(json_file *input) {
    stream_close(&input->stream);
    close_input(input->file);
    input->file = NULL;
}
