/* What lies under an overlay's routes: the map with its edits, and any costs as bands of colour. */
#ifndef PICTURES_BACKDROP_H
#define PICTURES_BACKDROP_H

#include "pictures/color_scale.h"
#include "pictures/overlay.h"

color_scale scale_of(bp_range costs);

/* There are no bands without a field. */
color_scale scale_of_costs(const overlay *picture);

/* BP_UNSET for a ramp, and where nothing says what it looks like. */
int64_t color_of_layer(const run_facts *run, int index);

/* Both create an RGB image, and fail for lack of memory. The first is the map alone, with the edits
 * of the settings and their profile. */
bool render_map(const run_facts *run, int zoom, bp_image *canvas);
bool render_backdrop(const overlay *picture, bp_image *canvas);

/* In hundredths. Where most cells have changed, as when a heatmap's range has, the map must still
 * show. */
int opacity_of_changes(const run_facts *run);

/* Appends `prefix` and what a layer costs, unless the map's numbers say that. */
void put_layer_meaning(buffer *out, const char *prefix, const run_facts *run, int index);

/* Where the top left corner of a cell lies on such an image. */
bp_point cell_on_canvas(const run_facts *run, int zoom, int column, int row);

/* Gives the ends of each thin wall, as places on such an image. */
typedef void wall_tracer(void *context, bp_point from, bp_point to);
void trace_thin_walls(const run_facts *run, int zoom, wall_tracer *trace, void *context);

bp_color grey_of(bp_color color);

/* Fills the pixels whose middles lie between two corners. */
void fill_box(bp_image *canvas, bp_point first, bp_point last, bp_color color);

/* In black, level with a point, and with this share of its width to the left of that. */
void draw_number(bp_image *canvas, size_t number, bp_point at, double share, double dot);

/* Draws counts for each cell over the map, with a scale beneath. */
bool write_traffic_png(output_file *file, const uint32_t *counts, uint32_t most,
                       const run_facts *run, bp_error *error);

#endif
