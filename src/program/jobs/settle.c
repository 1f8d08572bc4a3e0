/* From the keys of a job, and the settings' defaults, to what the library is asked. */
#include "jobs/job_draft.h"

static bool states(const job_draft *job, const char *key) {
    return job->stated & key_bit(JOB_KEYS, find_key(JOB_KEYS, IN_JOB, key));
}

/* ---- Ends ---- */

/* Tours, matrices and fields do not take the settings' goal. */
static void take_default_goal(job_draft *job) {
    const job_form *defaults = &job->reader->defaults->form;
    bp_job *asked = &job->entry->job;
    if (is_stated(&job->form->goal) || asked->goals.count > 0 || asked->via_order != BP_VIA_PLAIN ||
        !bp_job_takes(asked, "goal", NULL))
        return;
    job->form->goal = defaults->goal;
    asked->goals = defaults->entry.job.goals;
}

static bool check_ends(const job_draft *job) {
    const job_entry *entry = job->entry;
    int starts = is_stated(&job->form->start) + entry->lists_starts;
    int goals = is_stated(&job->form->goal) + entry->lists_goals;
    bool is_tour = entry->job.via_order != BP_VIA_PLAIN && entry->job.via.count > 0;
    bp_error *error = job->in.error;
    if (entry->job.kind == BP_JOB_FIELD && starts + goals != 1)
        return FAIL(error, "a field needs either \"goals\" or \"start\", or else \"starts\"");
    if (entry->job.nearest && is_stated(&job->form->start) &&
        job->form->start.kind == BP_PLACE_POINT)
        return FAIL(error, "\"nearest\" needs several places to choose among, and \"start\" is "
                           "one; use \"starts\"");
    if (!kind_of(entry)->has_cost)
        return true;
    if (starts != 1)
        return FAIL(error, "a %s needs either \"start\" or \"starts\"", kind_of(entry)->name);
    if (goals == 1 || (goals == 0 && is_tour))
        return true;
    return FAIL(error, "a %s needs either \"goal\" or \"goals\"%s", kind_of(entry)->name,
                goals == 0 && job->has_given_start ? "; give them all one, as with -D goals=NAME"
                                                   : "");
}

/* The library gets a start or a goal as a list of one place, which keeps its tag. */
static bool pass_end(const job_draft *job, const bp_place *end, bp_places *places) {
    if (!is_stated(end))
        return true;
    *places = (bp_places){arena_copy(job->in.pool, end, sizeof *end), 1};
    return places->items || FAIL_MEMORY(job->in.error);
}

/* A tour takes all of a layer's cells, and any other route the middles of its patches. */
static void settle_via(const bp_job *asked) {
    bp_place *via = (bp_place *)asked->via.items;
    for (size_t i = 0; i < asked->via.count; i++)
        if (via[i].kind == BP_PLACE_LAYER && asked->via_order == BP_VIA_PLAIN)
            via[i].kind = BP_PLACE_MIDDLES;
}

/* ---- Other keys ---- */

/* A default that the job does not take is dropped, and a key of its own is refused. But Unity
 * writes every field, so a flag, a word or a number at its blank value is as good as left out. */
static bool fit_keys(const job_draft *job) {
    for (uint64_t rest = job->stated | job->reader->defaults->stated; rest; rest &= rest - 1) {
        const key_spec *spec = &JOB_KEYS[__builtin_ctzll(rest)];
        char *own = (char *)job->form + spec->offset;
        const char *blank = (const char *)&job->reader->blank + spec->offset;
        if (bp_job_takes(&job->entry->job, spec->key, NULL))
            continue;
        bool is_plain =
            spec->read == read_flag || spec->read == read_choice || spec->read == read_number;
        if (job->stated & key_bit(JOB_KEYS, spec) &&
            !(is_plain && memcmp(own, blank, spec->size) == 0))
            return bp_job_takes(&job->entry->job, spec->key, job->in.error);
        memcpy(own, blank, spec->size);
    }
    return true;
}

static void take_unless_given(const job_draft *job, const char *key, double value, double *own) {
    if (!isnan(value) && !job->values.values[find_key(JOB_KEYS, IN_JOB, key) - JOB_KEYS])
        *own = value;
}

/* A profile's keys for curves come between the job's own and those of the settings. */
static void take_curve_keys(const job_draft *job) {
    bp_job *asked = &job->entry->job;
    if (asked->profile == BP_UNSET || asked->path != BP_PATH_CURVE)
        return;
    const waiting_keys *keys = &job->reader->config->waiting_in_profiles[asked->profile];
    take_unless_given(job, "leeway", keys->leeway, &asked->leeway);
    take_unless_given(job, "spacing", keys->spacing, &asked->spacing);
    take_unless_given(job, "turn_radius", keys->turn_radius, &asked->turn_radius);
}

#define ASKS(member) #member, offsetof(bp_job, member)

/* For each of REPORT_WORDS, the member that asks the library for it. The ids are the program's own.
 */
static const struct {
    const char *member;
    size_t offset;
} REPORT_MEMBERS[] = {
    {ASKS(report_layers)},   {ASKS(report_clearance)}, {0},
    {ASKS(report_legs)},     {ASKS(report_breakdown)}, {ASKS(report_along)},
    {ASKS(report_headings)}, {ASKS(report_moves)},     {ASKS(report_turn_radius)}};

static bool settle_reports(const job_draft *job) {
    job_entry *entry = job->entry;
    for (unsigned rest = entry->report | job->reader->defaults->column_reports; rest;
         rest &= rest - 1) {
        int word = __builtin_ctz(rest);
        const char *member = REPORT_MEMBERS[word].member;
        bool is_taken =
            member ? bp_job_takes(&entry->job, member, NULL) : !kind_of(entry)->has_window;
        if (!is_taken && entry->report >> word & 1 && states(job, "report"))
            return FAIL(job->in.error, "a %s takes no \"report\" of \"%s\"", kind_of(entry)->name,
                        REPORT_WORDS[word]);
        entry->report = is_taken ? entry->report | 1U << word : entry->report & ~(1U << word);
        if (member)
            *(bool *)((char *)&entry->job + REPORT_MEMBERS[word].offset) = is_taken;
    }
    return true;
}

/* The settings' default reaches only routes. */
static bool settle_expectation(const job_draft *job) {
    const job_kind *kind = kind_of(job->entry);
    bp_job *asked = &job->entry->job;
    if (job->entry->expect && !kind->has_path && !states(job, "expect"))
        job->entry->expect = NULL;
    const expectation *expect = job->entry->expect;
    if (!expect)
        return true;
    asked->report_layers |= expect->avoid_count > 0;
    asked->report_clearance |= !isnan(expect->clearance.low);
    asked->report_turn_radius |= !isnan(expect->turn_radius.low);
    asked->passes = expect->passes;
    bool needs_path = asked->report_layers || asked->report_turn_radius ||
                      asked->report_clearance || asked->passes.count > 0 ||
                      !isnan(expect->length.low) || !isnan(expect->steps.low);
    if (needs_path && !kind->has_path)
        return FAIL_AT(job->in.error, "expect",
                       "a %s has no path, so no \"length\" or \"avoids\", nor \"steps\", "
                       "\"clearance\" or \"passes\"",
                       kind->name);
    if (kind->has_window && !isnan(expect->time.low))
        return FAIL_AT(job->in.error, "expect", "a %s has no \"time\"; bound its \"cost\"",
                       kind->name);
    return true;
}

bool settle_job(job_draft *job) {
    job_form *form = job->form;
    job_entry *entry = job->entry;
    bp_job *asked = &entry->job;
    take_default_goal(job);
    entry->lists_starts = asked->starts.count > 0;
    entry->lists_goals = asked->goals.count > 0;
    if (!pass_end(job, &form->start, &asked->starts) ||
        !pass_end(job, &form->goal, &asked->goals) || !fit_keys(job) || !check_ends(job))
        return false;
    settle_via(asked);
    take_curve_keys(job);
    asked->snap = isnan(form->snap) ? 0 : form->snap;
    asked->needs_tagged_places = form->snap != 0;
    bool states_partial = form->partial && states(job, "partial");
    if (states_partial && entry->lists_goals)
        return FAIL(job->in.error, "\"partial\" needs one \"goal\" to get near to, not \"goals\"");
    if (form->partial && !entry->lists_goals)
        asked->partial = states_partial ? BP_PARTIAL_ROUTE : BP_PARTIAL_IF_ONE_GOAL;
    return settle_reports(job) && settle_expectation(job);
}
