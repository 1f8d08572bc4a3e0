/* A map's links, as its settings give them. */
#ifndef MAP_LINKS_H
#define MAP_LINKS_H

#include "map/map.h"

/* Copies the links of a profile, or of the settings for BP_UNSET, which come first. */
bool keep_links(bp_map *map, bp_links given, int profile, bp_error *error);

/* The least cost that one states, or INFINITY. */
double cheapest_link(const bp_map *map, int profile);

/* The profile's steps must have been prepared. */
bool check_links(bp_map *map, int profile, bp_error *error);

/* Puts a link's index and name in front of a failure. Returns false. */
bool fail_in_link(const bp_link *link, size_t index, bp_error *error);

static inline size_t link_count(const bp_map *map, int profile) {
    return map->profiles[0].links.count +
           (profile == BP_UNSET ? 0 : map->profiles[profile + 1].links.count);
}

static inline const bp_link *link_of(const bp_map *map, int profile, size_t index) {
    bp_links common = map->profiles[0].links;
    return index < common.count ? &common.items[index]
                                : &map->profiles[profile + 1].links.items[index - common.count];
}

#endif
