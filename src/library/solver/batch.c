/* Running a batch of jobs on all threads. */
#include "base/error.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "solver/solver.h"

#include <stdatomic.h>

enum {
    FIRST_ROUND = 4, /* tasks that show what the rest will cost; each later round is larger */
    ROUND_GROWTH = 4
};

typedef struct {
    bp_solver *solver;
    const bp_job *jobs;
    bp_result_callback *callback;
    void *context;
    size_t first_task; /* of the present round */
    job_query shared;  /* the job whose lines all threads fill, */
    size_t shared_index;
    atomic_bool stopped;
} batch;

/* The size that was refused is known only on the thread that asked for it. */
static bool note_failure(bp_solver *solver, int worker_index, size_t job) {
    worker *self = &solver->workers[worker_index];
    error_set_memory(&self->workspace.error);
    self->workspace.error.job = (int)job;
    self->failed = true;
    return false;
}

/* A thread each is quicker, but for those that would leave threads idle at the end. */
static void choose_teams(bp_solver *solver) {
    size_t count = 0;
    for (size_t i = 0; i < solver->order.count; i++)
        count += solver->order.items[i].group == BY_A_TEAM;
    count %= solver->threads;
    for (job_order *entry = solver->order.items; count > 0; entry++)
        if (entry->group == BY_A_TEAM) {
            entry->group = ON_ALL_THREADS;
            count--;
        }
}

static bool order_jobs(bp_solver *solver, const bp_job *jobs, size_t count) {
    if (!LIST_RESERVE(solver->order, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        const bp_job *job = &jobs[i];
        bool valid = job_check(job, solver->map, &solver->workers[0].workspace.error);
        if (valid && !solver_prepare(solver, job->profile))
            return note_failure(solver, 0, i);
        solver->order.items[i] =
            (job_order){.group = valid ? kind_of_job(job)->search_key(job, solver->map) : INVALID,
                        .index = i,
                        .slot = valid ? job->profile + 1 : 0};
    }
    solver->order.count = count;
    choose_teams(solver);
    return solver_sort_jobs(solver, jobs);
}

static bool share_a_grid(const job_order *a, const job_order *b) {
    return a->slot == b->slot && a->edits == b->edits;
}

/* A task is a group, or as much of one as leaves work for the other threads. The list ends with
 * where the last task does. */
static bool cut_tasks(bp_solver *solver) {
    const job_order *order = solver->order.items;
    size_t count = solver->order.count, longest = count / solver->threads + 1, at = 0;
    solver->task_starts.count = 0;
    while (LIST_PUSH(solver->task_starts, at)) {
        if (at == count || order[at].group == ON_ALL_THREADS)
            return true;
        size_t first = at++;
        while (at < count && at - first < longest && share_a_grid(&order[at], &order[first]) &&
               order[at].group == order[first].group && order[at].group < ALONE)
            at++;
    }
    return false;
}

static bool fill_shared_line(void *context, size_t line, int worker_index) {
    batch *run = context;
    const query_kind *kind = kind_of_job(run->shared.job);
    progress_tell((double)line, (double)kind->line_count(&run->shared));
    if (kind->fill_line(&run->shared, line, &run->solver->workers[worker_index].workspace))
        return true;
    return note_failure(run->solver, worker_index, run->shared_index);
}

static bool answer(batch *run, const job_order *entry, worker *self, bp_result *result) {
    const bp_job *job = &run->jobs[entry->index];
    const query_kind *kind = kind_of_job(job);
    prepared_grid *prepared = solver_grid_for(run->solver, self, entry, job);
    job_query query;
    if (!prepared || !query_begin(&query, job, prepared, &self->workspace, result))
        return false;
    if (!kind->fill_line || result->status != BP_OK)
        return true;
    size_t lines = kind->line_count(&query);
    if (entry->group == ON_ALL_THREADS) {
        run->shared = query;
        run->shared_index = entry->index;
        if (!parallel_for(run->solver->threads, lines, fill_shared_line, run))
            return false;
    } else {
        for (size_t line = 0; line < lines; line++)
            if (!kind->fill_line(&query, line, &self->workspace))
                return false;
    }
    return !kind->finish || kind->finish(&query);
}

static bool run_job(batch *run, job_order *entry, int worker_index) {
    worker *self = &run->solver->workers[worker_index];
    searcher *search = &self->workspace.search;
    const bp_job *job = &run->jobs[entry->index];
    bp_result result = {.status = BP_INVALID, .error = self->workspace.error.message};
    search->counts.detour_visits = search->counts.tie_visits = search->steps.fills = 0;
    if (entry->group == INVALID)
        job_check(job, run->solver->map, &self->workspace.error);
    else if (!answer(run, entry, self, &result))
        return note_failure(run->solver, worker_index, entry->index);
    if (job->kind == BP_JOB_ROUTE && !(entry->edits && self->edited->grid->patch.is_cheaper))
        self->wasted[entry->slot].detour_visits += search->counts.detour_visits;
    if (job->kind == BP_JOB_ROUTE && !entry->edits)
        self->wasted[entry->slot].tie_visits += search->counts.tie_visits;
    self->wasted[entry->slot].fills += search->steps.fills;
    entry->done = true;
    result.threads = entry->group == ON_ALL_THREADS ? run->solver->threads : 1;
    if (!run->callback(run->context, entry->index, worker_index, &result))
        run->stopped = true;
    return !run->stopped;
}

static bool run_task(void *context, size_t index, int worker_index) {
    batch *run = context;
    const size_t *bounds = &run->solver->task_starts.items[run->first_task + index];
    for (size_t i = bounds[0]; i < bounds[1]; i++)
        if (!run_job(run, &run->solver->order.items[i], worker_index))
            return false;
    return true;
}

/* Between rounds the threads are idle, and landmarks can be added. */
static bool run_rounds(batch *run) {
    bp_solver *solver = run->solver;
    for (size_t tasks = solver->task_starts.count - 1; run->first_task < tasks;) {
        double tasks_per_job = (double)tasks / (double)solver->order.count;
        double later = solver->has_forecast ? tasks_per_job * (double)solver->forecast
                                            : (double)solver->tasks_done;
        size_t left = tasks - run->first_task, fewest = MAX(FIRST_ROUND, solver->threads);
        size_t round = MIN(MAX(solver->tasks_done * (ROUND_GROWTH - 1), fewest), left);
        solver_invest(solver, (double)left + later);
        if (!parallel_for(solver->threads, round, run_task, run))
            return false;
        solver->tasks_done += round;
        run->first_task += round;
    }
    return true;
}

static bool run_large_jobs(batch *run) {
    bp_solver *solver = run->solver;
    for (size_t i = solver->task_starts.items[solver->task_starts.count - 1];
         i < solver->order.count; i++) {
        job_order *entry = &solver->order.items[i];
        if (!kind_of_job(&run->jobs[entry->index])->fill_line)
            for (int k = 1; k < solver->threads; k++)
                solver->workers[k - 1].workspace.search.helper =
                    &solver->workers[k].workspace.search;
        bool ok = run_job(run, entry, 0);
        search_disband(&solver->workers[0].workspace.search);
        if (!ok)
            return false;
    }
    return true;
}

static void drop_done_jobs(bp_solver *solver) {
    size_t left = 0;
    for (size_t i = 0; i < solver->order.count; i++)
        if (!solver->order.items[i].done)
            solver->order.items[left++] = solver->order.items[i];
    solver->order.count = left;
}

static void take_failure(bp_solver *solver, bp_error *error) {
    error_set_memory(error);
    for (worker *self = solver->workers; self < solver->workers + solver->threads; self++) {
        if (self->failed)
            *error = self->workspace.error;
        self->failed = false;
    }
}

/* What does not fit is tried again without landmarks, and with fewer threads. */
static bool run_ordered_jobs(batch *run, bp_error *error) {
    bp_solver *solver = run->solver;
    do {
        drop_done_jobs(solver);
        run->first_task = 0;
        if (cut_tasks(solver) && run_rounds(run) && run_large_jobs(run))
            return true;
        take_failure(solver, error);
    } while (!run->stopped && bp_solver_economize(solver));
    if (run->stopped)
        error_set(error, BP_ERROR_STOPPED, "stopped by the callback");
    return false;
}

bool bp_solve(bp_solver *solver, const bp_job *jobs, size_t count, bp_result_callback *callback,
              void *context, bp_error *error) {
    batch run = {.solver = solver, .jobs = jobs, .callback = callback, .context = context};
    for (int i = 0; i < solver->threads; i++)
        solver->workers[i].workspace.call++;
    bool ok = order_jobs(solver, jobs, count);
    if (ok)
        ok = run_ordered_jobs(&run, error);
    else
        take_failure(solver, error);
    solver->has_forecast = false;
    return ok;
}
