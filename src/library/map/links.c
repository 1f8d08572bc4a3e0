#include "map/links.h"

#include "base/error.h"
#include "map/settings.h"

#include <math.h>

#define DEAREST_WHOLE_LINK 1e9

bool fail_in_link(const bp_link *link, size_t index, bp_error *error) {
    if (link->name)
        error_append(error, " (the link %s)", quote(link->name).text);
    return FAIL_UNDER_ITEM(error, "links", index);
}

static bool check_end(const bp_map *map, bp_link_end end, const char *key, bp_error *error) {
    bp_point low, high;
    cell at;
    frame_extent(&map->frame, &low, &high);
    if (end.is_layer)
        return (end.layer >= 0 && (size_t)end.layer < map->layer_count) ||
               FAIL_AT(error, key, "there is no layer %d", end.layer);
    return points_check((bp_points){&end.point, 1}, key, error) &&
           (frame_locate(&map->frame, end.point, &at) ||
            FAIL_AT(error, key,
                    "%.15g,%.15g is outside the map, which has x from %.10g to %.10g, y from %.10g "
                    "to %.10g",
                    end.point.x, end.point.y, low.x, high.x, low.y, high.y));
}

static bool check_cost(const resolved_profile *profile, double cost, bp_error *error) {
    double most = profile->is_coded ? profile->dearest_step * profile->unit : INFINITY;
    if (profile->rules.cost_model == BP_COST_FRICTION)
        return (cost > 0 && cost <= most) ||
               FAIL_AT(error, "cost",
                       "under \"friction\" a link needs one, above 0 and at most %.3g", most);
    most = floor(fmin(most, DEAREST_WHOLE_LINK));
    return (cost >= 0 && cost <= most && cost == floor(cost)) ||
           FAIL_AT(error, "cost", "must be a whole number from 1 to %.0f, not %.15g", most, cost);
}

bool keep_links(bp_map *map, const bp_settings *settings, int profile, bp_error *error) {
    resolved_profile *own = &map->profiles[profile + 1];
    bp_links given = rules_extension(settings, profile).links;
    size_t common = link_count(map, BP_UNSET);
    if (given.count > BP_MAX_LINKS - common)
        return FAIL_AT(error, "links", "past the limit of %d links", BP_MAX_LINKS);
    bp_link *links =
        given.count > 0 ? arena_copy(&map->pool, given.items, given.count * sizeof *links) : NULL;
    if (given.count > 0 && !links)
        return FAIL_MEMORY(error);
    for (bp_link *link = links; links && link < links + given.count; link++)
        if (link->name &&
            !(link->name = arena_copy_text(&map->pool, link->name, strlen(link->name))))
            return FAIL_MEMORY(error);
    own->links = (bp_links){links, given.count};
    return true;
}

double cheapest_link(const bp_map *map, int profile) {
    double least = INFINITY;
    for (size_t i = 0; i < link_count(map, profile); i++)
        least = link_of(map, profile, i)->cost > 0 ? fmin(least, link_of(map, profile, i)->cost)
                                                   : least;
    return least;
}

bool check_links(bp_map *map, int profile, bp_error *error) {
    resolved_profile *own = &map->profiles[profile + 1];
    for (size_t i = 0, common = link_count(map, BP_UNSET); i < link_count(map, profile); i++) {
        const bp_link *link = link_of(map, profile, i);
        own->has_one_way_links |= link->one_way;
        if (!check_end(map, link->from, "from", error) || !check_end(map, link->to, "to", error) ||
            !check_cost(own, link->cost, error))
            return fail_in_link(link, i < common ? i : i - common, error);
    }
    return true;
}
