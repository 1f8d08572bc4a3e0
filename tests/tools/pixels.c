/* Prints the colours that the reader finds in the map on standard input, a row to a line; or, given
 * any argument, the numbers. */
#include "image/color.h"
#include "readers/map_file.h"

int main(int argc, char **argv) {
    (void)argv;
    map_file map = {0};
    bp_error error;
    bool ok = read_named_map("-", &map, &error);
    if (!ok)
        fprintf(stderr, "%s\n", error.message);
    for (int y = 0; ok && y < map.image.height; y++)
        for (int x = 0; x < map.image.width; x++) {
            if (argc > 1)
                printf("%.17g", bp_image_value(&map.image, x, y));
            else
                fputs(name_color(bp_image_color(&map.image, x, y)).text, stdout);
            putchar(x + 1 < map.image.width ? ' ' : '\n');
        }
    map_file_free(&map);
    return ok ? 0 : 2;
}
