/* What a map needs for real units: each profile's metric, slopes and unit of cost.
 */
#ifndef MAP_FRICTION_H
#define MAP_FRICTION_H

#include "map/map.h"

/* A step keeps this many bits after its first, which puts it within 0.05% of its real cost. A path
 * that is cheapest in such steps is then within 0.1% of the cheapest. */
enum { STEP_FRACTION_BITS = 10 };

/* Fails if the profile's rules cannot keep their meaning on the map's pixels. */
bool choose_metric(const bp_map *map, resolved_profile *profile, const bp_settings *settings,
                   bp_error *error);

/* Sets a profile's frictions and slopes. It needs the heights, and fails for lack of memory. */
bool resolve_frictions(bp_map *map, resolved_profile *profile, double time_unit);

bool costs_are_times(const bp_map *map, const resolved_profile *profile);

/* ---- Of step_unit.c ---- */

/* Sets a profile's lengths and unit. It needs the heights, its metric and its pixels' layers. */
bool prepare_steps(bp_map *map, resolved_profile *profile, const uint8_t *pixels, bp_error *error);

/* The real cost of 1 in a search. It is finer than the profile's where zones are faster, so that
 * their steps keep all their digits. */
double unit_with_zones(const resolved_profile *profile, const zone_stack *zones);

/* Fails if they do not suit the profile's cost model, or make its steps too dear to count. */
bool zones_check(const resolved_profile *profile, const zone_stack *zones, bp_error *error);

static inline double shortest_straight(const resolved_profile *profile) {
    return MIN(profile->shortest[0][1], profile->shortest[1][0]);
}

/* Two lengths of a step from a row: the usual one, and that to or from the last column, whose cells
 * may be cut short. */
static inline step_length *step_lengths(const resolved_profile *profile, int row, cell way) {
    int upper = CLAMP(MIN(row, row + way.y), 0, profile->metric.frame->y.cells - 1);
    int side = profile->reach + 1;
    return &profile->lengths[2 * ((upper * side + abs(way.y)) * side + abs(way.x))];
}

#endif
