/* Answering one job. Functions here return false only when memory runs out. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "lines/curve.h"
#include "lines/drawing.h"
#include "query/cell_set.h"
#include "walks/leg.h"

/* Where the costs of a table are read from: a matrix of them, or a search. Those of a corridor are
 * the sums of two searches'. */
typedef struct bp_table_source {
    const cost_model *model;
    const uint64_t *matrix;
    const searcher *search, *other;
    uint64_t limit;
} table_source;

/* What a route's reports are gathered in. */
typedef struct {
    LIST(bp_point) chain; /* The positions whose clearance is to be measured. */
    LIST(uint32_t) cells;
    size_t layer_steps[LAYER_SLOTS];
    bp_share shares[LAYER_SLOTS];
    step_reader steps;
    uint64_t spent, spent_on_jumps;
    LIST(bp_cost) costs_so_far;
    LIST(double) heights;
    /* The legs are kept for a curve too, since it passes through their ends. */
    LIST(bp_leg) legs;
    LIST(bp_run) reach;
} report_workspace;

/* The members of a job that hold places. */
enum { STARTS, GOALS, VIA, FROM, TO, PASSES, LIST_COUNT };

/* One thread's memory, reused from job to job. A result points into it. */
typedef struct {
    searcher search;
    searcher outward;           /* The search from a route's starts. */
    source_labels start_labels; /* Which start each cell is reached from. */
    /* The search for a route's earlier legs, while the first search is kept for its last. */
    searcher aside;
    leg_finder legs;
    uint64_t call; /* The number of this call of bp_solve. */
    place_list lists[LIST_COUNT];
    arena pool; /* It is emptied for each job. */
    bp_misplaced blamed;
    cell_set starts, goals, vias; /* A matrix has its rows and columns in the first two. */
    cell_set table;               /* The stops of a tour, or any other cells for a moment. */
    table_source table_source;
    cell_list path; /* The cells of one leg, from the end of the leg before. */
    jump_list path_jumps;
    LIST(bp_jump) jumps; /* of the whole route */
    cell_list candidates;
    LIST(bp_point) points;
    /* Where each jump ends. That may lie past a wrapped edge, and a link ends where it starts. */
    LIST(bp_point) jump_ends;
    LIST(route_cell) route_cells; /* For a smooth line or a curve: the cell of each of `points`. */
    line_point_list line;         /* Such a line, once it is drawn. */
    line_drawer drawer;
    curve_bender bender;
    LIST(uint64_t) cost_rows;
    LIST(uint64_t) table_costs; /* of a matrix or tour, as searches count them */
    LIST(bp_cost) times;        /* of a matrix */
    LIST(char) moves;
    LIST(int32_t) nearest;
    report_workspace report;
    bp_error error;
} query_workspace;

void workspace_init(query_workspace *workspace, const bp_map *map, bp_engine engine, bp_cpu cpu);
void workspace_free(query_workspace *workspace);

/* A job that is being answered. */
typedef struct job_query {
    const bp_job *job;
    const place_list *starts, *goals, *via, *from, *to; /* each may be empty */
    bool is_partial;
    prepared_grid *prepared;
    const bp_grid *grid;
    const cost_model *costs;
    const map_frame *frame;
    const map_metric *metric;
    uint64_t limit; /* the job's max_cost */
    query_workspace *workspace;
    bp_result *result;
} job_query;

typedef struct {
    /* The job's places have been counted, but layers have no points yet. */
    bool (*check)(const job_query *query, bp_error *error);
    /* Returns a key that is equal for jobs that can share a search, or one of the special keys
     * below. */
    uint64_t (*search_key)(const bp_job *job, const bp_map *map);
    /* The whole answer; or its start, if there are lines to fill. Those may be filled in any order,
     * each thread with a workspace of its own. */
    bool (*answer)(const job_query *query);
    size_t (*line_count)(const job_query *query);
    bool (*fill_line)(const job_query *query, size_t line, query_workspace *own);
    bool (*finish)(const job_query *query); /* may be NULL */
} query_kind;

#define ALONE (UINT64_MAX - 3)
#define BY_A_TEAM (ALONE + 1)      /* The job shares no search, but idle threads can help it. */
#define ON_ALL_THREADS (ALONE + 2) /* The job runs after all others, and uses every thread. */
enum { CELLS_WORTH_A_TEAM = 1 << 19 };

static inline bool has_goal_point(const bp_job *job) {
    return !isnan(job->goal.x) || !isnan(job->goal.y);
}

const query_kind *kind_of_job(const bp_job *job);

/* Says why a job cannot run, as far as that shows without its grid. Only a job that passes may be
 * begun. */
bool job_check(const bp_job *job, const bp_map *map, bp_error *error);

/* Lists the job's places, which may yet make the result BP_INVALID. Otherwise it calls the `answer`
 * function of the job's kind. */
bool query_begin(job_query *query, const bp_job *job, prepared_grid *prepared,
                 query_workspace *workspace, bp_result *result);

#endif
