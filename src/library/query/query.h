/* Answering one job. Functions here return false only when memory runs out. */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "lines/smooth.h"
#include "walks/leg.h"

typedef enum { ON_GROUND, OUTSIDE, IN_WALL } stop_ground;

/* One of a job's points, put on the grid. */
typedef struct {
    cell given; /* on the lattice */
    cell at;    /* differs if it has moved */
    stop_ground ground;
    bool moved;
} stop;

/* A key's places, in the order in which results count them. Each is a point or a shape. */
typedef struct {
    bp_points points;
    const bp_parts *shapes; /* as in bp_place */
} place_list;

typedef struct {
    cell at;
    uint32_t region;
} region_sample;

/* Places as the walkable cells that they stand for. It serves all the jobs of a call that have the
 * same ones. */
typedef struct {
    struct {
        place_list places;
        const prepared_grid *prepared;
        uint64_t version, call;
        double snap;
        bool keeps_ties;
    } made_of;
    const region_set *snapped_in; /* if any point has moved: the regions, */
    uint32_t snapped_from;        /* and the one from which it had to be reached */
    cell_list cells;              /* place after place */
    LIST(size_t) ends;            /* of each place's, among those */
    LIST(bp_status) statuses;     /* of each place, as a start's */
    bool any_moved;
    bool keeps_ties; /* whether a point that snaps has all its nearest cells, not only the first */
    const searcher *search; /* from it, if that still has this */
    uint64_t serial;
    const region_set *sampled_in;
    LIST(region_sample) samples; /* one for each region among its first `sampled` cells */
    uint8_t *has_region;
    size_t sampled;
} cell_set;

/* Where a field's costs are read from. Those of a corridor are the sums of two searches'. */
typedef struct {
    const searcher *search, *other;
    uint64_t limit;
} field_costs;

/* What a route's reports are gathered in. */
typedef struct {
    cell_list crossed;
    LIST(uint32_t) cells;
    size_t layer_steps[LAYER_SLOTS];
    bp_share shares[LAYER_SLOTS];
    step_reader steps;
    uint64_t spent;
    LIST(bp_cost) costs_so_far;
    LIST(double) heights;
    LIST(bp_leg) legs;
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
    bp_job job;    /* with the points of its layers */
    bp_job_extension extension;
    struct job_lists {
        place_list start, starts, goal, goals, via, from, to;
    } lists;
    arena pool; /* for a job that has an extension */
    LIST(stop) stops;
    cell_set starts, goals;
    cell_set table; /* any other places: it is never reused */
    field_costs field;
    cell_list path; /* of one leg, from the end of the one before */
    jump_list path_jumps;
    LIST(bp_jump) jumps; /* of the whole route */
    cell_list candidates;
    index_list kept; /* indexes into `path` */
    LIST(bp_point) points;
    LIST(uint64_t) cost_rows;
    LIST(uint64_t) table_costs; /* of a matrix or tour, as searches count them */
    LIST(bp_cost) costs;
    LIST(char) moves;
    LIST(int32_t) nearest;
    report_workspace report;
    bp_error error;
} query_workspace;

void workspace_init(query_workspace *workspace, const bp_map *map, bp_engine engine, bp_cpu cpu);
void workspace_free(query_workspace *workspace);

typedef struct {
    const bp_job *job;
    const bp_job_extension *more; /* the job's, whole */
    place_list starts, goals;     /* or else the one `start` and `goal` */
    prepared_grid *prepared;
    const bp_grid *grid;
    const cost_model *costs;
    const map_frame *frame;
    const map_metric *metric;
    uint64_t limit; /* the job's max_cost */
    query_workspace *workspace;
    bp_result *result;
} job_query;

/* A kind's functions read only the members of a job that the kind uses. */
typedef struct {
    /* Points may be only counted yet, with no items. */
    bool (*check)(const bp_job *job, const bp_map *map, bp_error *error);
    /* Equal for the jobs that can share a search; or one of those below. Without it, a job with
     * many lines gets all threads. */
    uint64_t (*search_key)(const bp_job *job, const bp_map *map);
    /* The whole answer; or its start, if the last three are there. Its lines may then be filled in
     * any order, each thread with a searcher of its own. */
    bool (*answer)(const job_query *query);
    size_t (*line_count)(const bp_job *job);
    bool (*fill_line)(const job_query *query, size_t line, searcher *search);
    bool (*finish)(const job_query *query);
} query_kind;

#define ALONE (UINT64_MAX - 3)
#define BY_A_TEAM (ALONE + 1) /* alone too, but threads that have no job can help it */

enum { CELLS_WORTH_A_TEAM = 1 << 19 };

const query_kind *kind_of_job(const bp_job *job);

static inline double job_snap(const bp_job *job) {
    return job->kind == BP_JOB_ROUTE || job->table_snaps ? job->snap : 0;
}

/* Says why a job cannot run. Only a job that passes may be begun. */
bool job_check(const bp_job *job, const bp_map *map, bp_error *error);

/* Finds the points of its layers, which may yet make the result BP_INVALID, and else answers it as
 * far as the kind's `answer` does. */
bool query_begin(job_query *query, const bp_job *job, prepared_grid *prepared,
                 query_workspace *workspace, bp_result *result);

#endif
