/* The solver's state, shared by the files of this folder. */
#ifndef SOLVER_SOLVER_H
#define SOLVER_SOLVER_H

#include "query/query.h"

/* Edits that many jobs share get a slot of their own, as a profile does, and so their own
 * landmarks. A few such slots follow the profiles'. Any other job's edits are painted by its
 * worker. */
enum { SHARED_EDITS = 2, MOST_SLOTS = BP_MAX_PROFILES + 1 + SHARED_EDITS };

/* The work that could be saved on a grid, in tile visits and in tiles whose codes were worked out.
 */
typedef struct {
    uint64_t detour_visits, tie_visits, fills;
} wasted_work;

typedef struct {
    query_workspace workspace;
    prepared_grid *edited; /* or NULL */
    buffer key;
    wasted_work wasted[MOST_SLOTS]; /* since it was last gathered */
    bool failed;                    /* for lack of memory, which the workspace's error describes */
} worker;

typedef struct {
    prepared_grid *prepared; /* NULL until a job uses it */
    wasted_work wasted;      /* since its landmarks last grew, */
    uint64_t tasks_before;   /* and the tasks until then */
    uint64_t build_visits;   /* that its first landmark took */
    bool in_use;             /* by the present call */
} grid_slot;

/* A job in the order of work. */
typedef struct {
    uint64_t group; /* its kind's search_key, or INVALID */
    uint64_t edits; /* a hash of those that its worker must paint, or 0 */
    size_t index;
    int slot; /* that it runs on, or that its worker paints on */
    bool done;
} job_order;

#define INVALID (ALONE + 3)

struct bp_solver {
    const bp_map *map;
    bp_solver_options options;
    worker *workers;
    int threads;    /* that work; fewer than the options' once memory has run short, */
    bool is_frugal; /* and then nothing is built that only saves time */
    bp_point middles[LAYER_SLOTS]; /* of the layers that links end on */
    grid_slot *slots;              /* by profile + 1, and then for shared edits */
    _Atomic uint64_t versions;     /* of patched grids, so far */
    uint64_t tasks_done;           /* a task is a job, or several that share a search */
    bool has_forecast;
    size_t forecast; /* the jobs that will follow this call's */
    LIST(job_order) order;
    LIST(size_t) task_starts;
    bp_statistics statistics;
};

static inline int solver_slot_count(const bp_solver *solver) {
    return (int)solver->map->profile_count + 1 + SHARED_EDITS;
}

/* Builds a profile's grid, unless that is there already. */
bool solver_prepare(bp_solver *solver, int profile);

/* Sets the order's hashes of edits, sorts it, and moves large groups with equal edits to slots of
 * their own. Fails for lack of memory. */
bool solver_sort_jobs(bp_solver *solver, const bp_job *jobs);

/* The grid that a job of the order runs on, with its edits; NULL for lack of memory. */
prepared_grid *solver_grid_for(bp_solver *solver, worker *self, const job_order *entry,
                               const bp_job *job);

/* Gives each grid the landmarks, dead ends and table of steps that the tasks left would repay, as
 * far as there is memory. */
void solver_invest(bp_solver *solver, double tasks_left);
int solver_landmark_count(const bp_solver *solver);

#endif
