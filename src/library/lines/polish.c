#include "lines/polish.h"

#define TURNS_BACK (-0.94)  /* The cosine of a turn at a stop that is left as a corner. */
#define SMALLEST_CUT 0.004  /* A corner is cut no nearer to its tip than this many cells. */
#define FARTHEST_CHORD 0.25 /* A point that is left out lies within this many cells. */

enum { MOST_PASSES = 6 }; /* Each pass halves the angle of a corner. */

static double distance_between(const line_point *a, const line_point *b) {
    return segment_length((segment){a->position, b->position});
}

/* Whether the turn at `b` has a cosine under some number. */
static bool turns_more(const line_point *a, const line_point *b, const line_point *c,
                       double cosine) {
    bp_point in = {b->position.x - a->position.x, b->position.y - a->position.y};
    bp_point out = {c->position.x - b->position.x, c->position.y - b->position.y};
    double dot = in.x * out.x + in.y * out.y;
    double lengths = (in.x * in.x + in.y * in.y) * (out.x * out.x + out.y * out.y);
    return dot * fabs(dot) < cosine * fabs(cosine) * lengths;
}

static void swap_lists(line_point_list *a, line_point_list *b) {
    line_point_list old = *a;
    *a = *b;
    *b = old;
}

/* ---- Kinks ---- */

/* A corner and its neighbours. Where a loop closes, it arrives at one point and leaves from
 * another.
 */
typedef struct {
    const line_point *before, *arrival, *departure, *after;
} corner;

/* Moves a point sideways by `way`. Returns whether it stays on the grid. */
static bool move_point(const route_stretch *route, line_point *point, bp_point way) {
    const bp_grid *grid = route->grid;
    point->position = (bp_point){point->position.x + way.x, point->position.y + way.y};
    point->point = frame_point_at(&grid->map->frame, point->position);
    return MIN(point->position.x, point->position.y) > 0 && point->position.x < grid->info.width &&
           point->position.y < grid->info.height;
}

/* Finds two points that each take half of a corner's turn. They replace the corner, unless it is a
 * stop: then they swing out until the line between them passes through it. */
static bool cut_corner(const route_stretch *route, corner at, line_point cut[2]) {
    double in = distance_between(at.before, at.arrival),
           out = distance_between(at.departure, at.after);
    bool is_stop = at.arrival->is_stop;
    if (is_stop && turns_more(at.before, at.arrival, at.after, TURNS_BACK))
        return false;
    for (int tries = 0;; tries++) {
        double length = ldexp(MIN(in, out) * 0.35, -tries);
        if (length < SMALLEST_CUT)
            return false;
        cut[0] = line_point_between(at.arrival, at.before, length / in);
        cut[1] = line_point_between(at.departure, at.after, length / out);
        if (!is_stop && keeps_promises(route, &cut[0], &cut[1]))
            return true;
        bp_point middle = point_between(cut[0].position, cut[1].position, 0.5);
        bp_point way = {at.arrival->position.x - middle.x, at.arrival->position.y - middle.y};
        if (is_stop && move_point(route, &cut[0], way) && move_point(route, &cut[1], way) &&
            keeps_promises(route, at.before, &cut[0]) &&
            keeps_promises(route, &cut[0], at.arrival) &&
            keeps_promises(route, at.departure, &cut[1]) &&
            keeps_promises(route, &cut[1], at.after))
            return true;
    }
}

static bool has_kink(const line_point_list *points, bool is_loop) {
    const line_point *all = points->items;
    for (size_t i = 1; i + 1 < points->count; i++)
        if (turns_more(&all[i - 1], &all[i], &all[i + 1], SMOOTH_TURN))
            return true;
    return is_loop && turns_more(&all[points->count - 2], all, &all[1], SMOOTH_TURN);
}

/* `out` has room for three points in place of each. */
static void cut_corners(const route_stretch *route, const line_point_list *points, bool is_loop,
                        line_point_list *out) {
    const line_point *all = points->items, *last = &all[points->count - 1];
    line_point cut[2], *next = out->items;
    *next++ = all[0];
    for (const line_point *at = all + 1; at < last; at++) {
        bool is_cut = turns_more(next - 1, at, at + 1, SMOOTH_TURN) &&
                      cut_corner(route, (corner){next - 1, at, at, at + 1}, cut);
        if (is_cut)
            *next++ = cut[0];
        if (!is_cut || at->is_stop)
            *next++ = *at;
        if (is_cut)
            *next++ = cut[1];
    }
    if (is_loop && turns_more(next - 1, last, out->items + 1, SMOOTH_TURN) &&
        cut_corner(route, (corner){next - 1, last, all, out->items + 1}, cut)) {
        *next++ = cut[0];
        memmove(out->items + 2, out->items + 1, (size_t)(next - out->items - 1) * sizeof *next);
        out->items[1] = cut[1];
        next++;
    }
    *next++ = *last;
    out->count = (size_t)(next - out->items);
}

bool round_kinks(const route_stretch *route, line_point_list *points, line_point_list *spare) {
    bool is_loop = points->count > 3 &&
                   same_point(points->items->position, points->items[points->count - 1].position);
    for (int pass = 0; pass < MOST_PASSES && has_kink(points, is_loop); pass++) {
        if (!LIST_RESERVE(*spare, 3 * points->count))
            return false;
        cut_corners(route, points, is_loop, spare);
        swap_lists(points, spare);
        if (points->count == spare->count)
            break;
    }
    return true;
}

/* ---- Spacing ---- */

bool split_long_pieces(line_point_list *points, double spacing, line_point_list *spare) {
    spare->count = 0;
    for (size_t i = 0; i < points->count; i++) {
        const line_point *from = &points->items[i - (i > 0)], *to = &points->items[i];
        double length = distance_between(from, to);
        size_t pieces = length <= spacing * (1 + 1e-9) ? 1 : (size_t)ceil(length / spacing);
        if (!LIST_RESERVE(*spare, spare->count + pieces))
            return false;
        for (size_t k = 1; k < pieces; k++)
            spare->items[spare->count++] = line_point_between(from, to, (double)k / (double)pieces);
        spare->items[spare->count++] = *to;
    }
    swap_lists(points, spare);
    return true;
}

static bool stays_near(const line_point *from, const line_point *to) {
    for (const line_point *at = from + 1; at < to; at++)
        if (at->is_stop || segment_squared_distance((segment){from->position, to->position},
                                                    at->position) > FARTHEST_CHORD * FARTHEST_CHORD)
            return false;
    return true;
}

bool thin_out(const route_stretch *route, const line_point_list *points, double spacing,
              double least_cosine, line_point_list *spare) {
    if (!LIST_RESERVE(*spare, points->count))
        return false;
    const line_point *last = &points->items[points->count - 1];
    bool is_loop = points->count > 3 && same_point(points->items->position, last->position);
    const line_point *before = is_loop ? last - 1 : NULL;
    spare->items[0] = points->items[0];
    spare->count = 1;
    for (const line_point *from = points->items; from < last;) {
        size_t skipped = FIRST_WHERE(i, 0, last - from - 1,
                                     distance_between(from, from + i + 2) > spacing ||
                                         !stays_near(from, from + i + 2));
        for (; skipped > 0; skipped = skipped * 3 / 4) {
            const line_point *to = from + skipped + 1;
            const line_point *after = to < last ? to + 1 : is_loop ? &spare->items[1] : NULL;
            if (distance_between(from, to) <= spacing && stays_near(from, to) &&
                !(before && turns_more(before, from, to, least_cosine)) &&
                !(after && turns_more(from, to, after, least_cosine)) &&
                keeps_promises(route, from, to))
                break;
        }
        before = from;
        from += skipped + 1;
        spare->items[spare->count++] = *from;
    }
    return true;
}
