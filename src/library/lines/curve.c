/* A smoothing spline, after Whittaker and Reinsch. The line is cut into knots about a cell apart,
 * each tied by a spring to its *anchor* on the line. The curve has the least energy of bending and
 * springs together, which is one banded system of equations. Wherever it strays too far or is not
 * clear, the springs are stiffened, and it is solved again. A knot whose spring is stiff enough is
 * *pinned* to its anchor. The line itself is clear, so this always ends well.
 *
 * Unlike cutting corners, this can swing wide of a wall's corner, so the heading need not jump
 * there. All arithmetic is correctly rounded, so every machine gets the same curve. */
#include "lines/curve.h"

#include "lines/trace.h"

#define DEFAULT_LEEWAY 1.5 /* in cells */

/* A bend is spread over about this many cells, and more for each cell of leeway. */
#define LEAST_SPREAD 4.0
#define SPREAD_PER_LEEWAY 2.0
#define MOST_SPREAD 200.0

/* Stiffnesses, where that of bending is 1. */
#define NEARLY_PINNED 30.0
#define PINNED 1e12

enum { MOST_ROUNDS = 24 };

typedef struct curve_knot {
    line_point anchor, bent;
    bp_point force; /* with which the line's bends push it */
    double leeway;  /* in cells */
    double stiffness;
    double overshoot; /* its distance over its leeway, squared; or more if it is not clear */
    /* Of the factored system: */
    double inverse, lower;
    bp_point shift;
} curve_knot;

typedef struct {
    const bp_grid *grid;
    curve_knot *knots;
    size_t last;
    double least_stiffening; /* that makes a difference */
    bp_point low, high;      /* the positions between which it must stay */
    point_rounding rounding;
} spline;

static bool is_pinned(const curve_knot *knot) {
    return knot->stiffness >= PINNED;
}

static void pin(curve_knot *knot) {
    knot->stiffness = PINNED;
    knot->bent = knot->anchor;
}

/* ---- Laying the knots ---- */

static double leeway_in_cells(const bp_grid *grid, double leeway, bp_point position) {
    if (leeway == BP_UNSET)
        return DEFAULT_LEEWAY;
    cell_shape pixel =
        metric_pixel(&grid->profile->metric, position.y * grid->map->frame.cell_pixels);
    return leeway / (MAX(pixel.across, pixel.down) * grid->map->frame.cell_pixels);
}

static bool lay_knots(const bp_grid *grid, line_point *corners, size_t count, size_t first_index,
                      knot_list *knots) {
    knots->count = 0;
    for (size_t i = 0; i < count; i++) {
        segment line = {corners[i - (i > 0)].position, corners[i].position};
        size_t pieces = (size_t)MAX(segment_length(line) + 0.5, 1);
        if (!LIST_RESERVE(*knots, knots->count + pieces))
            return false;
        for (size_t k = 1; k < pieces; k++) {
            bp_point position = point_between(line.from, line.to, (double)k / (double)pieces);
            knots->items[knots->count++].anchor =
                (line_point){frame_point_at(&grid->map->frame, position), position};
        }
        corners[i].index = first_index + knots->count;
        knots->items[knots->count++].anchor = corners[i];
    }
    return true;
}

/* The second difference of the anchors. The ends are free to point any way. */
static bp_point bend_at(const spline *curve, size_t index) {
    if (index == 0 || index == curve->last)
        return (bp_point){0, 0};
    const curve_knot *knot = &curve->knots[index];
    bp_point before = knot[-1].anchor.position, after = knot[1].anchor.position;
    return (bp_point){before.x + after.x - 2 * knot->anchor.position.x,
                      before.y + after.y - 2 * knot->anchor.position.y};
}

static void tie_knots(spline *curve, double leeway) {
    const bp_grid *grid = curve->grid;
    double reach = leeway_in_cells(grid, leeway, curve->knots->anchor.position);
    double spread = MIN(LEAST_SPREAD + SPREAD_PER_LEEWAY * reach, MOST_SPREAD);
    curve->least_stiffening = 1 / (spread * spread * spread);
    for (size_t i = 0; i <= curve->last; i++) {
        curve_knot *knot = &curve->knots[i];
        bp_point at = knot->anchor.position;
        curve->low = (bp_point){MIN(curve->low.x, at.x), MIN(curve->low.y, at.y)};
        curve->high = (bp_point){MAX(curve->high.x, at.x), MAX(curve->high.y, at.y)};
        knot->leeway = grid->profile->metric.oblong ? leeway_in_cells(grid, leeway, at) : reach;
        knot->stiffness = curve->least_stiffening / spread;
        if (i == 0 || i == curve->last || knot->anchor.is_fixed || knot->leeway == 0) {
            pin(knot);
            knot->force = (bp_point){0, 0};
            continue;
        }
        bp_point before = bend_at(curve, i - 1), here = bend_at(curve, i);
        bp_point after = bend_at(curve, i + 1);
        knot->force = (bp_point){2 * here.x - before.x - after.x, 2 * here.y - before.y - after.y};
    }
}

/* ---- Solving ---- */

/* By L D Lt. Each row of the matrix is 1, -4, 6 + the stiffness, -4, 1, and the ends do not move.
 */
static void find_shifts(const spline *curve) {
    curve_knot *knots = curve->knots;
    double inverse[2] = {0, 0}, lower = 0; /* of the last row, and of the one before it */
    bp_point sums[2] = {{0, 0}, {0, 0}};
    for (size_t i = 1; i < curve->last; i++) {
        double diagonal = 6 - (i == 1) - (i + 1 == curve->last) + knots[i].stiffness;
        double coupling = -4 - lower;
        lower = coupling * inverse[0];
        bp_point sum = {knots[i].force.x - inverse[1] * sums[1].x - lower * sums[0].x,
                        knots[i].force.y - inverse[1] * sums[1].y - lower * sums[0].y};
        knots[i].inverse = 1 / (diagonal - inverse[1] - coupling * lower);
        knots[i].lower = lower;
        knots[i].shift = sum;
        inverse[1] = inverse[0];
        inverse[0] = knots[i].inverse;
        sums[1] = sums[0];
        sums[0] = sum;
    }
    bp_point ahead[2] = {{0, 0}, {0, 0}};
    lower = 0;
    for (size_t i = curve->last - 1; i > 0; i--) {
        curve_knot *knot = &knots[i];
        knot->shift = (bp_point){(knot->shift.x - ahead[1].x) * knot->inverse - lower * ahead[0].x,
                                 (knot->shift.y - ahead[1].y) * knot->inverse - lower * ahead[0].y};
        lower = knot->lower;
        ahead[1] = ahead[0];
        ahead[0] = knot->shift;
    }
}

/* ---- Judging ---- */

/* Moves a knot by its shift, to a point that can be written. */
static void place(const spline *curve, curve_knot *knot) {
    bp_point anchor = knot->anchor.position;
    knot->overshoot = 0;
    if (is_pinned(knot))
        return;
    bp_point *position = &knot->bent.position;
    *position = (bp_point){CLAMP(anchor.x + knot->shift.x, curve->low.x, curve->high.x),
                           CLAMP(anchor.y + knot->shift.y, curve->low.y, curve->high.y)};
    knot->bent.point = round_position(&curve->rounding, position);
    bp_point shift = {position->x - anchor.x, position->y - anchor.y};
    knot->overshoot = (shift.x * shift.x + shift.y * shift.y) / (knot->leeway * knot->leeway);
}

/* Whether the line itself enters a layer, on or beside the piece that ends at a knot. */
static bool line_enters_nearby(const spline *curve, size_t index, uint8_t layer) {
    for (size_t i = MAX(index, 3) - 2; i <= MIN(index + 2, curve->last); i++) {
        line_trace trace = trace_begin(
            (segment){curve->knots[i - 1].anchor.position, curve->knots[i].anchor.position});
        do
            if (trace_is_inside(&trace) && grid_layer(curve->grid, trace.at) == layer)
                return true;
        while (trace_next(&trace));
    }
    return false;
}

/* Of the piece that ends at a knot. Between two pinned knots it is the line's own. */
static bool is_clear(const spline *curve, size_t index) {
    const bp_grid *grid = curve->grid;
    const curve_knot *to = &curve->knots[index], *from = to - 1;
    if (is_pinned(from) && is_pinned(to))
        return true;
    segment piece = {from->bent.position, to->bent.position};
    line_trace trace = trace_begin(piece);
    do {
        uint8_t layer = grid_layer(grid, trace.at);
        if (!trace_is_clear(grid, &trace))
            return false;
        if (grid->profile->grounds[layer].barrier && !line_enters_nearby(curve, index, layer))
            return false;
    } while (trace_next(&trace));
    return grid->profile->agent_radius == 0 || keeps_clearance(grid, piece);
}

static void stiffen(const spline *curve, curve_knot *knot) {
    knot->stiffness = (knot->stiffness + curve->least_stiffening) * knot->overshoot;
    if (!(knot->stiffness < NEARLY_PINNED))
        pin(knot);
}

/* Returns whether the curve keeps its promises. */
static bool solve_once(const spline *curve) {
    enum { NOT_CLEAR = 6 }; /* as an overshoot */
    curve_knot *knots = curve->knots;
    find_shifts(curve);
    for (size_t i = 0; i <= curve->last; i++)
        place(curve, &knots[i]);
    for (size_t i = 1; i <= curve->last; i++)
        if (!is_clear(curve, i)) {
            knots[i - 1].overshoot = MAX(knots[i - 1].overshoot, NOT_CLEAR);
            knots[i].overshoot = MAX(knots[i].overshoot, NOT_CLEAR);
        }
    bool holds = true;
    for (size_t i = 1; i < curve->last; i++)
        if (knots[i].overshoot > 1 && !is_pinned(&knots[i])) {
            stiffen(curve, &knots[i]);
            holds = false;
        }
    return holds;
}

/* The last resort, which leaves corners. */
static void pin_faults(const spline *curve) {
    for (size_t i = 1; i < curve->last; i++)
        if (curve->knots[i].overshoot > 1)
            pin(&curve->knots[i]);
    for (size_t i = 1; i <= curve->last;) {
        if (is_clear(curve, i)) {
            i++;
        } else {
            pin(&curve->knots[i - 1]);
            pin(&curve->knots[i]);
            i -= i > 1;
        }
    }
}

bool bend_line(const bp_grid *grid, line_point *corners, size_t count, double leeway,
               knot_list *knots, line_point_list *out) {
    const map_frame *frame = &grid->map->frame;
    if (!lay_knots(grid, corners, count, out->count, knots) ||
        !LIST_RESERVE(*out, out->count + knots->count))
        return false;
    cell last_cell = {grid->info.width - 1, grid->info.height - 1};
    spline curve = {.grid = grid,
                    .knots = knots->items,
                    .last = knots->count - 1,
                    .low = frame_position(frame, frame_point(frame, (cell){0, 0})),
                    .high = frame_position(frame, frame_point(frame, last_cell)),
                    .rounding = frame_rounding(frame)};
    tie_knots(&curve, leeway);
    bool holds = curve.last < 2;
    for (int round = 0; !holds && round < MOST_ROUNDS; round++)
        holds = solve_once(&curve);
    if (!holds)
        pin_faults(&curve);
    for (size_t i = 0; i <= curve.last; i++)
        out->items[out->count++] = curve.knots[i].bent;
    return true;
}
