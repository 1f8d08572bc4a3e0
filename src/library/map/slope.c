#include "map/slope.h"

#include "base/memory.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { BUCKETS = 1024, FEW_ROWS = 12 };

enum { SIXTY_FOUR = (127 + 6) << 23 }; /* as a float */

/* A slope that meets a limit on paper may pass it by this much in floats. */
#define SLACK 1e-6

/* A row holds from its own slope up to the next row's. */
typedef struct {
    float slope, factor, gradient;
} slope_row;

typedef struct slope_table {
    size_t count;
    float buckets_per_slope;
    uint16_t first_rows[BUCKETS + 1]; /* where to start looking, for equal shares of the slopes */
    slope_row rows[];                 /* one more ends them */
} slope_table;

/* 2 to a power from 0 to 64: the whole part goes into the exponent, and a series gives the rest.
 */
INLINE float power_of_two(float exponent) {
    int32_t whole = (int32_t)(exponent + 0.5F), bits = (whole + 127) * (1 << 23);
    float x = (exponent - (float)whole) * 0.69314718F, scale;
    memcpy(&scale, &bits, sizeof scale);
    return scale *
           (1 + x * (1 + x * (1.F / 2 +
                              x * (1.F / 6 + x * (1.F / 24 + x * (1.F / 120 + x * (1.F / 720)))))));
}

/* Tobler's hiking function, as seconds for a metre: 0.6 e ^ (3.5 |slope + 0.05|). */
INLINE float tobler(float slope) {
    float exponent = fabsf(slope + 0.05F) * (3.5F * 1.44269504F);
    int32_t bits; /* they sort as it does, and compilers vectorise the least of two integers */
    memcpy(&bits, &exponent, sizeof bits);
    bits = MIN(bits, SIXTY_FOUR);
    memcpy(&exponent, &bits, sizeof bits);
    return 0.6F * power_of_two(exponent);
}

static int bucket_of(const slope_table *table, float slope) {
    float share = (slope - table->rows[0].slope) * table->buckets_per_slope;
    return share > 0 ? (int)MIN(share, BUCKETS) : 0;
}

INLINE float along_row(slope_row row, float slope) {
    float factor = row.factor + (slope - row.slope) * row.gradient;
    return MAX(factor, 0);
}

static float look_up(const slope_table *table, float slope) {
    const slope_row *row = &table->rows[table->first_rows[bucket_of(table, slope)]];
    while (slope >= row[1].slope)
        row++;
    return along_row(*row, slope);
}

/* Trying each of a few rows in vectors is faster than finding the right one. */
static void interpolate(const slope_table *table, const float *restrict slopes, size_t count,
                        float *restrict factors) {
    for (size_t i = 0; table->count > FEW_ROWS && i < count; i++)
        factors[i] = look_up(table, slopes[i]);
    for (size_t k = 0; table->count <= FEW_ROWS && k < table->count; k++) {
        const slope_row row = table->rows[k];
        for (size_t i = 0; i < count; i++) {
            float factor = along_row(row, slopes[i]), before = factors[i];
            factors[i] = (k == 0) | (slopes[i] >= row.slope) ? factor : before;
        }
    }
}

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

bool slope_rule_create(slope_rule *rule, const bp_rules *rules, bool has_heights) {
    const bp_slope *given = rules->slope;
    bool is_table = given && given->count > 0;
    double most = rules->has_max_slope ? fmin(rules->max_slope, FLT_MAX / 2)
                  : is_table           ? FLT_MAX / 2
                                       : 1;
    double lowest = is_table ? fmax(given->rows[0].x, -most) : -most;
    double highest = is_table ? fmin(given->rows[given->count - 1].x, most) : most;
    *rule = (slope_rule){is_table               ? SLOPE_TABLE
                         : given || has_heights ? SLOPE_TOBLER
                                                : SLOPE_IGNORED,
                         (float)(lowest - SLACK * fabs(lowest)),
                         (float)(highest + SLACK * fabs(highest)),
                         NULL,
                         {1, 1}};
    if (rule->kind != SLOPE_IGNORED)
        rule->factors = is_table ? (bp_range){INFINITY, 0} : (bp_range){tobler(-0.05F), tobler(1)};
    for (size_t i = 0; is_table && i < given->count; i++) {
        double factor = given->rows[i].y;
        rule->factors = (bp_range){fmin(rule->factors.low, factor > 0 ? factor : INFINITY),
                                   fmax(rule->factors.high, factor)};
        rule->may_be_zero |= factor == 0;
    }
    return !is_table || (rule->table = create_table(given));
}

void slope_rule_free(slope_rule *rule) {
    free(rule->table);
}

void slopes_to_factors(const slope_rule *rule, const float *restrict slopes, size_t count,
                       float *restrict factors) {
    const float lowest = rule->lowest, highest = rule->highest;
    for (size_t i = 0; i < count; i++)
        factors[i] = 1;
    if (rule->kind == SLOPE_IGNORED)
        return;
    if (rule->kind == SLOPE_TABLE)
        interpolate(rule->table, slopes, count, factors);
    else
        for (size_t i = 0; i < count; i++)
            factors[i] = tobler(slopes[i]);
    for (size_t i = 0; i < count; i++)
        factors[i] += (slopes[i] >= lowest) & (slopes[i] <= highest) ? 0 : INFINITY;
}
