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

static bool check_end(const bp_map *map, bp_place end, const char *key, bp_error *error) {
    if (end.kind == BP_PLACE_MIDDLES) {
        if (end.layer < 0 || (size_t)end.layer >= map->layer_count)
            return FAIL_AT(error, key, "there is no layer %d", end.layer);
        return true;
    }
    if (end.kind != BP_PLACE_POINT)
        return FAIL_AT(error, key, "must be a point, or the middle of a layer");
    if (!place_check(&end, key, error))
        return false;
    cell at;
    if (frame_locate(&map->frame, end.point, &at))
        return true;
    bp_point low, high;
    frame_extent(&map->frame, &low, &high);
    return FAIL_AT(error, key,
                   "%.15g,%.15g is outside the map, which has x from %.10g to %.10g, y from %.10g "
                   "to %.10g",
                   end.point.x, end.point.y, low.x, high.x, low.y, high.y);
}

static bool check_cost(const resolved_profile *profile, double cost, bp_error *error) {
    double most = profile->is_coded ? profile->dearest_step * profile->unit : INFINITY;
    if (profile->rules.cost_model == BP_COST_FRICTION) {
        if (!(cost > 0 && cost <= most))
            return FAIL_AT(error, "cost",
                           "under \"friction\" a link needs one, above 0 and at most %.3g", most);
        return true;
    }
    most = floor(fmin(most, DEAREST_WHOLE_LINK));
    if (!(cost >= 0 && cost <= most && cost == floor(cost)))
        return FAIL_AT(error, "cost", "must be a whole number from 1 to %.0f, not %.15g", most,
                       cost);
    return true;
}

bool keep_links(bp_map *map, bp_links given, int profile, bp_error *error) {
    if (given.count > BP_MAX_LINKS - link_count(map, BP_UNSET))
        return FAIL_AT(error, "links", "past the limit of %d links", BP_MAX_LINKS);
    bp_link *links = arena_copy(&map->pool, given.items, given.count * sizeof *links);
    if (!links)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < given.count; i++) {
        const char *name = links[i].name;
        links[i].name = name ? arena_copy_text(&map->pool, name, strlen(name)) : NULL;
        if (name && !links[i].name)
            return FAIL_MEMORY(error);
    }
    map->profiles[profile + 1].links = (bp_links){links, given.count};
    return true;
}

double cheapest_link(const bp_map *map, int profile) {
    double least = INFINITY;
    for (size_t i = 0; i < link_count(map, profile); i++)
        if (link_of(map, profile, i)->cost > 0)
            least = fmin(least, link_of(map, profile, i)->cost);
    return least;
}

bool check_links(bp_map *map, int profile, bp_error *error) {
    resolved_profile *own = &map->profiles[profile + 1];
    for (size_t i = 0, common = link_count(map, BP_UNSET); i < link_count(map, profile); i++) {
        const bp_link *link = link_of(map, profile, i);
        own->has_one_way_links |= link->one_way;
        own->dearest_link = fmax(own->dearest_link, link->cost);
        if (!check_end(map, link->from, "from", error) || !check_end(map, link->to, "to", error) ||
            !check_cost(own, link->cost, error))
            return fail_in_link(link, i < common ? i : i - common, error);
    }
    return true;
}
