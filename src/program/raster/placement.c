#include "raster/placement.h"

#include "base/error.h"
#include "raster/tokens.h"

#include <math.h>

#define WARP "`gdalwarp IN OUT.tif`"

/* A rotation this slight moves no pixel of the largest map by a thousandth of its side. */
#define NO_ROTATION 1e-8

void place_by_transform(placement *place, affine_transform transform, int height) {
    double across = transform.across.x, down = transform.down.y;
    place->stated = true;
    place->world = bp_default_world();
    place->world.resolution = across;
    place->world.resolution_y = fabs(down);
    place->world.y_down = down > 0;
    place->world.anchor =
        (bp_point){transform.corner.x, transform.corner.y + MIN(down, 0) * height};
    place->fault = NULL;
    if (fabs(transform.across.y) > NO_ROTATION * fabs(down) ||
        fabs(transform.down.x) > NO_ROTATION * fabs(across))
        place->fault = "the map has a rotation; turn it north up with " WARP;
    else if (!isfinite(across + down + place->world.anchor.x + place->world.anchor.y) ||
             across == 0 || down == 0)
        place->fault = "the map's pixels have no size or place; give them one with "
                       "`gdal_translate -a_ullr LEFT TOP RIGHT BOTTOM IN OUT.tif`";
    else if (across < 0)
        place->fault = "the map is mirrored, with x growing leftwards; mend it with " WARP;
}

bool read_world_file(input_file *file, int height, placement *place, bp_error *error) {
    token_reader tokens = {file};
    double lines[6];
    bool ok = input_fill_all(file, 1, error);
    for (size_t i = 0; ok && i < COUNT_OF(lines); i++)
        ok = next_token(&tokens, error) &&
             (token_as_number(&tokens, &lines[i]) ||
              FAIL(error, "this is not a world file, which has six numbers, one to a line"));
    if (!ok || !next_token(&tokens, error))
        return false;
    if (tokens.text[0])
        return FAIL(error, "this is not a world file, as it goes on after six numbers");
    bp_point across = {lines[0], lines[1]}, down = {lines[2], lines[3]};
    /* It gives the middle of the first pixel. */
    bp_point corner = {lines[4] - (across.x + down.x) / 2, lines[5] - (across.y + down.y) / 2};
    place_by_transform(place, (affine_transform){corner, across, down}, height);
    return true;
}

const char *find_world_file(buffer *room, const char *map_name) {
    static const char *const EXTENSIONS[] = {"pgw", "pngw", "tfw", "tifw", "wld", "PGW", "TFW"};
    const char *dot = strrchr(map_name + folder_length(map_name), '.');
    int stem = (int)(dot ? (size_t)(dot - map_name) : strlen(map_name));
    for (size_t i = 0; i < COUNT_OF(EXTENSIONS); i++) {
        room->count = 0;
        put_format(room, "%.*s.%s%c", stem, map_name, EXTENSIONS[i], '\0');
        if (!room->failed && file_exists(room->items))
            return room->items;
    }
    return NULL;
}
