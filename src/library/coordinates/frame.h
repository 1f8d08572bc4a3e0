/* The one place where the user's points and distances become cells, and cells become points. */
#ifndef COORDINATES_FRAME_H
#define COORDINATES_FRAME_H

#include "base/common.h"
#include "blurpath.h"

#include <limits.h>
#include <stdlib.h>

/* Counted from the top left, on a lattice that goes on past the grid. */
typedef struct {
    int x, y;
} cell;

static inline bool same_cell(cell a, cell b) {
    return a.x == b.x && a.y == b.y;
}

/* In cells, as coordinates/segment.h counts. */
static inline bp_point cell_center(cell at) {
    return (bp_point){at.x + 0.5, at.y + 0.5};
}

static inline uint64_t squared_distance(cell a, cell b) {
    int64_t dx = (int64_t)a.x - b.x, dy = (int64_t)a.y - b.y;
    return (uint64_t)(dx * dx + dy * dy);
}

/* The pixels of a column or row of cells. */
typedef struct {
    int first, last, center;
} pixel_span;

typedef struct {
    int pixels, cells;
    double origin, resolution; /* the least coordinate, and the units in a pixel */
    bool upwards;              /* whether coordinates grow against the image's rows */
    bool wraps;
    pixel_span *spans;
    double *coordinates; /* how each cell is written */
} frame_axis;

typedef struct {
    frame_axis x, y;
    bool world, nodes;
    bool is_window;
    double turn;        /* the units of x that bring a longitude round again; or 0 */
    double resolution;  /* for radii, to which pixels are square */
    double cell_pixels; /* pixels along a cell's side; a whole number unless `nodes` */
} map_frame;

/* The same column or row on the grid, if the axis wraps. */
static inline int axis_wrap(const frame_axis *axis, int index) {
    if (!axis->wraps || (index >= 0 && index < axis->cells))
        return index;
    return (index % axis->cells + axis->cells) % axis->cells;
}

/* The same, but past an edge that does not wrap it is the column or row at that edge. */
static inline int axis_nearest(const frame_axis *axis, int index) {
    return axis->wraps ? axis_wrap(axis, index) : CLAMP(index, 0, axis->cells - 1);
}

/* The offset to the nearest copy of what is that far off, itself on a tie. */
static inline int axis_shortest(const frame_axis *axis, int offset) {
    return !axis->wraps || 2 * (int64_t)abs(offset) <= axis->cells
               ? offset
               : offset - COMPARE(offset, 0) * axis->cells;
}

static inline bool frame_wraps(const map_frame *frame) {
    return frame->x.wraps || frame->y.wraps;
}

/* The cells along each axis that wraps, and 0 for one that does not. */
static inline cell frame_period(const map_frame *frame) {
    return (cell){frame->x.wraps ? frame->x.cells : 0, frame->y.wraps ? frame->y.cells : 0};
}

/* A map that spans 360 degrees wraps by default. It fails if one in degrees cannot wrap as stated.
 */
bool frame_set_wrap(map_frame *frame, bp_wrap wrap, const bp_world *world, bp_error *error);

/* The same point, with its longitude in the turn that is nearest the map. */
bp_point frame_in_turn(const map_frame *frame, bp_point point);

bool frame_create(map_frame *frame, int width, int height, const bp_settings *settings,
                  bp_error *error);
void frame_free(map_frame *frame);

/* Finds a point's place on the lattice, and says whether the point is on the map. */
bool frame_locate(const map_frame *frame, bp_point point, cell *at);

static inline bp_point frame_point(const map_frame *frame, cell at) {
    return (bp_point){frame->x.coordinates[at.x], frame->y.coordinates[at.y]};
}

static inline bool frame_cells_are_pixels(const map_frame *frame) {
    return !frame->nodes && frame->cell_pixels == 1 && !frame->is_window;
}

/* A rectangle of cells or of pixels, with both corners in it. */
typedef struct {
    cell first, last;
} cell_box;

#define NO_CELLS ((cell_box){{INT_MAX, INT_MAX}, {INT_MIN, INT_MIN}})

static inline cell_box box_around(cell_box a, cell_box b) {
    return (cell_box){{MIN(a.first.x, b.first.x), MIN(a.first.y, b.first.y)},
                      {MAX(a.last.x, b.last.x), MAX(a.last.y, b.last.y)}};
}

/* The part of one box that lies in another. If there is none, its ends are out of order. */
static inline cell_box box_within(cell_box a, cell_box b) {
    return (cell_box){{MAX(a.first.x, b.first.x), MAX(a.first.y, b.first.y)},
                      {MIN(a.last.x, b.last.x), MIN(a.last.y, b.last.y)}};
}

static inline bool boxes_meet(cell_box a, cell_box b) {
    return a.first.x <= b.last.x && b.first.x <= a.last.x && a.first.y <= b.last.y &&
           b.first.y <= a.last.y;
}

/* The cells that hold any of some pixels, or if there are none, those beside them. */
cell_box frame_cells_over(const map_frame *frame, cell_box pixels);

/* Makes some of a frame's cells a frame of their own, over the same pixels but without coordinates.
 * Along a wrapped axis they may go on past the grid, and the window wraps only if it takes that
 * whole axis. Free it even after a failure. */
bool frame_window(map_frame *window, const map_frame *frame, cell_box cells);

/* The offset from one cell to the nearest copy of another. */
static inline cell frame_offset(const map_frame *frame, cell from, cell to) {
    return (cell){axis_shortest(&frame->x, to.x - from.x), axis_shortest(&frame->y, to.y - from.y)};
}

static inline cell frame_wrap(const map_frame *frame, cell at) {
    return (cell){axis_wrap(&frame->x, at.x), axis_wrap(&frame->y, at.y)};
}

#define FARTHEST_PIXEL 1e60 /* so that products of four coordinates are finite */

/* The column and row of the pixel that holds a point, on a lattice that goes on past the image. */
bp_point frame_pixel(const map_frame *frame, bp_point point);

/* The same with its fractions, for a map with a world. Whole numbers are the middles of pixels. */
bp_point frame_exact_pixel(const map_frame *frame, bp_point point);

void frame_extent(const map_frame *frame, bp_point *low, bp_point *high);

/* Sets where a grid's cells lie. */
void frame_describe_cells(const map_frame *frame, bp_grid_info *grid);

/* From the centre of a column or row to that of the next, in units. Only the last gap may differ.
 */
double frame_gap(const map_frame *frame, const frame_axis *axis, int index);

bp_point frame_to_image(const map_frame *frame, bp_point point);

/* Where a point on the map lies, in cells: cell (x, y) reaches from x to x + 1 and from y to y + 1.
 * A point on a side comes out a hair inside the cell that owns it. */
bp_point frame_position(const map_frame *frame, bp_point point);

/* The other way round. Without a world, whole numbers are the middles of pixels. */
bp_point frame_point_at(const map_frame *frame, bp_point position);

/* The greatest squared distance in cells that is within a distance in units. */
uint64_t frame_reach(const map_frame *frame, double distance);

/* The room in cells that an agent needs. It is a hair less than its radius, so that an agent fits
 * where it fits on paper. */
double frame_agent_room(const map_frame *frame, double agent_radius);

#endif
