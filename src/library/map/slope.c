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
    if (rule->kind == SLOPE_TABLE)
        for (size_t i = 0; i < given->count; i++) {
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

bool slope_rule_create(slope_rule *rule, bp_slope given, double max_slope, bool has_heights) {
    *rule = (slope_rule){.kind = SLOPE_NONE};
    if (given.kind == BP_SLOPE_TABLE)
        rule->kind = SLOPE_TABLE;
    else if (given.kind == BP_SLOPE_TOBLER || given.kind == BP_SLOPE_HIKING)
        rule->kind = SLOPE_TOBLER;

    if (max_slope == BP_UNSET)
        max_slope = rule->kind == SLOPE_TOBLER ? DEFAULT_MAX_SLOPE : INFINITY;
    double highest = fmin(max_slope, FLT_MAX / 2), lowest = -highest;
    if (rule->kind == SLOPE_TABLE) {
        lowest = fmax(lowest, given.rows[0].x);
        highest = fmin(highest, given.rows[given.count - 1].x);
        rule->table = create_table(&given);
        if (!rule->table)
            return false;
    }
    rule->lowest = (float)(lowest - SLACK * fabs(lowest));
    rule->highest = (float)(highest + SLACK * fabs(highest));
    rule->bounds = bounds_of(rule, &given, has_heights);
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
