/* What a map needs for real units: its heights, and each profile's metric, slopes and unit of cost.
 */
#ifndef MAP_FRICTION_H
#define MAP_FRICTION_H

#include "map/map.h"

/* A step keeps this many bits after its first, which puts it within 0.05% of its real cost. A path
 * that is cheapest in such steps is then within 0.1% of the cheapest. */
enum { STEP_FRACTION_BITS = 10 };

/* Needs the map's pixels sorted into layers. */
bool prepare_real_units(bp_map *map, const bp_settings *settings, bp_error *error);

#endif
