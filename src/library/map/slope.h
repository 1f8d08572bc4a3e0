/* The factor that a slope puts on a step's cost. */
#ifndef MAP_SLOPE_H
#define MAP_SLOPE_H

#include "base/common.h"
#include "blurpath.h"

typedef struct {
    bp_range factors; /* the least above 0, and the greatest on any ordinary slope */
    bool may_be_zero;
    double least_factor; /* on any slope */
    double gentle;       /* no slope that is less steep than this bars a step */
} slope_bounds;

typedef struct {
    enum { SLOPE_NONE, SLOPE_TOBLER, SLOPE_TABLE } kind;
    float lowest, highest; /* no step has a slope outside these */
    float on_the_flat;     /* its factor */
    struct slope_table *table;
    slope_bounds bounds;
} slope_rule;

/* The steepest step under Tobler's function, unless another is stated. */
#define DEFAULT_MAX_SLOPE 1

/* BP_SLOPE_HIKING gives Tobler's function too; the frictions make up for its value on the flat.
 * `max_slope` may be BP_UNSET. Fails for lack of memory. */
bool slope_rule_create(slope_rule *rule, bp_slope given, double max_slope, bool has_heights);

/* Infinity where there is no step. */
float slope_factor(const slope_rule *rule, float slope);
void slope_rule_free(slope_rule *rule);

#endif
