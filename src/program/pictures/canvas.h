/* Drawing on an RGB image. */
#ifndef PICTURES_CANVAS_H
#define PICTURES_CANVAS_H

#include "blurpath.h"

/* Creates a copy of an image, `zoom` times as wide and as high. Fails for lack of memory. */
bool canvas_create(const bp_image *source, int zoom, bp_image *canvas);

/* Draws a line with round ends, clipped to the canvas; equal ends make a disc. Points and the
 * radius are in the canvas's pixels. */
void canvas_draw_line(bp_image *canvas, bp_point from, bp_point to, double radius, bp_color color);

#endif
