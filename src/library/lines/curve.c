#include "lines/curve.h"

#include "lines/polish.h"
#include "lines/slopes.h"

#define DEFAULT_LEEWAY 1.5 /* In cells. */
#define KNOT_STEP 0.95     /* Knots start closer than the spacing, as bending parts them. */
#define MOST_SLOWER 1.02   /* How many times as long as its route a curve may take for its slope. */
#define TIGHT 0.7 /* The curve is stiffened where it has this share of its tightest turn. */
#define DRIVEN_TURN 0.9992 /* The cosine of the most that thinning may turn a truck at a point. */

enum {
    STRETCHES_IN_RADIUS = 6,
    MOST_KNOTS_IN_RADIUS = 100,
    MOST_TRIES_FOR_RADIUS = 10,
    FAIR_TRIES = 2, /* After this many, a hopeless curve is given up. */
    HOPELESS_BENDS = 4,
    MOST_TRIES_FOR_TIME = 4,
    STIFFENING_FOR_TIME = 16
};

/* What a job asks of a curve, in cells. */
typedef struct {
    cell_shape side; /* The size of a cell, in the job's unit. */
    double leeway, spacing;
    double turn_radius; /* It is in the job's unit, and 0 for none. */
    double stretch;     /* The length over which turns are measured, in that unit. */
} curve_keys;

static curve_keys keys_in_cells(const route_stretch *route, const bp_job *job) {
    const map_metric *metric = &route->grid->profile->metric;
    curve_keys keys = {metric_cell(metric, route->vertices[route->count / 2].position.y)};
    double longest = MAX(keys.side.across, keys.side.down);
    if (metric->oblong)
        for (size_t i = 0; i < route->count; i++)
            longest = MAX(longest, metric_cell(metric, route->vertices[i].position.y).across);
    keys.turn_radius = MAX(job->turn_radius, 0);
    keys.stretch = keys.turn_radius > 0 ? keys.turn_radius / STRETCHES_IN_RADIUS : longest;
    keys.spacing = job->spacing == BP_UNSET ? 1 : job->spacing / longest;
    keys.leeway = keys.turn_radius > 0 ? keys.turn_radius / longest : DEFAULT_LEEWAY;
    if (job->leeway != BP_UNSET)
        keys.leeway = job->leeway / longest;
    keys.leeway = MIN(keys.leeway, 2 * BP_MAX_SIDE);
    return keys;
}

static double knot_step(const curve_keys *keys, bool is_straight) {
    double step = CLAMP(keys->spacing, 0.25, 1) * (is_straight ? 1 : KNOT_STEP);
    double radius = keys->turn_radius / MAX(keys->side.across, keys->side.down);
    if (radius == 0 || is_straight)
        return step;
    return MAX(MIN(step, radius / STRETCHES_IN_RADIUS),
               CLAMP(radius / MOST_KNOTS_IN_RADIUS, 0.1, 8));
}

static bool is_too_slow(const spline *curve) {
    const route_stretch *route = curve->route;
    double time = 0;
    for (size_t i = 1; i < curve->knots.count; i++) {
        const curve_knot *knot = &curve->knots.items[i];
        time +=
            measure_climb(route->grid, (segment){knot[-1].bent.position, knot->bent.position}).time;
    }
    return time > route->vertices[route->count - 1].time * MOST_SLOWER;
}

/* Stronger springs keep a curve nearer to its smooth line, and so to its switchbacks. */
static void bend_in_time(spline *curve) {
    for (int tries = 0; tries < MOST_TRIES_FOR_TIME; tries++) {
        spline_bend(curve);
        if (!curve->route->is_sloped || !is_too_slow(curve))
            return;
        curve->spring *= STIFFENING_FOR_TIME;
    }
    spline_straighten(curve);
}

static bool list_knots(const spline *curve, line_point_list *points) {
    if (!LIST_RESERVE(*points, curve->knots.count))
        return false;
    points->count = curve->knots.count;
    for (size_t i = 0; i < points->count; i++)
        points->items[i] = curve->knots.items[i].bent;
    return true;
}

/* Stiffens the curve wherever it turns nearly too tightly, which evens out its turns. Within two
 * radii of a turn that is too tight, cheap ground stops pulling it. */
static void stiffen_tight_turns(spline *curve, const point_turn *turns, double turn_radius) {
    size_t count = curve->knots.count, freed = 0;
    for (size_t i = 0; i < count; i++) {
        double excess = turn_radius / turns[i].radius;
        if (excess > TIGHT)
            curve->knots.items[i].bending *= MIN(excess * excess / (TIGHT * TIGHT), 4);
        if (excess <= 1)
            continue;
        for (; freed < count && turns[freed].distance < turns[i].distance + 2 * turn_radius;
             freed++)
            if (turns[freed].distance > turns[i].distance - 2 * turn_radius)
                curve->knots.items[freed].pull = 0;
    }
}

/* Whether several bends, each a radius from the next, have not come halfway to that radius. */
static bool is_hopeless(const turn_list *turns, size_t count, double best, double turn_radius) {
    if (best >= turn_radius / 2)
        return false;
    int bends = 0;
    double last = -INFINITY;
    for (const point_turn *turn = turns->items; turn < turns->items + count; turn++)
        if (turn->radius < turn_radius / 2) {
            bends += turn->distance > last + turn_radius;
            last = turn->distance;
        }
    return bends >= HOPELESS_BENDS;
}

/* Bends the curve again and again, and keeps the try whose tightest turn is widest. */
static bool widen_turns(curve_bender *bender, const curve_keys *keys) {
    spline *curve = &bender->spline;
    double best = 0;
    for (int tries = 1;; tries++) {
        size_t tightest;
        if (!list_knots(curve, &bender->trial) ||
            !measure_turns(&bender->trial, keys->side, keys->stretch, &bender->turns, &tightest))
            return false;
        double radius = bender->turns.items[tightest].radius;
        if (radius > best && !list_knots(curve, &bender->points))
            return false;
        best = MAX(best, radius);
        if (best >= keys->turn_radius * 1.001 || tries == MOST_TRIES_FOR_RADIUS)
            return true;
        if (tries >= FAIR_TRIES &&
            is_hopeless(&bender->turns, curve->knots.count, best, keys->turn_radius))
            return true;
        stiffen_tight_turns(curve, bender->turns.items, keys->turn_radius);
        bend_in_time(curve);
    }
}

static bool find_tightest(curve_bender *bender, const curve_keys *keys,
                          const line_point_list *line) {
    size_t tightest;
    if (!measure_turns(line, keys->side, keys->stretch, &bender->turns, &tightest))
        return false;
    bender->radius = bender->turns.items[tightest].radius;
    bender->tightest = line->items[tightest].point;
    return true;
}

/* Fewer points make sharper turns, so a truck keeps all its points if it must. */
static bool widen_spacing(curve_bender *bender, const route_stretch *route,
                          const curve_keys *keys) {
    if (!thin_out(route, &bender->points, keys->spacing,
                  keys->turn_radius > 0 ? DRIVEN_TURN : SMOOTH_TURN, &bender->trial))
        return false;
    if (keys->turn_radius > 0 && !find_tightest(bender, keys, &bender->trial))
        return false;
    if (bender->radius >= keys->turn_radius) {
        line_point_list dense = bender->points;
        bender->points = bender->trial;
        bender->trial = dense;
    }
    return true;
}

bool bend_line(curve_bender *bender, const route_stretch *route, const line_point_list *corners,
               const bp_job *job) {
    curve_keys keys = keys_in_cells(route, job);
    spline *curve = &bender->spline;
    bool is_straight = corners->count <= 2 || keys.leeway == 0;
    curve->route = route;
    curve->leeway = keys.leeway;
    curve->is_thorough = keys.turn_radius > 0;
    bender->radius = INFINITY;
    if (!spline_lay(curve, corners->items, corners->count, knot_step(&keys, is_straight)))
        return false;
    if (is_straight)
        spline_straighten(curve);
    else
        bend_in_time(curve);
    if (!(keys.turn_radius > 0 && !is_straight ? widen_turns(bender, &keys)
                                               : list_knots(curve, &bender->points)))
        return false;
    if ((keys.leeway > 0 && !round_kinks(route, &bender->points, &bender->spare)) ||
        !split_long_pieces(&bender->points, keys.spacing, &bender->spare) ||
        (keys.spacing > 1 && !widen_spacing(bender, route, &keys)))
        return false;
    return !(keys.turn_radius > 0 || job->report_turn_radius) ||
           find_tightest(bender, &keys, &bender->points);
}

void bender_free(curve_bender *bender) {
    spline_free(&bender->spline);
    free(bender->points.items);
    free(bender->trial.items);
    free(bender->spare.items);
    free(bender->turns.items);
}
