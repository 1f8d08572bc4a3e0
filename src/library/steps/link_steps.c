#include "steps/link_steps.h"

#include "grid/sight.h"
#include "map/friction.h"
#include "map/links.h"
#include "steps/lattice.h"

enum { MOST_LINKS_TRIED = 2000 }; /* among more, one is surely near any target */

static uint64_t key_of(const link_index *links, cell at) {
    return (uint64_t)home_index(links->columns, at, links->disjoint) << 32 | (uint32_t)at.y << 16 |
           (uint32_t)at.x;
}

static int by_key(const void *left, const void *right) {
    const link_step *a = left, *b = right;
    return a->key != b->key ? COMPARE(a->key, b->key) : COMPARE(a->link, b->link);
}

static uint64_t cost_in_units(const bp_grid *grid, const cost_model *costs, double cost) {
    int exponent;
    cost = cost > 0 ? cost : grid->profile->rules.straight_cost;
    if (costs->kind != CODED)
        return (uint64_t)cost * costs->scale;
    /* A link that zones make dearer than any step gets their job refused. */
    cost = fmin(cost / costs->unit, grid->profile->dearest_step);
    double digits = ldexp(frexp(cost, &exponent), STEP_FRACTION_BITS + 1);
    return (uint64_t)fmax(round(ldexp(grid_has_friction(grid) ? round(digits) : digits,
                                      exponent - STEP_FRACTION_BITS - 1)),
                          1);
}

/* An end that only the traveller's size blocks moves to the nearest open cell in sight. */
static bool locate_end(const bp_grid *grid, bp_place end, const bp_point *middles, cell *at) {
    frame_locate(&grid->map->frame, end.kind == BP_PLACE_MIDDLES ? middles[end.layer] : end.point,
                 at);
    if (grid_is_open(grid, *at) || grid_is_wall(grid, *at))
        return true;
    region_choice anywhere = {.regions = grid->regions, .region = ANY_REGION};
    cell_list nearest = {0};
    bool ok = nearest_visible_cells(grid, &anywhere, *at, UINT64_MAX, &nearest);
    if (ok && nearest.count > 0)
        *at = nearest.items[0];
    free(nearest.items);
    return ok;
}

bool link_index_create(link_index *links, const bp_grid *grid, const cost_model *costs,
                       const bp_point *middles) {
    int profile = (int)(grid->profile - grid->map->profiles) - 1;
    size_t count = link_count(grid->map, profile);
    *links = (link_index){.least_cost = UNREACHED,
                          .columns = tile_count_along(grid->info.width),
                          .disjoint = has_long_steps(costs)};
    if (count == 0)
        return true;
    links->ends = allocate_zeroed(count, sizeof *links->ends);
    if (!links->ends)
        return false;
    links->steps[0] = allocate_zeroed(4 * count, sizeof(link_step));
    if (!links->steps[0])
        return false;
    links->steps[1] = links->steps[0] + 2 * count;
    for (size_t i = 0; i < count; i++) {
        const bp_link *link = link_of(grid->map, profile, i);
        cell ends[2];
        if (!locate_end(grid, link->from, middles, &ends[0]) ||
            !locate_end(grid, link->to, middles, &ends[1]))
            return false;
        links->ends[i].from = frame_point(&grid->map->frame, ends[0]);
        links->ends[i].to = frame_point(&grid->map->frame, ends[1]);
        uint64_t cost = cost_in_units(grid, costs, link->cost);
        links->ends[i].is_shut = !grid_is_open(grid, ends[0]) || !grid_is_open(grid, ends[1]);
        links->least_cost = MIN(links->least_cost, cost);
        for (int back = 0; back <= !link->one_way; back++, links->count++) {
            links->steps[FROM_SOURCES][links->count] =
                (link_step){key_of(links, ends[back]), ends[back], ends[!back], cost, i};
            links->steps[TO_SOURCES][links->count] =
                (link_step){key_of(links, ends[!back]), ends[!back], ends[back], cost, i};
        }
    }
    for (int way = 0; way < 2; way++)
        qsort(links->steps[way], links->count, sizeof(link_step), by_key);
    return true;
}

void link_index_free(link_index *links) {
    free(links->steps[0]);
    free(links->ends);
}

static const link_step *first_from(const link_index *links, uint64_t key, travel way) {
    return links->steps[way] + FIRST_WHERE(i, 0, links->count, links->steps[way][i].key >= key);
}

static link_range links_between(const link_index *links, uint64_t first_key, uint64_t last_key,
                                travel way) {
    return links->count == 0 ? (link_range){0}
                             : (link_range){first_from(links, first_key, way),
                                            first_from(links, last_key + 1, way)};
}

link_range links_in_tile(const link_index *links, uint32_t tile, travel way) {
    return links_between(links, (uint64_t)tile << 32, (uint64_t)tile << 32 | UINT32_MAX, way);
}

link_range links_at(const link_index *links, cell from, travel way) {
    return links_between(links, key_of(links, from), key_of(links, from), way);
}

uint64_t estimate_by_links(const link_index *links, const cost_model *costs, cell target,
                           travel way) {
    uint64_t least = links->count > MOST_LINKS_TRIED ? links->least_cost : UNREACHED;
    if (links->count <= MOST_LINKS_TRIED)
        for (size_t i = 0; i < links->count; i++) {
            uint64_t estimate =
                links->steps[way][i].cost + estimate_cost(costs, links->steps[way][i].to, target);
            least = MIN(least, estimate);
        }
    return least;
}
