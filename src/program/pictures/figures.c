#include "pictures/figures.h"

#include "coordinates/segment.h"

#include <math.h>

enum { ARC_PIECES = 16, MOST_ARROWS = 60 };

static bool add_arc(drawing *sheet, bp_point from, bp_point to, look_kind look, bp_color color) {
    bool ok = drawing_add_stroke(sheet, look, color);
    for (int i = 0; ok && i <= ARC_PIECES; i++) {
        double along = (double)i / ARC_PIECES, aside = along * (1 - along) / 2;
        bp_point way = {to.x - from.x, to.y - from.y};
        ok = drawing_add_point(sheet, (bp_point){from.x + way.x * along + way.y * aside,
                                                 from.y + way.y * along - way.x * aside});
    }
    return ok;
}

/* In pixels, the whole numbers of a curve are the middles of pixels. Its ends are the job's own. */
static bp_point on_image(const run_facts *run, bp_points path, size_t index) {
    bp_point point = path.items[index];
    if (run->config->settings.world || index == 0 || index + 1 == path.count)
        return bp_map_to_image(run->map, point);
    return (bp_point){point.x + 0.5, point.y + 0.5};
}

bool add_path(drawing *sheet, const run_facts *run, cut_path path, look_kind look, bp_color color) {
    const bp_point *points = path.points.items;
    bool ok = true;
    for (size_t i = 0, at = 0; ok && at < path.points.count; i++) {
        const bp_jump *jump = i < path.jump_count ? &path.jumps[i] : NULL;
        ok = drawing_add_stroke(sheet, look, color);
        for (; ok && at < (jump ? jump->at + 1 : path.points.count); at++)
            ok = drawing_add_point(sheet, on_image(run, path.points, at));
        if (ok && jump && jump->link != BP_UNSET)
            ok = add_arc(sheet, bp_map_to_image(run->map, points[at - 1]),
                         bp_map_to_image(run->map, points[at]),
                         look == LOOK_ROUTE ? LOOK_LINK : look, color);
    }
    return ok;
}

/* Where a line has come to after some length. */
static bp_point point_after(bp_points line, double length) {
    for (size_t i = 1; i < line.count; i++) {
        bp_point a = line.items[i - 1], b = line.items[i];
        double piece = segment_length((segment){a, b});
        if (length < piece)
            return point_between(a, b, fmax(length, 0) / MAX(piece, TOUCHING));
        length -= piece;
    }
    return line.items[line.count - 1];
}

/* An arrow heads along a short stretch, which evens out the grid's stairs. */
static bool add_arrows_on(drawing *sheet, bp_points line, double spacing, bp_color color) {
    double length = 0, stretch = spacing / 40;
    for (size_t i = 1; i < line.count; i++)
        length += segment_length((segment){line.items[i - 1], line.items[i]});
    int count = length < spacing / 5 ? 0 : (int)CLAMP(length / spacing, 1, MOST_ARROWS);
    for (int i = 0; i < count; i++) {
        double along = length * (i + 0.5) / count;
        bp_point a = point_after(line, along - stretch), b = point_after(line, along + stretch);
        double apart = segment_length((segment){a, b});
        if (apart > 0 &&
            !drawing_add_mark(sheet, (mark){MARK_ARROW,
                                            color,
                                            point_after(line, along),
                                            {(b.x - a.x) / apart, (b.y - a.y) / apart}}))
            return false;
    }
    return true;
}

bool add_arrows(drawing *sheet, double spacing, bp_color color) {
    bool ok = true;
    for (size_t i = last_figure(sheet)->first_stroke; ok && i < sheet->strokes.count; i++) {
        const stroke *line = &sheet->strokes.items[i];
        ok = line->look == LOOK_GOLDEN ||
             add_arrows_on(sheet, (bp_points){sheet->points.items + line->first, line->count},
                           spacing, color);
    }
    return ok;
}

/* A point off the map is shown at the nearest place on it. A number's mark is as long as it needs.
 */
bool add_marks(drawing *sheet, const run_facts *run, bp_points points, mark_shape shape,
               bp_color color) {
    bool ok = true;
    for (size_t i = 0; ok && i < points.count; i++) {
        bp_point at = bp_map_to_image(run->map, points.items[i]);
        size_t number = shape == MARK_VIA ? i + 1 : 0;
        double half = number == 0 ? 1 : 3.0 * ((number > 9) + (number > 99) + (number > 999));
        at = (bp_point){CLAMP(at.x, 0, run->image->width), CLAMP(at.y, 0, run->image->height)};
        ok = drawing_add_mark(sheet, (mark){shape, color, at, {half, 0}, number});
    }
    return ok;
}
