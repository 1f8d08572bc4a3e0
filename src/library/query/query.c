#include "query/query.h"

#include <math.h>

#include "base/error.h"
#include "map/edits.h"
#include "map/friction.h"
#include "query/report.h"
#include "query/sets.h"

extern const query_kind ROUTE_QUERY, TOUR_QUERY, MATRIX_QUERY, FIELD_QUERY, CORRIDOR_QUERY;

static const query_kind *const KINDS[] = {[BP_JOB_ROUTE] = &ROUTE_QUERY,
                                          [BP_JOB_MATRIX] = &MATRIX_QUERY,
                                          [BP_JOB_FIELD] = &FIELD_QUERY,
                                          [BP_JOB_CORRIDOR] = &CORRIDOR_QUERY};

const query_kind *kind_of_job(const bp_job *job) {
    return job->via_order == BP_VIA_BEST && job->kind == BP_JOB_ROUTE ? &TOUR_QUERY
                                                                      : KINDS[job->kind];
}

bp_job bp_default_job(void) {
    return (bp_job){.profile = BP_UNSET,
                    .max_cost = INFINITY,
                    .goal = {NAN, NAN},
                    .slack = INFINITY,
                    .leeway = BP_UNSET};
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

static bool has_goal_point(const bp_job *job) {
    return !isnan(job->goal.x) || !isnan(job->goal.y);
}

enum {
    ROUTE = 1 << BP_JOB_ROUTE,
    MATRIX = 1 << BP_JOB_MATRIX,
    FIELD = 1 << BP_JOB_FIELD,
    CORRIDOR = 1 << BP_JOB_CORRIDOR
};

static bool check_members_are_used(const bp_job *job, bp_error *error) {
    static const char *const KIND_NAMES[] = {"route", "matrix", "field", "corridor"};
    bool has_report = job->report_layers || job->report_clearance || job->report_legs ||
                      job->report_breakdown || job->report_along || job->report_cells ||
                      job->report_headings || job->report_line || job->report_reach;
    const struct {
        const char *key;
        bool is_changed;
        unsigned kinds; /* that use it */
    } members[] = {{"start", job->start.x != 0 || job->start.y != 0, ROUTE | FIELD | CORRIDOR},
                   {"starts", job->starts.count > 0, ROUTE | FIELD | CORRIDOR},
                   {"goal", has_goal_point(job), ROUTE | CORRIDOR},
                   {"goals", job->goals.count > 0, ROUTE | FIELD | CORRIDOR},
                   {"from", job->from.count > 0, MATRIX},
                   {"to", job->to.count > 0, MATRIX},
                   {"slack", job->slack != INFINITY, CORRIDOR},
                   {"nearest", job->nearest, FIELD},
                   {"report_moves", job->report_moves, FIELD},
                   {"via", job->via.count > 0, ROUTE},
                   {"via_order", job->via_order != BP_VIA_PLAIN, ROUTE},
                   {"path", job->path != BP_PATH_CELLS, ROUTE},
                   {"within", job->within != 0, ROUTE},
                   {"leeway", job->leeway != BP_UNSET, ROUTE},
                   {"ties", job->ties != BP_TIES_LINE, ROUTE},
                   {"partial", job->partial != BP_WHOLE_ROUTE, ROUTE},
                   {"report", has_report, ROUTE},
                   {"passes", job->passes.count > 0, ROUTE}};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (members[i].is_changed && !(members[i].kinds >> job->kind & 1))
            return FAIL(error, "a %s takes no \"%s\"", KIND_NAMES[job->kind], members[i].key);
    return true;
}

bool job_check(const bp_job *job, const bp_map *map, bp_error *error) {
    if ((unsigned)job->kind >= COUNT_OF(KINDS))
        return FAIL_AT(error, "kind", "there is no kind %d", job->kind);
    if (!map_check_profile(map, job->profile, error) || !check_members_are_used(job, error))
        return false;
    if (!(job->max_cost >= 0))
        return FAIL_AT(error, "max_cost", "must be 0 or more");
    if (!(job->snap >= 0))
        return FAIL_AT(error, "snap", "must be 0 or more");
    if (job->goals.count > 0 && has_goal_point(job))
        return FAIL(error, "give either \"goal\" or \"goals\"");
    if (job->starts.count > 0 && (job->start.x != 0 || job->start.y != 0))
        return FAIL(error, "give either \"start\" or \"starts\"");
    return edits_check(job->edits, map, true, error);
}

static bool list_member(const job_query *query, place_list *list, bp_places places,
                        const char *key) {
    return list_places(list, places, query->prepared, query->workspace->call, key,
                       &query->workspace->error);
}

/* Messages name the key that would give one point, where that is what a layer's middles are for. */
static bool list_end(const job_query *query, place_list *list, bp_places places,
                     const bp_point *point, const char *key, const char *plural_key) {
    if (places.count == 0 && point)
        return list_point(list, *point, key, &query->workspace->error);
    bool are_middles = places.count == 1 && places.items->kind == BP_PLACE_MIDDLES;
    return list_member(query, list, places, are_middles ? key : plural_key);
}

/* Fails with the workspace's error. */
static bool list_and_check(job_query *query) {
    const bp_job *job = query->job;
    const patch_state *patch = &query->grid->patch;
    query_workspace *workspace = query->workspace;
    bool has_start =
        job->kind != BP_JOB_MATRIX && (job->kind != BP_JOB_FIELD || job->goals.count == 0);
    if (!zones_check(query->grid->profile, &query->grid->zones, &workspace->error))
        return false;
    if (!edits_keep_walls(patch->records.items, patch->records.count, query->grid->map,
                          query->grid->profile, &workspace->error))
        return false;
    if (!list_end(query, &workspace->lists.starts, job->starts, has_start ? &job->start : NULL,
                  "start", "starts") ||
        !list_end(query, &workspace->lists.goals, job->goals,
                  has_goal_point(job) ? &job->goal : NULL, "goal", "goals") ||
        !list_member(query, &workspace->lists.via, job->via, "via") ||
        !list_member(query, &workspace->lists.from, job->from, "from") ||
        !list_member(query, &workspace->lists.to, job->to, "to"))
        return false;
    query->is_partial = job->partial != BP_WHOLE_ROUTE && query->goals->is_one_point;
    return kind_of_job(job)->check(query, &workspace->error);
}

static bool load_lists(const job_query *query) {
    query_workspace *workspace = query->workspace;
    bp_result *result = query->result;
    place_list *lists[] = {&workspace->lists.starts, &workspace->lists.goals, &workspace->lists.via,
                           &workspace->lists.from, &workspace->lists.to};
    bp_listing *listings[] = {&result->starts, &result->goals, &result->via, &result->from,
                              &result->to};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        if (!list_load(lists[i], query->prepared))
            return false;
        *listings[i] = listing_of(lists[i]);
    }
    return true;
}

bool query_begin(job_query *query, const bp_job *job, prepared_grid *prepared,
                 query_workspace *workspace, bp_result *result) {
    const bp_grid *grid = prepared->grid;
    arena_free(&workspace->pool);
    *result = (bp_result){.status = BP_OK, .grid = grid, .time = BP_NO_COST};
    *query = (job_query){.job = job,
                         .starts = &workspace->lists.starts,
                         .goals = &workspace->lists.goals,
                         .via = &workspace->lists.via,
                         .from = &workspace->lists.from,
                         .to = &workspace->lists.to,
                         .snap = job->snap,
                         .prepared = prepared,
                         .grid = grid,
                         .costs = &prepared->graph.costs,
                         .frame = &grid->map->frame,
                         .metric = &grid->profile->metric,
                         .limit = cost_limit(&prepared->graph.costs, job->max_cost),
                         .workspace = workspace,
                         .result = result};
    if (!list_and_check(query)) {
        *result = (bp_result){.status = BP_INVALID, .error = workspace->error.message};
        return workspace->error.code != BP_ERROR_MEMORY;
    }
    return load_lists(query) && kind_of_job(job)->answer(query);
}

void workspace_init(query_workspace *workspace, const bp_map *map, bp_engine engine, bp_cpu cpu) {
    *workspace = (query_workspace){0};
    searcher_init(&workspace->search, map, engine, cpu);
    searcher_init(&workspace->outward, map, engine, cpu);
    searcher_init(&workspace->aside, map, engine, cpu);
}

void workspace_free(query_workspace *workspace) {
    void *arrays[] = {workspace->stops.items,
                      workspace->path.items,
                      workspace->jumps.items,
                      workspace->candidates.items,
                      workspace->jump_ends.items,
                      workspace->corners.items,
                      workspace->line.items,
                      workspace->knots.items,
                      workspace->points.items,
                      workspace->cost_rows.items,
                      workspace->table_costs.items,
                      workspace->lists.starts.runs.items,
                      workspace->lists.goals.runs.items,
                      workspace->lists.via.runs.items,
                      workspace->lists.from.runs.items,
                      workspace->lists.to.runs.items,
                      workspace->lists.passed.runs.items,
                      workspace->times.items,
                      workspace->moves.items,
                      workspace->nearest.items,
                      workspace->path_jumps.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    set_free(&workspace->starts);
    set_free(&workspace->goals);
    set_free(&workspace->table);
    smoother_free(&workspace->smoother);
    report_free(&workspace->report);
    source_labels_free(&workspace->start_labels);
    searcher_free(&workspace->outward);
    searcher_free(&workspace->search);
    searcher_free(&workspace->aside);
    leg_finder_free(&workspace->legs);
    arena_free(&workspace->pool);
}
