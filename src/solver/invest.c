/* Deciding when landmarks pay. Work is counted in tile visits, which a landmark costs about one of
 * for each tile. */
#include "base/parallel.h"
#include "solver/solver.h"

enum {
    FEWEST = 4,
    SAMPLE_JOBS = 8,
    /* The landmarks of all profiles together take the larger of these at most. */
    BUDGET_PER_CELL = 10,
    BUDGET_BYTES = 40 << 20
};

/* The share of the visits that the first landmarks save, and that each doubling saves. */
#define FIRST_SAVING 0.5
#define LATER_SAVING 0.25

static int landmarks_in_budget(const bp_solver *solver) {
    size_t budget = MAX(BUDGET_PER_CELL * map_cell_count(solver->map), BUDGET_BYTES);
    return (int)(budget / landmark_bytes(&solver->workers[0].work.search.tiles)) -
           solver->statistics.landmarks;
}

static int landmarks_worth_having(const bp_solver *solver, const profile_state *state,
                                  uint64_t jobs_left) {
    uint64_t sample = solver->jobs_done - state->jobs_before;
    int count = state->land.space.landmarks.count;
    if (sample < SAMPLE_JOBS)
        return count;
    int most = MIN(MAX_LANDMARKS, count + landmarks_in_budget(solver));
    double price = 1.25 * (double)tile_index_count(&solver->workers[0].work.search.tiles);
    double visits_left = (double)state->detour_visits / (double)sample * (double)jobs_left;
    for (int more; (more = MAX(count, FEWEST)) <= most - count; count += more) {
        double saved = visits_left * (count == 0 ? FIRST_SAVING : LATER_SAVING);
        if (saved < more * price)
            break;
        visits_left -= saved;
    }
    return count;
}

typedef struct {
    bp_solver *solver;
    search_space *space;
    int first;
} survey;

static bool survey_one(void *context, size_t index, int worker_index) {
    survey *work = context;
    return search_survey(&work->solver->workers[worker_index].work.search, work->space,
                         work->first + (int)index);
}

static bool add_landmarks(bp_solver *solver, profile_state *state, int more) {
    search_space *space = &state->land.space;
    survey work = {solver, space, space->landmarks.count};
    if (!landmarks_add(&space->landmarks, &solver->workers[0].work.search.tiles, more))
        return false;
    if (!parallel_for(solver->threads, more, survey_one, &work)) {
        landmarks_drop_from(&space->landmarks, work.first);
        return false;
    }
    solver->statistics.landmarks += more;
    state->detour_visits = 0;
    state->jobs_before = solver->jobs_done;
    return true;
}

bool solver_invest(bp_solver *solver, uint64_t jobs_left) {
    for (size_t i = 0; i <= solver->map->profile_count; i++) {
        profile_state *state = &solver->profiles[i];
        for (int k = 0; k < solver->threads; k++) {
            state->detour_visits += solver->workers[k].detour_visits[i];
            solver->workers[k].detour_visits[i] = 0;
        }
        int more =
            landmarks_worth_having(solver, state, jobs_left) - state->land.space.landmarks.count;
        if (more > 0 && !add_landmarks(solver, state, more))
            return false;
    }
    return true;
}
