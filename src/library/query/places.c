#include "query/places.h"

#include "base/error.h"
#include "base/extension.h"
#include "base/points.h"

typedef enum { ONE_POINT, A_POINT_EACH, ALL_POINTS } place_use;

#define NOT_IN_JOB SIZE_MAX
#define PLACES(name) #name, offsetof(bp_job_extension, name), offsetof(struct job_lists, name)
#define MEMBER(name) PLACES(name), offsetof(bp_job, name)

static const struct place_member {
    const char *key;
    size_t places, list, points; /* offsets */
    place_use use;
} MEMBERS[] = {{MEMBER(start), ONE_POINT},  {PLACES(starts), NOT_IN_JOB, ALL_POINTS},
               {MEMBER(goal), ONE_POINT},   {MEMBER(goals), ALL_POINTS},
               {MEMBER(via), A_POINT_EACH}, {MEMBER(from), ALL_POINTS},
               {MEMBER(to), ALL_POINTS}};

bp_job_extension job_extension(const bp_job *job) {
    bp_job_extension whole;
    copy_extension(&whole, sizeof whole, job->extension);
    return whole;
}

static bp_places *places_in(bp_job_extension *extension, const struct place_member *member) {
    return (bp_places *)((char *)extension + member->places);
}

static void set_points(bp_job *job, const struct place_member *member, bp_points points) {
    if (member->use == ONE_POINT)
        *(bp_point *)((char *)job + member->points) =
            points.items ? points.items[0] : (bp_point){0, 0};
    else if (member->points != NOT_IN_JOB)
        *(bp_points *)((char *)job + member->points) = points;
}

static bool check_places(bp_places places, const char *key, const bp_map *map, bp_error *error) {
    for (size_t i = 0; i < places.count; i++) {
        const bp_place *place = &places.items[i];
        if (place->points.count == 0 &&
            (place->layer < 0 || (size_t)place->layer >= map->layer_count))
            return FAIL_AT(error, key, "there is no layer %d", place->layer);
        if (!points_check(place->points, key, error))
            return false;
    }
    return true;
}

bool check_job_places(const bp_job *job, const bp_map *map, bp_job *counted, bp_error *error) {
    *counted = *job;
    if (!job->extension)
        return true;
    bp_job_extension extension = job_extension(job);
    counted->partial &= !extension.partial_is_default;
    for (const struct place_member *member = MEMBERS; member < MEMBERS + COUNT_OF(MEMBERS);
         member++) {
        bp_places places = *places_in(&extension, member);
        if (!check_places(places, member->key, map, error))
            return false;
        if (places.count > 0)
            set_points(counted, member, (bp_points){NULL, places.count});
    }
    return check_places(extension.passes, "passes", map, error);
}

/* Gives it the points of its layer, or only their count. */
static bool resolve_place(const job_query *query, const char *key, bool listed, bool as_middles,
                          bp_place *place) {
    bp_points points;
    if (place->points.count > 0)
        return true;
    if (!prepared_layer(query->prepared, place->layer,
                        as_middles ? MIDDLES_OF_LAYER
                        : listed   ? CELLS_OF_LAYER
                                   : COUNT_OF_LAYER,
                        &points))
        return false;
    *place = (bp_place){.points = points, .layer = place->layer};
    if (points.count == 0) {
        const char *name = query->grid->map->layer_names[place->layer];
        query->result->status = BP_INVALID;
        return !FAIL_AT(&query->workspace->error, key, "the layer %s has no walkable cell",
                        quote(name ? name : "").text);
    }
    return true;
}

static bool join_places(query_workspace *workspace, bp_places places, place_list *list) {
    bp_point *points = arena_allocate(&workspace->pool, list->points.count, sizeof *points);
    bp_parts *shapes = NULL;
    list->points.items = points;
    for (size_t i = 0, at = 0; points && i < places.count; at += places.items[i++].points.count) {
        const bp_place *place = &places.items[i];
        memcpy(points + at, place->points.items, place->points.count * sizeof *points);
        if (!place->shapes)
            continue;
        if (!shapes &&
            !(shapes = arena_allocate(&workspace->pool, list->points.count, sizeof *shapes)))
            return false;
        memcpy(shapes + at, place->shapes, place->points.count * sizeof *shapes);
    }
    list->shapes = shapes;
    /* The next job's may have the same address. */
    workspace->starts.made_of.prepared = workspace->goals.made_of.prepared = NULL;
    return points != NULL;
}

static bool resolve_member(const job_query *query, const struct place_member *member, bool listed) {
    query_workspace *workspace = query->workspace;
    bp_places *given = places_in(&workspace->extension, member);
    place_list *list = (place_list *)((char *)&workspace->lists + member->list);
    bp_place *places = arena_copy(&workspace->pool, given->items, given->count * sizeof *places);
    bool alone = member->use == ONE_POINT ||
                 (member->use == A_POINT_EACH && query->more->via_order == BP_VIA_PLAIN);
    *list = (place_list){0};
    for (size_t i = 0; i < given->count && query->result->status == BP_OK; i++) {
        if (!places || !resolve_place(query, member->key, listed, alone, &places[i]))
            return false;
        list->points.count += places[i].points.count;
    }
    given->items = places;
    if (listed && given->count == 1)
        *list = (place_list){places->points, places->shapes};
    else if (listed && !join_places(workspace, *given, list))
        return false;
    set_points(&workspace->job, member, list->points);
    return true;
}

/* With several places, `start` acts as `starts` and `goal` as `goals`. */
static void make_plural(query_workspace *workspace) {
    struct job_lists *lists = &workspace->lists;
    bp_job_extension *more = &workspace->extension;
    if (lists->start.points.count > 1) {
        lists->starts = lists->start;
        more->starts = more->start;
    }
    if (lists->goal.points.count > 1) {
        lists->goals = lists->goal;
        more->goals = more->goal;
        workspace->job.goals = lists->goal.points;
    }
    if (more->partial_is_default && (lists->goals.points.count > 0 || lists->goal.shapes))
        workspace->job.partial = false;
}

bool resolve_places(job_query *query, const bp_job *job, bool listed) {
    query_workspace *workspace = query->workspace;
    struct job_lists *lists = &workspace->lists;
    workspace->job = *job;
    workspace->extension = job_extension(job);
    workspace->job.extension = &workspace->extension;
    *lists = (struct job_lists){.start = {{&workspace->job.start, 1}},
                                .goal = {{&workspace->job.goal, 1}},
                                .goals = {job->goals},
                                .via = {job->via},
                                .from = {job->from},
                                .to = {job->to}};
    if (job->extension)
        arena_free(&workspace->pool);
    for (size_t i = 0; job->extension && query->result->status == BP_OK && i < COUNT_OF(MEMBERS);
         i++)
        if (places_in(&workspace->extension, &MEMBERS[i])->count > 0 &&
            !resolve_member(query, &MEMBERS[i], listed))
            return false;
    make_plural(workspace);
    query->starts = lists->starts.points.count > 0 ? lists->starts : lists->start;
    query->goals = lists->goals.points.count > 0 ? lists->goals : lists->goal;
    query->result->starts = listed ? lists->starts.points : (bp_points){0};
    return true;
}

/* A long list is told by some of its points. */
static uint64_t hash_points(bp_points points) {
    enum { SAMPLES = 64 };
    uint64_t hash = points.count;
    for (size_t i = 0; i < points.count; i += 1 + points.count / SAMPLES)
        hash = hash * 31 + span_hash((span){(const char *)&points.items[i], sizeof(bp_point)});
    return hash;
}

uint64_t hash_places(bp_points points, bp_places places) {
    uint64_t hash = places.count > 0 ? 0 : hash_points(points);
    for (size_t i = 0; i < places.count; i++)
        hash = hash * 31 + (places.items[i].points.count > 0 ? hash_points(places.items[i].points)
                                                             : ~(uint64_t)places.items[i].layer);
    return hash;
}
