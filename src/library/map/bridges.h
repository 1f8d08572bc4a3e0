/* The layers' key "bridge". */
#ifndef MAP_BRIDGES_H
#define MAP_BRIDGES_H

#include "map/map.h"

/* Where a road one pixel wide goes diagonally between two blocked pixels, it gives those to the
 * road, since no step may cut their corners. It needs the settings' frictions, and comes before any
 * edit. Fails for lack of memory. */
bool widen_bridges(bp_map *map, const bp_settings *settings);

#endif
