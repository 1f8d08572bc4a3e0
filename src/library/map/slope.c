#include "map/slope_factors.h"

#include "base/memory.h"

#include <float.h>

/* A slope that meets a limit on paper may pass it by this much in floats. */
#define SLACK 1e-6

static slope_table *create_table(const bp_slope *given) {
    slope_table *table = allocate_zeroed(1, sizeof *table + (given->count + 1) * sizeof(slope_row));
    if (!table)
        return NULL;
    slope_row *rows = table->rows;
    table->count = given->count;
    rows[given->count].slope = NAN;
    for (size_t i = given->count; i-- > 0;) {
        rows[i] = (slope_row){(float)given->rows[i].x, (float)given->rows[i].y};
        if (rows[i + 1].slope - rows[i].slope > FLT_EPSILON * FLT_EPSILON)
            rows[i].gradient =
                (rows[i + 1].factor - rows[i].factor) / (rows[i + 1].slope - rows[i].slope);
    }
    table->buckets_per_slope =
        BUCKETS / MAX(rows[given->count - 1].slope - rows[0].slope, FLT_EPSILON);
    for (size_t i = 1; i < given->count; i++)
        for (int bucket = bucket_of(table, rows[i].slope) + 1; bucket <= BUCKETS; bucket++)
            table->first_rows[bucket] = (uint16_t)i;
    return table;
}

static slope_bounds bounds_of(const slope_rule *rule, const bp_slope *given, bool has_heights) {
    slope_bounds bounds = {.factors = {1, 1},
                           .gentle = 0.999 * fminf(fminf(-rule->lowest, rule->highest), 1)};
    if (rule->kind != SLOPE_NONE)
        bounds.factors = rule->kind == SLOPE_TABLE ? (bp_range){INFINITY, 0}
                                                   : (bp_range){tobler(-0.05F), tobler(1)};
    for (size_t i = 0; given && rule->kind == SLOPE_TABLE && i < given->count; i++) {
        double factor = given->rows[i].y;
        bounds.factors = (bp_range){fmin(bounds.factors.low, factor > 0 ? factor : INFINITY),
                                    fmax(bounds.factors.high, factor)};
        bounds.may_be_zero |= factor == 0;
    }
    bounds.least_factor = bounds.may_be_zero                          ? 0
                          : has_heights || rule->kind != SLOPE_TOBLER ? bounds.factors.low
                                                                      : tobler(0);
    return bounds;
}

bool slope_rule_create(slope_rule *rule, const bp_slope *given, const bp_rules *rules,
                       bool has_heights) {
    bool is_table = given && given->count > BP_SLOPE_NONE,
         is_tobler = given ? given->count == 0 : has_heights;
    double most = rules->has_max_slope ? fmin(rules->max_slope, FLT_MAX / 2)
                  : is_tobler          ? 1
                                       : FLT_MAX / 2;
    double lowest = is_table ? fmax(given->rows[0].x, -most) : -most;
    double highest = is_table ? fmin(given->rows[given->count - 1].x, most) : most;
    *rule = (slope_rule){.kind = is_table    ? SLOPE_TABLE
                                 : is_tobler ? SLOPE_TOBLER
                                             : SLOPE_NONE,
                         .lowest = (float)(lowest - SLACK * fabs(lowest)),
                         .highest = (float)(highest + SLACK * fabs(highest))};
    rule->bounds = bounds_of(rule, given, has_heights);
    if (is_table && !(rule->table = create_table(given)))
        return false;
    rule->on_the_flat = slope_factor(rule, 0);
    return true;
}

float slope_factor(const slope_rule *rule, float slope) {
    float factor;
    slopes_to_factors(rule, &slope, 1, &factor);
    return factor;
}

void slope_rule_free(slope_rule *rule) {
    free(rule->table);
}
