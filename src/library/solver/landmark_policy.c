/* Deciding when landmarks pay. Work is counted in tile visits. */
#include "base/parallel.h"
#include "solver/solver.h"

enum {
    FEWEST = 4,
    SAMPLE_TASKS = 4,
    /* The landmarks of all profiles together take the larger of these at most. */
    BUDGET_PER_CELL = 10,
    BUDGET_BYTES = 40 << 20
};

/* The share of the visits that the first landmarks save, and that each doubling saves. */
static double saving_after(int count) {
    return count == 0 ? 0.7 : count == FEWEST ? 0.3 : 0.2;
}

static int landmarks_in_budget(const bp_solver *solver) {
    size_t budget = MAX(BUDGET_PER_CELL * map_cell_count(solver->map), BUDGET_BYTES);
    return (int)(budget / landmark_bytes(&solver->workers[0].work.search.tiles)) -
           solver->statistics.landmarks;
}

/* The first few are priced at a visit for each tile. They show the true price of the others, which
 * in a maze is several times that. */
static int landmarks_worth_adding(const bp_solver *solver, const profile_state *state,
                                  double tasks_left) {
    uint64_t sample = solver->tasks_done - state->tasks_before;
    int count = state->land.space.landmarks.count, more = MAX(count, FEWEST);
    if (sample < SAMPLE_TASKS || more > MIN(MAX_LANDMARKS - count, landmarks_in_budget(solver)))
        return 0;
    double price =
        (double)MAX(state->survey_visits, tile_index_count(&solver->workers[0].work.search.tiles));
    double visits_left = (double)state->detour_visits / (double)sample * tasks_left;
    return visits_left * saving_after(count) > more * price ? more : 0;
}

typedef struct {
    bp_solver *solver;
    search_space *space;
    int first;
} survey;

static bool survey_one(void *context, size_t index, int worker_index) {
    survey *work = context;
    solver_heartbeat(work->solver, worker_index);
    return search_survey(&work->solver->workers[worker_index].work.search, work->space,
                         work->first + (int)index);
}

static bool add_landmarks(bp_solver *solver, profile_state *state, int more) {
    search_space *space = &state->land.space;
    searcher *own = &solver->workers[0].work.search;
    int before = space->landmarks.count;
    survey rest = {solver, space, MAX(before, 1)};
    if (!landmarks_add(&space->landmarks, &own->tiles, more))
        return false;
    uint64_t visits = own->tiles.visits;
    bool ok = before > 0 || search_survey(own, space, 0);
    state->survey_visits += own->tiles.visits - visits;
    if (!ok ||
        !parallel_for(solver->options.threads, before + more - rest.first, survey_one, &rest)) {
        landmarks_drop_from(&space->landmarks, before);
        return false;
    }
    solver->statistics.landmarks += more;
    state->detour_visits = (uint64_t)((double)state->detour_visits * (1 - saving_after(before)));
    return true;
}

bool solver_invest(bp_solver *solver, double tasks_left) {
    for (size_t i = 0; i <= solver->map->profile_count; i++) {
        profile_state *state = &solver->profiles[i];
        for (int k = 0; k < solver->options.threads; k++) {
            state->detour_visits += solver->workers[k].detour_visits[i];
            solver->workers[k].detour_visits[i] = 0;
        }
        int before = state->land.space.landmarks.count;
        for (int more; (more = landmarks_worth_adding(solver, state, tasks_left)) > 0;)
            if (!add_landmarks(solver, state, more))
                return false;
        if (state->land.space.landmarks.count > before) { /* measure afresh what is left to save */
            state->detour_visits = 0;
            state->tasks_before = solver->tasks_done;
        }
    }
    return true;
}
