/* The curve has the least energy of bending and of weak springs that tie its knots to the smooth
 * line, after Whittaker and Reinsch. That is one banded system of equations. Unlike cutting
 * corners, it can swing wide of a wall's corner, so the heading need not jump there.
 *
 * Promises are kept by an active set. Wherever some pieces in a row break one, the knot that is
 * deepest in the wrong is *held* just far enough back towards its anchor, and the system is solved
 * again. In the end a knot is *pinned* on its anchor. The smooth line keeps every promise, so this
 * always ends well. All arithmetic is correctly rounded, so every machine gets the same curve. */
#include "lines/spline.h"

/* A bend is spread over about this many cells, and more for each cell of leeway. */
#define LEAST_SPREAD 4.0
#define SPREAD_PER_LEEWAY 2.0
#define MOST_SPREAD 400.0

#define PULL 0.028          /* How strongly cheap ground draws the curve, where bending has 1. */
#define HOLD_STIFFNESS 1e4  /* How many times as stiff as its neighbours a held knot is. */
#define MARGIN 0.06         /* A knot is held this many cells further back than it must be. */
#define WIDE_MARGIN 0.3     /* That margin for wide turns, which run along many cells' corners. */
#define SHORTEST_PIECE 0.05 /* A shorter piece counts as this long in the system. */

/* In the first rounds one knot is held at each fault, and after those all of its knots are. */
enum { GENTLE_ROUNDS = 6, THOROUGH_ROUNDS = 24, LAST_ROUNDS = 5 };

/* A row of the factored system. */
typedef struct spline_row {
    double inverse, lower[2];
    bp_point shift;
} spline_row;

static bp_point minus(bp_point a, bp_point b) {
    return (bp_point){a.x - b.x, a.y - b.y};
}

static bp_point times(bp_point a, double factor) {
    return (bp_point){a.x * factor, a.y * factor};
}

static double dot(bp_point a, bp_point b) {
    return a.x * b.x + a.y * b.y;
}

static bp_point shift_of(const curve_knot *knot) {
    return minus(knot->bent.position, knot->anchor.position);
}

/* ---- Laying the knots ---- */

/* Looks across the line at the route's cell. Where the weights there form a trough, as on a centred
 * road, the knot is pulled to the trough's bottom. */
static void draw_to_cheap_ground(const spline *curve, curve_knot *knot, bp_point heading) {
    const bp_grid *grid = curve->route->grid;
    cell own = vertex_abreast(curve->route, knot->anchor.along)->at;
    cell across = fabs(heading.x) >= fabs(heading.y) ? (cell){0, 1} : (cell){1, 0};
    double weight = line_weight(grid, own), rises[2];
    for (int i = 0; i < 2; i++) {
        cell beside = {own.x + (2 * i - 1) * across.x, own.y + (2 * i - 1) * across.y};
        double other = line_weight(grid, beside);
        /* This is near the logarithm of their ratio, and never above 2. */
        rises[i] = other > weight ? 2 * (other - weight) / (other + weight) : 0;
    }
    double trough = rises[0] + rises[1];
    if (trough == 0)
        return;
    double bottom = (rises[0] - rises[1]) / trough / 2;
    bp_point to_bottom = {own.x + 0.5 + bottom * across.x - knot->anchor.position.x,
                          own.y + 0.5 + bottom * across.y - knot->anchor.position.y};
    bp_point normal = {-heading.y, heading.x};
    double aside = dot(to_bottom, normal);
    if (fabs(aside) > curve->leeway)
        return;
    knot->pull = PULL * trough;
    knot->rest = times(normal, aside);
}

/* A loop closes halfway between the directions in which it arrives and leaves. One that turns back
 * on itself there has a corner. */
static bp_point closing_direction(const spline *curve, double step) {
    const curve_knot *knots = curve->knots.items;
    size_t last = curve->knots.count - 1,
           reach = MIN((size_t)((3 + curve->leeway) / step), last / 4);
    if (reach == 0 || !same_point(knots[0].anchor.position, knots[last].anchor.position))
        return (bp_point){0, 0};
    bp_point chord = minus(knots[reach].anchor.position, knots[last - reach].anchor.position);
    double length = sqrt(dot(chord, chord));
    return length > step * (double)reach / 2 ? times(chord, 1 / length) : (bp_point){0, 0};
}

bool spline_lay(spline *curve, const line_point *corners, size_t count, double step) {
    const bp_grid *grid = curve->route->grid;
    double spread = MIN(LEAST_SPREAD + SPREAD_PER_LEEWAY * curve->leeway, MOST_SPREAD);
    curve->spring = 1 / (spread * spread * spread * spread);
    curve->rounding = rounding_of(&grid->map->frame);
    curve->bounds = (rectangle){{0.5, 0.5}, {grid->info.width - 0.5, grid->info.height - 0.5}};
    curve->knots.count = 0;
    for (size_t i = 0; i < count; i++) {
        const line_point *from = &corners[i - (i > 0)], *to = &corners[i];
        double length = segment_length((segment){from->position, to->position});
        ptrdiff_t pieces = (ptrdiff_t)MAX(ceil(length / step - 1e-9), 1);
        bp_point heading = times(minus(to->position, from->position), length > 0 ? 1 / length : 0);
        if (!LIST_RESERVE(curve->knots, curve->knots.count + pieces))
            return false;
        curve->bounds = rectangle_with(curve->bounds, to->position);
        curve_knot *knots = curve->knots.items + curve->knots.count;
        curve->knots.count += pieces;
        for (ptrdiff_t k = 1; k < pieces; k++)
            knots[k - 1].anchor = line_point_between(from, to, (double)k / (double)pieces);
        knots[pieces - 1].anchor = *to;
        for (curve_knot *knot = knots; knot < knots + pieces; knot++) {
            knot->bending = 1;
            knot->pull = 0;
            knot->rest = (bp_point){0, 0};
            if (count > 2)
                draw_to_cheap_ground(curve, knot, heading);
        }
    }
    curve->closing = closing_direction(curve, step);
    return LIST_RESERVE(curve->rows, curve->knots.count);
}

/* ---- Solving ---- */

/* The piece that ends at a knot. Before the first and after the last there is none, but a loop
 * goes on in its closing direction. */
typedef struct {
    double length, inverse;
    bp_point heading;
} anchor_piece;

static anchor_piece piece_to(const spline *curve, size_t index) {
    if (index == 0 || index == curve->knots.count)
        return (anchor_piece){.heading = curve->closing};
    const curve_knot *knot = &curve->knots.items[index];
    bp_point way = minus(knot->anchor.position, knot[-1].anchor.position);
    double length = MAX(sqrt(dot(way, way)), SHORTEST_PIECE), inverse = 1 / length;
    return (anchor_piece){length, inverse, times(way, inverse)};
}

/* Each knot adds the square of the change of heading there, which involves it and its two
 * neighbours. A row's `bands` are its entries on the diagonal and in the two columns before. */
static void build_system(spline *curve) {
    curve_knot *knots = curve->knots.items;
    size_t count = curve->knots.count;
    bool is_loop = dot(curve->closing, curve->closing) > 0;
    anchor_piece in = piece_to(curve, 0);
    memset(knots[0].bands, 0, sizeof knots[0].bands);
    knots[0].force = (bp_point){0, 0};
    for (size_t i = 0; i < count; i++) {
        anchor_piece out = piece_to(curve, i + 1);
        curve_knot *knot = &knots[i];
        double share = (in.length + out.length) / 2, own = in.inverse + out.inverse;
        double weight = is_loop || (i > 0 && i + 1 < count) ? knot->bending / share : 0;
        bp_point turn = times(minus(out.heading, in.heading), weight);
        knot->bands[0] += weight * own * own + (curve->spring + knot->pull) * share;
        knot->bands[1] -= weight * own * in.inverse;
        knot->force =
            minus(knot->force, minus(times(turn, -own), times(knot->rest, knot->pull * share)));
        if (i > 0) {
            knot[-1].bands[0] += weight * in.inverse * in.inverse;
            knot[-1].force = minus(knot[-1].force, times(turn, in.inverse));
        }
        if (i + 1 < count) {
            knot[1].bands[0] = weight * out.inverse * out.inverse;
            knot[1].bands[1] = -weight * own * out.inverse;
            knot[1].bands[2] = weight * in.inverse * out.inverse;
            knot[1].force = times(turn, -out.inverse);
        }
        in = out;
    }
}

/* Solves for the shifts by the factors L D Lt. */
static void find_shifts(const spline *curve) {
    spline_row *rows = curve->rows.items, last = {0}, before = {0};
    for (size_t i = 0; i < curve->knots.count; i++) {
        const curve_knot *knot = &curve->knots.items[i];
        double hold = knot->state == KNOT_FREE ? 0 : HOLD_STIFFNESS * (1 + knot->bands[0]);
        double coupling = knot->bands[1] - knot->bands[2] * last.lower[0];
        spline_row row = {.lower = {coupling * last.inverse, knot->bands[2] * before.inverse}};
        row.inverse =
            1 / (knot->bands[0] + hold - knot->bands[2] * row.lower[1] - coupling * row.lower[0]);
        row.shift = minus(
            minus(minus(knot->force, times(knot->hold, -hold)), times(before.shift, row.lower[1])),
            times(last.shift, row.lower[0]));
        rows[i] = row;
        before = last;
        last = row;
    }
    spline_row next = {0}, after = {0};
    for (size_t i = curve->knots.count; i > 0; i--) {
        spline_row *row = &rows[i - 1];
        row->shift =
            minus(minus(times(row->shift, row->inverse), times(after.shift, after.lower[1])),
                  times(next.shift, next.lower[0]));
        after = next;
        next = *row;
    }
}

/* ---- Keeping the promises ---- */

static void pin(curve_knot *knot) {
    knot->state = KNOT_PINNED;
    knot->hold = (bp_point){0, 0};
    knot->bent = knot->anchor;
}

/* Moves a knot by a shift, to a point that can be written. Returns whether it has moved. */
INLINE bool place(const spline *curve, curve_knot *knot, bp_point shift) {
    bp_point before = knot->bent.position;
    bp_point position = {
        CLAMP(knot->anchor.position.x + shift.x, curve->bounds.low.x, curve->bounds.high.x),
        CLAMP(knot->anchor.position.y + shift.y, curve->bounds.low.y, curve->bounds.high.y)};
    knot->bent.point = round_position(&curve->rounding, &position);
    knot->bent.position = position;
    return (before.x != position.x) | (before.y != position.y);
}

/* Tests the piece that ends at a knot, with both ends at a share of their shifts. */
static bool is_sound(const spline *curve, size_t index, double share) {
    const curve_knot *to = &curve->knots.items[index], *from = to - 1;
    if (from->state == KNOT_PINNED && to->state == KNOT_PINNED)
        return true;
    double farthest = MAX(dot(shift_of(from), shift_of(from)), dot(shift_of(to), shift_of(to)));
    if (farthest * share * share > curve->leeway * curve->leeway)
        return false;
    if (share == 1)
        return keeps_promises(curve->route, &from->bent, &to->bent);
    line_point ends[] = {line_point_between(&from->anchor, &from->bent, share),
                         line_point_between(&to->anchor, &to->bent, share)};
    return keeps_promises(curve->route, &ends[0], &ends[1]);
}

/* A knot that is held for the first time may go a little past its anchor, which leaves the curve
 * some slack. */
static void hold(const spline *curve, curve_knot *knot, double share, bool is_gentle) {
    bp_point shift = times(shift_of(knot), is_gentle ? MAX(share, -1) : MAX(share, 0));
    if (knot->state == KNOT_PINNED || (!is_gentle && dot(shift, shift) < MARGIN * MARGIN / 4)) {
        pin(knot);
        return;
    }
    if (knot->state == KNOT_FREE)
        knot->urge = shift_of(knot);
    knot->state = KNOT_HELD;
    knot->hold = shift;
    place(curve, knot, shift);
}

/* Mends the faulty pieces that end at the knots from `first` to `last`. Bisection finds the share
 * of their shifts at which all are sound, and the piece that is the last to become so. */
static void hold_back(const spline *curve, size_t first, size_t last, bool holds_all) {
    curve_knot *knots = curve->knots.items;
    double farthest = MARGIN * MARGIN, good = 0, bad = 1;
    for (size_t i = first - 1; i <= last; i++)
        farthest = MAX(farthest, dot(shift_of(&knots[i]), shift_of(&knots[i])));
    farthest = sqrt(farthest);
    size_t worst = (first + last) / 2, count = last - first + 1;
    while ((bad - good) * farthest > 2 * MARGIN) {
        double share = (good + bad) / 2;
        size_t passed = 0;
        for (; passed < count && is_sound(curve, worst, share); passed++)
            worst = worst == last ? first : worst + 1;
        *(passed == count ? &good : &bad) = share;
    }
    good -= (curve->is_thorough ? WIDE_MARGIN : MARGIN) / farthest;

    curve_knot *to = &knots[worst], *from = to - 1;
    if (!holds_all && (good > 0 || curve->is_thorough) &&
        (from->state == KNOT_FREE || to->state == KNOT_FREE)) {
        bool is_from = to->state != KNOT_FREE ||
                       (from->state == KNOT_FREE &&
                        dot(shift_of(from), shift_of(from)) > dot(shift_of(to), shift_of(to)));
        hold(curve, is_from ? from : to, good, true);
        return;
    }
    for (size_t i = (holds_all ? first : worst) - 1; i <= (holds_all ? last : worst); i++)
        hold(curve, &knots[i], good, false);
}

/* Places the knots and tests the pieces that have moved. A held knot that the curve draws back
 * towards its anchor is set free, if `may_release`. Returns whether any was. */
static bool place_knots(const spline *curve, bool is_first, bool may_release) {
    curve_knot *knots = curve->knots.items;
    for (size_t i = 0; i < curve->knots.count; i++) {
        bool has_moved =
            knots[i].state != KNOT_FREE || place(curve, &knots[i], curve->rows.items[i].shift);
        knots[i].has_moved = has_moved || is_first;
    }
    bool has_released = false;
    for (size_t i = 0; i < curve->knots.count; i++) {
        curve_knot *knot = &knots[i];
        bp_point shift = curve->rows.items[i].shift;
        if (i > 0 && (knot->has_moved || knot[-1].has_moved || knot->is_faulty))
            knot->is_faulty = !is_sound(curve, i, 1);
        if (may_release && knot->state == KNOT_HELD &&
            dot(minus(shift, knot->hold), knot->urge) < 0) {
            knot->state = KNOT_FREE;
            has_released = true;
        }
    }
    return has_released;
}

/* Returns whether there was any fault. */
static bool mend_faults(const spline *curve, bool holds_all) {
    const curve_knot *knots = curve->knots.items;
    bool has_any = false;
    for (size_t first = 1; first < curve->knots.count; first++) {
        if (!knots[first].is_faulty)
            continue;
        size_t last = first;
        while (last + 1 < curve->knots.count && knots[last + 1].is_faulty)
            last++;
        hold_back(curve, first, last, holds_all);
        has_any = true;
        first = last;
    }
    return has_any;
}

/* The last resort, which leaves corners. */
static void pin_faults(const spline *curve) {
    for (size_t i = 1; i < curve->knots.count;) {
        if (is_sound(curve, i, 1)) {
            i++;
        } else {
            pin(&curve->knots.items[i - 1]);
            pin(&curve->knots.items[i]);
            i -= i > 1;
        }
    }
}

void spline_straighten(spline *curve) {
    for (size_t i = 0; i < curve->knots.count; i++)
        pin(&curve->knots.items[i]);
}

void spline_bend(spline *curve) {
    assert(curve->knots.count > 2 && curve->leeway > 0);
    for (size_t i = 0; i < curve->knots.count; i++) {
        curve_knot *knot = &curve->knots.items[i];
        pin(knot);
        knot->state = knot->anchor.is_stop ? KNOT_PINNED : KNOT_FREE;
    }
    build_system(curve);
    int gentle_rounds = curve->is_thorough ? THOROUGH_ROUNDS : GENTLE_ROUNDS;
    for (int round = 0; round < gentle_rounds + LAST_ROUNDS; round++) {
        find_shifts(curve);
        bool has_released = place_knots(curve, round == 0, round < gentle_rounds * 2 / 3);
        if (!mend_faults(curve, round >= gentle_rounds) && !(has_released && curve->is_thorough))
            return;
    }
    pin_faults(curve);
}

void spline_free(spline *curve) {
    free(curve->knots.items);
    free(curve->rows.items);
}
