/* Fuzzes the reader of world files. */
#include "readers/map_file.h"
#include "support.h"

#include <math.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input_file input = input_of(data, size, 0);
    map_facts place = {.height = 100};
    bp_error error;
    if (read_world_file(&input, &place, &error) && !place.fault[0] &&
        !(place.world.resolution > 0 && place.world.resolution_y > 0 &&
          isfinite(place.world.anchor.y)))
        abort();
    input_close(&input);
    return 0;
}
