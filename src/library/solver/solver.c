/* A solver's life, and its profiles' grids. */
#include "solver/solver.h"

#include "base/error.h"
#include "base/system.h"
#include "map/links.h"

bp_solver_options bp_default_solver_options(void) {
    return (bp_solver_options){.threads = usable_cpus(), .cpu = BP_CPU_BEST};
}

typedef struct {
    bp_solver *solver;
    bp_grid *grid; /* of the settings' own rules, once it is needed */
    bool is_known[LAYER_SLOTS];
} end_finder;

static bool find_middle(end_finder *finder, bp_place end, const char *key, bp_error *error) {
    const bp_map *map = finder->solver->map;
    if (end.kind != BP_PLACE_MIDDLES || finder->is_known[end.layer])
        return true;
    if (!finder->grid)
        finder->grid = grid_build_penalties(map, map->profiles, map->layers);
    point_list middles = {0};
    bool ok = finder->grid && grid_layer_middles(finder->grid, end.layer, true, &middles);
    if (ok && middles.count == 1)
        finder->solver->middles[end.layer] = middles.items[0];
    free(middles.items);
    finder->is_known[end.layer] = true;

    quoted name = quote(map->layer_names[end.layer]);
    if (!ok)
        return FAIL_MEMORY(error);
    if (middles.count == 0)
        return FAIL_AT(error, key, "the layer %s has no walkable cell", name.text);
    if (middles.count > 1)
        return FAIL_AT(error, key,
                       "the layer %s lies in %zu patches, where only one point can stand; give "
                       "each a layer of its own, or use a point",
                       name.text, middles.count);
    return true;
}

static bool find_link_ends(bp_solver *solver, bp_error *error) {
    end_finder finder = {.solver = solver};
    bool ok = true;
    for (size_t profile = 0; ok && profile <= solver->map->profile_count; profile++) {
        bp_links links = solver->map->profiles[profile].links;
        for (size_t i = 0; ok && i < links.count; i++)
            ok = (find_middle(&finder, links.items[i].from, "from", error) &&
                  find_middle(&finder, links.items[i].to, "to", error)) ||
                 fail_in_link(&links.items[i], i, error);
    }
    grid_free(finder.grid);
    return ok;
}

bool bp_solver_create(bp_solver **solver, const bp_map *map, const bp_solver_options *options,
                      bp_error *error) {
    *solver = NULL;
    if (options->threads < 1 || options->threads > BP_MAX_THREADS)
        return FAIL_AT(error, "threads", "must be from 1 to %d", BP_MAX_THREADS);
    bp_solver *fresh = allocate_zeroed(1, sizeof *fresh);
    if (!fresh)
        return FAIL_MEMORY(error);
    fresh->map = map;
    fresh->options = *options;
    fresh->threads = options->threads;
    fresh->statistics.cpu = tiles_usable_cpu(options->cpu);
    fresh->slots = allocate_zeroed(solver_slot_count(fresh), sizeof *fresh->slots);
    fresh->workers = allocate_zeroed(options->threads, sizeof *fresh->workers);
    bool ok = fresh->slots && fresh->workers ? find_link_ends(fresh, error) : FAIL_MEMORY(error);
    if (!ok) {
        bp_solver_free(fresh);
        return false;
    }
    for (int i = 0; i < options->threads; i++)
        workspace_init(&fresh->workers[i].workspace, map, options->engine, fresh->statistics.cpu);
    *solver = fresh;
    return true;
}

static void worker_free(worker *self) {
    workspace_free(&self->workspace);
    prepared_free(self->edited);
    free(self->key.items);
    *self = (worker){0};
}

void bp_solver_free(bp_solver *solver) {
    if (!solver)
        return;
    if (solver->workers)
        for (int i = 0; i < solver->options.threads; i++)
            worker_free(&solver->workers[i]);
    if (solver->slots)
        for (int i = solver_slot_count(solver) - 1; i >= 0; i--) /* bases last */
            prepared_free(solver->slots[i].prepared);
    free(solver->workers);
    free(solver->slots);
    free(solver->order.items);
    free(solver->task_starts.items);
    free(solver);
}

bool bp_solver_economize(bp_solver *solver) {
    bool had_spare = false;
    for (int i = 0; i < solver_slot_count(solver); i++)
        had_spare |= solver->slots[i].prepared && prepared_lighten(solver->slots[i].prepared);
    for (int i = 0; i < solver->threads; i++) {
        worker_free(&solver->workers[i]);
        workspace_init(&solver->workers[i].workspace, solver->map, solver->options.engine,
                       solver->statistics.cpu);
    }
    bool has_changed = !solver->is_frugal || solver->threads > 1;
    solver->is_frugal = true;
    solver->threads = had_spare ? solver->threads : MAX(solver->threads / 2, 1);
    return has_changed;
}

bool solver_prepare(bp_solver *solver, int profile) {
    grid_slot *slot = &solver->slots[profile + 1];
    if (slot->prepared)
        return true;
    slot->tasks_before = solver->tasks_done;
    slot->prepared = prepared_create(solver->map, profile,
                                     solver->workers[0].workspace.search.tiles.kernels->fill_codes,
                                     solver->middles);
    solver->statistics.grids += slot->prepared != NULL;
    return slot->prepared != NULL;
}

bool bp_solver_grid(bp_solver *solver, int profile, const bp_grid **grid, bp_error *error) {
    if (!map_check_profile(solver->map, profile, error))
        return false;
    if (!solver_prepare(solver, profile))
        return FAIL_MEMORY(error);
    *grid = solver->slots[profile + 1].prepared->grid;
    return true;
}

bool bp_solver_regions(bp_solver *solver, int profile, bp_region *top, size_t capacity,
                       size_t *count, bp_error *error) {
    const bp_grid *grid;
    if (!bp_solver_grid(solver, profile, &grid, error))
        return false;
    searcher *search = &solver->workers[0].workspace.search;
    search->prepared = NULL;
    const region_set *regions =
        prepared_regions(solver->slots[profile + 1].prepared, &search->steps);
    if (!regions)
        return FAIL_MEMORY(error);
    regions_largest(regions, &solver->map->frame, top, capacity);
    *count = regions->count;
    return true;
}

bool bp_solver_links(bp_solver *solver, int profile, const bp_link_ends **ends, size_t *count,
                     bp_error *error) {
    const bp_grid *grid;
    if (!bp_solver_grid(solver, profile, &grid, error))
        return false;
    *ends = solver->slots[profile + 1].prepared->links.ends;
    *count = link_count(solver->map, profile);
    return true;
}

void bp_solver_expect(bp_solver *solver, size_t jobs) {
    solver->has_forecast = true;
    solver->forecast = jobs;
}

const bp_statistics *bp_solver_statistics(bp_solver *solver) {
    bp_statistics *totals = &solver->statistics;
    totals->tile_searches = totals->plain_searches = totals->tile_visits = 0;
    totals->landmarks = solver_landmark_count(solver);
    for (int i = 0; i < solver->options.threads; i++) {
        const query_workspace *workspace = &solver->workers[i].workspace;
        const searcher *searches[] = {&workspace->search, &workspace->outward, &workspace->aside};
        for (size_t k = 0; k < COUNT_OF(searches); k++) {
            totals->tile_searches += searches[k]->counts.tile_searches;
            totals->plain_searches += searches[k]->counts.plain_searches;
            totals->tile_visits += searches[k]->tiles.visits;
        }
    }
    return totals;
}
