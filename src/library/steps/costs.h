/* A cost model: what steps cost, and the estimate that follows from that, as data for any engine.
 *
 * Engines keep a *value* for each cell. Where steps cost the same both ways, a path has the same
 * value in both directions, so one search serves routes to its sources and from them:
 *   "entry"     the path's cost plus the penalty of the cell that it starts on
 *   "distance"  the path's cost in the largest unit that makes every step whole
 *   "friction"  the path's cost in the profile's unit */
#ifndef STEPS_COSTS_H
#define STEPS_COSTS_H

#include "grid/passage.h"

#include <math.h>

#define UNREACHED (UINT64_MAX >> 2) /* a value or cost above any real one, and safe to add to */
#define NO_LIMIT (UNREACHED >> 1)

/* A step between cells with the penalties p and q costs base + leaving x p + entering x q. */
typedef struct {
    uint32_t base, leaving, entering;
} step_price;

typedef struct {
    enum { PRICED_BY_ENTRY, PRICED_BY_DISTANCE, CODED } kind; /* the last has no prices */
    step_price prices[2];                                     /* straight, and diagonal */
    uint16_t first_penalty; /* a mask for what a value holds of its first cell's penalty */
    bp_diagonals corners;
    uint64_t scale;         /* units in a priced cost of 1, */
    uint64_t common_factor; /* once this is taken out of both prices */
    double unit;            /* the real cost of 1 */
    bool keeps_digits;      /* of real costs under 1, */
    double dearest_free; /* but for those up to this, which are of steps that should cost nothing */
    uint64_t least_straight, least_diagonal; /* on this grid, or less */
    double across;
    double down; /* with long steps: a cell's sides, by which no line is longer than it costs */
    int directions;
    const map_frame *frame;
    uint64_t most_cost; /* that can be counted and written */
    bool directed;      /* whether a step may differ from its reverse */
    bool has_cliffs;    /* whether more than walls may bar a step */
    bool has_far_steps; /* links, or steps across a wrapped edge */
} cost_model;

typedef enum { TO_SOURCES, FROM_SOURCES } travel;

cost_model cost_model_of(const bp_grid *grid);

static inline bool has_long_steps(const cost_model *costs) {
    return costs->directions > MOVE_COUNT;
}

/* Whether penalties and walls alone make the steps, as shortcuts past the search need. */
static inline bool has_plain_steps(const cost_model *costs) {
    return costs->kind != CODED && !costs->directed && !costs->has_far_steps;
}

/* What a priced step adds to a value as the search spreads from one penalty to the next. It is also
 * the cost of walking that step. */
static inline uint64_t step_value(const cost_model *costs, int move, uint64_t from, uint64_t to) {
    const step_price *price = &costs->prices[move >= FIRST_DIAGONAL];
    return price->base + price->leaving * from + price->entering * to;
}

/* A lower bound on the cost between two cells, without links. */
static inline uint64_t estimate_cost(const cost_model *costs, cell a, cell b) {
    uint64_t dx = (uint64_t)abs(axis_shortest(&costs->frame->x, a.x - b.x));
    uint64_t dy = (uint64_t)abs(axis_shortest(&costs->frame->y, a.y - b.y));
    double x = (double)dx * costs->across, y = (double)dy * costs->down;
    if (has_long_steps(costs))
        return (uint64_t)sqrt(x * x + y * y);
    return costs->least_straight * MAX(dx, dy) +
           (costs->least_diagonal - costs->least_straight) * MIN(dx, dy);
}

/* A search's cost as a real one. Steps that should cost nothing have cost the search a little. */
static inline double real_cost(const cost_model *costs, uint64_t cost) {
    double real = (double)cost * costs->unit;
    return real <= costs->dearest_free ? 0 : real;
}

/* A real cost as results give it. */
bp_cost round_real_cost(const cost_model *costs, double real);

/* A cost as results give it, or BP_NO_COST for UNREACHED. */
static inline bp_cost public_cost(const cost_model *costs, uint64_t cost) {
    uint64_t scale = costs->scale;
    if (cost >= UNREACHED)
        return BP_NO_COST;
    if (costs->kind == CODED) {
        double thousandths = (double)(int64_t)cost * (costs->unit * BP_COST_SCALE);
        if (costs->keeps_digits && thousandths < BP_COST_SCALE)
            return round_real_cost(costs, real_cost(costs, cost));
        return (bp_cost)(int64_t)(thousandths + 0.5);
    }
    if (scale == 1)
        return (bp_cost)(int64_t)(cost * BP_COST_SCALE);
    uint64_t thousandths =
        cost / scale * BP_COST_SCALE + (cost % scale * BP_COST_SCALE + scale / 2) / scale;
    return (bp_cost)thousandths;
}

/* The dearest cost that a job's max_cost allows; below UNREACHED. */
uint64_t cost_limit(const cost_model *costs, double max_cost);

#endif
