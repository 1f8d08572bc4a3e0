/* A world file, which "world" may name to place a picture. */
#include "readers/readers.h"

#include "base/error.h"
#include "readers/tokens.h"

bool read_world_file(input_file *file, map_facts *facts, bp_error *error) {
    token_reader tokens = {.file = file};
    double lines[6];
    if (!input_fill_all(file, 1, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (!next_token(&tokens, error))
            return false;
        if (!token_as_number(&tokens, &lines[i]))
            return FAIL(error, "this is not a world file, which has six numbers, one to a line");
    }
    if (!next_token(&tokens, error))
        return false;
    if (tokens.text[0])
        return FAIL(error, "this is not a world file, as it goes on after six numbers");
    bp_point across = {lines[0], lines[1]}, down = {lines[2], lines[3]};
    /* It gives the middle of the first pixel. */
    bp_point corner = {lines[4] - (across.x + down.x) / 2, lines[5] - (across.y + down.y) / 2};
    facts_set_transform(facts, (affine_transform){corner, across, down});
    return true;
}
