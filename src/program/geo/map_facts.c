#include "geo/map_facts.h"

#include "base/trigonometry.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

/* A rotation this slight moves no pixel of the largest map by a thousandth of its side. */
#define NO_ROTATION 1e-8

#define NEAR_FLOAT_MAX 3.4028e38 /* some writers give a float's extreme to six digits */

void facts_set_fault(map_facts *facts, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(facts->fault, sizeof facts->fault, format, arguments);
    va_end(arguments);
    facts->is_georeferenced = true;
}

void facts_set_transform(map_facts *facts, affine_transform transform) {
    double across = transform.across.x, down = transform.down.y;
    bp_point anchor = {transform.corner.x, transform.corner.y + MIN(down, 0) * facts->height};
    facts->is_georeferenced = true;
    facts->world = (bp_world){
        .resolution = across, .resolution_y = fabs(down), .y_down = down > 0, .anchor = anchor};
    facts->fault[0] = '\0';
    if (fabs(transform.across.y) > NO_ROTATION * fabs(down) ||
        fabs(transform.down.x) > NO_ROTATION * fabs(across))
        facts_set_fault(facts,
                        "the map has a rotation; turn it north up with `gdalwarp IN OUT.tif`");
    else if (!isfinite(across + down + anchor.x + anchor.y) || across == 0 || down == 0)
        facts_set_fault(facts, "the map's pixels have no size or place; give them one with "
                               "`gdal_translate -a_ullr LEFT TOP RIGHT BOTTOM IN OUT.tif`");
    else if (across < 0)
        facts_set_fault(facts,
                        "the map is mirrored, with x growing leftwards; mend it with `gdalwarp -te "
                        "%.15g %.15g %.15g %.15g -ts %d %d IN OUT.tif`",
                        anchor.x + across * facts->width, anchor.y, anchor.x,
                        anchor.y + fabs(down) * facts->height, facts->width, facts->height);
}

void facts_state_no_data(map_facts *facts, double number, bool in_floats) {
    double size = fabs(number), slack = in_floats && isfinite(size) ? 4 * FLT_EPSILON * size : 0;
    bp_range sizes = {size - slack, size + slack};
    if (slack > 0 && size >= NEAR_FLOAT_MAX && size <= 2 * FLT_MAX - NEAR_FLOAT_MAX)
        sizes = (bp_range){NEAR_FLOAT_MAX, MAX(sizes.high, FLT_MAX)};
    facts->has_no_data = facts->states_no_data = true;
    facts->no_data = number < 0 ? (bp_range){-sizes.high, -sizes.low} : sizes;
}

bp_point facts_pixel_size(const map_facts *facts) {
    const bp_world *world = &facts->world;
    double across = world->resolution > 0 ? world->resolution : world->size.x / facts->width;
    return (bp_point){across, world->resolution_y > 0 ? world->resolution_y : across};
}

bp_point facts_low_corner(const map_facts *facts) {
    bp_point anchor = facts->world.anchor, pixel = facts_pixel_size(facts);
    if (!facts->world.centered)
        return anchor;
    return (bp_point){anchor.x - facts->width * pixel.x / 2,
                      anchor.y - facts->height * pixel.y / 2};
}

bp_point facts_far_corner(const map_facts *facts) {
    bp_point low = facts_low_corner(facts), pixel = facts_pixel_size(facts);
    return (bp_point){low.x + facts->width * pixel.x, low.y + facts->height * pixel.y};
}

affine_transform facts_transform(const map_facts *facts) {
    bp_point low = facts_low_corner(facts), pixel = facts_pixel_size(facts);
    if (facts->world.y_down)
        return (affine_transform){low, {pixel.x, 0}, {0, pixel.y}};
    return (affine_transform){{low.x, facts_far_corner(facts).y}, {pixel.x, 0}, {0, -pixel.y}};
}

static bool is_within_half_a_pixel(bp_point a, bp_point b, bp_point pixel) {
    return fabs(a.x - b.x) <= 0.501 * pixel.x && fabs(a.y - b.y) <= 0.501 * pixel.y;
}

bool facts_cover_same_ground(const map_facts *a, const map_facts *b) {
    return a->world.y_down == b->world.y_down &&
           is_within_half_a_pixel(facts_low_corner(a), facts_low_corner(b), facts_pixel_size(a)) &&
           is_within_half_a_pixel(facts_far_corner(a), facts_far_corner(b), facts_pixel_size(a));
}

/* From a row to its place along the axis of y, or back. */
static int flipped(const map_facts *facts, bool is_row, int index) {
    return is_row && !facts->world.y_down ? facts->height - 1 - index : index;
}

/* As for points, pixels are rounded to a millionth first. */
int facts_index_under(const map_facts *below, const map_facts *above, bool is_row, int index) {
    bp_point from = facts_low_corner(above), to = facts_low_corner(below);
    double middle = flipped(above, is_row, index) + 0.5;
    double distance = is_row ? from.y - to.y + middle * facts_pixel_size(above).y
                             : from.x - to.x + middle * facts_pixel_size(above).x;
    if (!is_row && above->crs.units.kind == BP_ANGLES) {
        double turn = 2 * PI / above->crs.units.unit;
        distance -= turn * floor(distance / turn);
    }
    double along = distance / (is_row ? facts_pixel_size(below).y : facts_pixel_size(below).x);
    along = round(along * 1e6) / 1e6;
    return along >= 0 && along < (is_row ? below->height : below->width)
               ? flipped(below, is_row, (int)along)
               : -1;
}

/* Joins two ranges of pixels along one axis. Returns how many pixels lie before the first range. */
static double join_along(double offset, double count, double other_count, double *joined) {
    bool is_in_line =
        fabs(offset - round(offset)) < 0.01 && fabs(other_count - round(other_count)) < 0.01;
    double first = fmin(round(offset), 0);
    *joined = is_in_line ? fmax(round(offset + other_count), count) - first : INFINITY;
    return -first;
}

bool facts_join(const map_facts *a, const map_facts *b, map_facts *both) {
    affine_transform own = facts_transform(a), other = facts_transform(b);
    bp_point count = {b->width * other.across.x / own.across.x,
                      b->height * other.down.y / own.down.y};
    bp_point size,
        before = {
            join_along((other.corner.x - own.corner.x) / own.across.x, a->width, count.x, &size.x),
            join_along((other.corner.y - own.corner.y) / own.down.y, a->height, count.y, &size.y)};
    if (round(count.x) != b->width || round(count.y) != b->height ||
        MAX(size.x, size.y) > BP_MAX_SIDE || size.x * size.y > BP_MAX_PIXELS)
        return false;
    *both = *a;
    both->width = (int)size.x;
    both->height = (int)size.y;
    own.corner.x -= before.x * own.across.x;
    own.corner.y -= before.y * own.down.y;
    facts_set_transform(both, own);
    return true;
}
