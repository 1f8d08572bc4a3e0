#include "coordinates/frame.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/trigonometry.h"

#include <math.h>

/* The lattice ends here, so that squared distances fit 63 bits. */
#define FARTHEST_CELL 1e9

/* Coordinates stay small enough for three decimals of a length to mean something. */
#define LARGEST_COORDINATE 1e12

/* Up to this many cells or pixels from zero, a double can place a point to a thousandth of one. */
#define MOST_PIXELS_FROM_ZERO 1e12

/* In cells: far less than a point can state, and more than a double's error on the largest map. */
#define HAIR 2e-10

/* Rounding first makes 0.3 / 0.05 come to 6, as its author meant. */
static double to_millionths(double value) {
    return round(value * 1e6) / 1e6;
}

/* Drops the digits past the ninth decimal and the fifteenth place, which are arithmetic's noise. */
static double tidy(double value) {
    double scale = 1e9;
    while (fabs(value) * scale >= 1e15)
        scale /= 10;
    return round(value * scale) / scale;
}

static void lay_pixel_cell(const map_frame *frame, frame_axis *axis, int index) {
    int side = (int)frame->cell_pixels, first = index * side, edge = axis->pixels - 1;
    int center = MIN(first + side / 2, edge);
    double middle = (axis->upwards ? edge - center : center) + 0.5;
    axis->spans[index] = (pixel_span){first, MIN(first + side - 1, edge), center};
    axis->coordinates[index] =
        frame->world ? tidy(axis->origin + middle * axis->resolution) : center;
}

static void lay_node(const map_frame *frame, frame_axis *axis, int index) {
    int edge = axis->pixels - 1, position = axis->upwards ? axis->cells - 1 - index : index;
    double side = frame->cell_pixels, middle = (position + 0.5) * side;
    int center = (int)fmin(floor(to_millionths(middle)), edge);
    int first = (int)fmin(ceil(to_millionths(position * side - 0.5)), center);
    int last = (int)fmin(ceil(to_millionths((position + 1) * side - 0.5)) - 1, edge);
    last = MAX(last, center);
    axis->spans[index] = axis->upwards ? (pixel_span){edge - last, edge - first, edge - center}
                                       : (pixel_span){first, last, center};
    axis->coordinates[index] = tidy(axis->origin + middle * axis->resolution);
}

static double count_cells(const map_frame *frame, const frame_axis *axis) {
    double cells = axis->pixels / frame->cell_pixels;
    return frame->nodes ? round(to_millionths(cells)) : ceil(cells);
}

static bool lay_axis(const map_frame *frame, frame_axis *axis) {
    axis->cells = (int)count_cells(frame, axis);
    axis->spans = allocate_zeroed(axis->cells, sizeof *axis->spans);
    axis->coordinates = allocate_zeroed(axis->cells, sizeof *axis->coordinates);
    if (!axis->spans || !axis->coordinates)
        return false;
    for (int i = 0; i < axis->cells; i++) {
        if (frame->nodes)
            lay_node(frame, axis, i);
        else
            lay_pixel_cell(frame, axis, i);
    }
    return true;
}

static bool size_pixels(map_frame *frame, const bp_world *world, bp_error *error) {
    double across = world->resolution > 0 ? world->resolution : world->size.x / frame->x.pixels;
    double down = world->resolution > 0 && world->resolution_y > 0 ? world->resolution_y : across;
    double height = frame->y.pixels * down;
    if (world->size.x > 0 && fabs(world->size.y - height) > 1e-6 * height)
        return FAIL_AT(error, "size",
                       "pixels must come out square; %d x %d pixels at a width of %.9g need a "
                       "height of %.9g",
                       frame->x.pixels, frame->y.pixels, world->size.x, height);
    frame->x.resolution = across;
    frame->y.resolution = down;
    frame->resolution = (across + down) / 2;
    return true;
}

static void place_axis(frame_axis *axis, double anchor, bool centered) {
    axis->origin = anchor - (centered ? axis->pixels * axis->resolution / 2 : 0);
}

static bool size_nodes(map_frame *frame, const bp_world *world, bp_error *error) {
    if (world->node_radius == 0)
        return true;
    frame->nodes = true;
    frame->cell_pixels = 2 * world->node_radius / frame->resolution;
    double across = count_cells(frame, &frame->x), down = count_cells(frame, &frame->y);
    if (fmin(across, down) < 1 || fmax(across, down) > BP_MAX_SIDE || across * down > BP_MAX_PIXELS)
        return FAIL_AT(error, "node_radius",
                       "gives %.9g x %.9g cells, but the limit is from 1 to %d a side "
                       "and %d in all",
                       across, down, BP_MAX_SIDE, BP_MAX_PIXELS);
    return true;
}

static bool check_precision(const map_frame *frame, const frame_axis *axis, bp_error *error) {
    double finest = axis->resolution * MIN(frame->cell_pixels, 1);
    double farthest = fabs(axis->origin) + axis->pixels * axis->resolution;
    if (!(finest >= 1e-8 && farthest <= LARGEST_COORDINATE))
        return FAIL(error, "past the limit of 1e-8 units a pixel or of coordinates up to 1e12; use "
                           "another unit");
    if (farthest > finest * MOST_PIXELS_FROM_ZERO)
        return FAIL(error,
                    "coordinates near %.3g are too large to tell pixels or cells of %.3g apart; "
                    "move the map's \"origin\" nearer to 0",
                    farthest, finest);
    return true;
}

static bool place_in_world(map_frame *frame, const bp_world *world, bp_error *error) {
    frame->world = true;
    frame->y.upwards = !world->y_down;
    if (!size_pixels(frame, world, error) || !size_nodes(frame, world, error))
        return false;
    place_axis(&frame->x, world->anchor.x, world->centered);
    place_axis(&frame->y, world->anchor.y, world->centered);
    return check_precision(frame, &frame->x, error) && check_precision(frame, &frame->y, error);
}

bool frame_create(map_frame *frame, int width, int height, const bp_settings *settings,
                  bp_error *error) {
    *frame = (map_frame){.x = {width, .resolution = 1},
                         .y = {height, .resolution = 1},
                         .resolution = 1,
                         .cell_pixels = settings->cell_size};
    if (settings->world && !place_in_world(frame, settings->world, error))
        return FAIL_UNDER(error, "world");
    if (!lay_axis(frame, &frame->x) || !lay_axis(frame, &frame->y))
        return FAIL_MEMORY(error);
    return true;
}

bool frame_set_wrap(map_frame *frame, bp_wrap wrap, const bp_world *world, bp_error *error) {
    bp_crs crs = world ? world->crs : (bp_crs){0};
    double span = frame->x.pixels * frame->x.resolution;
    if (crs.kind == BP_ANGLES) {
        frame->turn = to_millionths(2 * PI / crs.unit);
        crs.spans_the_globe = fabs(span - frame->turn) < frame->x.resolution / 2;
    }
    if (wrap == BP_WRAP_UNSET && crs.spans_the_globe)
        wrap = BP_WRAP_X;
    frame->x.wraps = wrap == BP_WRAP_X || wrap == BP_WRAP_XY;
    frame->y.wraps = wrap == BP_WRAP_Y || wrap == BP_WRAP_XY;

    if (crs.kind == BP_ANGLES && frame->y.wraps)
        return FAIL_AT(error, "wrap",
                       "the poles do not meet, so a map in degrees can wrap only in \"x\"");
    if (crs.kind == BP_ANGLES && frame->x.wraps && !crs.spans_the_globe)
        return FAIL_AT(
            error, "wrap",
            "the map spans %.9g degrees, not 360; cut or widen it, as with `gdalwarp -te "
            "-180 -90 180 90 IN OUT.tif`",
            span * 360 / frame->turn);
    return true;
}

bp_point frame_in_turn(const map_frame *frame, bp_point point) {
    if (frame->turn == 0 || fabs(point.x) >= LARGEST_COORDINATE)
        return point;
    double span = frame->x.wraps ? frame->turn : frame->x.pixels * frame->x.resolution;
    double east = point.x - frame->x.origin;
    if (east >= 0 && east < span)
        return point;
    double turns = floor((east + (frame->turn - span) / 2) / frame->turn);
    return turns == 0 ? point : (bp_point){tidy(point.x - turns * frame->turn), point.y};
}

void frame_free(map_frame *frame) {
    free(frame->x.spans);
    free(frame->y.spans);
    free(frame->x.coordinates);
    free(frame->y.coordinates);
}

static double far_edge(const frame_axis *axis) {
    return axis->origin + axis->pixels * axis->resolution;
}

void frame_extent(const map_frame *frame, bp_point *low, bp_point *high) {
    *low = (bp_point){frame->x.origin, frame->y.origin};
    *high = (bp_point){far_edge(&frame->x), far_edge(&frame->y)};
}

/* Nodes are laid from the origin, and other cells from the image's top. */
void frame_describe_cells(const map_frame *frame, bp_grid_info *grid) {
    const frame_axis *y = &frame->y;
    double height = frame->cell_pixels * y->resolution;
    double top = frame->nodes ? y->origin + y->cells * height : far_edge(y);
    grid->corner = (bp_point){frame->x.origin, y->upwards ? top : y->origin};
    grid->step =
        (bp_point){frame->cell_pixels * frame->x.resolution, y->upwards ? -height : height};
    grid->image_corner.y =
        frame->nodes && y->upwards ? y->pixels - y->cells * frame->cell_pixels : 0;
    grid->pixels_per_cell = frame->cell_pixels;
    grid->wraps_x = frame->x.wraps;
    grid->wraps_y = frame->y.wraps;
}

double frame_gap(const map_frame *frame, const frame_axis *axis, int index) {
    bool to_last = !frame->nodes && index >= 0 && index == axis->cells - 2;
    return axis->resolution * (to_last ? axis->spans[index + 1].center - axis->spans[index].center
                                       : frame->cell_pixels);
}

static double pixels_along(const frame_axis *axis, double coordinate) {
    return (coordinate - axis->origin) / axis->resolution;
}

static bool locate_along(const map_frame *frame, const frame_axis *axis, double coordinate,
                         int *index) {
    bool cells_are_pixels = !frame->world && frame->cell_pixels == 1;
    if (cells_are_pixels && coordinate >= 0 && coordinate < axis->pixels &&
        coordinate == (int)coordinate) {
        *index = (int)coordinate; /* the usual case, without its divisions */
        return true;
    }
    double along = pixels_along(axis, coordinate), pixel = floor(to_millionths(along));
    double position;
    if (frame->nodes) {
        position = floor(to_millionths(along / frame->cell_pixels));
        if (axis->upwards)
            position = axis->cells - 1 - position;
    } else {
        position = floor((axis->upwards ? axis->pixels - 1 - pixel : pixel) / frame->cell_pixels);
    }
    *index = (int)CLAMP(position, -FARTHEST_CELL, FARTHEST_CELL);
    return pixel >= 0 && pixel < axis->pixels && position >= 0 && position < axis->cells;
}

bool frame_locate(const map_frame *frame, bp_point point, cell *at) {
    bool across = locate_along(frame, &frame->x,
                               frame->turn > 0 ? frame_in_turn(frame, point).x : point.x, &at->x);
    if (!across && frame->turn > 0 && frame->x.wraps && at->x == frame->x.cells) {
        at->x = 0; /* the width may fall short of a turn by a hair */
        across = true;
    }
    return locate_along(frame, &frame->y, point.y, &at->y) && across;
}

static double pixel_along(const frame_axis *axis, double coordinate) {
    double along = pixels_along(axis, coordinate);
    double pixel = floor(to_millionths(CLAMP(along, -FARTHEST_PIXEL, FARTHEST_PIXEL)));
    return axis->upwards ? axis->pixels - 1 - pixel : pixel;
}

bp_point frame_pixel(const map_frame *frame, bp_point point) {
    return (bp_point){pixel_along(&frame->x, point.x), pixel_along(&frame->y, point.y)};
}

static double exact_pixel_along(const frame_axis *axis, double coordinate) {
    double along = pixels_along(axis, coordinate);
    along = to_millionths(CLAMP(along, -FARTHEST_PIXEL, FARTHEST_PIXEL));
    return (axis->upwards ? axis->pixels - along : along) - 0.5;
}

bp_point frame_exact_pixel(const map_frame *frame, bp_point point) {
    return (bp_point){exact_pixel_along(&frame->x, point.x), exact_pixel_along(&frame->y, point.y)};
}

/* The first and the last column or row of cells over some pixels. */
static void cells_over(const frame_axis *axis, int first_pixel, int last_pixel, int *first,
                       int *last) {
    *first = (int)FIRST_WHERE(i, 0, axis->cells - 1, axis->spans[i].last >= first_pixel);
    *last = (int)FIRST_WHERE(i, *first + 1, axis->cells, axis->spans[i].first > last_pixel) - 1;
}

cell_box frame_cells_over(const map_frame *frame, cell_box pixels) {
    if (frame_cells_are_pixels(frame))
        return pixels;
    cell_box cells;
    cells_over(&frame->x, pixels.first.x, pixels.last.x, &cells.first.x, &cells.last.x);
    cells_over(&frame->y, pixels.first.y, pixels.last.y, &cells.first.y, &cells.last.y);
    return cells;
}

static bool copy_spans(frame_axis *window, const frame_axis *axis, int first, int last) {
    window->cells = last - first + 1;
    window->spans = allocate_zeroed(window->cells, sizeof *window->spans);
    window->coordinates = NULL;
    window->wraps = axis->wraps && first == 0 && window->cells == axis->cells;
    if (window->spans)
        for (int i = 0; i < window->cells; i++)
            window->spans[i] = axis->spans[axis_wrap(axis, first + i)];
    return window->spans != NULL;
}

bool frame_window(map_frame *window, const map_frame *frame, cell_box cells) {
    *window = *frame;
    bool has_columns = copy_spans(&window->x, &frame->x, cells.first.x, cells.last.x);
    bool has_rows = copy_spans(&window->y, &frame->y, cells.first.y, cells.last.y);
    window->is_window = !same_cell(cells.first, (cell){0, 0}) ||
                        window->x.cells != frame->x.cells || window->y.cells != frame->y.cells;
    return has_columns && has_rows;
}

bp_point frame_to_image(const map_frame *frame, bp_point point) {
    if (!frame->world) /* a whole number names a pixel, and stands for its middle */
        return (bp_point){point.x + (point.x == floor(point.x) ? 0.5 : 0),
                          point.y + (point.y == floor(point.y) ? 0.5 : 0)};
    double y = pixels_along(&frame->y, point.y);
    return (bp_point){pixels_along(&frame->x, frame_in_turn(frame, point).x),
                      frame->y.upwards ? frame->y.pixels - y : y};
}

static double position_along(const map_frame *frame, const frame_axis *axis, double coordinate) {
    int index;
    locate_along(frame, axis, coordinate, &index);
    double along = pixels_along(axis, coordinate), cells;
    if (frame->nodes) {
        cells = to_millionths(along / frame->cell_pixels);
        if (axis->upwards)
            cells = axis->cells - cells;
    } else {
        along = frame->world ? to_millionths(along) : floor(to_millionths(along)) + 0.5;
        cells = (axis->upwards ? axis->pixels - along : along) / frame->cell_pixels;
    }
    return CLAMP(cells, index + HAIR, index + 1 - HAIR);
}

bp_point frame_position(const map_frame *frame, bp_point point) {
    return (bp_point){position_along(frame, &frame->x, point.x),
                      position_along(frame, &frame->y, point.y)};
}

static double coordinate_at(const map_frame *frame, const frame_axis *axis, double position) {
    double pixels = position * frame->cell_pixels;
    if (!frame->world)
        return pixels - 0.5;
    if (axis->upwards)
        pixels = (frame->nodes ? axis->cells * frame->cell_pixels : axis->pixels) - pixels;
    return axis->origin + pixels * axis->resolution;
}

bp_point frame_point_at(const map_frame *frame, bp_point position) {
    return (bp_point){coordinate_at(frame, &frame->x, position.x),
                      coordinate_at(frame, &frame->y, position.y)};
}

/* The greatest squared distance in cells that rounds to this many millionths of a pixel. */
static double reach_within(const map_frame *frame, double millionths) {
    double cells = fmin((millionths + 0.5) / 1e6 / frame->cell_pixels, 3 * FARTHEST_CELL);
    return cells * cells;
}

uint64_t frame_reach(const map_frame *frame, double distance) {
    return (uint64_t)reach_within(frame, round(distance / frame->resolution * 1e6));
}

double frame_agent_room(const map_frame *frame, double agent_radius) {
    double millionths = round(agent_radius / frame->resolution * 1e6) - 0.5;
    return CLAMP(millionths / 1e6 / frame->cell_pixels, 0, BP_MAX_SIDE);
}
