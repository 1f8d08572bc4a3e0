/* Prints the colours that the reader finds in the PNG on standard input, a row to a line. */
#include "base/color.h"
#include "raster/png_file.h"

int main(void) {
    bp_image image;
    bp_error error;
    if (!read_png(stdin, &image, &(png_notes){0}, &error)) {
        fprintf(stderr, "%s\n", error.message);
        return 2;
    }
    for (int y = 0; y < image.height; y++)
        for (int x = 0; x < image.width; x++)
            printf("%s%c", name_color(bp_image_color(&image, x, y)).text,
                   x + 1 < image.width ? ' ' : '\n');
    bp_image_free(&image);
    return 0;
}
