/* A map's heights, and the gaps in them. */
#ifndef MAP_HEIGHTS_H
#define MAP_HEIGHTS_H

#include "map/map.h"

bool read_heights(bp_map *map, const bp_settings *settings, bp_error *error);

/* Fails if a walkable pixel has no height, unless the settings say what that means. It looks at the
 * blocks that are marked in `changed`, as in edits.h, or at all pixels if that is NULL. */
bool check_gaps_in_heights(const bp_map *map, const resolved_profile *profile,
                           const uint8_t *pixels, const uint8_t *changed, bp_error *error);

#endif
