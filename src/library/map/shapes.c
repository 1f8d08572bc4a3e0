/* Coordinates here count pixels, and whole numbers are their middles. */
#include "map/shapes.h"

#include "base/memory.h"
#include "image/color.h"
#include "image/image.h"
#include "map/polygons.h"

#include <math.h>

#define EMPTY ((bp_range){INFINITY, -INFINITY})
#define EVERYTHING ((bp_range){-INFINITY, INFINITY})

/* A distance that meets a pixel's middle on paper may fall short of it by this many pixels. */
#define HAIR 5e-7

typedef struct {
    const map_metric *metric;
    int width, height;
    bp_span_callback *callback;
    void *context;
    shape_core *core;
    double shift;          /* that is added to each x, in whole turns of longitude */
    bool turns_each_point; /* in place of that */
    polygon_rule polygons;
} pen;

static void cover_span(const pen *out, int y, double low, double high) {
    double first = fmax(ceil(low), 0), last = fmin(floor(high), out->width - 1);
    if (first <= last)
        out->callback(out->context, y, (int)first, (int)last);
}

/* The rows from `low` to `high` that are on the map, as a range that may be empty. */
static pixel_span rows_between(const pen *out, double low, double high) {
    return (pixel_span){(int)fmin(fmax(ceil(low), 0), out->height),
                        (int)fmax(fmin(floor(high), out->height - 1), -1)};
}

/* The point after the last is the first again. */
static bp_point point_of(const pen *out, bp_points points, size_t index) {
    bp_point point = points.items[index < points.count ? index : 0];
    point.x += out->shift;
    return out->turns_each_point ? frame_in_turn(out->metric->frame, point) : point;
}

static bp_point pixel_of(const pen *out, bp_points points, size_t index) {
    return frame_pixel(out->metric->frame, point_of(out, points, index));
}

static void cover_box(const pen *out, bp_point a, bp_point b) {
    pixel_span rows = rows_between(out, MIN(a.y, b.y), MAX(a.y, b.y));
    for (int y = rows.first; y <= rows.last; y++)
        cover_span(out, y, MIN(a.x, b.x), MAX(a.x, b.x));
}

/* ---- Lines and circles ---- */

static void cover_touched(const pen *out, bp_point a, bp_point b) {
    double top = MIN(a.y, b.y), bottom = MAX(a.y, b.y), half = 0.5 + segment_slack((segment){a, b});
    pixel_span rows = rows_between(out, top, bottom);
    for (int y = rows.first; y <= rows.last; y++) {
        double enters = top < bottom ? segment_x_at((segment){a, b}, MAX(y - 0.5, top)) : a.x;
        double leaves = top < bottom ? segment_x_at((segment){a, b}, MIN(y + 0.5, bottom)) : b.x;
        cover_span(out, y, MIN(enters, leaves) - half, MAX(enters, leaves) + half);
    }
}

static bp_range across_disc(bp_point center, double radius, double y) {
    double squared_half = (radius - (y - center.y)) * (radius + (y - center.y));
    return squared_half < 0
               ? EMPTY
               : (bp_range){center.x - sqrt(squared_half), center.x + sqrt(squared_half)};
}

/* The x for which factor * x + rest is from `low` to `high`. */
static bp_range solve_between(double factor, double rest, double low, double high) {
    if (factor == 0)
        return rest >= low && rest <= high ? EVERYTHING : EMPTY;
    double one = (low - rest) / factor, other = (high - rest) / factor;
    return (bp_range){MIN(one, other), MAX(one, other)};
}

/* Across the rectangle that lies between the two discs of a thick line. */
static bp_range across_band(bp_point a, bp_point b, double radius, double y) {
    double dx = b.x - a.x, dy = b.y - a.y, length = sqrt(dx * dx + dy * dy);
    bp_range aside = solve_between(dy, -(y - a.y) * dx, -radius * length, radius * length);
    bp_range along = solve_between(dx, (y - a.y) * dy, 0, length * length);
    bp_range both = {a.x + MAX(aside.low, along.low), a.x + MIN(aside.high, along.high)};
    return length > 0 && both.low <= both.high ? both : EMPTY;
}

static void set_core(const pen *out, bp_point a, bp_point b, double distance) {
    cell_shape sides = metric_pixel(out->metric, (a.y + b.y) / 2);
    double stretch = sides.down / sides.across;
    *out->core = (shape_core){{{a.x, a.y * stretch}, {b.x, b.y * stretch}},
                              stretch,
                              fmin(distance / sides.across, FARTHEST_PIXEL)};
}

double share_from_core(const shape_core *core, int x, int y) {
    if (core->radius == 0)
        return 0;
    double distance = sqrt(segment_squared_distance(core->line, (bp_point){x, y * core->stretch}));
    return distance < core->radius - HAIR ? distance / core->radius : 1;
}

/* All within the present core's radius of it, which runs between two pixels. */
static void cover_near(const pen *out, bp_point a, bp_point b) {
    double stretch = out->core->stretch, radius = out->core->radius + HAIR;
    pixel_span rows =
        rows_between(out, MIN(a.y, b.y) - radius / stretch, MAX(a.y, b.y) + radius / stretch);
    a.y *= stretch;
    b.y *= stretch;
    for (int y = rows.first; y <= rows.last; y++) {
        bp_range start = across_disc(a, radius, y * stretch);
        bp_range end = across_disc(b, radius, y * stretch);
        bp_range between = across_band(a, b, radius, y * stretch);
        cover_span(out, y, fmin(fmin(start.low, end.low), between.low),
                   fmax(fmax(start.high, end.high), between.high));
    }
}

/* Unless they are `joined`, each point is a line of no length. */
static void cover_line(const pen *out, bp_points points, bool joined, double width) {
    for (size_t i = joined; i < points.count; i++) {
        bp_point a = pixel_of(out, points, i - joined), b = pixel_of(out, points, i);
        if (width > 0) {
            set_core(out, a, b, width / 2);
            cover_near(out, a, b);
        }
        cover_touched(out, a, b);
    }
}

/* ---- Polygons ---- */

/* Takes a ring and its holes. */
static bool cover_polygon(const pen *out, bp_parts rings) {
    const map_frame *frame = out->metric->frame;
    bp_point (*to_pixel)(const map_frame *, bp_point) =
        out->polygons == WITH_OUTLINE ? frame_pixel : frame_exact_pixel;
    polygon shape = {.width = out->width,
                     .height = out->height,
                     .rule = out->polygons,
                     .callback = out->callback,
                     .context = out->context};
    bool ok = true;
    for (const bp_part *ring = rings.items; ring < rings.items + rings.count; ring++)
        for (size_t i = 0; ok && i < ring->points.count; i++) {
            polygon_edge edge = {{to_pixel(frame, point_of(out, ring->points, i)),
                                  to_pixel(frame, point_of(out, ring->points, i + 1))},
                                 .is_of_hole = ring != rings.items};
            ok = LIST_PUSH(shape.edges, edge);
        }
    if (ok)
        polygon_fill(&shape);
    free(shape.edges.items);
    return ok;
}

static polygon_rule rule_for_polygons(const resolved_profile *profile, const bp_edit *edit) {
    if (edit->shape != BP_SHAPE_PLACES || !profile->metric.frame->world)
        return WITH_OUTLINE;
    if (edit->kind == BP_EDIT_SPEED_FACTOR)
        return edit->amount == 0 ? BY_MIDDLES_SEALED : BY_MIDDLES;
    if (edit->kind != BP_EDIT_LAYER || edit->layer < 0 || edit->layer >= LAYER_SLOTS)
        return BY_MIDDLES;
    const bp_ground *ground = &profile->grounds[edit->layer];
    return ground->barrier ? BY_OVERLAP : ground->walkable ? BY_MIDDLES : BY_MIDDLES_SEALED;
}

static bool is_finite(const bp_part *first, const bp_part *end) {
    for (const bp_part *part = first; part < end; part++)
        for (size_t i = 0; i < part->points.count; i++)
            if (!isfinite(part->points.items[i].x) || !isfinite(part->points.items[i].y))
                return false;
    return true;
}

/* ---- Whole figures ---- */

/* A ring with its holes, or one other part. */
typedef struct {
    bp_shape shape;
    bp_parts parts;
    double size; /* its width, or its radius */
} figure;

static bool cover_once(const pen *out, figure drawn) {
    const bp_part *first = drawn.parts.items;
    bp_point start = pixel_of(out, first->points, 0);
    out->core->radius = 0;
    if (drawn.shape == BP_SHAPE_RECT) {
        cover_box(out, start, pixel_of(out, first->points, 1));
    } else if (drawn.shape == BP_SHAPE_CIRCLE) {
        set_core(out, start, start, drawn.size);
        cover_near(out, start, start);
    } else if (first->kind < BP_PART_RING) {
        cover_line(out, first->points, first->kind == BP_PART_LINE, drawn.size);
    } else {
        return cover_polygon(out, drawn.parts);
    }
    return true;
}

/* In degrees, a figure is painted in each turn that may meet the map. But one whose points all lie
 * on a map of under half a turn stays on it, though they be written in different turns. */
static bool cover_figure(const pen *out, figure drawn) {
    const map_frame *frame = out->metric->frame;
    if (frame->turn == 0)
        return cover_once(out, drawn);
    bp_points points = drawn.parts.items->points;
    bp_point low, high;
    frame_extent(frame, &low, &high);
    bp_range longitudes = EMPTY;
    bool is_on_map = high.x - low.x < frame->turn / 2;
    for (size_t i = 0; i < points.count; i++) {
        double x = points.items[i].x, in_turn = frame_in_turn(frame, points.items[i]).x;
        longitudes = (bp_range){MIN(longitudes.low, x), MAX(longitudes.high, x)};
        is_on_map = is_on_map && in_turn >= low.x && in_turn <= high.x;
    }

    pen turned = *out;
    turned.turns_each_point = is_on_map && longitudes.high - longitudes.low < frame->turn;
    if (turned.turns_each_point)
        return cover_once(&turned, drawn);
    double nearest = round((low.x + high.x - longitudes.low - longitudes.high) / 2 / frame->turn);
    for (int turns = -1; turns <= 1; turns++) {
        turned.shift = (nearest + turns) * frame->turn;
        if (!cover_once(&turned, drawn))
            return false;
    }
    return true;
}

/* A part with a coordinate that is not finite covers nothing. */
static bool cover_parts(const pen *out, bp_parts parts, double width) {
    const bp_part *end = parts.items + parts.count, *next;
    for (const bp_part *part = parts.items; part < end; part = next) {
        next = part + 1;
        while (next < end && next->kind == BP_PART_HOLE)
            next++;
        figure drawn = {BP_SHAPE_PLACES, {part, (size_t)(next - part)}, width};
        if (part->points.count > 0 && is_finite(part, next) && !cover_figure(out, drawn))
            return false;
    }
    return true;
}

static bool cover_places(const pen *out, bp_places places, double width) {
    for (size_t i = 0; i < places.count; i++) {
        const bp_place *place = &places.items[i];
        bp_part point = {BP_PART_POINTS, {&place->point, 1}};
        if (!cover_parts(out, place->kind == BP_PLACE_POINT ? (bp_parts){&point, 1} : place->shape,
                         width))
            return false;
    }
    return true;
}

/* ---- Masks ---- */

static void cover_dark_pixels(const pen *out, const bp_image *mask) {
    for (pixel_run run = {0}; image_next_run(mask, &run);)
        if (color_is_dark(pixel_color(run.value)))
            out->callback(out->context, run.y, run.x, run.x + run.length - 1);
}

static void cover_numbers(const pen *out, const bp_image *mask) {
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++) {
            int first = x;
            while (x < mask->width && !isnan(bp_image_value(mask, x, y)))
                x++;
            if (x > first)
                out->callback(out->context, y, first, x - 1);
        }
}

bool cover_shape_with_cores(const resolved_profile *profile, const bp_edit *edit, shape_core *core,
                            bp_span_callback *callback, void *context) {
    const map_metric *metric = &profile->metric;
    pen out = {metric,
               metric->frame->x.pixels,
               metric->frame->y.pixels,
               callback,
               context,
               core,
               .polygons = rule_for_polygons(profile, edit)};
    if (edit->shape == BP_SHAPE_PLACES)
        return cover_places(&out, edit->places, edit->width);
    if (edit->shape == BP_SHAPE_MASK) {
        if (edit->is_ramp)
            cover_numbers(&out, edit->mask);
        else
            cover_dark_pixels(&out, edit->mask);
        return true;
    }
    bp_part part = {edit->shape == BP_SHAPE_POLYGON ? BP_PART_RING : BP_PART_LINE, edit->points};
    double size = edit->shape == BP_SHAPE_CIRCLE ? edit->radius : edit->width;
    return cover_figure(&out, (figure){edit->shape, {&part, 1}, size});
}

bool cover_shape(const resolved_profile *profile, const bp_edit *edit, bp_span_callback *callback,
                 void *context) {
    return cover_shape_with_cores(profile, edit, &(shape_core){0}, callback, context);
}
