/* The solver's state, shared by the files of this folder. */
#ifndef SOLVER_SOLVER_H
#define SOLVER_SOLVER_H

#include "query/query.h"
#include "search/step_table.h"

typedef struct {
    query_workspace workspace;
    uint64_t detour_visits[BP_MAX_PROFILES + 1]; /* by profile + 1, since they were last gathered */
    bool failed; /* for lack of memory, which the workspace's error describes */
} worker;

/* What the solver keeps for a profile once a job has used it. */
typedef struct {
    bp_grid *grid;
    step_table *table; /* or NULL */
    prepared_grid prepared;
    uint64_t detour_visits,
        tasks_before;      /* since its landmarks last grew, and the tasks until then */
    uint64_t build_visits; /* that its first landmark took */
} profile_state;

/* A job's place in the order of work. */
typedef struct {
    uint64_t group; /* equal for the jobs that can share a search */
    size_t index;
    bool done;
} job_order;

struct bp_solver {
    const bp_map *map;
    bp_solver_options options;
    worker *workers;
    int threads;             /* that work; fewer than the options' once memory has run short */
    profile_state *profiles; /* by profile + 1 */
    uint64_t tasks_done;     /* a task is a job, or several that share a search */
    bool has_forecast;
    size_t forecast; /* the jobs that will follow this call's */
    LIST(job_order) order;
    LIST(size_t) task_starts;
    bp_statistics statistics;
};

static inline void solver_heartbeat(const bp_solver *solver, int worker_index) {
    if (worker_index == 0 && solver->options.heartbeat)
        solver->options.heartbeat(solver->options.heartbeat_context);
}

/* Builds what a job needs of its profile, unless that is there already. */
bool solver_prepare(bp_solver *solver, int profile, bool clearance);

/* Frees the workers' memory, and halves their number. Returns false if there was only one. */
bool solver_shed_threads(bp_solver *solver);

/* Adds landmarks to each profile where the tasks left would repay them. */
bool solver_add_landmarks(bp_solver *solver, double tasks_left);

#endif
