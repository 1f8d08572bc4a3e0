/* Putting jobs in an order in which they share their grids and searches. */
#include "map/edits.h"
#include "query/report.h"
#include "solver/solver.h"

enum { JOBS_WORTH_A_STATE = 32 };

static int by_grid_and_group(const void *left, const void *right) {
    const job_order *a = left, *b = right;
    const uint64_t keys[][2] = {{a->group == ON_ALL_THREADS, b->group == ON_ALL_THREADS},
                                {a->state, b->state},
                                {a->edits, b->edits},
                                {a->group, b->group}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return COMPARE(keys[i][0], keys[i][1]);
    return COMPARE(a->index, b->index);
}

/* It lasts until the worker's next; empty for lack of memory. */
static span key_of(worker *self, const bp_job *job) {
    self->key.count = 0;
    self->key.failed = false;
    put_edits_key(&self->key, job->edits);
    return self->key.failed ? (span){0} : buffer_span(&self->key);
}

static profile_state *find_shared(bp_solver *solver, const job_order *entry, span key) {
    for (int i = solver_state_count(solver) - SHARED_EDITS; i < solver_state_count(solver); i++)
        if (edited_holds(&solver->profiles[i].edited, &solver->profiles[entry->state].prepared,
                         key))
            return &solver->profiles[i];
    return NULL;
}

/* Moves a job to the state that has its edits, if there is one. Fails for lack of memory. */
static bool join_shared(bp_solver *solver, job_order *entry, const bp_job *job) {
    span key = key_of(&solver->workers[0], job);
    if (key.length == 0)
        return false;
    profile_state *state = find_shared(solver, entry, key);
    entry->edits = state ? 0 : span_hash(key);
    if (!state)
        return true;
    entry->state = (int)(state - solver->profiles);
    state->in_use = true;
    return !job_wants_clearance(job) || prepare_clearance(&state->prepared, false);
}

/* An empty state if there is one, else one that this call does not need; or NULL. */
static profile_state *spare_state(bp_solver *solver) {
    profile_state *spare = NULL;
    for (int i = solver_state_count(solver) - SHARED_EDITS; i < solver_state_count(solver); i++)
        if (!solver->profiles[i].in_use && (!spare || !solver->profiles[i].edited.base))
            spare = &solver->profiles[i];
    return spare;
}

static bool share_edits(bp_solver *solver, const bp_job *jobs, job_order *entries, size_t count) {
    profile_state *state = spare_state(solver);
    const bp_job *job = &jobs[entries->index];
    if (!state)
        return true;
    span key = key_of(&solver->workers[0], job);
    solver_drop_landmarks(solver, state);
    bool ok =
        key.length > 0 && edited_apply(&state->edited, &solver->profiles[entries->state].prepared,
                                       job->edits, key, solver_kernel(solver), &state->prepared);
    for (size_t i = 0; ok && i < count; i++)
        ok = join_shared(solver, &entries[i], &jobs[entries[i].index]);
    return ok;
}

bool solver_sort_jobs(bp_solver *solver, const bp_job *jobs) {
    job_order *order = solver->order.items;
    size_t count = solver->order.count;
    for (int i = 0; i < solver_state_count(solver); i++)
        solver->profiles[i].in_use = false;
    for (size_t i = 0; i < count; i++)
        if (order[i].group != INVALID && has_edits(jobs[i].edits) &&
            !join_shared(solver, &order[i], &jobs[i]))
            return false;
    if (count > 1)
        qsort(order, count, sizeof *order, by_grid_and_group);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].edits == order[first].edits &&
               order[end].state == order[first].state)
            end++;
        if (order[first].edits && end - first >= JOBS_WORTH_A_STATE &&
            !share_edits(solver, jobs, order + first, end - first))
            return false;
    }
    return true;
}

const prepared_grid *solver_grid_for(bp_solver *solver, worker *self, const job_order *entry,
                                     const bp_job *job) {
    const prepared_grid *base = &solver->profiles[entry->state].prepared;
    if (!entry->edits)
        return base;
    span key = key_of(self, job);
    if (key.length == 0 || !(edited_holds(&self->edited, base, key) ||
                             edited_apply(&self->edited, base, job->edits, key,
                                          solver_kernel(solver), &self->prepared)))
        return NULL;
    self->prepared.space.landmarks =
        self->edited.is_cheaper ? (landmark_set){0} : base->space.landmarks;
    return !job_wants_clearance(job) || prepare_clearance(&self->prepared, true) ? &self->prepared
                                                                                 : NULL;
}
