#include "steps/costs.h"

#include "base/digits.h"
#include "map/friction.h"
#include "map/links.h"

static uint32_t common_factor(uint32_t a, uint32_t b) {
    return b == 0 ? a : common_factor(b, a % b);
}

static cost_model priced_model(const bp_grid *grid) {
    const bp_rules *rules = &grid->profile->rules;
    uint32_t straight = rules->straight_cost;
    uint32_t diagonal = rules->diagonal_cost == BP_UNSET ? (14 * straight + 5) / 10
                                                         : (uint32_t)rules->diagonal_cost;
    uint32_t factor = common_factor(straight, diagonal);
    uint32_t rates[] = {straight / factor, diagonal / factor};
    cost_model costs = {.kind = PRICED_BY_ENTRY,
                        .prices = {{straight, 0, 1}, {diagonal, 0, 1}},
                        .first_penalty = UINT16_MAX,
                        .scale = 1,
                        .common_factor = 1};
    if (rules->cost_model == BP_COST_DISTANCE)
        costs = (cost_model){.kind = PRICED_BY_DISTANCE,
                             .prices = {{2 * straight * rates[0], rates[0], rates[0]},
                                        {2 * straight * rates[1], rates[1], rates[1]}},
                             .scale = 2 * rates[0],
                             .common_factor = factor};
    uint64_t least = grid->info.penalty_min;
    costs.unit = 1 / (double)costs.scale;
    costs.most_cost = NO_LIMIT;
    costs.least_straight = step_value(&costs, EAST, least, least);
    costs.least_diagonal = step_value(&costs, FIRST_DIAGONAL, least, least);
    return costs;
}

/* On a sphere, a long step can be a little shorter than its sides make it. A cheap step is rounded
 * to a whole unit. */
static void set_sides(cost_model *costs, const resolved_profile *profile, double least) {
    double across = profile->shortest[0][1], down = profile->shortest[1][0], share = 1;
    for (int move = 0; move < profile->rules.directions; move++) {
        int x = abs(MOVES[move].x), y = abs(MOVES[move].y);
        share = fmin(share,
                     profile->shortest[y][x] / sqrt(x * across * x * across + y * down * y * down));
    }
    costs->across = CLAMP(least * share * across - 1, 0, profile->dearest_step);
    costs->down = CLAMP(least * share * down - 1, 0, profile->dearest_step);
}

/* A step may have been rounded down. Estimates need a diagonal no less than a straight step. */
static cost_model coded_model(const bp_grid *grid) {
    const resolved_profile *profile = grid->profile;
    double unit = unit_with_zones(profile, &grid->zones);
    double weight = profile_weight(profile, grid->least_friction, grid->info.penalty_min);
    double least =
        weight * profile->slope.least_factor * (1 - 1.0 / (1 << STEP_FRACTION_BITS)) / unit;
    uint64_t straight =
        (uint64_t)CLAMP(least * shortest_straight(profile), 1, profile->dearest_step);
    bool has_heights = grid->map->heights.items && grid_has_friction(grid);
    cost_model costs = {
        .kind = CODED,
        .unit = unit,
        .keeps_digits = grid_has_friction(grid),
        .dearest_free = profile->dearest_free / grid->zones.fastest,
        .least_straight = straight,
        .least_diagonal = (uint64_t)CLAMP(least * profile->shortest[1][1], straight, 2 * straight),
        .most_cost = (uint64_t)profile->dearest_path,
        .directed = has_heights,
        .has_cliffs = has_heights || profile->slope.gentle < 0};
    set_sides(&costs, profile, least);
    return costs;
}

cost_model cost_model_of(const bp_grid *grid) {
    cost_model costs = grid->profile->is_coded ? coded_model(grid) : priced_model(grid);
    costs.directions = grid->profile->rules.directions;
    costs.corners = grid->profile->rules.diagonals;
    int profile = (int)(grid->profile - grid->map->profiles) - 1;
    costs.frame = &grid->map->frame;
    costs.has_far_steps = frame_wraps(costs.frame) || link_count(grid->map, profile) > 0;
    costs.has_cliffs |= grid->profile->has_bars;
    costs.directed |= grid->profile->has_bars || grid->profile->has_one_way_links;
    if (costs.corners == BP_DIAGONALS_NEVER)
        costs.least_diagonal = 2 * costs.least_straight;
    return costs;
}

uint64_t cost_limit(const cost_model *costs, double max_cost) {
    if (costs->kind == CODED)
        return (uint64_t)MIN(max_cost / costs->unit, (double)costs->most_cost);
    /* The millionth keeps a decimal such as 53.9, which no double holds, inclusive. */
    double units = max_cost * (double)(costs->scale * costs->common_factor) + 1e-6;
    return units < (double)NO_LIMIT ? (uint64_t)units / costs->common_factor : NO_LIMIT;
}

/* The millionth lifts a decimal half that the double falls just short of. */
bp_cost round_real_cost(const cost_model *costs, double real) {
    if (!costs->keeps_digits || real >= 1 || real <= 0)
        return floor(real * BP_COST_SCALE + 0.500001);
    four_digits rounded = to_four_digits(real);
    return rounded.digits * BP_COST_SCALE / rounded.scale;
}
