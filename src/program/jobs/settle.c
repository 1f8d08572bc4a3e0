/* From the keys of a job to what the library is asked. */
#include "jobs/job_draft.h"

static bool states(const job_draft *job, const char *key) {
    return job->stated & key_bit(JOB_KEYS, find_key(JOB_KEYS, IN_JOB, key));
}

/* Unity writes every field, so a flag, a word or a number at its default is as good as left out. */
static bool states_default(const job_draft *job, const key_spec *spec) {
    const char *own = (const char *)job->form, *blank = (const char *)&job->reader->blank;
    return (spec->read == read_flag || spec->read == read_choice || spec->read == read_number) &&
           memcmp(own + spec->offset, blank + spec->offset, spec->size) == 0;
}

static bool check_roles(job_draft *job) {
    const job_kind *kind = kind_of(job->entry);
    for (uint64_t rest = job->stated; rest; rest &= rest - 1) {
        const key_spec *spec = &JOB_KEYS[__builtin_ctzll(rest)];
        job->entry->roles |= spec->role & kind->roles;
        if (!(spec->role & ~kind->roles) || states_default(job, spec))
            continue;
        const job_kind *taker = JOB_KINDS;
        while (!(taker->roles & spec->role))
            taker++;
        return FAIL(job->in.error, "a %s takes no \"%s\"; remove it, or set \"kind\" to \"%s\"",
                    kind->name, spec->key, taker->name);
    }
    return true;
}

/* ---- Ends ---- */

static void take_default_goal(job_draft *job) {
    const job_form *defaults = &job->reader->defaults->form;
    job->form->goal = defaults->goal;
    job->entry->job.goals = defaults->entry.job.goals;
    if (has_goal(defaults))
        job->entry->roles |= ROLE_GOAL;
    if (defaults->entry.job.goals.count > 0)
        job->entry->roles |= ROLE_GOALS;
}

static bool check_ends(job_draft *job) {
    const job_kind *kind = kind_of(job->entry);
    const bp_job *asked = &job->entry->job;
    bool is_tour = asked->via_order != BP_VIA_PLAIN;
    if (kind->roles & ROLE_GOAL && !(job->entry->roles & ROLES_OF_GOAL) && !is_tour)
        take_default_goal(job);

    for (size_t i = 0; i < COUNT_OF(kind->needs) && kind->needs[i].one_of; i++) {
        int count = __builtin_popcount(job->entry->roles & kind->needs[i].one_of);
        bool may_lack = kind->needs[i].one_of == ROLES_OF_GOAL && is_tour && asked->via.count > 0;
        if (count == 1 || (count == 0 && may_lack))
            continue;
        error_set(job->in.error, BP_ERROR_INVALID, "a %s needs %s", kind->name,
                  kind->needs[i].in_words);
        if (count == 0 && job->has_given_start)
            error_append(job->in.error, "; give them all one, as with -D goals=NAME");
        return false;
    }
    return true;
}

/* A start or goal that is no one point goes to the library as a list. */
static bool pass_end(job_draft *job, bp_place end, bp_point *point, const void **tag,
                     bp_places *places) {
    if (end.kind == BP_PLACE_POINT) {
        *point = end.point;
        *tag = end.tag;
        return true;
    }
    *places = (bp_places){arena_copy(job->in.pool, &end, sizeof end), 1};
    return places->items || FAIL_MEMORY(job->in.error);
}

/* A tour takes all of a layer's cells, and any other route the middles of its patches. */
static void settle_via(const bp_job *asked) {
    bp_place *via = (bp_place *)asked->via.items;
    if (asked->via_order != BP_VIA_PLAIN)
        return;
    for (size_t i = 0; i < asked->via.count; i++)
        if (via[i].kind == BP_PLACE_LAYER)
            via[i].kind = BP_PLACE_MIDDLES;
}

/* ---- The rest ---- */

static bool expects_of_path(const expectation *expect) {
    return !isnan(expect->length.low) || !isnan(expect->steps.low) ||
           !isnan(expect->clearance.low) || expect->avoid_count > 0 || expect->passes.count > 0;
}

/* Of the settings' defaults, only a few reach a job that has no path. */
static bool settle_table(job_draft *job) {
    job_entry *entry = job->entry;
    const job_kind *kind = kind_of(entry);
    const bp_job *blank = &job->reader->blank.entry.job;
    if (!states(job, "expect"))
        entry->expect = NULL;
    if (entry->expect && expects_of_path(entry->expect))
        return FAIL_AT(job->in.error, "expect",
                       "a %s has no path, so no \"length\" or \"avoids\", nor \"steps\", "
                       "\"clearance\" or \"passes\"",
                       kind->name);
    if (entry->expect && kind->has_window && !isnan(entry->expect->time.low))
        return FAIL_AT(job->in.error, "expect", "a %s has no \"time\"; bound its \"cost\"",
                       kind->name);
    if (!states(job, "snap") && !(kind->roles & ROLE_GOAL))
        entry->job.snap = blank->snap;
    entry->job.path = blank->path;
    entry->job.leeway = blank->leeway;
    entry->job.within = blank->within;
    entry->job.ties = blank->ties;
    entry->job.report_moves = entry->report & REPORT_MOVES;
    return true;
}

static void settle_route(job_draft *job) {
    const expectation *expect = job->entry->expect;
    unsigned report = job->entry->report;
    bp_job *asked = &job->entry->job;
    settle_via(asked);
    if (job->form->partial)
        asked->partial = states(job, "partial") ? BP_PARTIAL_ROUTE : BP_PARTIAL_IF_ONE_GOAL;
    asked->report_layers = report & REPORT_LAYERS || (expect && expect->avoid_count > 0);
    asked->report_clearance =
        report & REPORT_CLEARANCE || (expect && !isnan(expect->clearance.low));
    asked->report_legs = report & REPORT_LEGS;
    asked->report_breakdown = report & REPORT_BREAKDOWN;
    asked->report_along = report & REPORT_ALONG;
    asked->report_headings = report & REPORT_HEADINGS;
    if (expect)
        asked->passes = expect->passes;
}

bool settle_job(job_draft *job) {
    job_entry *entry = job->entry;
    const job_kind *kind = kind_of(entry);
    if (!check_roles(job) || !check_ends(job))
        return false;
    if (entry->roles & ROLE_START &&
        !pass_end(job, job->form->start, &entry->job.start, &entry->start_tag, &entry->job.starts))
        return false;
    if (entry->roles & ROLE_GOAL &&
        !pass_end(job, job->form->goal, &entry->job.goal, &entry->goal_tag, &entry->job.goals))
        return false;

    unsigned unfit = entry->report & ~kind->reports;
    if (unfit && states(job, "report"))
        return FAIL(job->in.error, "a %s takes no \"report\" of \"%s\"", kind->name,
                    REPORT_WORDS[__builtin_ctz(unfit)]);
    entry->report = (entry->report | job->reader->defaults->column_reports) & kind->reports;
    if (!kind->has_path)
        return settle_table(job);
    if (!(entry->roles & ROLES_OF_GOAL) && entry->job.within > 0) {
        if (states(job, "within"))
            return FAIL_AT(job->in.error, "within", "needs a \"goal\", which this tour lacks");
        entry->job.within = 0;
    }
    settle_route(job);
    return true;
}
