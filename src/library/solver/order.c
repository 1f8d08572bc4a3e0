/* Putting jobs in an order in which they share their grids and searches. */
#include "map/edits.h"
#include "solver/solver.h"

#include <stdatomic.h>

enum { JOBS_WORTH_A_SLOT = 32 };

static int by_grid_and_group(const void *left, const void *right) {
    const job_order *a = left, *b = right;
    const uint64_t keys[][2] = {{a->group == ON_ALL_THREADS, b->group == ON_ALL_THREADS},
                                {a->slot, b->slot},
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

/* Makes a copy hold the job's edits on a base. It is NULL after a failure. */
static bool paint(bp_solver *solver, prepared_grid **copy, prepared_grid *base, const bp_job *job,
                  span key) {
    if (*copy && (*copy)->base != base) {
        prepared_free(*copy);
        *copy = NULL;
    }
    if (!*copy && key.length > 0)
        *copy = prepared_copy(base);
    uint64_t version = atomic_fetch_add(&solver->versions, 1) + 1;
    if (*copy && key.length > 0 && prepared_patch(*copy, job->edits, key, version))
        return true;
    prepared_free(*copy);
    *copy = NULL;
    return false;
}

/* Moves a job to the slot that has its edits, if there is one. Fails for lack of memory. */
static bool join_shared(bp_solver *solver, job_order *entry, const bp_job *job) {
    span key = key_of(&solver->workers[0], job);
    entry->edits = span_hash(key);
    for (int i = solver_slot_count(solver) - SHARED_EDITS;
         entry->edits && i < solver_slot_count(solver); i++)
        if (prepared_holds(solver->slots[i].prepared, solver->slots[entry->slot].prepared, key)) {
            entry->edits = 0;
            entry->slot = i;
            solver->slots[i].in_use = true;
        }
    return key.length > 0;
}

/* It takes an empty slot if there is one, else one that this call does not need. */
static bool share_edits(bp_solver *solver, const bp_job *jobs, job_order *entries, size_t count) {
    const bp_job *job = &jobs[entries->index];
    grid_slot *spare = NULL;
    for (int i = solver_slot_count(solver) - SHARED_EDITS; i < solver_slot_count(solver); i++)
        if (!solver->slots[i].in_use && (!spare || !solver->slots[i].prepared))
            spare = &solver->slots[i];
    if (!spare)
        return true;
    *spare = (grid_slot){.prepared = spare->prepared, .tasks_before = solver->tasks_done};
    bool ok = paint(solver, &spare->prepared, solver->slots[entries->slot].prepared, job,
                    key_of(&solver->workers[0], job));
    for (size_t i = 0; ok && i < count; i++)
        ok = join_shared(solver, &entries[i], &jobs[entries[i].index]);
    return ok;
}

bool solver_sort_jobs(bp_solver *solver, const bp_job *jobs) {
    job_order *order = solver->order.items;
    size_t count = solver->order.count;
    for (int i = 0; i < solver_slot_count(solver); i++)
        solver->slots[i].in_use = false;
    for (size_t i = 0; i < count; i++)
        if (order[i].group != INVALID && jobs[i].edits.count > 0 &&
            !join_shared(solver, &order[i], &jobs[i]))
            return false;
    if (count > 1)
        qsort(order, count, sizeof *order, by_grid_and_group);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && order[end].edits == order[first].edits &&
               order[end].slot == order[first].slot)
            end++;
        if (order[first].edits && end - first >= JOBS_WORTH_A_SLOT &&
            !share_edits(solver, jobs, order + first, end - first))
            return false;
    }
    return true;
}

prepared_grid *solver_grid_for(bp_solver *solver, worker *self, const job_order *entry,
                               const bp_job *job) {
    prepared_grid *base = solver->slots[entry->slot].prepared;
    if (!entry->edits)
        return base;
    span key = key_of(self, job);
    if (!prepared_holds(self->edited, base, key))
        paint(solver, &self->edited, base, job, key);
    return self->edited;
}
