#include "search/moves.h"

move_rules move_rules_of(const bp_grid *grid) {
    static const int OPEN_SIDES[] = {[BP_DIAGONALS_ALWAYS] = 0,
                                     [BP_DIAGONALS_ONE_OPEN] = 1,
                                     [BP_DIAGONALS_BOTH_OPEN] = 2,
                                     [BP_DIAGONALS_NEVER] = NO_DIAGONALS};
    const bp_rules *stated = &grid->profile->rules;
    move_rules rules = {.straight = stated->straight_cost,
                        .diagonal = stated->diagonal_cost == BP_UNSET
                                        ? (14 * stated->straight_cost + 5) / 10
                                        : stated->diagonal_cost,
                        .by_distance = stated->cost_model == BP_COST_DISTANCE,
                        .open_sides = OPEN_SIDES[stated->diagonals]};
    rules.scale = rules.by_distance ? 2 * rules.straight : 1;
    uint64_t least = grid->info.penalty_min;
    rules.least_straight = step_value(&rules, 0, least, least);
    rules.least_diagonal = rules.open_sides == NO_DIAGONALS
                               ? 2 * rules.least_straight
                               : step_value(&rules, FIRST_DIAGONAL, least, least);
    return rules;
}

uint64_t cost_limit(const move_rules *rules, double max_cost) {
    /* The millionth keeps a decimal such as 53.9, which no double holds, inclusive. */
    double units = max_cost * (double)rules->scale + 1e-6;
    return units < (double)NO_LIMIT ? (uint64_t)units : NO_LIMIT;
}
