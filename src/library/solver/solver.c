/* A solver's life, and its profiles' grids. */
#include "solver/solver.h"

#include "base/error.h"
#include "base/system.h"
#include "query/report.h"

bp_solver_options bp_default_solver_options(void) {
    return (bp_solver_options){.threads = usable_cpus(), .cpu = BP_CPU_BEST};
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
    fresh->profiles = allocate_zeroed(solver_state_count(fresh), sizeof *fresh->profiles);
    fresh->workers = allocate_zeroed(options->threads, sizeof *fresh->workers);
    if (!fresh->profiles || !fresh->workers) {
        bp_solver_free(fresh);
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < options->threads; i++)
        searcher_init(&fresh->workers[i].workspace.search, map, options->engine,
                      fresh->statistics.cpu);
    *solver = fresh;
    return true;
}

static void worker_free(worker *self) {
    workspace_free(&self->workspace);
    edited_free(&self->edited);
    forget_clearance(&self->prepared);
    free(self->key.items);
}

void solver_drop_landmarks(bp_solver *solver, profile_state *state) {
    landmark_set *landmarks = &state->prepared.space.landmarks;
    solver->statistics.landmarks -= landmarks->count;
    landmarks_drop_from(landmarks, 0);
    state->detour_visits = state->build_visits = 0;
    state->tasks_before = solver->tasks_done;
}

void bp_solver_free(bp_solver *solver) {
    if (!solver)
        return;
    for (int i = 0; solver->workers && i < solver->options.threads; i++)
        worker_free(&solver->workers[i]);
    for (int i = solver_state_count(solver) - 1; solver->profiles && i >= 0; i--) { /* bases last */
        profile_state *state = &solver->profiles[i];
        edited_free(&state->edited);
        grid_free(state->grid);
        step_table_free(state->table);
        solver_drop_landmarks(solver, state);
        free(state->prepared.space.ways_out);
        forget_clearance(&state->prepared);
    }
    free(solver->workers);
    free(solver->profiles);
    free(solver->order.items);
    free(solver->task_starts.items);
    free(solver);
}

bool solver_shed_threads(bp_solver *solver) {
    if (solver->threads == 1)
        return false;
    for (int i = 0; i < solver->threads; i++) {
        worker_free(&solver->workers[i]);
        solver->workers[i] = (worker){0};
        searcher_init(&solver->workers[i].workspace.search, solver->map, solver->options.engine,
                      solver->statistics.cpu);
    }
    solver->threads /= 2;
    return true;
}

static bool build_profile(bp_solver *solver, profile_state *state, int profile) {
    bp_grid *grid = grid_build(solver->map, profile);
    if (!grid ||
        (grid_has_friction(grid) &&
         !(state->table = step_table_build(grid, solver_kernel(solver), solver->threads)))) {
        grid_free(grid);
        return false;
    }
    state->prepared.space.grid = state->grid = grid;
    state->prepared.space.rules =
        state->table ? move_rules_of_table(grid, state->table) : move_rules_of(grid);
    state->tasks_before = solver->tasks_done;
    solver->statistics.grids++;
    return true;
}

bool solver_prepare(bp_solver *solver, int profile, bool clearance) {
    profile_state *state = &solver->profiles[profile + 1];
    return (state->grid || build_profile(solver, state, profile)) &&
           (!clearance || prepare_clearance(&state->prepared, false));
}

bool bp_solver_grid(bp_solver *solver, int profile, const bp_grid **grid, bp_error *error) {
    if (!map_check_profile(solver->map, profile, error))
        return false;
    if (!solver_prepare(solver, profile, false))
        return FAIL_MEMORY(error);
    *grid = solver->profiles[profile + 1].grid;
    return true;
}

void bp_solver_expect(bp_solver *solver, size_t jobs) {
    solver->has_forecast = true;
    solver->forecast = jobs;
}

const bp_statistics *bp_solver_statistics(bp_solver *solver) {
    bp_statistics *totals = &solver->statistics;
    totals->tile_searches = totals->plain_searches = totals->tile_visits = 0;
    for (int i = 0; i < solver->options.threads; i++) {
        const searcher *search = &solver->workers[i].workspace.search;
        totals->tile_searches += search->counts.tile_searches;
        totals->plain_searches += search->counts.plain_searches;
        totals->tile_visits += search->tiles.visits;
    }
    return totals;
}
