#include "query/sets.h"

#include "base/points.h"
#include "map/shapes.h"

void set_clear(cell_set *set) {
    set->made_of.prepared = NULL;
    set->sampled_in = NULL;
    set->search = NULL;
    set->any_moved = false;
    set->cells.count = set->ends.count = set->statuses.count = 0;
}

void set_free(cell_set *set) {
    free(set->cells.items);
    free(set->ends.items);
    free(set->statuses.items);
    free(set->samples.items);
    free(set->has_region);
}

/* ---- Making one ---- */

static bool end_place(cell_set *set, bp_status status) {
    return LIST_RESERVE(set->cells, 1) && /* so that even a place with none has an address */
           LIST_PUSH(set->ends, set->cells.count) && LIST_PUSH(set->statuses, status);
}

static bool add_point(const job_query *query, cell_set *set, bp_point point, const cell *origin,
                      stop_ground *ground) {
    stop place;
    if (!stop_locate(query, point, origin, &place))
        return false;
    set->any_moved |= place.moved;
    *ground = place.ground;
    if (!place.moved || !set->keeps_ties)
        return place.ground != ON_GROUND || LIST_PUSH(set->cells, place.at);
    const cell_list *ties = &query->workspace->candidates;
    for (size_t i = 0; i < ties->count; i++)
        if (!LIST_PUSH(set->cells, ties->items[i]))
            return false;
    return true;
}

typedef struct {
    const job_query *query;
    cell_set *set;
    const cell *origin;
    bool snaps, has_covered, failed;
} shape_walker;

/* A cell goes by its centre pixel, as it does for its layer. */
static void add_span(void *context, int y, int first, int last) {
    shape_walker *walker = context;
    const map_frame *frame = walker->query->frame;
    cell_box box = frame_cells_over(frame, (cell_box){{first, y}, {last, y}});
    stop_ground ground;
    for (cell at = box.first; at.y <= box.last.y; at.y++)
        for (at.x = box.first.x; frame->y.spans[at.y].center == y && at.x <= box.last.x; at.x++) {
            if (frame->x.spans[at.x].center < first || frame->x.spans[at.x].center > last)
                continue;
            walker->has_covered = true;
            if (walker->snaps)
                walker->failed |= !add_point(walker->query, walker->set, frame_point(frame, at),
                                             walker->origin, &ground);
            else if (grid_is_open(walker->query->grid, at))
                walker->failed |= !LIST_PUSH(walker->set->cells, at);
        }
}

/* Its cells snap only if none is walkable. One that covers no cell's centre is its own point. */
static bool add_shape(const job_query *query, cell_set *set, place_list one, const cell *origin,
                      stop_ground *ground) {
    const bp_edit edit = {.shape = BP_SHAPE_PARTS, .parts = one.shapes};
    shape_walker walker = {.query = query, .set = set, .origin = origin};
    size_t first = set->cells.count;
    bool ok = cover_shape(query->metric, &edit, add_span, &walker);
    if (ok && set->cells.count == first && (walker.snaps = job_snap(query->job) > 0))
        ok = cover_shape(query->metric, &edit, add_span, &walker);
    cells_sort(&set->cells, first);
    *ground = set->cells.count > first ? ON_GROUND : IN_WALL;
    return ok && !walker.failed &&
           (walker.has_covered || add_point(query, set, one.points.items[0], origin, ground));
}

bool set_add(const job_query *query, cell_set *set, place_list places, const cell *origin) {
    for (size_t i = 0; i < places.points.count; i++) {
        place_list one = {{&places.points.items[i], 1}, shape_at(places.shapes, i)};
        stop_ground ground;
        if (!(one.shapes ? add_shape(query, set, one, origin, &ground)
                         : add_point(query, set, one.points.items[0], origin, &ground)) ||
            !end_place(set, start_status(ground)))
            return false;
    }
    return true;
}

bool set_add_cells(cell_set *set, const cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!LIST_PUSH(set->cells, cells[i]))
            return false;
    return end_place(set, count > 0 ? BP_OK : BP_START_BLOCKED);
}

/* A job's own `start` or `goal` has the same address whatever it holds. */
static bool is_made_of(const cell_set *set, const job_query *query, place_list places) {
    const bp_point *points = places.points.items;
    return points != &query->job->start && points != &query->job->goal &&
           set->made_of.places.points.items == points &&
           set->made_of.places.points.count == places.points.count &&
           set->made_of.places.shapes == places.shapes &&
           set->made_of.prepared == query->prepared &&
           set->made_of.version == query->prepared->graph.version &&
           set->made_of.call == query->workspace->call &&
           set->made_of.snap == job_snap(query->job) && set->made_of.keeps_ties == set->keeps_ties;
}

bool set_update(const job_query *query, cell_set *set, place_list places, const cell *origin) {
    const region_set *snapped_in = set->snapped_in;
    region_choice reached = {.regions = query->grid->regions, .region = ANY_REGION};
    if (is_made_of(set, query, places) &&
        (!snapped_in ||
         set->snapped_from == (origin ? region_at(snapped_in, *origin) : ANY_REGION)))
        return true;
    set_clear(set);
    if (!set_add(query, set, places, origin) ||
        (set->any_moved && origin &&
         !search_reachable(&query->workspace->search, query->prepared, *origin, EXACTLY, &reached)))
        return false;
    set->snapped_in = set->any_moved ? reached.regions : NULL;
    set->snapped_from = reached.region;
    set->made_of = (__typeof__(set->made_of)){places,
                                              query->prepared,
                                              query->prepared->graph.version,
                                              query->workspace->call,
                                              job_snap(query->job),
                                              set->keeps_ties};
    return true;
}

size_t set_owner(const cell_set *set, size_t index) {
    size_t low = 0;
    for (size_t high = set->ends.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (set->ends.items[middle] <= index)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* ---- Reach. No cell's region is looked up before it must be, and none twice. ---- */

/* Gives the sample with this index, or NULL past the last. */
static bool find_sample(cell_set *set, const region_set *regions, size_t index,
                        const region_sample **sample) {
    if (set->sampled_in != regions) {
        free(set->has_region);
        set->samples.count = set->sampled = 0;
        set->sampled_in = (set->has_region = allocate_zeroed(regions->count, 1)) ? regions : NULL;
    }
    for (; set->has_region && index >= set->samples.count && set->sampled < set->cells.count;
         set->sampled++) {
        cell at = set->cells.items[set->sampled];
        uint32_t region = region_at(regions, at);
        if (!set->has_region[region] && !LIST_PUSH(set->samples, ((region_sample){at, region})))
            return false;
        set->has_region[region] = true;
    }
    *sample = index < set->samples.count ? &set->samples.items[index] : NULL;
    return set->has_region != NULL;
}

bool set_meets(cell_set *set, const region_choice *cells, bool *meets) {
    const region_sample *sample = NULL;
    bool is_known = set->sampled_in == cells->regions && cells->region != ANY_REGION;
    *meets = cells->region == ANY_REGION || (is_known && set->has_region[cells->region]);
    for (size_t i = is_known && !cells->marks ? set->samples.count : 0; !*meets; i++) {
        if (!find_sample(set, cells->regions, i, &sample))
            return false;
        if (!sample)
            break;
        *meets = is_chosen(cells, sample->region);
    }
    return true;
}

bool set_find_connected(const job_query *query, cell_set *from, cell_set *to, certainty wanted,
                        const cell **connected) {
    *connected = from->cells.items;
    for (size_t next = 1; *connected; next++) {
        const region_sample *sample;
        region_choice cells;
        bool meets;
        if (!search_reachable(&query->workspace->search, query->prepared, **connected, wanted,
                              &cells) ||
            !set_meets(to, &cells, &meets) ||
            (!meets && !find_sample(from, cells.regions, next, &sample)))
            return false;
        if (meets)
            break;
        *connected = sample ? &sample->at : NULL;
    }
    return true;
}

/* ---- Costs ---- */

bool set_search(const job_query *query, cell_set *set, searcher *search, travel way) {
    if (search->prepared && set->search == search && set->serial == search->serial &&
        search->way == way)
        return true;
    bool ok = search_begin(search, query->prepared, set->cells.items, set->cells.count, way);
    set->search = search;
    set->serial = search->serial;
    return ok;
}

/* Reaches the farthest place and floods to its cost. That settles nearly all the others, and on a
 * large map spreads no further than the places do. Gives the cost up to which all is exact. */
static bool settle_most(const job_query *query, const cell_set *set, searcher *search,
                        const cost_line *line, const region_choice *near, uint64_t *exact) {
    cell source = search->sources.items[0], farthest = source;
    for (size_t place = line->first; place < line->first + line->count; place++) {
        const cell *end = set->cells.items + set_first(set, place);
        if (set->statuses.items[place] == BP_OK &&
            squared_distance(source, *end) > squared_distance(source, farthest) &&
            choice_holds(near, *end))
            farthest = *end;
    }
    if (!search_reach(search, farthest, query->limit, exact))
        return false;
    *exact = MIN(*exact, query->limit);
    return search_flood(search, *exact);
}

static bool measure_place(const job_query *query, searcher *search, const cell *cells, size_t count,
                          const region_choice *near, uint64_t exact, uint64_t *least) {
    bool is_near = false;
    size_t index;
    for (size_t i = 0; i < count; i++) {
        uint64_t cost;
        search_costs(search, cells[i], 1, exact, &cost);
        *least = MIN(*least, cost);
        is_near = is_near || (*least == UNREACHED && choice_holds(near, cells[i]));
    }
    return *least < UNREACHED || exact == query->limit || !is_near ||
           search_cheapest(search, cells, count, query->limit, &index, least);
}

bool set_measure(const job_query *query, const cell_set *set, searcher *search, cost_line line) {
    size_t first = set_first(set, line.source), count = set_first(set, line.source + 1) - first;
    region_choice near = {.regions = query->grid->regions, .region = ANY_REGION};
    uint64_t exact = 0;
    if (count == 1 && !query->costs->has_far_steps)
        near.region = region_at(near.regions, set->cells.items[first]);
    bool ok = count == 0 ||
              (search_begin(search, query->prepared, set->cells.items + first, count, line.way) &&
               settle_most(query, set, search, &line, &near, &exact));
    for (size_t i = 0; ok && i < line.count; i++) {
        size_t begin = set_first(set, line.first + i), end = set_first(set, line.first + i + 1);
        line.costs[i * line.stride] = UNREACHED;
        ok = count == 0 || measure_place(query, search, set->cells.items + begin, end - begin,
                                         &near, exact, &line.costs[i * line.stride]);
    }
    return ok;
}
