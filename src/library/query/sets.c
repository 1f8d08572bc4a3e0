#include "query/sets.h"

#include "map/shapes.h"
#include "query/within.h"

#include <limits.h>

enum { CELLS_WORTH_A_RIM = 1024 };

static void forget_searches(cell_set *set) {
    set->sampled_in = NULL;
    set->search = NULL;
}

void set_clear(cell_set *set) {
    forget_searches(set);
    rim_free(&set->rim);
    set->made_of.list = NULL;
    set->has_snapped = false;
    set->uses = 0;
    set->bounds = (cell_box){{INT_MAX, INT_MAX}, {INT_MIN, INT_MIN}};
    set->cells.count = set->ends.count = set->misplaced.count = 0;
}

void set_free(cell_set *set) {
    rim_free(&set->rim);
    free(set->cells.items);
    free(set->ends.items);
    free(set->misplaced.items);
    free(set->samples.items);
    free(set->has_region);
}

/* ---- Making one ---- */

static bool end_place(cell_set *set, size_t index, stop_ground ground) {
    if (ground != ON_GROUND &&
        !LIST_PUSH(set->misplaced, ((bp_misplaced){index, start_status(ground)})))
        return false;
    /* Even a place with no cells needs an address. */
    return LIST_RESERVE(set->cells, 1) && LIST_PUSH(set->ends, set->cells.count);
}

static bool add_point(const job_query *query, cell_set *set, bp_point point, const cell *origin,
                      stop_ground *ground) {
    stop located;
    if (!stop_locate(query, point, origin, &located))
        return false;
    set->has_snapped |= query->snap > 0 && (located.moved || located.ground != ON_GROUND);
    set->bounds = box_around(set->bounds, (cell_box){located.given, located.given});
    *ground = located.ground;
    if (located.ground != ON_GROUND)
        return true;
    if (!located.moved || !set->keeps_ties)
        return LIST_PUSH(set->cells, located.at);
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
    bool widens, snaps, has_covered, has_any, failed;
} shape_walker;

/* A cell goes by its centre pixel, as it does for its layer. */
static void add_span(void *context, int y, int first, int last) {
    shape_walker *walker = context;
    const map_frame *frame = walker->query->frame;
    cell_box box = frame_cells_over(frame, (cell_box){{first, y}, {last, y}});
    walker->set->bounds = box_around(walker->set->bounds, box);
    for (cell at = box.first; at.y <= box.last.y; at.y++) {
        if (frame->y.spans[at.y].center != y)
            continue;
        cell_box run = {{INT_MAX, at.y}, {INT_MIN, at.y}};
        for (at.x = box.first.x; at.x <= box.last.x; at.x++) {
            if (frame->x.spans[at.x].center < first || frame->x.spans[at.x].center > last)
                continue;
            walker->has_covered = true;
            stop_ground ground;
            if (walker->widens)
                run = (cell_box){run.first.x > at.x ? at : run.first, at};
            else if (walker->snaps)
                walker->failed |= !add_point(walker->query, walker->set, frame_point(frame, at),
                                             walker->origin, &ground);
            else if (grid_is_open(walker->query->grid, at))
                walker->failed |= !LIST_PUSH(walker->set->cells, at);
        }
        if (run.first.x <= run.last.x)
            walker->failed |= !add_cells_within(walker->query, walker->set, run, walker->set->taken,
                                                &walker->has_any);
    }
}

/* Its cells snap only if none is walkable. One that covers no cell's centre is its first corner. */
static bool add_shape(const job_query *query, cell_set *set, const bp_place *place,
                      const cell *origin, stop_ground *ground) {
    const bp_edit edit = {.shape = BP_SHAPE_PLACES, .places = {place, 1}};
    shape_walker walker = {.query = query, .set = set, .origin = origin};
    size_t first = set->cells.count;
    if (!cover_shape(query->metric, &edit, add_span, &walker) || walker.failed)
        return false;
    if (!walker.has_covered)
        return add_point(query, set, bp_place_point(place), origin, ground);

    walker.snaps = set->cells.count == first && query->snap > 0;
    if (walker.snaps && (!cover_shape(query->metric, &edit, add_span, &walker) || walker.failed))
        return false;
    cells_sort(&set->cells, first);
    *ground = set->cells.count > first ? ON_GROUND : IN_WALL;
    return true;
}

/* Adds the open cells near a place, and says whether there are any. */
static bool add_surroundings(const job_query *query, cell_set *set, const bp_place *place,
                             bool *has_any) {
    const bp_edit edit = {.shape = BP_SHAPE_PLACES, .places = {place, 1}};
    shape_walker walker = {.query = query, .set = set, .widens = true};
    size_t first = set->cells.count;
    if (place->kind == BP_PLACE_SHAPE &&
        (!cover_shape(query->metric, &edit, add_span, &walker) || walker.failed))
        return false;
    cell at;
    frame_locate(query->frame, bp_place_point(place), &at);
    if (!walker.has_covered &&
        !add_cells_within(query, set, (cell_box){at, at}, set->taken, &walker.has_any))
        return false;
    cells_sort(&set->cells, first);
    *has_any = walker.has_any;
    return true;
}

/* A place with nothing open around it is one like any other, and may snap. */
static bool add_place(const job_query *query, cell_set *set, const bp_place *place,
                      const cell *origin, stop_ground *ground) {
    bool has_any = false;
    *ground = ON_GROUND;
    if (set->within > 0 && !add_surroundings(query, set, place, &has_any))
        return false;
    if (has_any)
        return true;
    return place->kind == BP_PLACE_SHAPE ? add_shape(query, set, place, origin, ground)
                                         : add_point(query, set, place->point, origin, ground);
}

/* A misplaced one is noted by its index in the list, plus an offset. */
static bool add_run(const job_query *query, cell_set *set, const place_run *run, size_t offset,
                    const cell *origin) {
    cell_box bounds = set->bounds;
    for (size_t i = 0; i < run->count; i++) {
        bp_place place = run_place(run, i);
        stop_ground ground;
        if (!add_place(query, set, &place, origin, &ground) ||
            !end_place(set, offset + run->first + i, ground))
            return false;
    }
    if (run->points && set->within == 0) /* the list itself knows when a layer changes */
        set->bounds = bounds;
    return true;
}

bool set_add(const job_query *query, cell_set *set, const place_list *list) {
    size_t offset = set->ends.count;
    for (size_t i = 0; i < list->runs.count; i++)
        if (!add_run(query, set, &list->runs.items[i], offset, NULL))
            return false;
    return true;
}

bool set_add_cells(cell_set *set, const cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!LIST_PUSH(set->cells, cells[i]))
            return false;
    return end_place(set, set->ends.count, count > 0 ? ON_GROUND : IN_WALL);
}

/* The grid without the job's edits, if those are nowhere near the set; else NULL. */
static const prepared_grid *unedited_grid(const cell_set *set, const job_query *query) {
    if (set->has_snapped || grid_is_patched_in(query->grid, set->bounds))
        return NULL;
    return query->prepared->base ? query->prepared->base : query->prepared;
}

static bool is_on_same_grid(const cell_set *set, const job_query *query) {
    return set->made_of.prepared == query->prepared &&
           set->made_of.version == query->prepared->graph.version;
}

static bool is_made_of(const cell_set *set, const job_query *query, const place_list *list,
                       const cell *origin) {
    if (set->made_of.list != list || set->made_of.serial != list->serial ||
        set->made_of.snap != query->snap || set->made_of.within != set->within ||
        set->made_of.keeps_ties != set->keeps_ties)
        return false;
    if (!is_on_same_grid(set, query))
        return set->made_of.base && set->made_of.base == unedited_grid(set, query);
    return !set->has_snapped ||
           set->made_of.origin == (origin ? region_at(set->made_of.regions, *origin) : ANY_REGION);
}

static bool remake(const job_query *query, cell_set *set, const place_list *list,
                   const cell *origin) {
    set_clear(set);
    if (set->within > 0 && !list->is_one_point) {
        set->taken = allocate_zeroed(map_cell_count(query->grid->map), 1);
        if (!set->taken)
            return false;
    }
    bool ok = true;
    for (size_t i = 0; ok && i < list->runs.count; i++)
        ok = list->runs.items[i].is_repeat || add_run(query, set, &list->runs.items[i], 0, origin);
    free(set->taken);
    set->taken = NULL;
    if (!ok)
        return false;

    region_choice reached = {.regions = query->grid->regions, .region = ANY_REGION};
    if (set->has_snapped && origin &&
        !search_reachable(&query->workspace->search, query->prepared, *origin, EXACTLY, &reached))
        return false;
    set->made_of.list = list;
    set->made_of.serial = list->serial;
    set->made_of.base = unedited_grid(set, query);
    set->made_of.snap = query->snap;
    set->made_of.within = set->within;
    set->made_of.keeps_ties = set->keeps_ties;
    set->made_of.regions = reached.regions;
    set->made_of.origin = reached.region;
    return true;
}

bool set_update(const job_query *query, cell_set *set, const place_list *list, const cell *origin) {
    if (!is_made_of(set, query, list, origin) && !remake(query, set, list, origin))
        return false;
    if (!is_on_same_grid(set, query))
        forget_searches(set);
    set->made_of.prepared = query->prepared;
    set->made_of.version = query->prepared->graph.version;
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
    return list_index_of_distinct(set->made_of.list, low);
}

/* ---- Reach. No cell's region is looked up before it must be, and none twice. ---- */

/* Gives the sample with this index, or NULL past the last. */
static bool find_sample(cell_set *set, const region_set *regions, size_t index,
                        const region_sample **sample) {
    if (set->sampled_in != regions) {
        free(set->has_region);
        set->samples.count = set->sampled = 0;
        set->has_region = allocate_zeroed(regions->count, 1);
        set->sampled_in = set->has_region ? regions : NULL;
        if (!set->has_region)
            return false;
    }
    for (; index >= set->samples.count && set->sampled < set->cells.count; set->sampled++) {
        cell at = set->cells.items[set->sampled];
        uint32_t region = region_at(regions, at);
        if (!set->has_region[region] && !LIST_PUSH(set->samples, ((region_sample){at, region})))
            return false;
        set->has_region[region] = true;
    }
    *sample = index < set->samples.count ? &set->samples.items[index] : NULL;
    return true;
}

bool set_meets(cell_set *set, const region_choice *cells, bool *meets) {
    const region_sample *sample = NULL;
    bool is_known = set->sampled_in == cells->regions;
    if (cells->region == ANY_REGION) {
        *meets = set->cells.count > 0;
        return true;
    }
    *meets = is_known && set->has_region[cells->region];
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
                        const cell **found) {
    *found = from->cells.items;
    for (size_t next = 1; *found; next++) {
        region_choice cells;
        bool meets;
        if (!search_reachable(&query->workspace->search, query->prepared, **found, wanted,
                              &cells) ||
            !set_meets(to, &cells, &meets))
            return false;
        if (meets)
            break;
        const region_sample *sample;
        if (!find_sample(from, cells.regions, next, &sample))
            return false;
        *found = sample ? &sample->at : NULL;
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

/* Under a job's own edits, a search from all of a large set would be begun anew for each job. */
bool set_search_from(const job_query *query, cell_set *set, searcher *search, cell from,
                     const size_t **indexes) {
    set_rim *rim = &set->rim;
    *indexes = NULL;
    if (!query->prepared->base || !set->made_of.base || query->costs->has_far_steps ||
        set->cells.count < CELLS_WORTH_A_RIM)
        return set_search(query, set, search, TO_SOURCES);
    if (!rim->is_inside && !rim_find(rim, &set->cells, query->grid->profile->reach))
        return false;
    if (rim_encloses(rim, from))
        return set_search(query, set, search, TO_SOURCES);
    *indexes = rim->indexes.items;
    return search_begin(search, query->prepared, rim->cells.items, rim->cells.count, TO_SOURCES);
}

/* Reaches the farthest place and floods to its cost. That settles nearly all the others, and on a
 * large map spreads no further than the places do. Gives the cost up to which all is exact. */
static bool settle_most(const job_query *query, const cell_set *set, searcher *search,
                        const cost_line *line, const region_choice *near, uint64_t *exact) {
    cell source = search->sources.items[0], farthest = source;
    for (size_t place = line->first; place < line->first + line->count; place++) {
        const cell *end = set->cells.items + set_first(set, place);
        if (set_first(set, place + 1) > set_first(set, place) &&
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
