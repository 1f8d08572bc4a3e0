#include "query/query.h"

#include "base/error.h"
#include "map/edits.h"
#include "map/friction.h"
#include "map/heights.h"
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

/* Only the goals of a job with `within` may be a layer that has no walkable cell. */
static bool list_member(const job_query *query, place_list *list, bp_places places,
                        const char *key) {
    bool are_goals = list == query->goals || list == query->to;
    place_source source = {places, query->prepared, query->workspace->call,
                           are_goals && query->job->within > 0};
    return list_places(list, source, key, &query->workspace->error);
}

/* A job's own point is listed like any other place. `point` is NULL if the job has none. */
static bool list_end(const job_query *query, place_list *list, bp_places places,
                     const bp_point *point, const char *key, const char *plural_key) {
    if (places.count == 0 && point)
        return list_point(list, *point, key, &query->workspace->error);
    return list_member(query, list, places, is_one_name(places) ? key : plural_key);
}

/* Fails with the workspace's error. */
static bool list_and_check(job_query *query) {
    const bp_job *job = query->job;
    const patch_state *patch = &query->grid->patch;
    query_workspace *workspace = query->workspace;
    place_list *lists = workspace->lists;
    bool has_start =
        job->kind != BP_JOB_MATRIX && (job->kind != BP_JOB_FIELD || job->goals.count == 0);
    if (!zones_check(query->grid->profile, &query->grid->zones, &workspace->error))
        return false;
    if (patch->base && !check_gaps_in_heights(query->grid->map, query->grid->profile, patch->pixels,
                                              patch->changed, &workspace->error))
        return false;
    if (!edits_keep_walls(patch->records.items, patch->records.count, query->grid->map,
                          query->grid->profile, &workspace->error))
        return false;
    if (!list_end(query, &lists[STARTS], job->starts, has_start ? &job->start : NULL, "start",
                  "starts") ||
        !list_end(query, &lists[GOALS], job->goals, has_goal_point(job) ? &job->goal : NULL, "goal",
                  "goals") ||
        !list_member(query, &lists[VIA], job->via, "via") ||
        !list_member(query, &lists[FROM], job->from, "from") ||
        !list_member(query, &lists[TO], job->to, "to"))
        return false;
    query->is_partial = job->partial != BP_WHOLE_ROUTE && query->goals->is_one_point;
    return kind_of_job(job)->check(query, &workspace->error);
}

static bool is_absent(const bp_grid *grid, const bp_place *place) {
    if (place->kind == BP_PLACE_LAYER || place->kind == BP_PLACE_MIDDLES)
        return place->layer >= 0 && (size_t)place->layer < grid->map->layer_count &&
               !memchr(grid->pixels, place->layer, map_pixel_count(grid->map));
    return place->kind == BP_PLACE_LIST && place->list.count == 0;
}

/* Whether a job names a list with no entry, or a layer with no pixel. */
static bool names_what_is_absent(const bp_job *job, const bp_grid *grid) {
    const bp_places members[] = {job->starts, job->goals, job->via, job->from, job->to};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        for (size_t k = 0; k < members[i].count; k++)
            if (is_absent(grid, &members[i].items[k]))
                return true;
    return false;
}

static bool load_lists(const job_query *query) {
    bp_result *result = query->result;
    bp_listing *listings[] = {&result->starts, &result->goals, &result->via, &result->from,
                              &result->to};
    for (size_t i = 0; i < COUNT_OF(listings); i++) {
        if (!list_load(&query->workspace->lists[i]))
            return false;
        *listings[i] = listing_of(&query->workspace->lists[i]);
    }
    return true;
}

bool query_begin(job_query *query, const bp_job *job, prepared_grid *prepared,
                 query_workspace *workspace, bp_result *result) {
    const bp_grid *grid = prepared->grid;
    arena_free(&workspace->pool);
    *result = (bp_result){.status = BP_OK, .grid = grid, .time = BP_NO_COST};
    *query = (job_query){.job = job,
                         .starts = &workspace->lists[STARTS],
                         .goals = &workspace->lists[GOALS],
                         .via = &workspace->lists[VIA],
                         .from = &workspace->lists[FROM],
                         .to = &workspace->lists[TO],
                         .prepared = prepared,
                         .grid = grid,
                         .costs = &prepared->graph.costs,
                         .frame = &grid->map->frame,
                         .metric = &grid->profile->metric,
                         .limit = cost_limit(&prepared->graph.costs, job->max_cost),
                         .workspace = workspace,
                         .result = result};
    if (job->optional && names_what_is_absent(job, grid)) {
        *result = (bp_result){.status = BP_SKIPPED};
        return true;
    }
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
    void *arrays[] = {
        workspace->path.items,      workspace->jumps.items,       workspace->candidates.items,
        workspace->jump_ends.items, workspace->route_cells.items, workspace->line.items,
        workspace->points.items,    workspace->cost_rows.items,   workspace->table_costs.items,
        workspace->times.items,     workspace->moves.items,       workspace->nearest.items,
        workspace->path_jumps.items};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    for (size_t i = 0; i < COUNT_OF(workspace->lists); i++)
        free(workspace->lists[i].runs.items);
    set_free(&workspace->vias);
    set_free(&workspace->starts);
    set_free(&workspace->goals);
    set_free(&workspace->table);
    drawer_free(&workspace->drawer);
    bender_free(&workspace->bender);
    report_free(&workspace->report);
    source_labels_free(&workspace->start_labels);
    searcher_free(&workspace->outward);
    searcher_free(&workspace->search);
    searcher_free(&workspace->aside);
    leg_finder_free(&workspace->legs);
    arena_free(&workspace->pool);
}
