/* Prints the colours that the reader finds in the map on standard input, a row to a line. */
#include "base/color.h"
#include "raster/map_file.h"

int main(void) {
    input_file input;
    map_file map = {0};
    bp_error error;
    bool ok = input_open(&input, "-", &error) && read_map(&input, &map, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    for (int y = 0; ok && y < map.image.height; y++)
        for (int x = 0; x < map.image.width; x++)
            printf("%s%c", name_color(bp_image_color(&map.image, x, y)).text,
                   x + 1 < map.image.width ? ' ' : '\n');
    bp_image_free(&map.image);
    input_close(&input);
    return ok ? 0 : 2;
}
