/* From slopes to their factors, in loops that compilers turn into vectors. */
#ifndef MAP_SLOPE_FACTORS_H
#define MAP_SLOPE_FACTORS_H

#include "base/float_bits.h"
#include "map/slope.h"

#include <math.h>
#include <string.h>

enum { BUCKETS = 1024, FEW_ROWS = 12, TOGETHER = 64 };

enum { SIXTY_FOUR = (127 + 6) << 23 }; /* as a float */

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

/* Tobler's hiking function, as seconds for a metre: 0.6 e ^ (3.5 |slope + 0.05|). As a power of
 * two, the whole part goes into the exponent, and a series gives the rest. Each term waits for the
 * last, so up to TOGETHER are worked out side by side. */
INLINE void toblers(const float *restrict slopes, int count, float *restrict factors) {
    static const float TERMS[] = {1.F / 120, 1.F / 24, 1.F / 6, 1.F / 2, 1, 1};
    float rests[TOGETHER], sums[TOGETHER];
    int32_t wholes[TOGETHER];
    for (int i = 0; i < count; i++) {
        int32_t bits = bits_of_float(fabsf(slopes[i] + 0.05F) * (3.5F * 1.44269504F));
        float exponent = float_of_bits(MIN(bits, SIXTY_FOUR));
        wholes[i] = (int32_t)(exponent + 0.5F);
        rests[i] = (exponent - (float)wholes[i]) * 0.69314718F;
        sums[i] = 1.F / 720;
    }
    UNROLL
    for (size_t k = 0; k < COUNT_OF(TERMS); k++)
        for (int i = 0; i < count; i++)
            sums[i] = TERMS[k] + rests[i] * sums[i];
    for (int i = 0; i < count; i++)
        factors[i] = 0.6F * float_of_bits(bits_of_float(sums[i]) + wholes[i] * (1 << 23));
}

static inline float tobler(float slope) {
    float factor;
    toblers(&slope, 1, &factor);
    return factor;
}

static inline int bucket_of(const slope_table *table, float slope) {
    float share = (slope - table->rows[0].slope) * table->buckets_per_slope;
    return share > 0 ? (int)MIN(share, BUCKETS) : 0;
}

INLINE float along_row(slope_row row, float slope) {
    float factor = row.factor + (slope - row.slope) * row.gradient;
    return MAX(factor, 0);
}

static inline float look_up(const slope_table *table, float slope) {
    const slope_row *row = &table->rows[table->first_rows[bucket_of(table, slope)]];
    while (slope >= row[1].slope)
        row++;
    return along_row(*row, slope);
}

/* Trying each of a few rows in vectors is faster than finding the right one. */
static inline void interpolate(const slope_table *table, const float *restrict slopes, size_t count,
                               float *restrict factors) {
    if (table->count > FEW_ROWS)
        for (size_t i = 0; i < count; i++)
            factors[i] = look_up(table, slopes[i]);
    if (table->count <= FEW_ROWS)
        for (size_t k = 0; k < table->count; k++) {
            const slope_row row = table->rows[k];
            for (size_t i = 0; i < count; i++) {
                float factor = along_row(row, slopes[i]), before = factors[i];
                factors[i] = ((k == 0) | (slopes[i] >= row.slope)) ? factor : before;
            }
        }
}

/* Gives infinity where there is no step. The count is at most TOGETHER. */
INLINE void slopes_to_factors(const slope_rule *rule, const float *restrict slopes, int count,
                              float *restrict factors) {
    const float lowest = rule->lowest, highest = rule->highest;
    if (rule->kind == SLOPE_TOBLER) {
        toblers(slopes, count, factors);
    } else {
        for (int i = 0; i < count; i++)
            factors[i] = 1;
        if (rule->kind == SLOPE_TABLE)
            interpolate(rule->table, slopes, (size_t)count, factors);
    }
    for (int i = 0; i < count; i++)
        factors[i] += ((slopes[i] >= lowest) & (slopes[i] <= highest)) ? 0 : INFINITY;
}

#endif
