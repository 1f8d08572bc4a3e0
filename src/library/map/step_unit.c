/* How cheap and how dear a profile's steps can be, and the unit in which a search counts them. */
#include "map/friction.h"

#include "base/error.h"
#include "base/parallel.h"
#include "map/links.h"

#include <math.h>

/* The dearest that a path may be in units and as a number, and a step in units. */
#define DEAREST_PATH_UNITS 0x1p58
#define DEAREST_PATH_OF_LONG_STEPS 0x1p52
#define DEAREST_PATH 9e15
#define DEAREST_STEP_UNITS 0x1p49

enum {
    LONG_PATH = 16, /* times the grid's width plus its height */
    FREE_GROUND =
        1024,       /* times less than any other, at least, is a step that should cost nothing */
    CHEAP_LINK = 16 /* times less than any step may a link cost, and keep all its digits */
};

/* ---- The range of frictions ---- */

typedef struct {
    bp_range above_zero;
    bool has_zero;
} friction_range;

static int least_penalty(const bp_ground *ground) {
    int penalty = MAX(ground->penalty, 0);
    return ground->penalty_at_high == BP_UNSET ? penalty : MIN(penalty, ground->penalty_at_high);
}

static int most_penalty(const bp_ground *ground) {
    return MAX(MAX(ground->penalty, 0), ground->penalty_at_high);
}

static void widen(friction_range *range, double friction) {
    range->has_zero |= friction == 0;
    if (friction > 0 && friction < range->above_zero.low)
        range->above_zero.low = friction;
    range->above_zero.high = MAX(range->above_zero.high, friction);
}

/* Of the numbers that are wrong in the same way as one, the nearest to being right. */
static double least_wrong(const bp_map *map, double wrong) {
    for (size_t i = 0, count = map_pixel_count(map); i < count; i++) {
        double other = band_at(map->numbers, i);
        if (wrong < 0 ? other < 0 && other > wrong : other > MOST_FRICTION && other < wrong)
            wrong = other;
    }
    return wrong;
}

static bool refuse_number(const bp_map *map, size_t index, bool is_speed, bp_error *error) {
    const map_frame *frame = &map->frame;
    size_t column = index % frame->x.pixels, row = index / frame->x.pixels;
    double y = frame->y.upwards ? frame->y.pixels - 0.5 - (double)row : (double)row + 0.5;
    error_set(error, BP_ERROR_INVALID, "the %s is %.9g in pixel %zu,%zu",
              is_speed ? "speed" : "friction", band_at(map->numbers, index), column, row);
    if (frame->world)
        error_append(error, ", at %.10g,%.10g",
                     frame->x.origin + ((double)column + 0.5) * frame->x.resolution,
                     frame->y.origin + y * frame->y.resolution);
    double end = least_wrong(map, band_at(map->numbers, index));
    error_append(error,
                 ", but must be from 0 to %g. If that means no data, add -D 'no_data=[%s%.*g%s]'",
                 MOST_FRICTION, end < 0 ? "null," : "",
                 map->numbers.item_size == sizeof(double) ? 17 : 9, end, end < 0 ? "" : ",null");
    return false;
}

typedef struct {
    const bp_map *map;
    const uint8_t *pixels;
    bool of_pixel[LAYER_SLOTS];
    bool counts_all; /* as an edit may yet make any pixel's number its friction */
    thread_lock lock;
    friction_range numbers;
    size_t first_wrong; /* or SIZE_MAX */
} friction_survey;

static bool survey_rows(void *context, int first, int end) {
    friction_survey *survey = context;
    const number_band band = survey->map->numbers;
    size_t width = survey->map->frame.x.pixels, at = first * width;
    friction_range found = {{INFINITY, 0}};
    for (; at < end * width; at++) {
        double number = band_at(band, at);
        if (number >= found.above_zero.low && number <= found.above_zero.high)
            continue;
        bool is_read = survey->of_pixel[survey->pixels[at]];
        if (is_read && (number < 0 || number > MOST_FRICTION))
            break;
        if ((is_read || survey->counts_all) && number >= 0 && number <= MOST_FRICTION)
            widen(&found, number);
    }
    lock_take(&survey->lock);
    survey->first_wrong = MIN(survey->first_wrong, at < end * width ? at : SIZE_MAX);
    survey->numbers =
        (friction_range){{MIN(found.above_zero.low, survey->numbers.above_zero.low),
                          MAX(found.above_zero.high, survey->numbers.above_zero.high)},
                         found.has_zero || survey->numbers.has_zero};
    lock_release(&survey->lock);
    return true;
}

/* Sets each layer's least weight, and gives the range of all their frictions. */
static bool measure_frictions(const bp_map *map, resolved_profile *profile, const uint8_t *pixels,
                              friction_range *range, bp_error *error) {
    const layer_friction *layers = profile->frictions;
    friction_survey survey = {
        .map = map, .pixels = pixels, .numbers = {{INFINITY, 0}}, .first_wrong = SIZE_MAX};
    bool any = false;
    for (size_t i = 0; i < LAYER_SLOTS; i++) {
        bool reads_numbers = profile->grounds[i].walkable && layers[i].form != FACTOR_ALONE;
        bool is_only_painted = map->ranges[i].low > map->ranges[i].high;
        survey.of_pixel[i] = reads_numbers;
        survey.counts_all |= reads_numbers && is_only_painted;
        any |= reads_numbers;
    }
    *range = survey.numbers;
    lock_init(&survey.lock);
    if (any)
        parallel_bands(map->threads, map->frame.x.pixels, map->frame.y.pixels, survey_rows,
                       &survey);
    lock_free(&survey.lock);
    if (survey.first_wrong != SIZE_MAX)
        return refuse_number(map, survey.first_wrong,
                             layers[pixels[survey.first_wrong]].form == FACTOR_OVER_NUMBER, error);

    bp_range numbers = survey.numbers.above_zero;
    for (size_t i = 0; i < LAYER_SLOTS; i++) {
        if (!profile->grounds[i].walkable || (i >= map->layer_count && i != BP_UNKNOWN_LAYER))
            continue;
        double least = INFINITY, most = 0;
        if (!survey.of_pixel[i] || numbers.high > 0) {
            double at_low = friction_at(&layers[i], numbers.low);
            double at_high = friction_at(&layers[i], numbers.high);
            widen(range, at_low);
            widen(range, at_high);
            least = MIN(at_low, at_high);
            most = MAX(at_low, at_high);
            if (layers[i].has_fast_pixels)
                widen(range, friction_at(&profile->fast_pixels, numbers.high));
        }
        if (layers[i].form == NUMBER_ALONE && survey.numbers.has_zero) {
            range->has_zero = true;
            least = 0;
        }
        profile->least_weights[i] =
            profile_weight(profile, least * layers[i].divisor, least_penalty(&profile->grounds[i]));
        profile->most_weights[i] =
            profile_weight(profile, most * layers[i].divisor, most_penalty(&profile->grounds[i]));
    }
    return true;
}

/* ---- Lengths and the unit ---- */

static bp_range measure_steps(const map_metric *metric) {
    const map_frame *frame = metric->frame;
    double narrowest = frame_gap(frame, &frame->x, frame->x.cells - 2);
    double widest = frame_gap(frame, &frame->x, -1);
    bp_range lengths = {INFINITY, 0};
    for (int row = 0; row < frame->y.cells; row++) {
        double shortest =
            fmin(metric_step(metric, row, 0, narrowest), metric_step(metric, row, 1, 0));
        lengths.low = fmin(lengths.low, fmax(shortest, metric_step(metric, row, 1, 0) /
                                                           BP_MAX_SIDE)); /* at a pole */
        lengths.high = fmax(lengths.high, metric_step(metric, row, 1, widest));
    }
    return lengths;
}

/* Under "distance", lengths are in cells. */
static double length_of(const resolved_profile *profile, int row, cell way, bool to_last) {
    const map_frame *frame = profile->metric.frame;
    double gap = frame_gap(frame, &frame->x, -1);
    double last = to_last ? frame_gap(frame, &frame->x, frame->x.cells - 2) : gap;
    return profile->rules.cost_model != BP_COST_FRICTION
               ? sqrt(way.x * way.x + way.y * way.y)
               : metric_step(&profile->metric, row, way.y,
                             way.x > 0 ? (way.x - 1) * gap + last : 0);
}

static bool tabulate_lengths(bp_map *map, resolved_profile *profile) {
    int side = profile->reach + 1;
    profile->lengths =
        arena_allocate(&map->pool, (size_t)map->height * 2 * side * side, sizeof(step_length));
    if (profile->lengths)
        for (int i = 2; i < 2 * side * side; i++) {
            cell way = {i / 2 % side, i / 2 / side};
            int pieces = MAX(way.x, way.y);
            double *shortest = &profile->shortest[way.y][way.x];
            *shortest = i % 2 ? *shortest : INFINITY;
            for (int row = 0; row < map->height; row++) {
                float length = (float)(length_of(profile, row, way, i % 2) / pieces);
                step_lengths(profile, row, way)[i % 2] =
                    (step_length){length, length > 0 ? 1 / length : 0};
                *shortest = MIN(*shortest, (double)length * pieces);
            }
        }
    return profile->lengths != NULL;
}

static double most_weight_from_penalties(const resolved_profile *profile) {
    int most = 0;
    for (const bp_ground *ground = profile->grounds; ground < profile->grounds + LAYER_SLOTS;
         ground++)
        most = MAX(most, MAX(ground->penalty, ground->penalty_at_high) + ground->centering);
    return 1 + (double)(most + profile->rules.obstacle_penalty) / profile->rules.straight_cost;
}

/* The unit is a power of two, so which one it is changes no step but those that cost nothing. */
static bool choose_unit(const bp_map *map, resolved_profile *profile, friction_range frictions,
                        bp_error *error) {
    bp_range lengths = profile->rules.cost_model == BP_COST_FRICTION
                           ? measure_steps(&profile->metric)
                           : (bp_range){1, 2};
    bp_range factors = profile->slope.factors;
    double least = lengths.low * frictions.above_zero.low * factors.low;
    double dearest = profile->reach * lengths.high * frictions.above_zero.high * factors.high *
                     most_weight_from_penalties(profile);
    double steps = LONG_PATH * ((double)map->width + map->height);
    int exponent;
    least = isfinite(least) ? least : 1e-6; /* every step is free */
    frexp(frictions.has_zero || profile->slope.may_be_zero
              ? least / FREE_GROUND
              : CLAMP(cheapest_link(map, (int)(profile - map->profiles) - 1), least / CHEAP_LINK,
                      least),
          &exponent);
    profile->unit = ldexp(1, exponent - 1 - STEP_FRACTION_BITS);
    profile->least_friction = frictions.has_zero ? 0 : frictions.above_zero.low;
    /* A step that only touches ground which is not free still pays a third of the least. */
    if (frictions.has_zero || profile->slope.may_be_zero)
        profile->dearest_free =
            fmin(least, cheapest_link(map, (int)(profile - map->profiles) - 1)) / 4;
    profile->dearest_path =
        fmin(profile->reach > 1 ? DEAREST_PATH_OF_LONG_STEPS : DEAREST_PATH_UNITS,
             DEAREST_PATH / profile->unit);
    profile->dearest_step = fmin(DEAREST_STEP_UNITS, profile->dearest_path / steps);
    profile->dearest_ground = dearest;
    if (!(dearest / profile->unit <= profile->dearest_step))
        return FAIL(
            error,
            "steps would cost from %.3g to %.3g, which is past the limit of %.3g on this map. "
            "Make ground that cannot be crossed no-data or not walkable, or use a larger unit",
            least, dearest, profile->dearest_step * profile->unit);
    return true;
}

bool prepare_steps(bp_map *map, resolved_profile *profile, const uint8_t *pixels, bp_error *error) {
    friction_range frictions;
    for (size_t i = 0; i < LAYER_SLOTS; i++) {
        profile->least_weights[i] = least_penalty(&profile->grounds[i]);
        profile->most_weights[i] = most_penalty(&profile->grounds[i]);
    }
    if (!profile->is_coded)
        return true;
    if (!tabulate_lengths(map, profile))
        return FAIL_MEMORY(error);
    if (!measure_frictions(map, profile, pixels, &frictions, error))
        return false;
    return choose_unit(map, profile, frictions, error);
}

double unit_with_zones(const resolved_profile *profile, const zone_stack *zones) {
    int exponent;
    frexp(zones->fastest, &exponent);
    return zones->fastest > 1 ? ldexp(profile->unit, -exponent) : profile->unit;
}

bool zones_check(const resolved_profile *profile, const zone_stack *zones, bp_error *error) {
    if (zones->has_factors && profile->rules.cost_model != BP_COST_FRICTION)
        return FAIL_AT(error, "edits",
                       "\"speed_factor\" needs the \"cost_model\" \"friction\"; give the layers a "
                       "\"speed\", or use \"add\"");
    if (zones->count == 0 || !profile->is_coded)
        return true;
    double dearest =
        profile_weight(profile, profile->dearest_ground, zones->most_add) / zones->slowest;
    double limit = profile->dearest_step * unit_with_zones(profile, zones);
    if (profile->dearest_link > limit)
        return FAIL_AT(error, "edits",
                       "a \"speed_factor\" of %.3g makes steps too cheap to count beside a link "
                       "that costs %.3g; use a smaller one",
                       zones->fastest, profile->dearest_link);
    if (dearest > limit)
        return FAIL_AT(error, "edits",
                       "the zones could make a step cost %.3g, which is past the limit of %.3g on "
                       "this map; to block ground, use a \"speed_factor\" of 0",
                       dearest, limit);
    return true;
}
