/* ESRI's ASCII grid: some keys with their numbers, and then the rows from the top. */
#include "base/error.h"
#include "readers/readers.h"
#include "readers/samples.h"
#include "readers/tokens.h"

#include <math.h>
#include <strings.h>

enum { COLUMNS, ROWS, LEFT, BOTTOM, FIRST_X, FIRST_Y, SIDE, ACROSS, DOWN, NO_DATA, KEY_COUNT };

static const char *const KEYS[KEY_COUNT] = {"ncols",     "nrows",       "xllcorner", "yllcorner",
                                            "xllcenter", "yllcenter",   "cellsize",  "dx",
                                            "dy",        "nodata_value"};

static int key_of(const char *word) {
    int key = 0;
    while (key < KEY_COUNT && strcasecmp(word, KEYS[key]) != 0)
        key++;
    return key;
}

bool starts_like_ascii_grid(span start) {
    input_file head = {.bytes = {(char *)start.text, start.length}, .ended = true};
    token_reader tokens = {&head};
    bp_error error;
    return next_token(&tokens, &error) && key_of(tokens.text) < KEY_COUNT;
}

static bool as_sample(token_reader *tokens, double *number, bp_error *error) {
    const char *word = tokens->text + (tokens->text[0] == '-');
    if (token_as_number(tokens, number))
        return true;
    *number = strcasecmp(word, "inf") != 0 ? NAN : word == tokens->text ? INFINITY : -INFINITY;
    return isinf(*number) || strcasecmp(word, "nan") == 0 || strcasecmp(word, "null") == 0 ||
           fail_at_token(tokens, "a number", error);
}

/* Stops at the first sample. What the header does not give is NAN. */
static bool read_header(token_reader *tokens, double header[KEY_COUNT], bp_error *error) {
    for (int key = 0; key < KEY_COUNT; key++)
        header[key] = NAN;
    for (;;) {
        if (!next_token(tokens, error))
            return false;
        int key = key_of(tokens->text);
        if (key == KEY_COUNT)
            return true;
        if (!isnan(header[key]))
            return FAIL(error, "the header gives %s twice; keep one", KEYS[key]);
        if (!next_token(tokens, error) || !as_sample(tokens, &header[key], error))
            return false;
    }
}

static double either(double first, double second) {
    return isnan(first) ? second : first;
}

static bool place_grid(const double header[KEY_COUNT], map_facts *facts, bp_error *error) {
    double across = either(header[SIDE], header[ACROSS]), down = either(header[SIDE], header[DOWN]);
    bp_point corner = {either(header[LEFT], header[FIRST_X] - across / 2),
                       either(header[BOTTOM], header[FIRST_Y] - down / 2)};
    for (int key = COLUMNS; key <= ROWS; key++)
        if (!(header[key] >= 1 && header[key] == floor(header[key])))
            return FAIL(error, "the header needs %s, a whole number above 0", KEYS[key]);
    if (!(across > 0 && down > 0 && isfinite(across + down + corner.x + corner.y)))
        return FAIL(error, "the header needs xllcorner, yllcorner and a cellsize above 0");
    facts->is_georeferenced = true;
    facts->world = (bp_world){.resolution = across, .anchor = corner, .resolution_y = down};
    if (!isnan(header[NO_DATA]))
        facts_state_no_data(facts, header[NO_DATA], true);
    return true;
}

bool read_ascii_grid(input_file *file, map_file *map, bp_error *error) {
    token_reader tokens = {file};
    double header[KEY_COUNT];
    if (!read_header(&tokens, header, error) || !place_grid(header, &map->facts, error))
        return false;
    double cells = header[COLUMNS] * header[ROWS];
    sample_layout layout = {.type = SAMPLES_DOUBLE, .channels = 1, .facts = &map->facts};
    tokens.longest = strlen(tokens.text);
    if (!samples_check_size(header[COLUMNS], header[ROWS], error) ||
        !check_space_for(file, 2 * cells, error) ||
        !samples_begin(map, (int)header[COLUMNS], (int)header[ROWS], &layout, error))
        return false;
    for (size_t at = 0; at < (size_t)cells; at++) {
        double sample;
        if (!as_sample(&tokens, &sample, error) || !next_token(&tokens, error))
            return false;
        samples_store(&map->image, &layout, at, 0, &sample, 1);
    }
    warn_of_last_token(&tokens, &map->warnings);
    return !tokens.text[0] || fail_at_token(&tokens, "the end, after ncols x nrows numbers", error);
}
