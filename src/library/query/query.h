/* Answering one job. Functions here return false only when memory runs out. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "lines/curve.h"
#include "lines/smooth.h"
#include "query/places.h"
#include "query/rim.h"
#include "walks/leg.h"

typedef enum { ON_GROUND, OUTSIDE, IN_WALL } stop_ground;

/* One of a job's points, put on the grid. */
typedef struct {
    cell given; /* on the lattice */
    cell at;    /* differs if it has moved */
    stop_ground ground;
    bool moved;
} stop;

typedef struct {
    cell at;
    uint32_t region;
} region_sample;

/* Places as the walkable cells that they stand for. It serves all the jobs of a call that have the
 * same ones. */
typedef struct {
    cell_list cells;              /* place after place */
    LIST(size_t) ends;            /* of each place's, among those */
    LIST(bp_misplaced) misplaced; /* the places that have none */
    cell_box bounds;              /* of all cells that its points and shapes cover, open or not */
    bool keeps_ties; /* whether a point that snaps has all its nearest cells, not only the first */
    double within;   /* how near a place a cell may be, to be one of its own */
    uint8_t *taken;  /* while such a set is being made: 1 for each cell that an earlier place has */
    bool has_snapped;

    struct {
        const place_list *list; /* NULL if it cannot serve again */
        uint64_t serial, version;
        const prepared_grid *prepared;
        const prepared_grid *base; /* if it is the same there, without the job's edits */
        double snap, within;
        bool keeps_ties;
        const region_set *regions; /* if any point has snapped: the regions, */
        uint32_t origin;           /* and the one from which it had to be reached */
    } made_of;

    const searcher *search; /* from it, if that still has this serial */
    uint64_t serial;
    set_rim rim;
    size_t uses; /* by routes that chose their start from it */

    const region_set *sampled_in;
    LIST(region_sample) samples; /* one for each region among its first `sampled` cells */
    uint8_t *has_region;
    size_t sampled;
} cell_set;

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
    cell_list crossed;
    LIST(uint32_t) cells;
    size_t layer_steps[LAYER_SLOTS];
    bp_share shares[LAYER_SLOTS];
    step_reader steps;
    uint64_t spent, spent_on_jumps;
    LIST(bp_cost) costs_so_far;
    LIST(double) heights;
    LIST(bp_leg) legs; /* kept for a curve too, which passes through their ends */
    LIST(bp_run) reach;
} report_workspace;

/* One thread's memory, reused from job to job. A result points into it. */
typedef struct {
    searcher search;
    searcher outward;           /* from a route's starts, */
    source_labels start_labels; /* and which of them each cell is reached from */
    searcher aside; /* for the other legs of a route whose last shares the first search */
    leg_finder legs;
    uint64_t call; /* of bp_solve */
    struct {
        place_list starts, goals, via, from, to, passed;
    } lists;
    arena pool; /* for one job */
    LIST(stop) stops;
    bp_misplaced misplaced_via;
    cell_set starts, goals;
    cell_set table; /* any other places: it is never reused */
    table_source table_source;
    cell_list path; /* of one leg, from the end of the one before */
    jump_list path_jumps;
    LIST(bp_jump) jumps; /* of the whole route */
    cell_list candidates;
    path_smoother smoother;
    LIST(bp_point) points;
    LIST(bp_point) jump_ends; /* which may lie past a wrapped edge; a link ends where it starts */
    line_point_list corners,
        line; /* of the smooth line under a curve, and of the one that is written */
    knot_list knots;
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

typedef struct {
    const bp_job *job;
    const place_list *starts, *goals, *via, *from, *to; /* each may be empty */
    double snap;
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
    /* Equal for the jobs that can share a search; or one of those below. */
    uint64_t (*search_key)(const bp_job *job, const bp_map *map);
    /* The whole answer; or its start, if there are lines to fill. Those may be filled in any order,
     * each thread with a workspace of its own. */
    bool (*answer)(const job_query *query);
    size_t (*line_count)(const job_query *query);
    bool (*fill_line)(const job_query *query, size_t line, query_workspace *own);
    bool (*finish)(const job_query *query); /* may be NULL */
} query_kind;

#define ALONE (UINT64_MAX - 3)
#define BY_A_TEAM (ALONE + 1)      /* alone too, but threads that have no job can help it */
#define ON_ALL_THREADS (ALONE + 2) /* it runs after all others, on any grid */
enum { CELLS_WORTH_A_TEAM = 1 << 19 };

const query_kind *kind_of_job(const bp_job *job);

/* Says why a job cannot run, as far as that shows without its grid. Only a job that passes may be
 * begun. */
bool job_check(const bp_job *job, const bp_map *map, bp_error *error);

/* Lists its places, which may yet make the result BP_INVALID, and else answers it as
 * far as the kind's `answer` does. */
bool query_begin(job_query *query, const bp_job *job, prepared_grid *prepared,
                 query_workspace *workspace, bp_result *result);

#endif
