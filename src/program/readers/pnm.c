/* PBM, PGM and PPM, plain or raw. Of several images in a file, the first counts. */
#include "base/error.h"
#include "readers/readers.h"
#include "readers/samples.h"
#include "readers/tokens.h"

#include <math.h>

typedef struct {
    token_reader tokens;
    bool is_raw, is_bitmap;
    sample_layout layout;
    size_t width;
    bp_error *error;
} pnm_reader;

static bool read_whole(pnm_reader *in, double low, double high, const char *wanted,
                       double *number) {
    if (!next_token(&in->tokens, in->error))
        return false;
    if (!(token_as_number(&in->tokens, number) && *number >= low && *number <= high &&
          *number == floor(*number)))
        return fail_at_token(&in->tokens, wanted, in->error);
    return true;
}

static size_t row_bytes(const pnm_reader *in) {
    size_t samples = in->width * in->layout.channels;
    if (!in->is_raw)
        return samples;
    return in->is_bitmap ? (samples + 7) / 8 : samples * (in->layout.white > UINT8_MAX ? 2 : 1);
}

static bool read_header(pnm_reader *in, map_file *map) {
    static const bp_color INK_ON_PAPER[] = {0xffffff, 0};
    int kind = in->tokens.file->bytes.items[1] - '1';
    double width, height;
    in->is_raw = kind >= 3;
    in->is_bitmap = kind % 3 == 0;
    in->layout = (sample_layout){SAMPLES_WHOLE, 1, kind % 3 == 2 ? 3 : 1, .facts = &map->facts,
                                 .palette = in->is_bitmap ? INK_ON_PAPER : NULL};
    in->tokens.at = 2;
    if (!read_whole(in, 1, INT32_MAX, "the image's width", &width))
        return false;
    if (!read_whole(in, 1, INT32_MAX, "the image's height", &height))
        return false;
    if (!in->is_bitmap &&
        !read_whole(in, 1, UINT16_MAX, "a greatest value from 1 to 65535", &in->layout.white))
        return false;
    in->width = (size_t)width;
    in->tokens.single_letters = in->is_bitmap;
    in->tokens.longest = 0;
    return samples_check_size(width, height, in->error) &&
           check_space_for(in->tokens.file, (double)row_bytes(in) * height, in->error) &&
           samples_begin(map, (int)width, (int)height, &in->layout, in->error);
}

/* One white-space character ends the header, or a carriage return and line feed in a file that is
 * one byte too long for that. */
static void skip_header_end(pnm_reader *in, size_t height) {
    const input_file *file = in->tokens.file;
    uint64_t left = file->size - (file->bytes_read - file->bytes.count + in->tokens.at);
    bool two = in->tokens.at + 1 < file->bytes.count && left == row_bytes(in) * height + 2 &&
               memcmp(file->bytes.items + in->tokens.at, "\r\n", 2) == 0;
    in->tokens.at = MIN(in->tokens.at + 1 + two, file->bytes.count);
}

static const uint8_t *take_raw_row(pnm_reader *in) {
    input_file *file = in->tokens.file;
    if (in->tokens.at + row_bytes(in) > file->bytes.count) {
        input_drop(file, in->tokens.at);
        in->tokens.at = 0;
        if (!input_fill(file, row_bytes(in), in->error))
            return NULL;
        if (file->bytes.count < row_bytes(in) && !FAIL(in->error, CUT_SHORT))
            return NULL;
    }
    in->tokens.at += row_bytes(in);
    return (const uint8_t *)file->bytes.items + in->tokens.at - row_bytes(in);
}

/* Fills the samples of one channel after another. */
static bool read_row(pnm_reader *in, double *samples) {
    const uint8_t *raw = in->is_raw ? take_raw_row(in) : NULL;
    size_t channels = in->layout.channels;
    double white = in->layout.white, highest = 0;
    if (in->is_raw && !raw)
        return false;
    for (size_t x = 0, i = 0; x < in->width; x++)
        for (size_t channel = 0; channel < channels; channel++, i++) {
            double *sample = &samples[channel * in->width + x];
            if (raw)
                *sample = in->is_bitmap       ? raw[i / 8] >> (7 - i % 8) & 1
                          : white > UINT8_MAX ? raw[2 * i] << 8 | raw[2 * i + 1]
                                              : raw[i];
            else if (!read_whole(in, 0, white, "a whole number up to the header's greatest",
                                 sample))
                return false;
            highest = MAX(highest, *sample);
        }
    if (highest > white)
        return FAIL(in->error,
                    "a pixel is %.0f, above the header's greatest value, %.0f; export the "
                    "image again",
                    highest, white);
    return true;
}

bool read_pnm(input_file *file, map_file *map, bp_error *error) {
    pnm_reader in = {{file, .has_comments = true}, .error = error};
    if (!read_header(&in, map))
        return false;
    if (in.is_raw)
        skip_header_end(&in, map->image.height);
    double *samples = allocate_zeroed(in.width * in.layout.channels, sizeof *samples);
    bool ok = samples || FAIL_MEMORY(error);
    for (int y = 0; ok && y < map->image.height; y++) {
        ok = read_row(&in, samples);
        for (int channel = 0; ok && channel < in.layout.channels; channel++)
            samples_store(&map->image, &in.layout, y * in.width, channel,
                          samples + channel * in.width, in.width);
    }
    free(samples);
    if (ok && !in.is_raw)
        warn_of_last_token(&in.tokens, &map->warnings);
    return ok;
}
