#include "query/query.h"

#include "base/error.h"
#include "query/field.h"
#include "query/matrix.h"
#include "query/route.h"

#include <math.h>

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

static bool all_finite(const bp_job *job) {
    const bp_points lists[] = {{&job->start, 1}, {&job->goal, 1}, job->goals,
                               job->via,         job->from,       job->to};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t k = 0; k < lists[i].count; k++)
            if (!isfinite(lists[i].items[k].x) || !isfinite(lists[i].items[k].y))
                return false;
    return true;
}

static bool check_matrix(const bp_job *job, bp_error *error) {
    size_t rows = job->from.count, columns = matrix_columns(job).count;
    if (rows == 0)
        return FAIL(error, "from: a matrix needs at least one point");
    return columns <= BP_MAX_MATRIX_ENTRIES / rows ||
           FAIL(error,
                "%zu x %zu is past the limit of %d entries in a matrix; split it into several jobs",
                rows, columns, BP_MAX_MATRIX_ENTRIES);
}

bool job_check(const bp_job *job, const bp_map *map, bp_error *error) {
    if ((unsigned)job->kind > BP_JOB_FIELD || (unsigned)job->path > BP_PATH_NONE ||
        (unsigned)job->ties > BP_TIES_FEWEST_TURNS)
        return FAIL(error, "unknown kind of job, form of path or rule for ties");
    if (!map_has_profile(map, job->profile))
        return FAIL(error, "profile: there is no profile %d", job->profile);
    if (!(job->max_cost >= 0) || !(job->snap >= 0))
        return FAIL(error, "max_cost and snap must be 0 or more");
    if (!all_finite(job))
        return FAIL(error, "coordinates must be finite");
    if (job->kind == BP_JOB_ROUTE && job->partial && job->goals.count > 0)
        return FAIL(error, "\"partial\" needs one \"goal\" to get near to, not \"goals\"");
    return job->kind != BP_JOB_MATRIX || check_matrix(job, error);
}

job_query query_begin(const bp_job *job, const prepared_grid *prepared, query_workspace *workspace,
                      bp_result *result) {
    const bp_grid *grid = prepared->space.grid;
    *result = (bp_result){.status = BP_OK};
    return (job_query){job,
                       prepared,
                       grid,
                       &grid->map->frame,
                       cost_limit(&prepared->space.rules, job->max_cost),
                       workspace,
                       result};
}

bool query_answer(const job_query *query) {
    if (query->job->kind == BP_JOB_ROUTE)
        return route_answer(query);
    return query->job->kind == BP_JOB_FIELD ? field_answer(query) : matrix_answer(query);
}

void workspace_free(query_workspace *workspace) {
    searcher_free(&workspace->search);
    turn_counter_free(&workspace->turns);
    free(workspace->stops.items);
    free(workspace->path.items);
    free(workspace->candidates.items);
    free(workspace->leg_ends.items);
    free(workspace->kept.items);
    free(workspace->points.items);
    free(workspace->cost_rows.items);
    free(workspace->costs.items);
    free(workspace->moves.items);
}
