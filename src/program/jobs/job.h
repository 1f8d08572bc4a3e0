/* A job as a file gives it. */
#ifndef JOBS_JOB_H
#define JOBS_JOB_H

#include "base/buffer.h"
#include "keys/keys.h"

#include <math.h>

typedef struct {
    bp_status status;
    bp_range cost, time, length, steps, clearance; /* NAN where they are not stated */
    const int *avoids;                             /* layers */
    size_t avoid_count;
    bp_places passes;
    const char *const *pass_names; /* as messages give them */
} expectation;

/* The words of "report", in their order. */
enum {
    REPORT_LAYERS = 1,
    REPORT_CLEARANCE = 2,
    REPORT_IDS = 4,
    REPORT_LEGS = 8,
    REPORT_BREAKDOWN = 16,
    REPORT_ALONG = 32,
    REPORT_HEADINGS = 64,
    REPORT_MOVES = 128
};

extern const char *const REPORT_WORDS[];
extern const key_spec JOB_KEYS[], EXPECT_KEYS[];

/* Each key that not all jobs take has one of these roles, and a kind takes those of its own. */
enum {
    ROLE_START = 1,
    ROLE_GOAL = 2,
    ROLE_GOALS = 4,
    ROLE_FROM = 8,
    ROLE_TO = 16,
    ROLE_PATH = 32,
    ROLE_NEAREST = 64,
    ROLE_STARTS = 128,
    ROLE_SLACK = 256,
    ROLES_OF_START = ROLE_START | ROLE_STARTS,
    ROLES_OF_GOAL = ROLE_GOAL | ROLE_GOALS
};

/* A row of the table of kinds. */
typedef struct {
    const char *name;
    struct {
        unsigned one_of; /* roles */
        const char *in_words;
    } needs[2];
    unsigned roles, reports;
    bool has_path, has_window, has_cost;
} job_kind;

enum { MOST_KINDS = 8, MOST_STATUSES = 16 };

/* By bp_job_kind; a NULL name ends it. */
extern const job_kind JOB_KINDS[MOST_KINDS];

typedef struct {
    bp_job job;
    const void *start_tag, *goal_tag; /* of the places that its own two points came from */
    unsigned roles;                   /* of the keys that it has */
    span id, meta;                    /* as compact JSON; the latter may be empty */
    span id_text;                     /* the id without JSON's quotes and escapes */
    unsigned report;
    const expectation *expect; /* or NULL */
    const char *fault;         /* why it is invalid, or NULL */
    span warnings;             /* each ends in a zero byte */
    uint64_t index;            /* among the run's jobs, and so its default id */
    uint64_t line;             /* in its file, or 0 */
} job_entry;

/* What a job's keys are read into. */
typedef struct {
    job_entry entry;
    bp_place start, goal; /* the goal is NAN if there is none */
    bool partial;
} job_form;

static inline const job_kind *kind_of(const job_entry *entry) {
    return &JOB_KINDS[entry->job.kind];
}

static inline bool has_goal(const job_form *form) {
    return form->goal.kind != BP_PLACE_POINT || !isnan(form->goal.point.x);
}

static inline job_form blank_job(void) {
    return (job_form){.entry.job = bp_default_job(), .goal.point = {NAN, NAN}};
}

#endif
