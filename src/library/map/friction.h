/* What a map needs for real units: its heights, and each profile's metric, slopes and unit of cost.
 */
#ifndef MAP_FRICTION_H
#define MAP_FRICTION_H

#include "map/map.h"

/* A step keeps this many bits after its first, which puts it within 0.05% of its real cost. A path
 * that is cheapest in such steps is then within 0.1% of the cheapest. */
enum { STEP_FRACTION_BITS = 10 };

bool read_heights(bp_map *map, const bp_elevation *elevation, bp_error *error);

/* Fails if the profile's rules cannot keep their meaning on the map's pixels. */
bool choose_metric(const bp_map *map, resolved_profile *profile, const bp_world *world,
                   bp_error *error);

/* Sets its slopes and its unit. It needs the heights, its metric and its pixels. */
bool prepare_steps(const bp_map *map, resolved_profile *profile, bp_error *error);

#endif
