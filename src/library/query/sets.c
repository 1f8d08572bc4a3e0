#include "query/sets.h"

#include "base/error.h"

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
    set->first_dropped = SIZE_MAX;
    set->bounds = NO_CELLS;
    set->cells.count = set->ends.count = set->misplaced.count = 0;
}

void set_free(cell_set *set) {
    rim_free(&set->rim);
    free(set->cells.items);
    free(set->ends.items);
    free(set->misplaced.items);
    free(set->samples.items);
    free(set->has_region);
    free(set->disc.margins.items);
}

/* ---- Making one ---- */

/* Reserves one cell, so that even an empty set has an array to point into. */
static bool end_place(cell_set *set) {
    return LIST_RESERVE(set->cells, 1) && LIST_PUSH(set->ends, set->cells.count);
}

bool set_add_cells(cell_set *set, const cell *cells, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!LIST_PUSH(set->cells, cells[i]))
            return false;
    return end_place(set);
}

/* Finds whether a place that has no cell would have one without the job's own edits. */
static bool is_blocked_by_edits(const job_query *query, const bp_place *place, bool *is_so) {
    cell_set *scratch = &query->workspace->table;
    bp_status fault = BP_START_BLOCKED;
    job_query unedited = *query;
    unedited.grid = query->grid->patch.base;
    set_clear(scratch);
    bool ok =
        !unedited.grid || add_place_cells(&unedited, place, &(place_keys){0}, scratch, &fault);
    *is_so = fault == BP_OK;
    return ok;
}

static bool add_run(const job_query *query, cell_set *set, const place_run *run,
                    const place_keys *keys) {
    cell_box bounds = set->bounds;
    for (size_t i = 0; i < run->count; i++) {
        bp_place place = run_place(run, i);
        bp_misplaced lost = {run->first + i};
        if (!add_place_cells(query, &place, keys, set, &lost.status) || !end_place(set))
            return false;
        if (lost.status != BP_OK && !LIST_PUSH(set->misplaced, lost))
            return false;
        bool is_listed_point = place.tag && place.kind == BP_PLACE_POINT && !run->points;
        if (lost.status != BP_START_BLOCKED || !is_listed_point || keys->keeps_each ||
            set->first_dropped != SIZE_MAX)
            continue;
        bool is_meant;
        if (!is_blocked_by_edits(query, &place, &is_meant))
            return false;
        if (!is_meant)
            set->first_dropped = set->misplaced.count - 1;
    }
    if (run->points && keys->within == 0) /* The list itself knows when a layer changes. */
        set->bounds = bounds;
    return true;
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
                       const place_keys *keys) {
    const place_keys *last = &set->made_of.keys;
    if (set->made_of.list != list || set->made_of.serial != list->serial ||
        last->snap != keys->snap || last->within != keys->within || last->sight != keys->sight ||
        last->keeps_ties != keys->keeps_ties || last->keeps_each != keys->keeps_each)
        return false;
    if (!is_on_same_grid(set, query))
        return set->made_of.base && set->made_of.base == unedited_grid(set, query);
    return !set->has_snapped ||
           set->made_of.origin ==
               (keys->origin ? region_at(set->made_of.regions, *keys->origin) : ANY_REGION);
}

static bool remake(const job_query *query, cell_set *set, const place_list *list,
                   const place_keys *keys) {
    set_clear(set);
    bool ok = true;
    if (keys->within > 0 && !keys->keeps_each && !list->is_one_point) {
        set->taken = allocate_zeroed(map_cell_count(query->grid->map), 1);
        ok = set->taken != NULL;
    }
    for (size_t i = 0; ok && i < list->runs.count; i++)
        if (keys->keeps_each || !list->runs.items[i].is_repeat)
            ok = add_run(query, set, &list->runs.items[i], keys);
    free(set->taken);
    set->taken = NULL;
    if (!ok)
        return false;

    region_choice reached = {.regions = query->grid->regions, .region = ANY_REGION};
    if (set->has_snapped && keys->origin &&
        !search_reachable(&query->workspace->search, query->prepared, *keys->origin, EXACTLY,
                          &reached))
        return false;
    set->made_of.list = list;
    set->made_of.serial = list->serial;
    set->made_of.keys = *keys;
    set->made_of.base = unedited_grid(set, query);
    set->made_of.regions = reached.regions;
    set->made_of.origin = reached.region;
    return true;
}

bool set_update(const job_query *query, cell_set *set, const place_list *list, place_keys keys) {
    if (!is_made_of(set, query, list, &keys) && !remake(query, set, list, &keys))
        return false;
    if (!is_on_same_grid(set, query))
        forget_searches(set);
    set->made_of.prepared = query->prepared;
    set->made_of.version = query->prepared->graph.version;
    return true;
}

size_t set_owner(const cell_set *set, size_t index) {
    assert(index < set->cells.count && !set->made_of.keys.keeps_each);
    size_t place = FIRST_WHERE(i, 0, set->ends.count, set->ends.items[i] > index);
    return list_index_of_distinct(set->made_of.list, place);
}

void set_judge(const job_query *query, const cell_set *set, bool are_goals) {
    bp_result *result = query->result;
    bp_status outside = are_goals ? BP_GOAL_OUTSIDE : BP_START_OUTSIDE;
    if (query->job->needs_tagged_places && set->first_dropped != SIZE_MAX &&
        !set->made_of.list->is_one_point && result->status != BP_INVALID) {
        bp_misplaced *blamed = &query->workspace->blamed;
        *blamed = (bp_misplaced){set->misplaced.items[set->first_dropped].index, outside + 1};
        error_set(&query->workspace->error, BP_ERROR_INVALID, "%s[%zu] is blocked",
                  are_goals ? "goals" : "starts", blamed->index);
        *result = (bp_result){.status = BP_INVALID,
                              .error = query->workspace->error.message,
                              .starts = result->starts,
                              .goals = result->goals,
                              .misplaced = blamed,
                              .misplaced_count = 1};
    }
    if (result->status == BP_OK && set->cells.count == 0)
        result->status = outside + (set->misplaced.items[0].status == BP_START_BLOCKED);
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
    assert(from->cells.count > 0);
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
static bool settle_most(const job_query *query, searcher *search, const cost_line *line,
                        const region_choice *near, uint64_t *exact) {
    cell source = search->sources.items[0], farthest = source;
    for (size_t i = 0; i < line->count; i++) {
        cell_span place = set_place(line->places, i);
        if (place.count > 0 &&
            squared_distance(source, *place.items) > squared_distance(source, farthest) &&
            choice_holds(near, *place.items))
            farthest = *place.items;
    }
    if (!search_reach(search, farthest, query->limit, exact))
        return false;
    *exact = MIN(*exact, query->limit);
    return search_flood(search, *exact);
}

static bool measure_place(const job_query *query, searcher *search, cell_span place,
                          const region_choice *near, uint64_t exact, uint64_t *least) {
    bool is_near = false;
    size_t index;
    for (size_t i = 0; i < place.count; i++) {
        uint64_t cost;
        search_costs(search, place.items[i], 1, exact, &cost);
        *least = MIN(*least, cost);
        is_near = is_near || (*least == UNREACHED && choice_holds(near, place.items[i]));
    }
    if (*least < UNREACHED || exact == query->limit || !is_near)
        return true;
    return search_cheapest(search, place.items, place.count, query->limit, &index, least);
}

bool measure_line(const job_query *query, searcher *search, cost_line line) {
    region_choice near = {.regions = query->grid->regions, .region = ANY_REGION};
    uint64_t exact = 0;
    for (size_t i = 0; i < line.count; i++)
        line.costs[i * line.stride] = UNREACHED;
    if (line.sources.count == 0)
        return true;
    if (line.sources.count == 1 && !query->costs->has_far_steps)
        near.region = region_at(near.regions, *line.sources.items);
    bool ok =
        search_begin(search, query->prepared, line.sources.items, line.sources.count, line.way) &&
        settle_most(query, search, &line, &near, &exact);
    for (size_t i = 0; ok && i < line.count; i++)
        ok = measure_place(query, search, set_place(line.places, i), &near, exact,
                           &line.costs[i * line.stride]);
    return ok;
}
