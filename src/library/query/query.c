#include "query/query.h"

#include <math.h>

#include "base/error.h"
#include "map/edits.h"
#include "query/places.h"
#include "query/report.h"
#include "query/sets.h"

extern const query_kind ROUTE_QUERY, TOUR_QUERY, MATRIX_QUERY, FIELD_QUERY, CORRIDOR_QUERY;

static const query_kind *const KINDS[] = {[BP_JOB_ROUTE] = &ROUTE_QUERY,
                                          [BP_JOB_MATRIX] = &MATRIX_QUERY,
                                          [BP_JOB_FIELD] = &FIELD_QUERY,
                                          [BP_JOB_CORRIDOR] = &CORRIDOR_QUERY};

const query_kind *kind_of_job(const bp_job *job) {
    bool is_tour =
        job->extension && job->kind == BP_JOB_ROUTE && job_extension(job).via_order == BP_VIA_BEST;
    return is_tour ? &TOUR_QUERY : KINDS[job->kind];
}

bp_job bp_default_job(void) {
    return (bp_job){.profile = BP_UNSET, .max_cost = INFINITY};
}

const char *bp_status_name(bp_status status) {
    static const char *const NAMES[] = {"invalid",      "start_outside", "start_blocked",
                                        "via_outside",  "via_blocked",   "goal_outside",
                                        "goal_blocked", "no_path",       "over_max_cost",
                                        "ok",           "partial"};
    return (size_t)status < COUNT_OF(NAMES) ? NAMES[status] : NULL;
}

bool bp_status_has_path(bp_status status) {
    return status == BP_OK || status == BP_PARTIAL;
}

bool job_check(const bp_job *job, const bp_map *map, bp_error *error) {
    bp_job counted;
    if ((unsigned)job->kind >= COUNT_OF(KINDS))
        return FAIL_AT(error, "kind", "there is no kind %d", job->kind);
    if (!map_check_profile(map, job->profile, error))
        return false;
    if (!(job->max_cost >= 0))
        return FAIL_AT(error, "max_cost", "must be 0 or more");
    if (!(job_snap(job) >= 0))
        return FAIL_AT(error, "snap", "must be 0 or more");
    return check_job_places(job, map, &counted, error) &&
           kind_of_job(job)->check(&counted, map, error) &&
           edits_check(job->edits, map, true, error);
}

/* Points are counted before they are listed, so that a job past a limit is refused at once. */
bool query_begin(job_query *query, const bp_job *job, prepared_grid *prepared,
                 query_workspace *workspace, bp_result *result) {
    const bp_grid *grid = prepared->grid;
    *result = (bp_result){.status = BP_OK, .job = job, .grid = grid};
    *query = (job_query){.job = &workspace->job,
                         .more = &workspace->extension,
                         .prepared = prepared,
                         .grid = grid,
                         .costs = &prepared->graph.costs,
                         .frame = &grid->map->frame,
                         .metric = &grid->profile->metric,
                         .limit = cost_limit(&prepared->graph.costs, job->max_cost),
                         .workspace = workspace,
                         .result = result};
    if (grid->patch.base && !edits_keep_walls(grid->patch.records.items, grid->patch.records.count,
                                              grid->map, grid->profile, &workspace->error)) {
        *result = (bp_result){.status = BP_INVALID, .error = workspace->error.message, .job = job};
        return true;
    }
    if (!resolve_places(query, job, false))
        return false;
    if (job->extension && (result->status != BP_OK ||
                           !kind_of_job(job)->check(query->job, grid->map, &workspace->error))) {
        *result = (bp_result){.status = BP_INVALID, .error = workspace->error.message, .job = job};
        return true;
    }
    result->job = query->job;
    return (!job->extension || resolve_places(query, job, true)) && kind_of_job(job)->answer(query);
}

void workspace_init(query_workspace *workspace, const bp_map *map, bp_engine engine, bp_cpu cpu) {
    *workspace = (query_workspace){0};
    searcher_init(&workspace->search, map, engine, cpu);
    searcher_init(&workspace->outward, map, engine, cpu);
    searcher_init(&workspace->aside, map, engine, cpu);
}

void workspace_free(query_workspace *workspace) {
    void *arrays[] = {
        workspace->stops.items,      workspace->path.items,        workspace->jumps.items,
        workspace->candidates.items, workspace->kept.items,        workspace->points.items,
        workspace->cost_rows.items,  workspace->table_costs.items, workspace->costs.items,
        workspace->moves.items,      workspace->nearest.items,     workspace->path_jumps.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    set_free(&workspace->starts);
    set_free(&workspace->goals);
    set_free(&workspace->table);
    report_free(&workspace->report);
    source_labels_free(&workspace->start_labels);
    searcher_free(&workspace->outward);
    searcher_free(&workspace->search);
    searcher_free(&workspace->aside);
    leg_finder_free(&workspace->legs);
    arena_free(&workspace->pool);
}
