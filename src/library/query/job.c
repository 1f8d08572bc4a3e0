/* What a job may hold, and whether it is sound as far as that shows without its grid. */
#include "query/query.h"

#include "base/error.h"
#include "map/edits.h"

bp_job bp_default_job(void) {
    return (bp_job){.profile = BP_UNSET,
                    .max_cost = INFINITY,
                    .goal = {NAN, NAN},
                    .slack = INFINITY,
                    .leeway = BP_UNSET,
                    .spacing = BP_UNSET};
}

const char *bp_status_name(bp_status status) {
    static const char *const NAMES[] = {
        "invalid",      "start_outside", "start_blocked", "via_outside",   "via_blocked",
        "goal_outside", "goal_blocked",  "no_path",       "over_max_cost", "ok",
        "partial",      "too_tight",     "skipped"};
    return (size_t)status < COUNT_OF(NAMES) ? NAMES[status] : NULL;
}

bool bp_status_has_path(bp_status status) {
    return status == BP_OK || status == BP_PARTIAL || status == BP_TOO_TIGHT;
}

/* ---- Which jobs take which members ---- */

enum {
    ROUTE = 1 << BP_JOB_ROUTE,
    MATRIX = 1 << BP_JOB_MATRIX,
    FIELD = 1 << BP_JOB_FIELD,
    CORRIDOR = 1 << BP_JOB_CORRIDOR
};

static const char *const KIND_NAMES[] = {"route", "matrix", "field", "corridor"};

typedef struct {
    const char *name;
    size_t offset, size; /* The bytes that differ from the default once the member is set. */
    unsigned kinds;      /* The kinds of job that take it. */
    /* What else such a job needs in order to take it, as a test and in words; or NULL. */
    bool (*has_need)(const bp_job *job);
    const char *need;
} job_member;

static bool has_goal_or_columns(const bp_job *job) {
    return job->kind == BP_JOB_MATRIX || job->goals.count > 0 || has_goal_point(job);
}

static bool has_range(const bp_job *job) {
    return job->within > 0;
}

static bool is_curve(const bp_job *job) {
    return job->path == BP_PATH_CURVE;
}

#define MEMBER(name) #name, offsetof(bp_job, name), sizeof(((bp_job *)0)->name)
#define PLACES(name) #name, offsetof(bp_job, name.count), sizeof(size_t)

/* Every job takes the members that are not listed. */
static const job_member MEMBERS[] = {
    {MEMBER(start), ROUTE | FIELD | CORRIDOR},
    {MEMBER(goal), ROUTE | CORRIDOR},
    {PLACES(starts), ROUTE | FIELD | CORRIDOR},
    {PLACES(goals), ROUTE | FIELD | CORRIDOR},
    {MEMBER(within), ROUTE | MATRIX | FIELD, has_goal_or_columns, "a goal"},
    {MEMBER(sight), ROUTE | MATRIX | FIELD, has_range, "\"within\""},
    {PLACES(from), MATRIX},
    {PLACES(to), MATRIX},
    {MEMBER(slack), CORRIDOR},
    {MEMBER(nearest), FIELD},
    {MEMBER(report_moves), FIELD},
    {PLACES(via), ROUTE},
    {MEMBER(via_order), ROUTE},
    {MEMBER(path), ROUTE},
    {MEMBER(leeway), ROUTE},
    {MEMBER(spacing), ROUTE},
    {MEMBER(turn_radius), ROUTE, is_curve, "\"path\": \"curve\""},
    {MEMBER(ties), ROUTE},
    {MEMBER(partial), ROUTE},
    {PLACES(passes), ROUTE},
    {MEMBER(report_layers), ROUTE},
    {MEMBER(report_clearance), ROUTE},
    {MEMBER(report_legs), ROUTE},
    {MEMBER(report_breakdown), ROUTE},
    {MEMBER(report_along), ROUTE},
    {MEMBER(report_headings), ROUTE},
    {MEMBER(report_turn_radius), ROUTE},
    {MEMBER(report_cells), ROUTE},
    {MEMBER(report_line), ROUTE},
    {MEMBER(report_reach), ROUTE | CORRIDOR}};

static bool takes(const bp_job *job, const job_member *member) {
    return member->kinds >> job->kind & 1 && (!member->has_need || member->has_need(job));
}

static bool refuse_member(const bp_job *job, const job_member *member, bp_error *error) {
    if (member->kinds >> job->kind & 1)
        return FAIL_AT(error, member->name, "needs %s, which this %s lacks", member->need,
                       KIND_NAMES[job->kind]);
    return FAIL(error, "a %s takes no \"%s\"; remove it, or set \"kind\" to \"%s\"",
                KIND_NAMES[job->kind], member->name, KIND_NAMES[__builtin_ctz(member->kinds)]);
}

bool bp_job_takes(const bp_job *job, const char *name, bp_error *error) {
    assert((unsigned)job->kind < COUNT_OF(KIND_NAMES));
    for (const job_member *member = MEMBERS; member < MEMBERS + COUNT_OF(MEMBERS); member++)
        if (strcmp(member->name, name) == 0)
            return takes(job, member) || (error && refuse_member(job, member, error));
    return true;
}

static bool check_members(const bp_job *job, bp_error *error) {
    const bp_job blank = bp_default_job();
    for (const job_member *member = MEMBERS; member < MEMBERS + COUNT_OF(MEMBERS); member++)
        if (!takes(job, member) && memcmp((const char *)job + member->offset,
                                          (const char *)&blank + member->offset, member->size) != 0)
            return refuse_member(job, member, error);
    return true;
}

/* ---- Their values ---- */

static bool check_amounts(const bp_job *job, bp_error *error) {
    const struct {
        const char *name;
        double value;
    } amounts[] = {{"max_cost", job->max_cost},
                   {"snap", job->snap},
                   {"within", job->within},
                   {"slack", job->slack},
                   {"spacing", job->spacing == BP_UNSET ? 0 : job->spacing},
                   {"turn_radius", job->turn_radius},
                   {"leeway", job->leeway == BP_UNSET ? 0 : job->leeway}};
    for (size_t i = 0; i < COUNT_OF(amounts); i++)
        if (!(amounts[i].value >= 0))
            return FAIL_AT(error, amounts[i].name, "must be 0 or more");
    return true;
}

bool job_check(const bp_job *job, const bp_map *map, bp_error *error) {
    if ((unsigned)job->kind >= COUNT_OF(KIND_NAMES))
        return FAIL_AT(error, "kind", "there is no kind %d", job->kind);
    if (!map_check_profile(map, job->profile, error) || !check_members(job, error) ||
        !check_amounts(job, error))
        return false;
    if ((unsigned)job->path > BP_PATH_NONE || (unsigned)job->ties > BP_TIES_FEWEST_TURNS ||
        (unsigned)job->via_order > BP_VIA_BEST || (unsigned)job->partial > BP_PARTIAL_IF_ONE_GOAL)
        return FAIL(error, "its path, ties, via_order or partial is none of those in the header");
    if (job->goals.count > 0 && has_goal_point(job))
        return FAIL(error, "give either \"goal\" or \"goals\"");
    if (job->starts.count > 0 && (job->start.x != 0 || job->start.y != 0))
        return FAIL(error, "give either \"start\" or \"starts\"");
    return edits_check(job->edits, map, true, error);
}
